"""Gives Tripoli and its Approach hexes of the picture, so that they are drawn like any other."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product

from bot.presentation.hexmap.board_layout import compute_map_bounds
from bot.presentation.hexmap.highlights import Highlights
from engine.games.afrika.board import APPROACH, OFF_MAP, TRIPOLI, Board
from engine.hexgrid.coordinates import Hex, compute_distance, list_neighbours

ROW_OFFSETS = {APPROACH: 3, TRIPOLI: 7}
"""How far south of the entry hex each box is drawn, unless that hex is land."""


@lru_cache(maxsize=8)
def get_box_hexes(board: Board) -> Mapping[Hex, Hex]:
    """Return the impassable hex in which each off-map location is drawn."""
    bounds = compute_map_bounds(board.terrain)
    cells = product(range(1, bounds.right), range(1, bounds.bottom))
    unused_hexes = {column * 100 + row for column, row in cells} - board.terrain.land
    box_hexes = {}
    for location, offset in ROW_OFFSETS.items():
        distances = ((compute_distance(it, board.entry_hex + offset), it) for it in unused_hexes)
        box_hexes[location] = min(distances)[1]
        unused_hexes.remove(box_hexes[location])
    return box_hexes


def to_drawn_hex(board: Board, location: Hex) -> Hex:
    return get_box_hexes(board)[location] if location in OFF_MAP else location


def to_drawn_hexes(board: Board, locations: Iterable[Hex]) -> tuple[Hex, ...]:
    return tuple(to_drawn_hex(board, location) for location in locations)


def to_drawn_highlights(board: Board, highlights: Highlights) -> Highlights:
    return highlights._replace(
        reachable=to_drawn_hexes(board, highlights.reachable),
        focus=to_drawn_hexes(board, highlights.focus),
        lettered=to_drawn_hexes(board, highlights.lettered),
        sectors=tuple(to_drawn_hexes(board, sector) for sector in highlights.sectors),
        unsupplied=to_drawn_hexes(board, highlights.unsupplied),
        selected_dumps=to_drawn_hexes(board, highlights.selected_dumps),
    )


@lru_cache(maxsize=8)
def trace_box_link(board: Board) -> tuple[Hex, ...]:
    """Return adjacent hexes that lead from the entry hex through each off-map box."""
    path = [board.entry_hex]
    for box_hex in get_box_hexes(board).values():
        while path[-1] != box_hex:
            steps = ((compute_distance(it, box_hex), it) for it in list_neighbours(path[-1]))
            path.append(min(steps)[1])
    return tuple(path)

"""Finds the sea lane between two ports, which may have to round a cape."""

from functools import lru_cache

from bot.presentation.games.afrika.rendering.off_map import to_drawn_hexes
from bot.presentation.rendering.geometry import Curve
from bot.presentation.rendering.hex_projection import to_grid_point
from engine.games.afrika.board import OFF_MAP, Board
from engine.hexgrid.coordinates import Hex, list_neighbours
from engine.hexgrid.terrain import SEA
from engine.hexgrid.weighted_paths import compute_path_tree

COASTAL_COST = 2
"""The extra cost of a hex next to land, which keeps a lane off the shore."""
POINT_SPACING = 3
"""In hexes. Omitting the others smooths the lane."""


@lru_cache(maxsize=64)
def trace_sea_lane(board: Board, origin: Hex, destination: Hex) -> Curve:
    """Return the lane in columns and rows. It is straight if no sea joins the two ports."""
    symbols = board.terrain.symbols
    sea = {hex_id for hex_id, symbol in symbols.items() if symbol == SEA}
    # Ships of an off-map port cross the western edge, and any may pass north of the first row.
    western_edge = sorted(hex_id for hex_id in sea if hex_id // 100 == 1)
    sea |= {hex_id - 1 for hex_id in symbols if hex_id % 100 == 1}
    start, end = (
        western_edge[len(western_edge) // 2] if port in OFF_MAP and western_edge else drawn_hex
        for port, drawn_hex in zip(
            (origin, destination), to_drawn_hexes(board, (origin, destination)), strict=True
        )
    )
    hexes = sea | {start, end}
    step_costs = {at: {it: 1 for it in list_neighbours(at) if it in hexes} for at in hexes}
    coast = frozenset(at for land in board.terrain.land for at in list_neighbours(land))
    budget = len(hexes) * (1 + COASTAL_COST)
    tree = compute_path_tree(
        step_costs, start, budget, frozenset(), frozenset(), coast, COASTAL_COST
    )
    path = tree.get_path(end) if end in tree.costs else (start, end)
    return tuple(map(to_grid_point, (*path[:-1:POINT_SPACING], end)))

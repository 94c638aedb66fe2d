"""Reconstructs the routes of a turn's moves. An event records only the two ends of a move."""

from functools import lru_cache

from bot.presentation.rendering.geometry import Curve, sample_bezier
from bot.presentation.rendering.hex_projection import find_hex_at, to_grid_point
from engine.games.desert_war.events import Moved
from engine.games.desert_war.grid import get_movement_grid
from engine.games.desert_war.state import PublicState, TurnLog
from engine.hexgrid.coordinates import Hex, list_neighbours
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID, SEA, Terrain

SEA_CURVATURES = (0.08, -0.08, 0.2, -0.2, 0.35, -0.35, 0.5, -0.5)
"""The candidate rightward offsets of a sea route, as fractions of its length."""


def trace_routes(public_state: PublicState, turn_log: TurnLog) -> list[tuple[Moved, Curve]]:
    """Return each move of `turn_log`, oldest first, with its route as grid points.

    No counter may have moved since `turn_log`. Each route avoids the enemy's positions at the time
    of the move, which are found by undoing the moves in reverse.
    """
    units = public_state.scenario.units
    positions = {unit: battle.at for battle in turn_log.battles for unit in battle.defenders}
    positions |= public_state.positions
    if turn_log is not public_state.turn_log:
        for unit in public_state.new_arrivals:
            positions.pop(unit, None)
    routes = []
    for move in reversed(turn_log.moves):
        positions |= dict.fromkeys(move.units, move.origin)
        enemy = GRID.to_region(
            positions[unit.id]
            for unit in public_state.scenario.formations[move.side.enemy]
            if unit.id in positions
        )
        move_factor = min(units[unit].move_factor for unit in move.units)
        routes.append((move, _trace_route(public_state.scenario.terrain, move, move_factor, enemy)))
    return routes[::-1]


@lru_cache(maxsize=256)
def _trace_route(terrain: Terrain, move: Moved, move_factor: int, enemy: Region) -> Curve:
    if move.manner == "sea":
        return _trace_sea_route(terrain, move.origin, move.to)
    zones, route = GRID.compute_zone(enemy), (move.origin, move.to)
    if move.manner == "march":
        hexes = get_movement_grid(terrain).find_route(*route, move_factor, enemy, zones) or route
    elif move.manner == "retreat":
        intermediate_hexes = [
            hex_id
            for hex_id in terrain.list_land_neighbours(move.origin)
            if hex_id in list_neighbours(move.to) and not GRID.to_mask(hex_id) & (enemy | zones)
        ]
        hexes = (move.origin, *intermediate_hexes[:1], move.to)
    else:
        hexes = route
    return tuple(map(to_grid_point, hexes))


def _trace_sea_route(terrain: Terrain, origin: Hex, destination: Hex) -> Curve:
    """Return the curve of `SEA_CURVATURES` that crosses the least land."""
    start, end = to_grid_point(origin), to_grid_point(destination)
    third = (end - start) / 3
    offsets = (3j * third * curvature for curvature in SEA_CURVATURES)
    return min(
        (
            sample_bezier(start, start + third + offset, end - third + offset, end, 16)
            for offset in offsets
        ),
        key=lambda curve: sum(
            terrain.symbols.get(find_hex_at(point), SEA) != SEA for point in curve
        ),
    )

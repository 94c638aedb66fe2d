"""Overland movement, and sea movement to a fortress."""

from functools import lru_cache

from engine.core.errors import IllegalOrderError
from engine.core.text import join_words
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.grid import get_movement_grid
from engine.games.desert_war.orders import Move
from engine.games.desert_war.rules.unit_lookup import format_unit_names, require_own_units
from engine.games.desert_war.rules.zones import count_formations_by_hex, get_occupied_region
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Unit, UnitIds
from engine.hexgrid.coordinates import Hex, compute_distance
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID, Terrain


def list_movable_units(public_state: PublicState) -> list[Unit]:
    """Return the active side's counters that can still move this turn."""
    if public_state.attacks or public_state.outcome:
        return []
    moved = public_state.moved_ids
    return [
        unit
        for unit in public_state.list_counters(public_state.active_side)
        if unit.id not in moved
    ]


def compute_destinations(public_state: PublicState, unit_ids: UnitIds) -> Region:
    """Return the region in which `unit_ids`, of either side and in one hex, could end a move.

    It does not check whether they have already moved. `GRID.list_hexes` enumerates the region.
    """
    units = [public_state.scenario.units[unit] for unit in unit_ids]
    return (
        _compute_land_destinations(public_state, units)
        | compute_sea_destinations(public_state, unit_ids)
    ) & ~_compute_unavailable_hexes(public_state, units)


def compute_sea_destinations(public_state: PublicState, unit_ids: UnitIds) -> Region:
    """Return the fortresses to which `unit_ids` may sail, if they all arrived this turn."""
    if not all(unit in public_state.new_arrivals for unit in unit_ids):
        return 0
    side, fortresses = (
        public_state.scenario.units[unit_ids[0]].side,
        public_state.scenario.terrain.fortresses,
    )
    return GRID.to_region(
        hex_id
        for hex_id in fortresses
        if public_state.control[hex_id] is side and hex_id != public_state.positions[unit_ids[0]]
    )


def execute_move(recorder: DesertWarRecorder, order: Move) -> None:
    public_state, destination = recorder.public_state, order.to
    units = _require_movable_units(public_state, order.units)
    if destination not in public_state.scenario.terrain.land or not GRID.to_mask(
        destination
    ) & compute_destinations(public_state, order.units):
        raise IllegalOrderError(
            f"{_explain_unreachable_hex(public_state, units, destination)} "
            f"{_suggest_destinations(public_state, order)}"
        )
    recorder.move_units(
        public_state.active_side,
        order.units,
        destination,
        "march"
        if GRID.to_mask(destination) & _compute_land_destinations(public_state, units)
        else "sea",
    )


def _compute_land_destinations(public_state: PublicState, units: list[Unit]) -> Region:
    move_factor, enemy = (
        min(unit.move_factor for unit in units),
        get_occupied_region(public_state, units[0].side.enemy),
    )
    return _compute_overland_reach(
        public_state.scenario.terrain, public_state.positions[units[0].id], move_factor, enemy
    )


@lru_cache(maxsize=4096)
def _compute_overland_reach(
    terrain: Terrain, start: Hex, move_factor: int, enemy: Region
) -> Region:
    return get_movement_grid(terrain).compute_reach(
        start, move_factor, enemy, GRID.compute_zone(enemy)
    )


def _compute_unavailable_hexes(public_state: PublicState, units: list[Unit]) -> Region:
    side, formation_count = units[0].side, sum(unit.is_formation for unit in units)
    if not formation_count:
        return GRID.to_region(public_state.get_stacks(side.enemy))
    return GRID.to_region(
        hex_id
        for hex_id, count in count_formations_by_hex(public_state, side).items()
        if count + formation_count > STACKING_LIMIT
    )


def _require_movable_units(public_state: PublicState, unit_ids: UnitIds) -> list[Unit]:
    units = require_own_units(public_state, unit_ids)
    if public_state.attacks:
        raise IllegalOrderError("Your first attack ended movement. Attack again, or end the turn.")
    if moved_ids := sorted(public_state.moved_ids.intersection(unit_ids)):
        raise IllegalOrderError(
            f"{format_unit_names(public_state, moved_ids)} already moved. Each counter moves once "
            "a turn."
        )
    if len({public_state.positions[unit] for unit in unit_ids}) > 1:
        raise IllegalOrderError(
            f"{format_unit_names(public_state, unit_ids)} are not in one hex. Move them separately."
        )
    return units


def _explain_unreachable_hex(public_state: PublicState, units: list[Unit], destination: Hex) -> str:
    terrain, start = public_state.scenario.terrain, public_state.positions[units[0].id]
    name, enemy = (
        terrain.get_hex_name(destination),
        get_occupied_region(public_state, public_state.active_side.enemy),
    )
    move_factor = min(unit.move_factor for unit in units)
    if destination not in terrain.land:
        return f"{name} is sea, impassable or off the map."
    if destination == start:
        return f"The move would end where it began, at {name}."
    open_reach = _compute_overland_reach(terrain, start, move_factor, 0)
    sea_reach = compute_sea_destinations(public_state, tuple(unit.id for unit in units))
    # What occupies a hex matters only if the move could otherwise get there.
    reachable_destination = GRID.to_mask(destination) & (open_reach | sea_reach)
    if reachable_destination & enemy:
        return f"The enemy holds {name}. It can be attacked from the next hex."
    if reachable_destination & _compute_unavailable_hexes(public_state, units):
        if any(unit.is_formation for unit in units):
            return f"There is no room at {name}: a hex holds {STACKING_LIMIT} formations."
        return f"Only a formation can overrun the enemy counters at {name}."
    if reachable_destination:
        return f"The enemy bars the way to {name}: a zone of control ends a move."
    if GRID.to_mask(destination) & GRID.flood_fill(
        GRID.to_mask(start), terrain.land_region, move_factor
    ):
        return f"The ground bars the way to {name}: crossing an escarpment ends a move."
    if compute_distance(start, destination) <= move_factor:
        return (
            f"The way to {name} round the impassable ground is too far for a move of {move_factor}."
        )
    if new_arrival_ids := [
        unit.id
        for unit in units
        if GRID.to_mask(destination) & compute_sea_destinations(public_state, (unit.id,))
    ]:
        return (
            f"Only new arrivals can sail to {name}: send "
            f"{format_unit_names(public_state, new_arrival_ids)} separately."
        )
    return f"{name} is too far for a move of {move_factor} and the road bonus."


def _suggest_destinations(public_state: PublicState, order: Move) -> str:
    unit_names, hexes = (
        format_unit_names(public_state, order.units),
        GRID.list_hexes(compute_destinations(public_state, order.units)),
    )
    if not hexes:
        return f"{unit_names} cannot move this turn."
    nearest = sorted(hexes, key=lambda hex_id: compute_distance(hex_id, order.to))[:3]
    return (
        f"{unit_names} can reach "
        f"{join_words(map(public_state.scenario.terrain.get_hex_name, nearest), 'or')}."
    )

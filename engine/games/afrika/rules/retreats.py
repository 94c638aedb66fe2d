"""Retreats and advances after combat."""

from typing import NamedTuple

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.orders import Advance, Retreat
from engine.games.afrika.reducer import get_battle
from engine.games.afrika.rules.odds import list_multipliers
from engine.games.afrika.rules.zones import get_impassable_locations, get_zones
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex, compute_distance


class PendingRetreat(NamedTuple):
    side: Side
    origin: Hex
    units: UnitIds
    hex_count: int


class RetreatOption(NamedTuple):
    path: tuple[Hex, ...]
    """Includes the origin, which is its only hex if the stack stands."""
    unretreated_count: int
    zone_count: int

    @property
    def steps(self) -> int:
        """The steps that the stack loses. A garrison that retreats is also eliminated."""
        return self.unretreated_count + self.zone_count


def find_pending_retreat(state: PublicState) -> PendingRetreat | None:
    """Return the next stack that must answer the battle's retreat result."""
    battle = get_battle(state)
    assert battle.roll is not None
    declaration, result = battle.declaration, battle.roll.result
    for side, units, hex_count in (
        (declaration.side, declaration.attackers, result.attacker_retreat),
        (declaration.side.enemy, declaration.defenders, result.defender_retreat),
    ):
        waiting = (unit for unit in units if hex_count and unit not in battle.retreated_ids)
        for origin, stack in state.group_by_location(waiting).items():
            return PendingRetreat(side, origin, stack, hex_count)
    return None


def list_retreat_options(state: PublicState) -> dict[Hex, RetreatOption]:
    """Return the cheapest retreat to each hex in which the pending retreat may end.

    A path ends where enemy zones have cost every mobile step, so it captures nothing beyond.
    """
    retreat = find_pending_retreat(state)
    assert retreat is not None
    side, origin, unit_ids, hex_count = retreat
    mobile_steps = sum(state.steps[it] for it in unit_ids if state.scenario.units[it].movement)
    impassable, zones = get_impassable_locations(state, side), get_zones(state, side.enemy)
    options = {origin: RetreatOption((origin,), hex_count, 0)}
    frontier = dict(options)
    for distance in range(1, hex_count + 1):
        previous, frontier = frontier, {}
        for hex_id, option in previous.items():
            if option.zone_count >= mobile_steps:
                continue
            for neighbour in state.scenario.board.neighbours[hex_id]:
                if neighbour in impassable or compute_distance(origin, neighbour) != distance:
                    continue
                zone_count = option.zone_count + (neighbour in zones)
                if neighbour not in frontier or zone_count < frontier[neighbour].zone_count:
                    path = (*option.path, neighbour)
                    frontier[neighbour] = RetreatOption(path, hex_count - distance, zone_count)
        options |= frontier
    if len(options) > 1 and not list_multipliers(state, origin):
        del options[origin]
    return options


def execute_retreat(recorder: AfrikaRecorder, order: Retreat) -> None:
    state = recorder.state
    retreat, option = find_pending_retreat(state), list_retreat_options(state).get(order.to)
    assert retreat is not None
    if option is None:
        raise IllegalOrderError(
            f"Retreat steadily away from {state.scenario.board.get_name(retreat.origin)}, at most "
            f"{retreat.hex_count} and at least 1 hex. Only a fort, box or city lets a stack stand."
        )
    is_moving = len(option.path) > 1
    garrison_ids = tuple(
        unit for unit in retreat.units if is_moving and not state.scenario.units[unit].movement
    )
    units = tuple(unit for unit in retreat.units if unit not in garrison_ids)
    recorder.eliminate_units(garrison_ids, "garrison")
    recorder.record_event(
        e.RetreatChosen(retreat.side, units, option.unretreated_count, option.zone_count)
    )
    if is_moving:
        recorder.move_units(e.Moved(retreat.side, units, option.path, "retreat"))


def list_advance_options(state: PublicState) -> dict[str, dict[Hex, tuple[Hex, ...]]]:
    """Return each attacker's destinations, with the path from the emptied hex to each."""
    battle = get_battle(state)
    assert battle.roll is not None
    declaration, result = battle.declaration, battle.roll.result
    impassable = get_impassable_locations(state, declaration.side)
    if result.attacker_retreat or declaration.at in impassable:
        return {}
    paths: dict[Hex, tuple[Hex, ...]] = {declaration.at: (declaration.at,)}
    first_step = dict(paths)
    for _ in range(result.defender_retreat - 1):
        for hex_id, path in list(paths.items()):
            for neighbour in state.scenario.board.neighbours[hex_id]:
                if neighbour not in impassable:
                    paths.setdefault(neighbour, (*path, neighbour))
    units = state.scenario.units
    return {
        unit: {at: path for at, path in paths.items() if at != state.positions[unit]}
        if units[unit].is_exploit_capable and unit not in state.unsupplied_ids
        else first_step
        for unit in state.list_survivors(declaration.attackers)
        if units[unit].movement
    }


def execute_advance(recorder: AfrikaRecorder, order: Advance) -> None:
    state = recorder.state
    options, destinations = list_advance_options(state), dict(order.destinations)
    if len(destinations) < len(order.destinations) or any(
        to not in options.get(unit, ()) for unit, to in destinations.items()
    ):
        raise IllegalOrderError(
            "Each attacker may enter the emptied hex. Only armour and fast units go further, as "
            "many hexes as the retreat result."
        )
    final_locations = list({**state.positions, **destinations}.values())
    if any(final_locations.count(to) > STACKING_LIMIT for to in destinations.values()):
        raise IllegalOrderError(f"At most {STACKING_LIMIT} units can end in one hex.")
    groups: dict[tuple[Hex, ...], UnitIds] = {}
    for unit, to in destinations.items():
        path = (state.positions[unit], *options[unit][to])
        groups[path] = (*groups.get(path, ()), unit)
    for path, units in groups.items():
        recorder.move_units(e.Moved(get_battle(state).declaration.side, units, path, "advance"))

"""Assigns units to garrisons and captures, and marches the rest towards an objective."""

from collections.abc import Collection

from engine.games.afrika.ai.distances import UNREACHABLE, get_distance, get_distances
from engine.games.afrika.ai.evaluation import compute_score, list_deciding_places
from engine.games.afrika.ai.move_planner import MovePlanner
from engine.games.afrika.board import MP, OFF_MAP, ROAD_COST
from engine.games.afrika.events import Phase
from engine.games.afrika.rules import odds, victory
from engine.games.afrika.rules.zones import get_impassable_locations
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex

_UNFED_COST = 2.0
"""What it costs, in steps, to leave a unit unfed: a step, and its strength for a turn."""
_MIN_GARRISON_GAIN = 0.2


def assign_garrisons(planner: MovePlanner, garrison_cost: float) -> None:
    """Send units to the open hexes of value, while that saves more than `garrison_cost` a point."""
    state = planner.state
    impassable = get_impassable_locations(state, planner.side)
    places = [at for at in planner.hex_values if at not in impassable and at not in OFF_MAP]
    enemy_dumps = state.get_dumps(planner.side.enemy)

    def estimate_gain(unit: str, place: Hex) -> float:
        stack, value = planner.stacks[place], planner.hex_values[place]
        # One unit is credited with its share of a full stack, since odds change in whole columns.
        stacks = ((*stack, unit), (*stack, *[unit] * (STACKING_LIMIT - len(stack))))
        risk = planner.estimate_risk(place, stack)
        if not stack and (state.control.get(place) is not planner.side or place in enemy_dumps):
            risk = 1.5 * value
        gain = max(
            (risk - planner.estimate_risk(place, it)) / (len(it) - len(stack)) for it in stacks
        )
        distance = get_distance(state.scenario.board, place, state.positions[unit])
        return (
            gain
            - garrison_cost * odds.get_attack(state, unit)
            - _estimate_unfed_cost(planner, place, planner.suppliable)
            - distance / UNREACHABLE
        )

    while gains := {
        (unit, place): gain
        for place in places
        if planner.has_room(place)
        for unit in planner.unassigned_ids
        if (place in planner.reaches[unit] or planner.can_sail(unit, place))
        and (gain := estimate_gain(unit, place)) > _MIN_GARRISON_GAIN
    }:
        planner.assign_unit(*max(gains, key=gains.__getitem__))


def choose_objective(planner: MovePlanner) -> Hex:
    """Return the place that the side lacks with the most value for its distance from the army."""
    state, side = planner.state, planner.side
    holders, units = victory.get_holders(state), state.list_units(side)

    def get_priority(place: Hex) -> tuple[bool, float]:
        total_distance = sum(
            get_distance(state.scenario.board, place, state.positions[unit.id]) for unit in units
        )
        return holders[place] is not side, planner.hex_values[place] / (1 + total_distance)

    if planner.strategy.holds_lead and compute_score(state, side, holders) > 0:
        enemy_base = state.scenario.bases[side.enemy]
        return min(
            (at for at in list_deciding_places(state) if holders[at] is side),
            key=lambda at: get_distance(state.scenario.board, at, enemy_base),
            default=state.scenario.bases[side],
        )
    return max(holders, key=get_priority)


def assign_marches(planner: MovePlanner, suppliable: Collection[Hex]) -> None:
    """Assign every remaining unit, in stacks, weighing progress against risk and supply."""
    if not planner.unassigned_ids:
        return
    state, strategy = planner.state, planner.strategy
    step_costs = state.scenario.board.step_costs
    distances = get_distances(state.scenario.board, choose_objective(planner))
    # Exploitation is not followed by transport or combat, so there is less to gain from it.
    progress_weight = strategy.progress_weight / (1 if state.phase is Phase.MOVEMENT else 2)

    def estimate_cost(unit_ids: UnitIds, to: Hex) -> float:
        stack = planner.stacks[to]
        risk = planner.estimate_risk(to, stack + unit_ids)
        if stack or to in planner.hex_values:
            risk -= planner.estimate_risk(to, stack)
        return strategy.risk_weight * risk + len(unit_ids) * (
            progress_weight * distances.get(to, UNREACHABLE) / MP
            + _estimate_unfed_cost(planner, to, suppliable)
        )

    while planner.unassigned_ids:
        group = _select_group(planner)
        options = _list_common_destinations(planner, group)
        preferred = [
            at
            for at in options
            if at in OFF_MAP
            or at == state.positions[group[0]]
            or ROAD_COST in step_costs[at].values()
        ]
        if not any(at in suppliable for at in preferred):
            preferred = options
        # With no room in reach, the unit stays and the stacking limit decides.
        to = min(preferred, key=lambda at: estimate_cost(group, at), default=None)
        for unit in group:
            planner.assign_unit(unit, to or state.positions[unit])


def _select_group(planner: MovePlanner) -> UnitIds:
    """Return the slowest unassigned unit, with others of its hex that have about its speed."""
    state, units = planner.state, planner.state.scenario.units
    first = min(planner.unassigned_ids, key=lambda it: len(planner.reaches[it]))
    group = tuple(
        unit
        for unit in dict.fromkeys((first, *planner.unassigned_ids))
        if state.positions[unit] == state.positions[first]
        and units[unit].movement <= 1.5 * units[first].movement
    )[: planner.strategy.max_stack_size]
    return group if _list_common_destinations(planner, group) else (first,)


def _list_common_destinations(planner: MovePlanner, unit_ids: UnitIds) -> list[Hex]:
    common = set.intersection(*(set(planner.reaches[unit]) for unit in unit_ids))
    full = {at for at in planner.stacks if not planner.has_room(at, len(unit_ids))}
    return sorted(common - full)


def _estimate_unfed_cost(planner: MovePlanner, location: Hex, suppliable: Collection[Hex]) -> float:
    return 0 if location in suppliable else _UNFED_COST

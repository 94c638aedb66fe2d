"""Attacks, overruns, barrages, and the decisions within a battle."""

from engine.core.sides import Side
from engine.games.afrika import orders as o
from engine.games.afrika.ai import adjutant
from engine.games.afrika.ai.evaluation import compute_hex_values, estimate_attack_gain
from engine.games.afrika.ai.strategy_parameters import StrategyParameters
from engine.games.afrika.events import DecisionType, Phase
from engine.games.afrika.reducer import get_battle
from engine.games.afrika.rules import attacks, movement, supply, victory
from engine.games.afrika.standing_orders import AirPolicy
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex


def choose_attack(
    state: PublicState, side: Side, question: DecisionType, strategy: StrategyParameters
) -> o.Order:
    """Return the best attack or counterattack, or else a barrage, or else the end of the phase."""
    is_combat = question is DecisionType.COMBAT
    options = attacks.list_attacks(state) if is_combat else attacks.list_counterattacks(state)
    values = compute_hex_values(state, side, strategy)

    def estimate_gain(at: Hex, unit_ids: UnitIds) -> float:
        if not attacks.has_attack_strength(state, unit_ids):
            return 0
        return estimate_attack_gain(state, at, unit_ids, values.get(at, 0))

    gains = {at: estimate_gain(at, unit_ids) for at, unit_ids in options.items()}
    if max(gains.values(), default=0) <= strategy.min_attack_gain:
        return (is_combat and _choose_barrage(state, side)) or o.EndPhase()
    target = max(gains, key=gains.__getitem__)
    attackers = options[target]
    # A unit that does not improve this attack is kept for another.
    for unit in options[target]:
        others = tuple(it for it in attackers if it != unit)
        has_other_target = any(unit in ids for at, ids in options.items() if at != target)
        if has_other_target and estimate_gain(target, others) >= gains[target]:
            attackers = others
    return o.Attack(target, attackers)


def _choose_barrage(state: PublicState, side: Side) -> o.Barrage | None:
    """Return a barrage of an occupied port that is short of supply. One air point is kept."""
    stocks = state.get_dumps(side.enemy)
    barrages = [
        barrage
        for barrage in attacks.list_barrages(state)
        if state.get_stack(barrage.port) and (barrage.artillery or state.air[side] > 1)
    ]
    return min(
        barrages,
        key=lambda it: (not it.artillery, stocks.get(it.port, 0), state.scenario.ports[it.port]),
        default=None,
    )


def choose_overrun(state: PublicState, strategy: StrategyParameters) -> o.Overrun | None:
    """Return the best overrun that leaves no place ungarrisoned and its units within supply."""
    if not strategy.uses_mobility:
        return None
    side, gains = state.moving_side, {}
    values = compute_hex_values(state, side, strategy)
    for location, stack in movement.list_movable_stacks(state).items():
        groups: dict[Hex, UnitIds] = {}
        for unit in stack:
            if movement.get_remaining_movement(state, (unit,)) >= attacks.OVERRUN_COST:
                origin = state.phase_log.origins.get(unit, location)
                groups[origin] = (*groups.get(origin, ()), unit)
        is_stationary = state.phase is Phase.MOVEMENT or (
            location in values and len(stack) == len(state.get_stack(location))
        )
        for unit_ids in groups.values():
            for order in _list_overruns(state, unit_ids, is_stationary):
                value = values.get(order.at, 0)
                gains[order] = estimate_attack_gain(state, order.at, unit_ids, value, order.via)
    # An overrun spends air and steps that a stronger attack may need.
    min_gain = strategy.min_attack_gain + (state.phase is Phase.MOVEMENT)
    for order in sorted(gains, key=lambda it: -gains[it]):
        destinations = dict.fromkeys(order.units, order.via)
        if gains[order] > min_gain and not _increases_unfed(state, side, destinations):
            return order
    return None


def _list_overruns(state: PublicState, unit_ids: UnitIds, is_stationary: bool) -> list[o.Overrun]:
    if not is_stationary:
        return [option.order for option in attacks.list_overruns(state, unit_ids)]
    if attacks.find_overrun_error(state, unit_ids):
        return []
    location = state.positions[unit_ids[0]]
    targets = attacks.get_overrun_targets(state)
    neighbours = state.scenario.board.neighbours[location]
    return [o.Overrun(at, unit_ids, location) for at in neighbours if at in targets]


def _increases_unfed(state: PublicState, side: Side, destinations: dict[str, Hex]) -> bool:
    moved_state = state._replace(positions={**state.positions, **destinations})
    before, after = (supply.compute_supply_plan(it, side) for it in (state, moved_state))
    return len(after.unfed_ids) > len(before.unfed_ids)


def choose_air(state: PublicState, side: Side) -> o.CommitAir:
    """Return all the air that changes the column in a battle for a place, and otherwise one."""
    is_for_place = get_battle(state).declaration.at in victory.get_holders(state)
    useful = adjutant.choose_air(state, side, AirPolicy.ALL)
    limit = useful.air if is_for_place else 1 + (side is state.active_side)
    return o.CommitAir(min(useful.air, limit))


def choose_advance(state: PublicState, side: Side) -> o.Advance:
    """Return an advance into a place or a dump that empties no other place, and feeds most."""
    at, places = get_battle(state).declaration.at, victory.get_holders(state)
    if at not in places and at not in state.get_dumps(side.enemy):
        return o.Advance()
    destinations: dict[str, Hex] = {}
    for unit, to in adjutant.choose_advance(state).destinations:
        origin = state.positions[unit]
        is_last_in_place = origin in places and {*state.get_stack(origin)} <= {*destinations, unit}
        is_unfed = _increases_unfed(state, side, {**destinations, unit: to})
        if not is_last_in_place and not (is_unfed and (destinations or at not in places)):
            destinations[unit] = to
    return o.Advance(tuple(destinations.items()))

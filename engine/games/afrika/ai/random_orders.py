"""Random legal orders, for self-play and tests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from engine.games.afrika import orders as o
from engine.games.afrika.events import DecisionType
from engine.games.afrika.rules import (
    attacks,
    leaders,
    losses,
    movement,
    reinforcements,
    retreats,
    supply,
    transport,
)
from engine.games.afrika.rules.zones import get_zones
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View

_Chooser = Callable[[PublicState, Random], o.Order | None]


def choose_random_order(view: View, rng: Random) -> o.Order:
    state, question = view.public_state, view.decision_type
    assert view.side is not None
    assert question is not None
    match question:
        case DecisionType.AIR:
            return o.CommitAir(rng.randint(0, state.air[view.side]))
        case DecisionType.LOSE:
            return o.Lose(rng.choice(losses.list_loss_options(state)))
        case DecisionType.RETREAT:
            return o.Retreat(rng.choice(list(retreats.list_retreat_options(state))))
        case DecisionType.ADVANCE:
            return _choose_advance(state, rng)
        case DecisionType.EXTEND:
            return o.Extend(rng.random() < 0.5)
    weights = _WEIGHTS[question]
    while True:
        [choose_order] = rng.choices(list(weights), list(weights.values()))
        if order := choose_order(state, rng):
            return order


def _choose_one[Item](items: Iterable[Item], rng: Random) -> Item | None:
    candidates = list(items)
    return rng.choice(candidates) if candidates else None


def _choose_subset[Item](items: Sequence[Item], rng: Random) -> tuple[Item, ...]:
    """Return all of `items` half of the time, and otherwise at least one if there are any."""
    if not items or rng.random() < 0.5:
        return tuple(items)
    return tuple(rng.sample(items, rng.randint(1, len(items))))


def _choose_movers(state: PublicState, rng: Random) -> UnitIds:
    return _choose_subset(_choose_one(movement.list_movable_stacks(state).values(), rng) or (), rng)


def _choose_move(state: PublicState, rng: Random) -> o.Order | None:
    if not (units := _choose_movers(state, rng)):
        return None
    destinations = list(movement.compute_reach(state, units).predecessors)
    # A uniform choice would almost never make contact or stay near supply.
    favoured = {*get_zones(state, state.moving_side.enemy), *state.dumps, *state.control}
    if rng.random() < 0.8:
        destinations = [at for at in destinations if at in favoured] or destinations
    return movement.build_move(state, units, rng.choice(destinations)) if destinations else None


def _choose_overrun(state: PublicState, rng: Random) -> o.Order | None:
    units = _choose_movers(state, rng)
    option = _choose_one(attacks.list_overruns(state, units) if units else (), rng)
    if option is None:
        return None
    costs = movement.compute_reach(state, units).costs
    budget = movement.get_remaining_movement(state, units) - attacks.OVERRUN_COST
    neighbours = state.scenario.board.neighbours[option.order.at]
    via = rng.choice([at for at in neighbours if costs.get(at, budget + 1) <= budget])
    air = rng.choice([None, rng.randint(0, state.air[state.moving_side])])
    return option.order._replace(via=via, air=air)


def _choose_attack(state: PublicState, rng: Random) -> o.Order | None:
    pending = state.pending_decision
    assert pending is not None
    is_attack = pending.question is DecisionType.COMBAT
    options = attacks.list_attacks(state) if is_attack else attacks.list_counterattacks(state)
    if (at := _choose_one(options, rng)) is None:
        return None
    units, air = _choose_subset(options[at], rng), rng.randint(0, state.air[pending.side])
    plans_air = pending.question is not DecisionType.COMMIT and rng.random() < 0.5
    order = o.Attack(at, units, air if plans_air else None)
    return order if attacks.has_attack_strength(state, units) else None


def _choose_truck(state: PublicState, rng: Random) -> o.Order | None:
    dumps = state.get_dumps(state.active_side)
    if (origin := _choose_one(dumps, rng)) is None:
        return None
    points = rng.randint(1, dumps[origin])
    costs = transport.compute_truck_reach(state, origin, points).costs
    to = _choose_one((at for at in costs if at != origin), rng)
    return o.Truck(origin, to, points) if to else None


def _choose_shipment(state: PublicState, rng: Random) -> o.Order | None:
    origin = _choose_one(state.turn_log.port_capacities, rng) or 0
    limits = transport.list_ship_destinations(state, origin)
    if (to := _choose_one(limits, rng)) is None:
        return None
    cargo = [*transport.list_shippable_units(state, origin)]
    cargo += [""] * state.get_dumps(state.active_side).get(origin, 0)
    load = rng.sample(cargo, rng.randint(0, min(len(cargo), limits[to] or len(cargo))))
    return o.Ship(origin, to, load.count(""), tuple(filter(None, load))) if load else None


def _choose_reinforcement(state: PublicState, rng: Random) -> o.Order | None:
    choices: list[o.Order] = [
        *map(o.Replace, reinforcements.list_replacement_options(state)),
        *map(o.CallUp, reinforcements.list_call_up_options(state)),
        *map(o.RaidMalta, range(1, reinforcements.get_max_malta_air(state) + 1)),
    ]
    return _choose_one(choices, rng)


def _choose_escort(state: PublicState, rng: Random) -> o.Order | None:
    choices = [
        o.AssignLeader(leader.id, escort)
        for leader in state.scenario.leaders.values()
        if leader.side is state.moving_side
        for escort in leaders.list_escort_options(state, leader.id)
    ]
    return _choose_one(choices, rng)


def _choose_supply_instructions(state: PublicState, rng: Random) -> o.Order | None:
    side = state.active_side
    order = o.PlanSupply(
        tuple(site for site in supply.list_box_sites(state) if rng.random() < 0.3),
        tuple(unit.id for unit in state.list_units(side) if rng.random() < 0.05),
        tuple(dump for dump in state.get_dumps(side) if rng.random() < 0.05),
    )
    affordable = supply.compute_supply_plan(supply.with_instructions(state, order), side).boxes
    return order._replace(boxes=tuple(box.location for box in affordable))


def _choose_advance(state: PublicState, rng: Random) -> o.Order:
    positions, destinations = dict(state.positions), []
    for unit, paths in retreats.list_advance_options(state).items():
        to = rng.choice(list(paths))
        if rng.random() < 0.7 and list(positions.values()).count(to) < STACKING_LIMIT:
            positions[unit] = to
            destinations.append((unit, to))
    return o.Advance(tuple(destinations))


def _choose_barrage(state: PublicState, rng: Random) -> o.Order | None:
    return _choose_one(attacks.list_barrages(state), rng)


def _end_phase(state: PublicState, rng: Random) -> o.Order:
    return o.EndPhase()


def _end_turn(state: PublicState, rng: Random) -> o.Order:
    return o.EndTurn()


_MOVING: Mapping[_Chooser, float] = {
    _choose_move: 6,
    _choose_overrun: 3,
    _choose_escort: 0.5,
    _end_phase: 3,
}
_OWN_TURN: Mapping[_Chooser, float] = {_choose_supply_instructions: 0.5, _end_turn: 0.2}
_ATTACKING: Mapping[_Chooser, float] = {_choose_attack: 12, _end_phase: 3}
_WEIGHTS: Mapping[DecisionType, Mapping[_Chooser, float]] = {
    DecisionType.MOVE: {
        **_MOVING,
        **_OWN_TURN,
        _choose_move: 10,
        _choose_truck: 2,
        _choose_shipment: 2,
        _choose_reinforcement: 2,
    },
    DecisionType.COMBAT: {**_ATTACKING, **_OWN_TURN, _choose_barrage: 1},
    DecisionType.EXPLOIT: {**_MOVING, **_OWN_TURN},
    DecisionType.REACT: _MOVING,
    DecisionType.COUNTERATTACK: _ATTACKING,
    DecisionType.COMMIT: _ATTACKING,
}

"""Automatic answers: the only legal order, or the one that standing orders select.

The `choose_` functions are also the defaults to offer a player who answers in person.
"""

from engine.core.game import Advice
from engine.core.sides import Side
from engine.games.afrika import orders as o
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.combat_table import COLUMN_NAMES
from engine.games.afrika.events import Advised, DecisionType, Event
from engine.games.afrika.reducer import get_battle
from engine.games.afrika.rules import attacks, battles, losses, odds, retreats, supply
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.standing_orders import (
    AirPolicy,
    CounterattackPolicy,
    LossPolicy,
    ReactionPolicy,
    RetreatPolicy,
    StandingOrder,
    get_active_standing_order,
)
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds, UnitKind
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex, compute_distance

INTERRUPTIONS = (DecisionType.COUNTERATTACK, DecisionType.COMMIT, DecisionType.REACT)
"""The decisions, outside battles, that a side has in the other's turn."""

MIN_FAVOURABLE_COLUMN = COLUMN_NAMES.index("3:1")


def get_forced_order(view: View) -> o.Order | None:
    state = view.public_state
    match view.decision_type:
        case DecisionType.LOSE if len(options := losses.list_loss_options(state)) == 1:
            return o.Lose(options[0])
        case DecisionType.RETREAT if len(hexes := retreats.list_retreat_options(state)) == 1:
            return o.Retreat(next(iter(hexes)))
        case _:
            return None


def get_adjutant_advice(
    view: View, standing_orders: tuple[StandingOrder, ...]
) -> Advice[o.Order, Event] | None:
    """Return advice for a defender, and for what standing orders do in the enemy's turn."""
    state, side, question = view.public_state, view.side, view.decision_type
    policies = get_active_standing_order(standing_orders)
    if side is None or question is None or not _is_delegated(state, side, question, policies):
        return None
    order: o.Order
    reason: str
    match question:
        case DecisionType.AIR:
            order, reason = choose_air(state, side, policies.air), policies.air
        case DecisionType.LOSE:
            order, reason = choose_losses(state, policies.losses), policies.losses
        case DecisionType.RETREAT:
            order, reason = choose_retreat(state, policies.retreat), policies.retreat
        case DecisionType.ADVANCE:
            order, reason = o.Advance(), policies.counterattack
        case DecisionType.REACT:
            order, reason = o.EndPhase(), policies.reaction
        case _:
            reason = policies.counterattack
            order = choose_counterattack(state, policies.counterattack)
    return Advice(order, Advised(side, question, str(reason)))


def _is_delegated(
    state: PublicState, side: Side, question: DecisionType, policies: StandingOrder
) -> bool:
    if state.battle and state.battle.declaration.side is not side:
        return True
    if side is state.active_side or not (state.battle or question in INTERRUPTIONS):
        return False
    if side is state.moving_side:
        return question is DecisionType.REACT and policies.reaction is ReactionPolicy.HOLD
    return policies.counterattack is not CounterattackPolicy.ASK


def choose_air(state: PublicState, side: Side, policy: AirPolicy = AirPolicy.ONE) -> o.CommitAir:
    if policy is not AirPolicy.ALL:
        return o.CommitAir(min(state.air[side], int(policy is AirPolicy.ONE)))
    columns = [battles.compute_battle_odds(state, air).column for air in range(state.air[side] + 1)]
    return o.CommitAir(columns.index(columns[-1]))


def choose_losses(state: PublicState, policy: LossPolicy = LossPolicy.PRESERVE_UNITS) -> o.Lose:
    units = state.scenario.units

    def get_cost(option: UnitIds) -> tuple[int, int, int]:
        armour_count = sum(units[unit].kind is UnitKind.ARMOUR for unit in option)
        return (
            armour_count if policy is LossPolicy.SPARE_ARMOUR else 0,
            sum(option.count(unit) == state.steps[unit] for unit in set(option)),
            sum(units[unit].attack + units[unit].defence for unit in option),
        )

    return o.Lose(min(losses.list_loss_options(state), key=get_cost))


def choose_retreat(
    state: PublicState, policy: RetreatPolicy = RetreatPolicy.HOLD_FORTIFIED
) -> o.Retreat:
    retreat, options = retreats.find_pending_retreat(state), retreats.list_retreat_options(state)
    assert retreat is not None
    side, origin, unit_ids, _ = retreat
    step_count = sum(state.steps[unit] for unit in unit_ids)
    mobile_ids = [unit for unit in unit_ids if state.scenario.units[unit].movement]
    garrison_steps = step_count - sum(state.steps[unit] for unit in mobile_ids)
    dumps = state.get_dumps(side)
    # A dump in the hex that is given up will not be there to feed the stack.
    areas = [supply.compute_supply_area(state, side, dump) for dump in dumps if dump != origin]
    base = state.scenario.bases[side]
    rear = state.scenario.board.entry_hex if base in OFF_MAP else base

    def get_cost(to: Hex) -> tuple[bool, int, int, bool, int]:
        option, lost_steps = options[to], options[to].steps
        if to != origin:
            excess = max(0, len(state.get_stack(to)) + len(mobile_ids) - STACKING_LIMIT)
            lost_steps += garrison_steps + 2 * excess
        ground = {
            RetreatPolicy.HOLD_FORTIFIED: int(to != origin),
            RetreatPolicy.WITHDRAW: 0,
            RetreatPolicy.HOLD_GROUND: len(option.path),
        }[policy]
        is_supplied = any(to in area for area in areas)
        is_fatal = lost_steps >= step_count
        return is_fatal, ground, lost_steps, not is_supplied, compute_distance(to, rear)

    return o.Retreat(min(options, key=get_cost))


def choose_advance(state: PublicState) -> o.Advance:
    """Return the advance of the best defenders that fit into the emptied hex."""
    at, candidates = get_battle(state).declaration.at, retreats.list_advance_options(state)
    unit_ids = sorted(candidates, key=lambda unit: -odds.get_defence(state, unit))
    return o.Advance(tuple((unit, at) for unit in unit_ids[:STACKING_LIMIT]))


def choose_counterattack(state: PublicState, policy: CounterattackPolicy) -> o.Attack | o.EndPhase:
    options = attacks.list_counterattacks(state) if policy is CounterattackPolicy.FAVOURABLE else {}
    columns = {at: odds.compute_odds(state, at, units).column for at, units in options.items()}
    if max(columns.values(), default=0) < MIN_FAVOURABLE_COLUMN:
        return o.EndPhase()
    target = max(columns, key=columns.__getitem__)
    return o.Attack(target, options[target])

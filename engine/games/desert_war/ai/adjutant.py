"""Automatic answers: the only legal order, or the one that standing orders select."""

from engine.core.game import Advice
from engine.games.desert_war.events import Advised, DecisionType, Event
from engine.games.desert_war.orders import Advance, Lose, Order, Retreat
from engine.games.desert_war.rules import battle_resolution, supply
from engine.games.desert_war.standing_orders import (
    LossPolicy,
    RetreatPolicy,
    StandingOrder,
    get_active_standing_order,
)
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitIds, UnitKind
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex, compute_distance

_PROTECTED_KINDS = {
    LossPolicy.CHEAPEST: (),
    LossPolicy.SPARE_ARMOUR: (UnitKind.ARMOUR, UnitKind.RECON),
    LossPolicy.SPARE_INFANTRY: (UnitKind.INFANTRY, UnitKind.MOTORISED),
}


def get_forced_order(view: View) -> Order | None:
    public_state = view.public_state
    match view.decision_type:
        case DecisionType.LOSE if (
            len(losses := battle_resolution.list_loss_options(public_state)) == 1
        ):
            return Lose(losses[0])
        case DecisionType.RETREAT if (
            len(hexes := battle_resolution.list_retreat_options(public_state)) == 1
        ):
            return Retreat(hexes[0])
        case DecisionType.ADVANCE if battle_resolution.must_advance(public_state):
            eligible_ids = battle_resolution.list_advance_candidates(public_state)
            return Advance(eligible_ids) if len(eligible_ids) == 1 else None
        case _:
            return None


def get_adjutant_advice(
    view: View, standing_orders: tuple[StandingOrder, ...]
) -> Advice[Order, Event] | None:
    """Return advice only for the defender, since the attacker is present to answer."""
    public_state, side, active_order = (
        view.public_state,
        view.side,
        get_active_standing_order(standing_orders),
    )
    if side is None or view.decision_type is None or side is public_state.active_side:
        return None
    if view.decision_type is DecisionType.LOSE:
        loss = choose_losses(public_state, active_order.sacrifice)
        return Advice(Lose(loss), Advised(side, active_order.sacrifice.value))
    destination = choose_retreat_hex(public_state, side, active_order.line)
    return Advice(Retreat(destination), Advised(side, active_order.line.value))


def choose_losses(
    public_state: PublicState, loss_policy: LossPolicy = LossPolicy.CHEAPEST
) -> UnitIds:
    def compute_cost(unit_ids: UnitIds) -> tuple[int, int]:
        units = [public_state.scenario.units[unit] for unit in unit_ids]
        protected_count = sum(unit.kind in _PROTECTED_KINDS[loss_policy] for unit in units)
        return protected_count, sum(unit.attack + unit.defence for unit in units)

    return min(battle_resolution.list_loss_options(public_state), key=compute_cost)


def choose_retreat_hex(
    public_state: PublicState, side: Side, retreat_policy: RetreatPolicy = RetreatPolicy.SUPPLY
) -> Hex:
    goals, retreating_ids = (
        [public_state.scenario.bases[side]],
        battle_resolution.list_retreating_units(public_state)
        + battle_resolution.list_retreating_support(public_state),
    )
    if retreat_policy is RetreatPolicy.FORTRESS:
        # Exclude the fortress being left: every retreat hex is equally far from it.
        other_fortresses = public_state.scenario.terrain.fortresses - {
            public_state.positions[retreating_ids[0]]
        }
        goals = [
            hex_id for hex_id in other_fortresses if public_state.control[hex_id] is side
        ] or goals

    def compute_cost(hex_id: Hex) -> tuple[int, ...]:
        next_state = public_state._replace(
            positions={**public_state.positions, **dict.fromkeys(retreating_ids, hex_id)}
        )
        unsupplied_count = len(supply.list_unsupplied(next_state, side))
        goal_distance = min(compute_distance(hex_id, goal) for goal in goals)
        return (
            (unsupplied_count, goal_distance)
            if retreat_policy is RetreatPolicy.SUPPLY
            else (goal_distance, unsupplied_count)
        )

    return min(battle_resolution.list_retreat_options(public_state), key=compute_cost)

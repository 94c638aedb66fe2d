"""Answers any decision with one set of strategy parameters, without search."""

from engine.games.afrika import orders as o
from engine.games.afrika.ai import adjutant, battle_orders, turn_planning
from engine.games.afrika.ai.evaluation import compute_score
from engine.games.afrika.ai.strategy_parameters import StrategyParameters
from engine.games.afrika.events import DecisionType
from engine.games.afrika.rules import victory
from engine.games.afrika.state import PublicState


def answer_decision(state: PublicState, strategy: StrategyParameters) -> list[o.Order]:
    """Return the awaited side's orders, up to the first that commits."""
    assert state.pending_decision is not None
    side, question = state.pending_decision.side, state.pending_decision.question
    match question:
        case DecisionType.MOVE:
            return turn_planning.plan_movement_phase(state, strategy)
        case DecisionType.EXPLOIT | DecisionType.REACT:
            return turn_planning.plan_mobile_phase(state, strategy)
        case DecisionType.COMBAT | DecisionType.COUNTERATTACK | DecisionType.COMMIT:
            return [battle_orders.choose_attack(state, side, question, strategy)]
        case DecisionType.AIR:
            return [battle_orders.choose_air(state, side)]
        case DecisionType.LOSE:
            return [adjutant.choose_losses(state)]
        case DecisionType.RETREAT:
            return [adjutant.choose_retreat(state)]
        case DecisionType.ADVANCE:
            return [battle_orders.choose_advance(state, side)]
        case DecisionType.EXTEND:
            return [o.Extend(compute_score(state, side, victory.get_holders(state)) <= 0)]

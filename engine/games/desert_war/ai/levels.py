"""The computer's levels. Each is a deterministic function of its view and seed."""

from collections.abc import Mapping
from random import Random

from engine.games.desert_war.ai.battle_orders import choose_battle_order
from engine.games.desert_war.ai.lookahead import search_orders
from engine.games.desert_war.ai.strategy_parameters import StrategyParameters
from engine.games.desert_war.ai.turn_planning import plan_turn
from engine.games.desert_war.events import DecisionType
from engine.games.desert_war.orders import Order
from engine.games.desert_war.views import View

LEVELS: Mapping[str, str] = {
    "recruit": "Keeps supplied and guards its base, but spreads out and attacks piecemeal",
    "colonel": "Masses for good odds, and weighs what you could do in reply",
    "general": "Keeps to its objective, and tries several plans against your likely reply",
}
DEFAULT_EFFORT = 36
"""The general's rollouts for each turn's moves."""

_STRATEGY_BY_LEVEL = {
    "recruit": StrategyParameters(
        risk_weight=0.02,
        min_attack_gain=1.5,
        endgame_turns=2,
        max_attackers=2,
        max_stack_size=1,
        bypasses_fortresses=False,
    ),
    "colonel": StrategyParameters(),
}


def choose_orders(view: View, level: str, seed: str, effort: int | None = None) -> list[Order]:
    public_state, rng = view.public_state, Random(seed)
    if level == "general" and view.side is public_state.active_side:
        return search_orders(public_state, rng, effort or DEFAULT_EFFORT)
    if view.decision_type is not DecisionType.TURN or public_state.attacks:
        return [choose_battle_order(public_state)]
    turn_plan = plan_turn(public_state, _perturb_strategy(_STRATEGY_BY_LEVEL[level], rng))
    return [*turn_plan.moves, choose_battle_order(turn_plan.public_state)]


def _perturb_strategy(strategy: StrategyParameters, rng: Random) -> StrategyParameters:
    """Randomise `risk_weight`, so that one opening does not always get the same reply."""
    return strategy._replace(risk_weight=strategy.risk_weight * rng.uniform(0.6, 1.3))

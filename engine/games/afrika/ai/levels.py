"""The computer's levels. Each is a deterministic function of its view and seed."""

from collections.abc import Mapping
from random import Random

from engine.games.afrika.ai.lookahead import search_movement_phase
from engine.games.afrika.ai.policy import answer_decision
from engine.games.afrika.ai.strategy_parameters import GENERAL_STRATEGY, StrategyParameters
from engine.games.afrika.events import DecisionType
from engine.games.afrika.orders import Order
from engine.games.afrika.views import View

LEVELS: Mapping[str, str] = {
    "recruit": "Keeps supplied, but spreads out, attacks piecemeal and never exploits",
    "colonel": "Garrisons its places, masses for good odds and overruns",
    "general": "Presses harder, and tries several plans against your likely reply",
}
DEFAULT_EFFORT = 16
"""The general's rollouts for each turn."""

_STRATEGY_BY_LEVEL = {
    "recruit": StrategyParameters(
        place_value=1.5, garrison_cost=0.6, max_attackers=3, max_stack_size=2, uses_mobility=False
    ),
    "colonel": StrategyParameters(),
}


def choose_orders(view: View, level: str, seed: str, effort: int | None = None) -> list[Order]:
    """Return orders up to the first that commits. Only the general uses `effort`."""
    state, rng = view.public_state, Random(seed)
    assert view.decision_type is not None
    if level != "general":
        return answer_decision(state, _perturb_strategy(_STRATEGY_BY_LEVEL[level], rng))
    # The rollouts assume that the rest of the turn follows the general's default strategy.
    has_begun_moving = state.phase_log.origins or state.phase_log.battles
    if view.decision_type is DecisionType.MOVE and not has_begun_moving:
        return search_movement_phase(state, rng, effort or DEFAULT_EFFORT)
    return answer_decision(state, GENERAL_STRATEGY)


def _perturb_strategy(strategy: StrategyParameters, rng: Random) -> StrategyParameters:
    """Randomise two weights, so that one opening does not always get the same reply."""
    return strategy._replace(
        risk_weight=strategy.risk_weight * rng.uniform(0.6, 1.4),
        garrison_cost=strategy.garrison_cost * rng.uniform(0.7, 1.3),
    )

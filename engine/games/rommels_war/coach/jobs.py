"""The slow parts of a review, which run in a worker process."""

from collections.abc import Sequence

from engine.core.review import Judgement
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.coach.explanation import explain_difference
from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View

# Lazy, so that the value model's libraries are loaded only in the worker.
lazy from engine.games.rommels_war.ai import analysis


def estimate_win_probabilities(states: Sequence[State], side: Side) -> list[float]:
    return [analysis.estimate_win_probability(state, side) for state in states]


def judge_decision(view: View, orders: Sequence[Order], seed: str, effort: int) -> Judgement:
    played, best = analysis.compare_with_best(view, orders, seed, effort)
    explanation = explain_difference(view, played, best)
    return Judgement(best.orders, played.win_probability, best.win_probability, explanation)

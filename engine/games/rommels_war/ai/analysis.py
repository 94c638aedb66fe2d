"""Win probabilities for players, and the comparison of their orders with the marshal's."""

from collections.abc import Sequence
from math import pow
from random import Random
from statistics import fmean
from typing import NamedTuple

from engine.games.rommels_war.ai.marshal import rollouts, search
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View

_SEARCH_SHARE = 1 / 5
_SAMPLE_SHARE = 1 / 16
"""Of a comparison's effort. A sample costs two forecasts, each of about three planned turns."""
_MIN_SAMPLE_COUNT = 2
_LOG_ODDS_SCALE = 0.7
"""Weaker players keep a lead less surely than the network does. Fitted to the colonel's games."""


class Forecast(NamedTuple):
    """The expected result of some orders, given what their seat knows."""

    orders: tuple[Order, ...]
    """Up to and including the first that commits."""
    win_probability: float
    states: tuple[State, ...]
    """One for each sample, at the start of the seat's next turn or at the end of the game.

    The two forecasts of a comparison use the same samples, in the same order.
    """


def estimate_win_probability(state: State, side: Side) -> float:
    """Return the probability that `side` wins from `state`, the start of either side's turn."""
    probability = rollouts.estimate_win_probability(state, side)
    win, loss = pow(probability, _LOG_ODDS_SCALE), pow(1 - probability, _LOG_ODDS_SCALE)
    return win / (win + loss)


def compare_with_best(
    view: View, orders: Sequence[Order], seed: str, effort: int
) -> tuple[Forecast, Forecast]:
    """Return the forecasts of `orders` and of the best orders, which is never the worse.

    `view` has history, and is asked for a turn decision or a battle answer. Each unit of `effort`
    costs about half of a planned turn.
    """
    rng, effort = Random(seed), search.scale_effort(view, effort)
    best_orders = search.choose_orders(view, max(1, int(effort * _SEARCH_SHARE)), rng)
    # The best orders are chosen and forecast in different samples, which avoids selection bias.
    sample_count = max(_MIN_SAMPLE_COUNT, int(effort * _SAMPLE_SHARE))
    samples, knowledge = search.sample_states(view, sample_count + search.MIN_SAMPLE_COUNT, rng)

    def build_forecast(candidate: tuple[Order, ...]) -> Forecast:
        states = [
            rollouts.play_to_reply(sample, candidate, knowledge)
            for sample in samples[:sample_count]
        ]
        replied_states = tuple(
            state if state.public_state.mover is view.side else rollouts.finish_turn(state)
            for state in states
        )
        # A simulated enemy sees every block, so the estimate before its turn counts equally.
        rated_states = replied_states if knowledge is None else (*states, *replied_states)
        values = [estimate_win_probability(state, view.side) for state in rated_states]
        return Forecast(candidate, fmean(values), replied_states)

    played = build_forecast(tuple(orders))
    best = played if best_orders == played.orders else build_forecast(best_orders)
    return played, best if best.win_probability > played.win_probability else played

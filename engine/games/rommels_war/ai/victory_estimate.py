"""Estimates the victory conditions at the game's end: the port, its siege and the block count."""

from collections.abc import Mapping
from functools import lru_cache
from math import tanh

from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board, compute_distances
from engine.games.rommels_war.rules import turn
from engine.games.rommels_war.state import State

# Positions are scored in points. An ordinary block is worth about four.
HALF_UTILITY_POINTS = 50.0
TEMPO_POINTS = 2.5
"""The value of one move."""
# Victory is worth BASE_VICTORY_POINTS + LATE_VICTORY_POINTS / turns left, and FINAL_VICTORY_POINTS
# at the end.
BASE_VICTORY_POINTS = 11.5
LATE_VICTORY_POINTS = 95.0
FINAL_VICTORY_POINTS = 2000.0
# The early-game probability of a final siege: a minimum, plus a weight for the fraction of the ring
# that is closed now.
BASE_SIEGE_PROBABILITY = 0.63
RING_SIEGE_WEIGHT = 0.37


def compute_utility(points: float) -> float:
    """Map `points` to the range -1 to 1, so that a side that is far ahead avoids risks."""
    return points / (abs(points) + HALF_UTILITY_POINTS)


class VictoryEstimator:
    """Scores the victory conditions for `side`, as of the end of its current turn."""

    def __init__(self, state: State, side: Side) -> None:
        public_state = state.public_state
        self.turns_left = 2 * (len(public_state.scenario.turns) - public_state.turn) + (
            side is Side.AXIS
        )
        """Counting each side's turn as one."""
        remaining_turns = self.turns_left
        self.victory_value = (
            BASE_VICTORY_POINTS + LATE_VICTORY_POINTS / remaining_turns
            if remaining_turns
            else FINAL_VICTORY_POINTS
        )
        self.time_factor = min(1, remaining_turns / 5)
        """From 0 to 1: how much time remains in which to exploit a good position."""
        self.port_neighbours = public_state.board.links[public_state.board.port]
        tie = 0.5 if side is Side.AXIS else -0.5
        self._future_lead = (
            count_future_arrivals(state, side) - count_future_arrivals(state, side.enemy) + tie
        )
        self._lead_scale = 0.2 + 0.45 * remaining_turns**0.75
        shares = [held / len(self.port_neighbours) for held in range(len(self.port_neighbours) + 1)]
        self._siege_probabilities = {
            holder is side: [
                _estimate_siege_probability(holder, closed_fraction, remaining_turns)
                for closed_fraction in shares
            ]
            for holder in Side
        }

    def estimate_points(
        self, holder: int, besieger_count: int, block_lead: float, siege_reduction: float = 0
    ) -> float:
        """Return the expected victory points.

        `holder` is 1 if this side holds the port, -1 if the enemy does, else 0. `block_lead` is
        this side's. `siege_reduction` is the probability that the holder's best stack adjacent to
        the port is never defeated.
        """
        count_score = tanh((block_lead + self._future_lead) / self._lead_scale)
        if not holder:
            return self.victory_value * count_score * (0.5 if self.turns_left > 1 else 1)
        siege_probability = self._siege_probabilities[holder > 0][besieger_count] * (
            1 - siege_reduction
        )
        return self.victory_value * (
            (1 - siege_probability) * holder + siege_probability * count_score
        )


def _estimate_siege_probability(holder: Side, closed_fraction: float, turns_left: int) -> float:
    """Return the probability that the port ends surrounded, given its ring's `closed_fraction`."""
    # The Allies move last, so an Axis siege that is incomplete by then has failed.
    if turns_left <= (1 if holder is Side.ALLIED else 0):
        return float(closed_fraction == 1) * (0.9 if turns_left else 1)
    short_term = 0.1 + 0.25 * closed_fraction + 0.55 * closed_fraction**3
    weight = min(1, 2.5 / turns_left)
    return weight * short_term + (1 - weight) * min(
        1, BASE_SIEGE_PROBABILITY + RING_SIEGE_WEIGHT * closed_fraction
    )


def count_arrivals(state: State, side: Side, turn_number: int) -> int:
    """Return how many blocks `side` receives on the future turn `turn_number`."""
    reserve = state.reserves[side]
    if turn_number > len(state.public_state.scenario.turns):
        return 0
    draw_count = min(len(reserve.pool), turn.count_draws(state.public_state, side, turn_number))
    return draw_count + sum(due == turn_number for _, due in reserve.due)


def get_next_turn(state: State, side: Side) -> int:
    return state.public_state.turn + (side is Side.AXIS or state.public_state.mover is Side.ALLIED)


def count_future_arrivals(state: State, side: Side) -> int:
    public_state, reserve = state.public_state, state.reserves[side]
    turns = range(get_next_turn(state, side), len(public_state.scenario.turns) + 1)
    draw_count = sum(turn.count_draws(public_state, side, turn_number) for turn_number in turns)
    return min(len(reserve.pool), draw_count) + len(reserve.due)


@lru_cache(maxsize=64)
def compute_front_weights(board: Board) -> Mapping[str, float]:
    """Return each location's weight at the front: 1 around the port, 0 farthest from it."""
    port_distances = compute_distances(board.links, board.port)
    farthest = max(2, *port_distances.values())
    return {
        location: min(1, (farthest - link_count) / (farthest - 1))
        for location, link_count in port_distances.items()
    }

"""Selection among candidate turns by Monte Carlo rollouts, for any game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, log2, tanh
from random import Random

from engine.core.game import Outcome, Seat
from engine.core.random_source import RandomSource

_MIN_WIN_SCORE = 0.9
"""The score of the lowest victory level. A higher level is worth little risk to the win."""


@dataclass(frozen=True, slots=True)
class StratifiedRandomSource:
    """The dice of one rollout, by Latin hypercube sampling.

    Over `option_count` consecutive values of `rollout_index`, starting from a multiple of it, a
    draw takes each of its values once. Six rollouts thus average one die exactly.
    """

    seed: str
    rollout_index: int

    def draw_index(self, stream: str, counter: int, option_count: int) -> int:
        block_index, offset = divmod(self.rollout_index, option_count)
        rng = Random(f"{self.seed}/{stream}/{counter}/{block_index}")
        return rng.sample(range(option_count), option_count)[offset]


def score_result(outcome: Outcome, seat: Seat, victory_levels: Sequence[str]) -> float:
    """Return the value of `outcome` to `seat`, from -1 to 1. A draw is 0, midway between them.

    `victory_levels` is in ascending order.
    """
    if outcome.winner is None:
        return 0
    rank = victory_levels.index(outcome.level) / max(1, len(victory_levels) - 1)
    score = _MIN_WIN_SCORE + (1 - _MIN_WIN_SCORE) * rank
    return score if outcome.winner == seat else -score


def score_lead(lead: float) -> float:
    """Return the value of an unfinished game, which is always between a loss and a win.

    `lead` is scaled so that 1 usually wins. The value saturates, so a leader avoids risk.
    """
    return _MIN_WIN_SCORE * tanh(lead)


def choose_by_rollouts[Candidate](
    candidates: Sequence[Candidate],
    run_rollout: Callable[[Candidate, RandomSource], float],
    rng: Random,
    effort: int,
    default_bonus: float = 0,
) -> Candidate:
    """Return the candidate with the best mean score, in at most `effort` calls of `run_rollout`.

    The search is sequential halving, and every candidate gets the same dice. `candidates[0]` is
    the default: it is in every round, and another must beat it by more than `default_bonus`.
    Candidates that `effort` cannot cover are dropped from the end.
    """
    totals = dict.fromkeys(range(min(len(candidates), max(1, effort // 2))), 0.0)
    rollout_count, seed = 0, str(rng.getrandbits(64))
    while len(totals) > 1:
        round_count = ceil(log2(len(totals)))
        batch_size = min(effort, max(len(totals), effort // round_count)) // len(totals)
        for rollout_index in range(rollout_count, rollout_count + batch_size):
            random_source = StratifiedRandomSource(seed, rollout_index)
            for index in totals:
                totals[index] += run_rollout(candidates[index], random_source) - (
                    default_bonus if index else 0
                )
        rollout_count += batch_size
        effort -= batch_size * len(totals)
        ranked = sorted(totals, key=lambda index: (-totals[index], index))
        if round_count == 1:
            return candidates[ranked[0]]
        challengers = [index for index in ranked if index][: ceil(len(totals) / 2) - 1]
        totals = {index: totals[index] for index in (0, *challengers)}
    return candidates[0]

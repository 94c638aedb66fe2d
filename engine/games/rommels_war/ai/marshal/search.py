"""Chooses among the marshal's candidates by rollouts in sampled states, with successive halving."""

from collections import defaultdict
from collections.abc import Sequence
from math import isqrt
from random import Random
from statistics import fmean

from engine.games.rommels_war.ai import beliefs
from engine.games.rommels_war.ai.marshal import rollouts
from engine.games.rommels_war.ai.marshal.candidates import list_candidates
from engine.games.rommels_war.ai.marshal.encoding import count_turns_left
from engine.games.rommels_war.ai.marshal.planner import Knowledge, build_knowledge
from engine.games.rommels_war.ai.planner import TurnPlan
from engine.games.rommels_war.ai.search import select_best_plan
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.state import Question, State
from engine.games.rommels_war.views import View

MIN_SAMPLE_COUNT = 16
MIN_ANSWER_BATCH_SIZE = 3
# How many rollouts it takes for each kind of evidence to get half of its full weight.
OUTCOME_HALF_COUNT = 12
REPLY_HALF_COUNT = 1
ENDGAME_HALF_COUNT = 5
REPLY_WEIGHT = 0.7
"""Below 1, since the enemy in a rollout sees every block, and the real one does not."""
OPENING_TURN_COUNT = 2
OPENING_NOISE_STDDEV = 0.01
"""Of the error added to each plan's win probability in the opening, so that it varies."""
STANDARD_PACK_SIZE = 15 * 36
"""Its locations times its blocks."""


def scale_effort(view: View, effort: int) -> int:
    """Return `effort`, reduced if the pack of `view` is larger than the standard one."""
    block_count = sum(map(len, view.public_state.scenario.forces.values()))
    size_ratio = len(view.board.locations) * block_count / STANDARD_PACK_SIZE
    return max(1, int(effort / max(1, size_ratio) ** 2))


def sample_states(view: View, count: int, rng: Random) -> tuple[list[State], Knowledge | None]:
    """Return `count` states that fit `view`, and its seat's knowledge if that is the mover."""
    states = beliefs.sample_states(view, count, rng)
    is_mover = view.public_state.turn > 0 and view.side is view.public_state.mover
    return states, build_knowledge(states) if is_mover else None


def choose_orders(view: View, effort: int, rng: Random) -> tuple[Order, ...]:
    """Return the best orders up to the first that commits, in about `effort` planned turns."""
    states, knowledge = sample_states(view, MIN_SAMPLE_COUNT + effort // 3, rng)
    plans = list_candidates(states[0], knowledge, min(effort, 1 + isqrt(2 * effort)))
    scorer = _RolloutScorer(view.side, knowledge, count_turns_left(states[0]))
    rollout_count = effort // scorer.rollout_cost
    if view.question is not Question.TURN or view.public_state.assaults:
        return select_best_plan(
            plans, states, rollout_count, MIN_ANSWER_BATCH_SIZE, scorer.score_answer
        ).orders
    if view.public_state.turn <= OPENING_TURN_COUNT:
        plans = [
            plan._replace(value=plan.value + rng.gauss(0, OPENING_NOISE_STDDEV)) for plan in plans
        ]
    return select_best_plan(plans, states, rollout_count, 1, scorer.score_turn_plan).orders


class _RolloutScorer:
    """Accumulates the rollouts of each candidate."""

    def __init__(self, side: Side, knowledge: Knowledge | None, turns_left: int) -> None:
        self._side, self._knowledge = side, knowledge
        self._plays_to_end = 1 < turns_left <= rollouts.ENDGAME_TURN_COUNT
        self.rollout_cost = turns_left if self._plays_to_end else 1
        """In planned turns."""
        self._outcomes = defaultdict[TurnPlan, list[float]](list)
        """The values after the mover's own turn."""
        self._results = defaultdict[TurnPlan, list[float]](list)

    def score_answer(self, plan: TurnPlan, states: Sequence[State]) -> float:
        """Score a candidate whose own value is only a bonus."""
        self._play_rollouts(plan, states)
        return plan.value + fmean(self._results[plan])

    def score_turn_plan(self, plan: TurnPlan, states: Sequence[State]) -> float:
        """Correct the value of `plan`, which already averages over its battles' results.

        A few rollouts measure mostly the luck of those battles, so their weight is low. The change
        that the enemy's reply makes within a rollout has far less noise.
        """
        outcomes = self._outcomes[plan]
        for state in self._play_rollouts(plan, states):
            outcomes.append(rollouts.estimate_win_probability(state, self._side))
        count, outcome = len(outcomes), fmean(outcomes)
        reply_half_count = ENDGAME_HALF_COUNT if self._plays_to_end else REPLY_HALF_COUNT
        reply_change = fmean(self._results[plan]) - outcome
        return (
            plan.value
            + (outcome - plan.value) * count / (count + OUTCOME_HALF_COUNT)
            + REPLY_WEIGHT * reply_change * count / (count + reply_half_count)
        )

    def _play_rollouts(self, plan: TurnPlan, states: Sequence[State]) -> list[State]:
        """Record the results of `plan` in `states`, and return each state before the reply."""
        next_states = [rollouts.play_to_reply(it, plan.orders, self._knowledge) for it in states]
        self._results[plan] += [
            rollouts.evaluate_state(state, self._side, self._plays_to_end) for state in next_states
        ]
        return next_states

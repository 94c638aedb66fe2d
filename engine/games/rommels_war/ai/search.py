"""The general's Monte Carlo search, which simulates each candidate plan in sampled states."""

from collections.abc import Callable, Sequence
from math import isqrt
from random import Random

from engine.games.rommels_war.ai.beliefs import Beliefs, build_exact_beliefs
from engine.games.rommels_war.ai.planner import PlannerConfig, TurnPlan, TurnPlanner
from engine.games.rommels_war.ai.simulation import simulate_orders
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.state import State

FOLLOW_UP_CONFIG = PlannerConfig(beam_width=1)
REPLY_CONFIG = PlannerConfig(beam_width=1, tactical_only=True)
PRIOR_WEIGHT = 1.0
"""How many simulations the planner's own score counts for."""
PRUNING_MARGIN = 0.25


def find_best_plan(
    sampled_states: Sequence[State], beliefs: Beliefs, effort: int, rng: Random
) -> TurnPlan:
    """Return the best plan by successive halving, using about `effort` simulations."""
    beam_width = 2 + isqrt(effort)
    plans = TurnPlanner(
        sampled_states[0], beliefs, PlannerConfig(beam_width=beam_width), rng
    ).find_best_plans(min(beam_width, effort))
    plans = [plan for plan in plans if plan.value > plans[0].value - PRUNING_MARGIN]
    totals = {plan: PRIOR_WEIGHT * plan.value for plan in plans}

    def score_plan(plan: TurnPlan, batch: Sequence[State]) -> float:
        totals[plan] += sum(simulate_plan(state, plan, beliefs, rng) for state in batch)
        return totals[plan]

    return select_best_plan(plans, sampled_states, effort, 1, score_plan)


def select_best_plan(
    plans: list[TurnPlan],
    states: Sequence[State],
    rollout_count: int,
    min_batch_size: int,
    score_plan: Callable[[TurnPlan, Sequence[State]], float],
) -> TurnPlan:
    """Return the best of `plans` by successive halving, in about `rollout_count` simulations.

    `score_plan` takes a plan and a new batch of states, and returns its score so far.
    """
    round_count, used_count = (len(plans) - 1).bit_length(), 0
    for _ in range(round_count):
        # Every plan is played in the same states, so sampling noise does not decide between them.
        batch_size = max(min_batch_size, rollout_count // round_count // len(plans))
        batch = states[used_count : used_count + batch_size]
        used_count += len(batch)
        scores = {plan: score_plan(plan, batch) for plan in plans}
        plans = sorted(plans, key=lambda plan: -scores[plan])[: (len(plans) + 1) // 2]
    return plans[0]


def simulate_plan(sampled_state: State, plan: TurnPlan, beliefs: Beliefs, rng: Random) -> float:
    """Return the value of `plan` after the rest of the turn and the enemy's best reply."""
    side = sampled_state.public_state.mover
    state = simulate_orders(sampled_state, plan.orders)
    while state.public_state.mover is side and not state.public_state.outcome:
        state = simulate_orders(
            state, TurnPlanner(state, beliefs, FOLLOW_UP_CONFIG, rng).find_best_plans()[0].orders
        )
    return evaluate_after_best_turn(state, side, rng)


def evaluate_after_best_turn(state: State, side: Side, rng: Random) -> float:
    """Return the value of `state` to `side`, after the mover's best turn."""
    public_state = state.public_state
    if public_state.outcome:
        return 1 if public_state.outcome.winner == public_state.get_seat(side) else -1
    [plan] = TurnPlanner(state, build_exact_beliefs(state), REPLY_CONFIG, rng).find_best_plans()
    return plan.value if public_state.mover is side else -plan.value

"""The general's search: plans the turn under several strategies, and compares them by rollouts."""

from collections.abc import Hashable, Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from engine.core.random_source import RandomSource
from engine.core.rollouts import choose_by_rollouts
from engine.games.desert_war.ai.battle_orders import choose_battle_order
from engine.games.desert_war.ai.evaluation import compute_distances_to, count_remaining_turns
from engine.games.desert_war.ai.garrisons import SAFE_ODDS
from engine.games.desert_war.ai.objectives import choose_fixed_objective
from engine.games.desert_war.ai.simulation import Simulator, get_state_key
from engine.games.desert_war.ai.strategy_parameters import GENERAL_STRATEGY, StrategyParameters
from engine.games.desert_war.ai.threats import ThreatMap
from engine.games.desert_war.ai.turn_planning import TurnPlan, plan_turn
from engine.games.desert_war.orders import Advance, Attack, EndTurn, Order
from engine.games.desert_war.rules.battle_resolution import must_advance
from engine.games.desert_war.rules.zones import get_occupied_region
from engine.games.desert_war.state import PublicState
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID

_FULL_ROLLOUT_TURNS = 2
"""With at most this many turns left after the current one, a rollout finishes the game."""
_ROLLOUTS_PER_STRATEGY = 4
_DEFAULT_PLAN_BONUS = 0.02
_DISTANCE_PENALTY = 0.005
"""The score lost for each hex between the army and its objective, so a retreat needs a reason."""
_NO_ATTACK = float("inf")


class _Candidate(NamedTuple):
    goal: Hex
    plan: TurnPlan
    final_order: Order


def search_orders(public_state: PublicState, rng: Random, effort: int) -> list[Order]:
    """Return the orders for the active side's pending decision, up to the first that commits.

    It runs at most `effort` rollouts, or twice as many in the last two turns.
    """
    objective, simulator = choose_fixed_objective(public_state), Simulator(public_state.active_side)
    # The rollouts that finish the game are shortest, and matter most, in the last two turns.
    if count_remaining_turns(public_state) <= 1:
        effort *= 2
    if public_state.attacks:
        plans = [(objective, TurnPlan([], public_state, 0))]
        effort //= 3
    else:
        strategies = _list_strategies(public_state, objective, rng)
        plans = _list_plans(public_state, strategies[: max(1, effort // _ROLLOUTS_PER_STRATEGY)])

    def run_rollout(candidate: _Candidate, random_source: RandomSource) -> float:
        goal, plan, order = candidate
        if _is_endgame(public_state):
            return simulator.play_to_end(plan.public_state, order, goal, random_source)
        score = simulator.play_reply(plan.public_state, order, random_source)
        return score - _DISTANCE_PENALTY * _compute_mean_distance(plan.public_state, objective)

    best = choose_by_rollouts(
        [_Candidate(goal, plan, order) for goal, plan in plans for order in _iter_orders(plan)],
        run_rollout,
        rng,
        effort,
        _DEFAULT_PLAN_BONUS,
    )
    return [*best.plan.moves, best.final_order]


def _is_endgame(public_state: PublicState) -> bool:
    return count_remaining_turns(public_state) <= _FULL_ROLLOUT_TURNS


def _list_strategies(
    public_state: PublicState, objective: Hex, rng: Random
) -> list[StrategyParameters]:
    """Return the default strategy, and then its variants in order of usefulness."""
    scenario = public_state.scenario
    default = GENERAL_STRATEGY._replace(
        goal=objective, risk_weight=GENERAL_STRATEGY.risk_weight * rng.uniform(0.8, 1.2)
    )
    defensive = default._replace(risk_weight=3, progress_weight=0.003)
    variants = [
        default._replace(risk_weight=4, progress_weight=0.02, min_attack_gain=3),
        default._replace(risk_weight=0.5),
        defensive._replace(min_attack_gain=0.1),
        defensive._replace(
            goal=scenario.bases[public_state.active_side], min_attack_gain=_NO_ATTACK
        ),
        default._replace(min_attack_gain=_NO_ATTACK),
        default._replace(risk_weight=0.1, progress_weight=0.01),
        default._replace(risk_weight=8, supplies_rear=False),
    ]
    if not _is_endgame(public_state):
        return [default, *variants]
    # A draw or a lesser line may be worth more than a poor chance at the objective.
    line_strategies = [default._replace(goal=line.hex_id) for line in scenario.victory_lines]
    return [
        default,
        *(strategy._replace(min_attack_gain=_NO_ATTACK) for strategy in line_strategies),
        *(strategy for strategy in line_strategies if strategy != default),
        default._replace(seals_lines=False),
        *variants,
    ]


def _list_plans(
    public_state: PublicState, strategies: list[StrategyParameters]
) -> list[tuple[Hex, TurnPlan]]:
    """Return the distinct plans of `strategies` that best protect the base, each with its goal."""
    is_endgame, plans = _is_endgame(public_state), dict[Hashable, tuple[Hex, TurnPlan]]()
    for strategy in strategies:
        assert strategy.goal is not None
        plan = plan_turn(public_state, strategy)
        if not (plans or is_endgame or _is_in_contact(plan)):
            return [(strategy.goal, plan)]
        # A rollout to the end keeps the goal, so equal moves can still have different results.
        key = get_state_key(plan.public_state), strategy.goal if is_endgame else None
        plans.setdefault(key, (strategy.goal, plan))
    min_threat = min(plan.base_threat for _, plan in plans.values())
    return [
        (goal, plan)
        for goal, plan in plans.values()
        if plan.base_threat < SAFE_ODDS or plan.base_threat == min_threat
    ]


def _is_in_contact(plan: TurnPlan) -> bool:
    """Return whether `plan` attacks, or leaves a formation or a place in the enemy's reach."""
    public_state, side = plan.public_state, plan.public_state.active_side
    own_places = (hex_id for hex_id, owner in public_state.control.items() if owner is side)
    exposed = get_occupied_region(public_state, side) | GRID.to_region(own_places)
    return bool(plan.gain or exposed & GRID.compute_zone(ThreatMap(public_state, side).reach))


def _iter_orders(plan: TurnPlan) -> Iterator[Order]:
    """Yield the order that follows `plan`, then the refusal of an advance or unplanned attack."""
    order = choose_battle_order(plan.public_state)
    yield order
    if isinstance(order, Attack) and not plan.gain:
        yield EndTurn()
    elif isinstance(order, Advance) and order.units and not must_advance(plan.public_state):
        yield Advance(())


def _compute_mean_distance(public_state: PublicState, objective: Hex) -> float:
    distances = compute_distances_to(public_state.scenario.terrain, objective)
    formations = public_state.list_formations(public_state.active_side)
    return fmean(distances[public_state.positions[unit.id]] for unit in formations)

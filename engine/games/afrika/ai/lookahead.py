"""The general's search: plans the movement phase under several strategies, and simulates each."""

from random import Random

from engine.core.random_source import RandomSource
from engine.core.rollouts import choose_by_rollouts, score_lead, score_result
from engine.core.sides import Side
from engine.games.afrika.ai.evaluation import compute_score, list_deciding_places
from engine.games.afrika.ai.policy import answer_decision
from engine.games.afrika.ai.strategy_parameters import GENERAL_STRATEGY, StrategyParameters
from engine.games.afrika.order_dispatch import execute_order
from engine.games.afrika.orders import Order
from engine.games.afrika.rules import victory
from engine.games.afrika.scenario import VictoryLevel
from engine.games.afrika.state import PublicState

_ENEMY_STRATEGY = StrategyParameters()
_ROLLOUTS_PER_STRATEGY = 4
_DEFAULT_PLAN_BONUS = 0.03
_LARGE_LEAD = 16
"""In steps, as are the next three values."""
_DECIDING_PLACE_VALUE = 2.5
_VICTORY_SCORE_VALUE = 0.5
_SUPPLY_POINT_VALUE = 0.1
_MEAN_UNIT_STRENGTH = 9
"""A step of a unit with this attack plus defence is worth 1."""


def search_movement_phase(state: PublicState, rng: Random, effort: int) -> list[Order]:
    """Return the best plan after at most `effort` rollouts, or twice as many in the last turn."""
    if state.turn == state.scenario.max_last_turn:
        effort *= 2
    side, plans = state.active_side, list[list[Order]]()
    for strategy in _list_strategies(state, rng)[: max(1, effort // _ROLLOUTS_PER_STRATEGY)]:
        if (plan := answer_decision(state, strategy)) not in plans:
            plans.append(plan)

    def run_rollout(plan: list[Order], random_source: RandomSource) -> float:
        final_state = _simulate_plan(state, plan, random_source)
        if final_state.outcome:
            return score_result(final_state.outcome, side.seat, tuple(VictoryLevel))
        material_gain = _compute_material_lead(final_state, side) - _compute_material_lead(
            state, side
        )
        return score_lead((material_gain + _compute_place_lead(final_state, side)) / _LARGE_LEAD)

    return choose_by_rollouts(plans, run_rollout, rng, effort, _DEFAULT_PLAN_BONUS)


def _list_strategies(state: PublicState, rng: Random) -> list[StrategyParameters]:
    """Return the default strategy, and then its variants in order of usefulness."""
    default = GENERAL_STRATEGY._replace(
        risk_weight=GENERAL_STRATEGY.risk_weight * rng.uniform(0.8, 1.2)
    )
    is_last_turn = state.turn >= state.scenario.min_last_turn
    offensive = default._replace(garrison_cost=0.6, risk_weight=0.2, min_attack_gain=0)
    return [
        default,
        default._replace(holds_lead=True, place_value=6, garrison_cost=0.02, risk_weight=1),
        offensive._replace(ignores_supply=is_last_turn, progress_weight=0.25),
        default._replace(holds_lead=True, min_attack_gain=1.5, garrison_cost=0.05),
        default._replace(ignores_supply=is_last_turn, place_value=6, minor_place_weight=0.1),
        _ENEMY_STRATEGY,
    ]


def _simulate_plan(
    state: PublicState, plan: list[Order], random_source: RandomSource
) -> PublicState:
    """Return the state after `plan` and the enemy's turn or, in the last two turns, at the end."""
    side, turn, orders = state.active_side, state.turn, plan
    is_endgame = turn >= state.scenario.max_last_turn - 1
    while True:
        assert state.pending_decision is not None
        seat = state.pending_decision.side.seat
        for order in orders:
            state = execute_order(state, seat, order, random_source).state
        is_next_turn = state.turn > turn and state.active_side is side
        if not state.pending_decision or (is_next_turn and not is_endgame):
            return state
        is_own_decision = state.pending_decision.side is side
        orders = answer_decision(state, GENERAL_STRATEGY if is_own_decision else _ENEMY_STRATEGY)


def _compute_material_lead(state: PublicState, side: Side) -> float:
    """Return the lead of `side` in steps and supply. Units yet to arrive count at full strength."""
    lead = 0.0
    for unit in state.scenario.units.values():
        step_value = (1 + (unit.attack + unit.defence) / _MEAN_UNIT_STRENGTH) / 2
        step_count = state.steps.get(unit.id, unit.max_steps)
        lead += step_value * step_count * (1 if unit.side is side else -1)
    for dump in state.dumps.values():
        lead += _SUPPLY_POINT_VALUE * dump.points * (1 if dump.side is side else -1)
    return lead


def _compute_place_lead(state: PublicState, side: Side) -> float:
    holders = victory.get_holders(state)
    deciding_holders = [holders[place] for place in list_deciding_places(state)]
    return _DECIDING_PLACE_VALUE * (
        deciding_holders.count(side) - deciding_holders.count(side.enemy)
    ) + _VICTORY_SCORE_VALUE * compute_score(state, side, holders)

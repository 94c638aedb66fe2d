"""The general's rollouts, in which the enemy plays as the colonel does."""

from collections.abc import Hashable

from engine.core.random_source import RandomSource
from engine.core.rollouts import score_lead, score_result
from engine.games.desert_war.ai.attack_planning import plan_attacks
from engine.games.desert_war.ai.battle_orders import choose_battle_order
from engine.games.desert_war.ai.evaluation import (
    compute_outcome_weight,
    evaluate_units,
    score_outcome,
)
from engine.games.desert_war.ai.move_planner import MovePlanner
from engine.games.desert_war.ai.strategy_parameters import GENERAL_STRATEGY, StrategyParameters
from engine.games.desert_war.ai.turn_planning import plan_turn
from engine.games.desert_war.order_dispatch import execute_order
from engine.games.desert_war.orders import Order
from engine.games.desert_war.rules import supply
from engine.games.desert_war.scenario import VictoryLevel
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side
from engine.hexgrid.coordinates import Hex

_ENEMY_STRATEGY = StrategyParameters()
_LARGE_LEAD = 30
"""In combat factors."""
_MAX_OUTCOME_WEIGHT = 10
"""A line can change hands again after a rollout that stops early, so its value is capped."""
_NEXT_ATTACK_WEIGHT = 0.6
_PENDING_UNIT_WEIGHT = 0.4
"""With this, a loss still counts when it lets a waiting reinforcement onto the map."""


def get_state_key(public_state: PublicState) -> Hashable:
    """Return a key that is equal for two states of one search only if they play on alike."""
    return (
        public_state.turn,
        public_state.pending_decision,
        frozenset(public_state.positions.items()),
        tuple(public_state.control.values()),
        public_state.pending_arrivals,
        public_state.unsupplied_last_turn,
        public_state.new_arrivals,
        public_state.roll_counts,
        # The die is left out, since two faces can give the same result.
        tuple(repr(battle._replace(die=None)) for battle in public_state.turn_log.battles),
    )


class Simulator:
    """Runs the rollouts of one search for `side`. They often converge, so it memoises decisions."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._planned_states: dict[Hashable, PublicState] = {}
        self._battle_orders: dict[Hashable, Order] = {}
        self._estimates: dict[Hashable, float] = {}

    def play_reply(
        self, public_state: PublicState, order: Order, random_source: RandomSource
    ) -> float:
        """Return the score after `order`, the rest of its turn and the enemy's turn."""
        public_state = self._finish_turn(public_state, order, random_source)
        if not public_state.outcome:
            public_state = self._play_turn(public_state, _ENEMY_STRATEGY, random_source)
        return self._score_state(public_state)

    def play_to_end(
        self, public_state: PublicState, order: Order, goal: Hex, random_source: RandomSource
    ) -> float:
        """Return the result's score after `order`, if the army then keeps to `goal`."""
        public_state = self._finish_turn(public_state, order, random_source)
        strategies = {
            self._side: GENERAL_STRATEGY._replace(goal=goal),
            self._side.enemy: _ENEMY_STRATEGY,
        }
        while not public_state.outcome:
            strategy = strategies[public_state.active_side]
            public_state = self._play_turn(public_state, strategy, random_source)
        return self._score_state(public_state)

    def _play_turn(
        self, public_state: PublicState, strategy: StrategyParameters, random_source: RandomSource
    ) -> PublicState:
        key = get_state_key(public_state), strategy
        if key not in self._planned_states:
            self._planned_states[key] = plan_turn(public_state, strategy).public_state
        public_state = self._planned_states[key]
        return self._finish_turn(public_state, self._choose_order(public_state), random_source)

    def _finish_turn(
        self, public_state: PublicState, order: Order, random_source: RandomSource
    ) -> PublicState:
        active_side = public_state.active_side
        while decision := public_state.pending_decision:
            seat = decision.side.seat
            public_state = execute_order(public_state, seat, order, random_source).state
            if public_state.outcome or public_state.active_side is not active_side:
                break
            order = self._choose_order(public_state)
        return public_state

    def _choose_order(self, public_state: PublicState) -> Order:
        key = get_state_key(public_state)
        if key not in self._battle_orders:
            self._battle_orders[key] = choose_battle_order(public_state)
        return self._battle_orders[key]

    def _score_state(self, public_state: PublicState) -> float:
        if public_state.outcome:
            return score_result(public_state.outcome, self._side.seat, tuple(VictoryLevel))
        key = get_state_key(public_state)
        if key not in self._estimates:
            self._estimates[key] = score_lead(_estimate_lead(public_state) / _LARGE_LEAD)
        return self._estimates[key]


def _estimate_lead(public_state: PublicState) -> float:
    """Return the lead in combat factors of the active side, which is about to move."""
    side = public_state.active_side
    outcome_weight = min(compute_outcome_weight(public_state), _MAX_OUTCOME_WEIGHT)
    return (
        _evaluate_side(public_state, side)
        - _evaluate_side(public_state, side.enemy)
        + _NEXT_ATTACK_WEIGHT * plan_attacks(MovePlanner(public_state, GENERAL_STRATEGY))
        + outcome_weight * score_outcome(public_state, side)
    )


def _evaluate_side(public_state: PublicState, side: Side) -> float:
    scenario = public_state.scenario
    pending_units = (
        unit
        for unit in scenario.formations[side]
        if unit.id in public_state.pending_arrivals and unit.arrival_turn <= scenario.turn_count
    )
    unsupplied_ids = supply.list_supply_eliminations(public_state, side)
    return (
        evaluate_units(public_state.list_counters(side))
        + _PENDING_UNIT_WEIGHT * evaluate_units(pending_units)
        - evaluate_units(scenario.units[unit_id] for unit_id in unsupplied_ids) / 2
        + sum(controller is side for controller in public_state.control.values())
    )

"""Plays orders and the turns after them in a sampled state, by the real rules."""

from collections.abc import Sequence

from engine.games.rommels_war.ai import attacks
from engine.games.rommels_war.ai.marshal.encoding import count_turns_left, encode_previous_turn_end
from engine.games.rommels_war.ai.marshal.network import evaluate_positions
from engine.games.rommels_war.ai.marshal.planner import (
    BeamConfig,
    BeamPlanner,
    Knowledge,
    build_exact_knowledge,
)
from engine.games.rommels_war.ai.planner import TurnPlan, count_moves_left
from engine.games.rommels_war.ai.simulation import get_awaited_view, simulate_orders
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.orders import EndTurn, Order
from engine.games.rommels_war.state import State

ROLLOUT_CONFIG = BeamConfig(move_width=1, attack_width=2)
ENDGAME_TURN_COUNT = 3
"""With at most this many turns after the current one, a rollout goes on to the game's end."""


def play_to_reply(state: State, orders: Sequence[Order], knowledge: Knowledge | None) -> State:
    """Return `state` after `orders`, and after the rest of the turn if there is `knowledge`.

    A defender, which does not plan the rest of the turn, passes None.
    """
    mover = state.public_state.mover
    state = simulate_orders(state, orders)
    if knowledge is None or state.public_state.mover is not mover:
        return state
    return finish_turn(state, knowledge)


def finish_turn(state: State, knowledge: Knowledge | None = None) -> State:
    """Return `state` after the mover's turn. Without `knowledge`, the mover sees every block."""
    mover = state.public_state.mover
    while state.public_state.mover is mover and not state.public_state.outcome:
        state = _resolve_battles(state, knowledge)
        if state.public_state.outcome:
            break
        has_moves = count_moves_left(get_awaited_view(state)) > 0
        state = simulate_orders(
            state, _plan_turn(state, knowledge).orders if has_moves else [EndTurn()]
        )
    return state


def estimate_win_probability(state: State, side: Side) -> float:
    """Return the probability that `side` wins from `state`, the start of either side's turn."""
    public_state = state.public_state
    if public_state.outcome:
        return float(public_state.outcome.winner == public_state.get_seat(side))
    position, context = encode_previous_turn_end(state)
    previous_mover = public_state.mover.enemy
    [value] = evaluate_positions(public_state.board, previous_mover, position[None], context)
    return float(value if side is previous_mover else 1 - value)


def evaluate_state(state: State, side: Side, plays_to_end: bool = False) -> float:
    """Return the probability that `side` wins, if the mover sees every block and plays its best.

    If `plays_to_end`, every turn is played, and only the last one's attacks are estimated.
    """
    while plays_to_end and count_turns_left(state) and not state.public_state.outcome:
        state = finish_turn(state)
    state = _resolve_battles(state, None)
    public_state = state.public_state
    if public_state.outcome:
        return float(public_state.outcome.winner == public_state.get_seat(side))
    value = _plan_turn(state, None).value
    return value if public_state.mover is side else 1 - value


def _plan_turn(state: State, knowledge: Knowledge | None) -> TurnPlan:
    knowledge = knowledge or build_exact_knowledge(state)
    return BeamPlanner(evaluate_positions, state, knowledge, ROLLOUT_CONFIG).find_best_plans()[0]


def _resolve_battles(state: State, knowledge: Knowledge | None) -> State:
    """Return `state` after the battles that the mover's blocks have already entered."""
    while not state.public_state.outcome and state.public_state.assaults:
        stack_beliefs = (knowledge or build_exact_knowledge(state)).beliefs.get_stack_beliefs(state)
        attack = attacks.build_waiting_attack(get_awaited_view(state), stack_beliefs)
        state = simulate_orders(state, [attack])
    return state

"""Dispatches an order to its rule, after checking that it answers the pending decision."""

from collections.abc import Callable, Mapping
from typing import Any

from engine.core.errors import IllegalOrderError, InvalidStateError
from engine.core.game import Seat, Transition
from engine.core.random_source import RandomSource
from engine.games.desert_war import orders as o
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.events import DecisionType, Event
from engine.games.desert_war.rules import (
    attacks,
    battle_resolution,
    movement,
    turn_sequence,
    victory,
)
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.views import View, get_view

_ORDER_HANDLERS: dict[type, tuple[DecisionType, Callable[[DesertWarRecorder, Any], None]]] = {
    o.Move: (DecisionType.TURN, movement.execute_move),
    o.Attack: (DecisionType.TURN, attacks.execute_attack),
    o.EndTurn: (DecisionType.TURN, turn_sequence.end_turn),
    o.Lose: (DecisionType.LOSE, battle_resolution.execute_losses),
    o.Retreat: (DecisionType.RETREAT, battle_resolution.execute_retreat),
    o.Advance: (DecisionType.ADVANCE, battle_resolution.execute_advance),
}

TASK_DESCRIPTIONS: Mapping[DecisionType, str] = {
    DecisionType.TURN: "move, attack or end the turn",
    DecisionType.LOSE: "choose the losses in the exchange",
    DecisionType.RETREAT: "choose where to retreat",
    DecisionType.ADVANCE: "choose who advances",
}


def commits_draft(order: o.Order) -> bool:
    return not isinstance(order, o.Move)


def require_decision(view: View, decision_type: DecisionType) -> None:
    """Raise a `UserError` unless `decision_type` is pending for the side of `view`."""
    pending = view.public_state.pending_decision
    if pending is None:
        raise InvalidStateError("The game is over.")
    if view.decision_type is None:
        raise IllegalOrderError(
            f"It is not your move. Wait for your opponent to {TASK_DESCRIPTIONS[pending.question]}."
        )
    if view.decision_type is not decision_type:
        raise IllegalOrderError(
            f"That cannot be done now. First {TASK_DESCRIPTIONS[pending.question]}."
        )


def execute_order(
    public_state: PublicState, seat: Seat, order: o.Order, random_source: RandomSource
) -> Transition[PublicState, Event]:
    decision_type, handler = _ORDER_HANDLERS[type(order)]
    require_decision(get_view(public_state, seat), decision_type)
    recorder = DesertWarRecorder(public_state, random_source)
    # A move can be undone, so entering the enemy base wins only when the draft is committed.
    commits_moves = isinstance(order, o.Attack | o.EndTurn)
    if not (commits_moves and victory.record_sudden_victory(recorder)):
        handler(recorder, order)
    return Transition(recorder.events, recorder.public_state)

"""Checks that an order answers the open question, and dispatches it to its rule."""

from collections.abc import Callable, Mapping
from typing import Any

from engine.core.errors import IllegalOrderError, InvalidStateError
from engine.core.game import Seat, Transition
from engine.core.random_source import RandomSource
from engine.games.rommels_war import orders as o
from engine.games.rommels_war import views
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.events import Event, Planned
from engine.games.rommels_war.rules import combat, movement, retreat, setup, turn
from engine.games.rommels_war.state import Question, State
from engine.games.rommels_war.views import View

_ORDER_HANDLERS: dict[type, tuple[Question, Callable[[RommelsWarRecorder, View, Any], None]]] = {
    o.Bid: (Question.BID, setup.execute_bid),
    o.Mulligan: (Question.MULLIGAN, setup.execute_mulligan),
    o.Place: (Question.PLACE, setup.execute_place),
    o.Move: (Question.TURN, movement.execute_move),
    o.Ship: (Question.TURN, movement.execute_ship),
    o.Attack: (Question.TURN, combat.execute_attack),
    o.EndTurn: (Question.TURN, turn.execute_end_turn),
    o.Defend: (Question.DEFEND, combat.execute_defend),
    o.Intercept: (Question.INTERCEPT, combat.execute_intercept),
    o.Withdraw: (Question.WITHDRAW, combat.execute_withdraw),
    o.Lose: (Question.LOSE, combat.execute_lose),
    o.Retreat: (Question.RETREAT, retreat.execute_retreat),
}

TASK_DESCRIPTIONS: Mapping[str, str] = {
    Question.BID: "bid for a side",
    Question.MULLIGAN: "keep or redraw the opening blocks",
    Question.PLACE: "place the opening blocks",
    Question.TURN: "move, attack or end the turn",
    Question.DEFEND: "choose the defenders to reveal",
    Question.INTERCEPT: "answer the reconnaissance",
    Question.WITHDRAW: "fight or withdraw",
    Question.LOSE: "choose a loss",
    Question.RETREAT: "choose where to retreat",
}


def require_question(view: View, question: Question) -> None:
    """Raise `UserError` unless `question` is the viewer's open question."""
    public_state = view.public_state
    if (view.seat, question) in public_state.pending_decisions:
        return
    if public_state.outcome:
        raise InvalidStateError("The game is over.")
    if open_question := view.question:
        raise IllegalOrderError(
            f"That cannot be done now. First {TASK_DESCRIPTIONS[open_question]}."
        )
    raise IllegalOrderError(
        "It is not your move. Wait for your opponent to "
        f"{TASK_DESCRIPTIONS[public_state.pending_decisions[0][1]]}."
    )


def execute_order(
    state: State, seat: Seat, order: o.Order, random_source: RandomSource
) -> Transition[State, Event]:
    question, handler = _ORDER_HANDLERS[type(order)]
    view, recorder = views.get_view(state, seat), RommelsWarRecorder(state, random_source)
    require_question(view, question)
    if view.own_side is not state.public_state.mover and (plan := getattr(order, "plan", None)):
        recorder.record_event(Planned(view.side, plan))
    handler(recorder, view, order)
    # A named tuple's own constructor is a Python function, which takes twice as long.
    return tuple.__new__(Transition, (recorder.events, recorder.state))

"""Extracts from a match's log the positions to chart, and one seat's decisions."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from engine.core.game import Seat
from engine.core.review import PlayedDecision, ReviewEntry
from engine.games.rommels_war import views
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.events import Event, Planned, TurnBegan
from engine.games.rommels_war.reducer import apply_event
from engine.games.rommels_war.rules import turn
from engine.games.rommels_war.standing_orders import BattlePlan
from engine.games.rommels_war.state import PublicState, Question, State
from engine.games.rommels_war.views import View

PLAYER_TURN_LENGTH = 0.5


class Timeline(NamedTuple):
    turn_starts: list[State]
    """The state at the start of each side's turn."""
    decisions: list[PlayedDecision]
    final_state: State


def get_start_time(public_state: PublicState) -> float:
    """Return the time on the chart at which the mover's turn began."""
    return public_state.turn + PLAYER_TURN_LENGTH * (public_state.mover is Side.ALLIED)


def build_timeline(initial_state: State, entries: Sequence[ReviewEntry], seat: Seat) -> Timeline:
    state, turn_starts, decisions = initial_state, [], []
    history: list[Event] = []
    for log_index, entry in enumerate(entries):
        if (
            entry.is_reviewed
            and not _has_custom_plan(entry)
            and _has_choice(view := views.get_view(state, seat))
        ):
            time = get_start_time(state.public_state) + PLAYER_TURN_LENGTH / 2
            view = views.attach_history(view, history)
            decisions.append(PlayedDecision(log_index, time, view, tuple(entry.orders)))
        state = reduce(apply_event, entry.events, state)
        view = views.get_view(state, seat)
        redacted_events = (views.redact_event(event, view) for event in entry.events)
        history += [event for event in redacted_events if event is not None]
        if any(isinstance(event, TurnBegan) for event in entry.events):
            turn_starts.append(state)
    return Timeline(turn_starts, decisions, state)


def _has_custom_plan(entry: ReviewEntry) -> bool:
    """Forecasts use the default `BattlePlan`, so they could show a loss that another avoids."""
    return any(isinstance(event, Planned) and event.plan != BattlePlan() for event in entry.events)


def _has_choice(view: View) -> bool:
    """Return whether `view` is past the set-up, and allows more than ending the turn."""
    if view.question is Question.TURN:
        return bool(view.public_state.assaults) or turn.can_move(view)
    return view.public_state.battle is not None

"""Private lessons on fixed positions. Each takes a minute, so they are kept only in memory."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.core import features
from engine.core.game import AnyGame, Seat
from engine.core.random_source import SeededRandomSource

MAX_SESSION_COUNT = 1000
_RANDOM_SOURCE = SeededRandomSource(b"lesson")


class Verdict(NamedTuple):
    passed: bool
    reason: str = ""
    """What the learner did that decided it. A failure always has one."""


class Lesson(NamedTuple):
    title: str
    instructions: str
    conclusion: str
    hint: str
    seat: Seat
    create_state: Callable[[Any], Any]
    """Takes a pack, and returns the initial state."""
    choose_opponent_order: Callable[[Any], Any]
    """Takes the other seat's view, and returns its order."""
    evaluate: Callable[[Any, Sequence[Any]], Verdict | None]
    """Takes the learner's view and all visible events, and returns None while it is undecided."""


class LessonView(NamedTuple):
    """A lesson as its learner sees it."""

    number: int
    token: str
    """Changes with every order, so that a stale panel has no effect."""
    view: Any
    new_events: Sequence[Any]
    can_undo: bool
    verdict: Verdict | None


@dataclass
class _LessonSession:
    game: AnyGame
    lesson: Lesson
    number: int
    state: Any
    token: str = ""
    events: list[Any] = field(default_factory=list)
    new_event_index: int = 0
    undo_stack: list[tuple[Any, int]] = field(default_factory=list)
    """The state and the event count before each order that can be undone."""


class TutorialService:
    def __init__(self) -> None:
        self._sessions: OrderedDict[int, _LessonSession] = OrderedDict()

    def start_lesson(
        self, session_key: int, game: AnyGame, pack: Any, lesson: Lesson, number: int
    ) -> LessonView:
        self._sessions.pop(session_key, None)
        unit_of_work = self._sessions[session_key] = _LessonSession(
            game, lesson, number, lesson.create_state(pack)
        )
        if len(self._sessions) > MAX_SESSION_COUNT:
            self._sessions.popitem(last=False)
        return _advance_lesson(unit_of_work)

    def find_lesson_view(self, session_key: int, token: str) -> LessonView | None:
        unit_of_work = self._sessions.get(session_key)
        return (
            _build_lesson_view(unit_of_work)
            if unit_of_work and unit_of_work.token == token
            else None
        )

    def submit_order(self, session_key: int, order: Any) -> LessonView:
        unit_of_work = self._sessions[session_key]
        game, previous_state = unit_of_work.game, unit_of_work.state
        events, unit_of_work.state = game.execute_order(
            previous_state, unit_of_work.lesson.seat, order, _RANDOM_SOURCE
        )
        unit_of_work.undo_stack = (
            []
            if features.commits_draft(game, order)
            else [*unit_of_work.undo_stack, (previous_state, len(unit_of_work.events))]
        )
        # A battle's account is shown whole, since its later lines depend on its earlier events.
        if not (isinstance(game, features.HasExchanges) and game.is_in_exchange(previous_state)):
            unit_of_work.new_event_index = len(unit_of_work.events)
        unit_of_work.events += events
        return _advance_lesson(unit_of_work)

    def undo_order(self, session_key: int) -> LessonView:
        unit_of_work = self._sessions[session_key]
        unit_of_work.state, unit_of_work.new_event_index = unit_of_work.undo_stack.pop()
        del unit_of_work.events[unit_of_work.new_event_index :]
        return _advance_lesson(unit_of_work)


def _advance_lesson(unit_of_work: _LessonSession) -> LessonView:
    """Execute opponent and forced orders, until the learner must decide or the lesson ends."""
    game, lesson = unit_of_work.game, unit_of_work.lesson
    while _build_lesson_view(unit_of_work).verdict is None:
        seat = game.get_pending_decisions(unit_of_work.state)[0].seat
        view = game.get_view(unit_of_work.state, seat)
        order = features.get_forced_order(game, view) or (
            None if seat == lesson.seat else lesson.choose_opponent_order(view)
        )
        if order is None:
            break
        events, unit_of_work.state = game.execute_order(
            unit_of_work.state, seat, order, _RANDOM_SOURCE
        )
        unit_of_work.events += events
    unit_of_work.token = secrets.token_hex(3)
    return _build_lesson_view(unit_of_work)


def _build_lesson_view(unit_of_work: _LessonSession) -> LessonView:
    game = unit_of_work.game
    view = game.get_view(unit_of_work.state, unit_of_work.lesson.seat)
    verdict = unit_of_work.lesson.evaluate(view, _redact_events(game, view, unit_of_work.events))
    if verdict is None and game.get_outcome(unit_of_work.state):
        verdict = Verdict(False, "The game ended before you did what the lesson asks.")
    return LessonView(
        unit_of_work.number,
        unit_of_work.token,
        view,
        _redact_events(game, view, unit_of_work.events[unit_of_work.new_event_index :]),
        bool(unit_of_work.undo_stack),
        verdict,
    )


def _redact_events(game: AnyGame, view: Any, events: Sequence[Any]) -> list[Any]:
    return [
        redacted for event in events if (redacted := game.redact_event(event, view)) is not None
    ]

"""The effects of a log entry: automatic answers, timer changes, and queued messages."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from bot.models.log_entry import EntrySource
from bot.models.match_record import NO_DRAFT
from bot.models.outbox_message import MessageKind
from bot.services.matches.match import LogEntry, Match, MatchHistory
from bot.services.matches.unit_of_work import MatchUnitOfWork
from engine.competition.time_controls import DAY
from engine.core import features
from engine.core.game import INACTIVITY, Seat


class EndReason(StrEnum):
    """The ways in which a match can end outside its game's rules."""

    RESIGNATION = "resignation"
    TIME = "time"
    ABANDONED = "abandoned"
    IDLE = INACTIVITY
    RULING = "ruling"
    DROPPED = "forfeit"
    ROUND_ENDED = "time used"
    CANCELLED = "cancelled"
    NO_SHOW = "no-show"


class LogAppend(NamedTuple):
    """A log entry and its automatic answers, with the match's history before and after them."""

    entries: Sequence[LogEntry]
    previous_history: MatchHistory
    history: MatchHistory
    pending_decisions: Mapping[Seat, str]
    """The question of each seat that is awaited afterwards."""
    is_finished: bool
    is_opponent_waiting: bool
    """Whether the other player's panel is open and waiting for `entry`."""

    @property
    def entry(self) -> LogEntry:
        """The entry that caused the others."""
        return self.entries[0]

    @property
    def is_opening(self) -> bool:
        return not self.previous_history.entries


def apply_entry(
    unit_of_work: MatchUnitOfWork, entry: LogEntry, state: Any, *, is_opponent_waiting: bool = False
) -> None:
    """Append `entry`, which resulted in `state`, and every automatic answer that follows.

    `is_opponent_waiting` means that the other player's panel is open and waiting for `entry`.
    """
    apply_entries(unit_of_work, [entry], state, is_opponent_waiting=is_opponent_waiting)


def apply_entries(
    unit_of_work: MatchUnitOfWork,
    entries: Sequence[LogEntry],
    state: Any,
    *,
    is_opponent_waiting: bool = False,
) -> None:
    """Do as `apply_entry` for the first of `entries`, with the others appended after it."""
    append = _append_to_log(unit_of_work, entries, state, is_opponent_waiting=is_opponent_waiting)
    _record_activity(unit_of_work, append.entry)
    # Compares the old decisions with the new, so it must precede `_update_awaited_seats`.
    prompted_seats = _list_prompted_seats(unit_of_work, append)
    _discard_drafts(unit_of_work, append, prompted_seats)
    _update_awaited_seats(unit_of_work, append)
    informed_seats = _list_informed_seats(unit_of_work, append)
    seats_to_alert = [seat for seat in prompted_seats if seat not in informed_seats]
    unit_of_work.match.mode.update_deadline(unit_of_work, append, has_alerts=bool(seats_to_alert))
    _queue_messages(unit_of_work, append, informed_seats, seats_to_alert)


def _append_to_log(
    unit_of_work: MatchUnitOfWork,
    first_entries: Sequence[LogEntry],
    state: Any,
    *,
    is_opponent_waiting: bool,
) -> LogAppend:
    game, previous_history = unit_of_work.match.game, unit_of_work.match.history
    entries = list(first_entries)
    while answer := find_automatic_answer(unit_of_work.match, state):
        answer_entry, state = answer
        entries.append(answer_entry)
    history = MatchHistory(
        previous_history.initial_state, (*previous_history.entries, *entries), state
    )
    is_finished = game.get_outcome(state) is not None
    unit_of_work.match = replace(unit_of_work.match, history=history)
    unit_of_work.update_record(finished=is_finished)
    pending_decisions = dict(game.get_pending_decisions(state))
    return LogAppend(
        entries, previous_history, history, pending_decisions, is_finished, is_opponent_waiting
    )


def _record_activity(unit_of_work: MatchUnitOfWork, entry: LogEntry) -> None:
    unit_of_work.record_activity()
    if entry.seat is not None and entry.source is EntrySource.PLAYER:
        unit_of_work.match.mode.drop_declined_requests(unit_of_work, entry.seat)
        _end_absence(unit_of_work, entry.seat)
        unit_of_work.confirm_attendance(entry.seat)


def _get_answered_seats(match: Match, append: LogAppend) -> set[Seat | None]:
    return {entry.seat for entry in append.entries if match.mode.is_answer(entry)}


def _list_prompted_seats(unit_of_work: MatchUnitOfWork, append: LogAppend) -> list[Seat]:
    """Return the seats that have a new decision, or every seat if the match has ended."""
    answered_seats = _get_answered_seats(unit_of_work.match, append)
    return [
        seat
        for seat, record in enumerate(unit_of_work.seats)
        if append.is_finished
        or (
            seat in append.pending_decisions
            and (seat in answered_seats or record.awaiting != append.pending_decisions[seat])
        )
    ]


def _discard_drafts(
    unit_of_work: MatchUnitOfWork, append: LogAppend, prompted_seats: Collection[Seat]
) -> None:
    """Discard the drafts, and invalidate the panels, that `append` made obsolete."""
    answered_seats = _get_answered_seats(unit_of_work.match, append)
    for seat, record in enumerate(unit_of_work.seats):
        if seat in prompted_seats or seat in answered_seats:
            unit_of_work.update_seat(seat, revision=record.revision + 1, draft=NO_DRAFT)
    unit_of_work.match.mode.discard_obsolete_drafts(unit_of_work, append)


def _update_awaited_seats(unit_of_work: MatchUnitOfWork, append: LogAppend) -> None:
    for seat, record in enumerate(unit_of_work.seats):
        unit_of_work.update_seat(seat, awaiting=append.pending_decisions.get(seat))
        _update_seat_timer(unit_of_work, seat, was_awaited=record.awaiting is not None)


def _list_informed_seats(unit_of_work: MatchUnitOfWork, append: LogAppend) -> list[Seat]:
    """Return the seats that learn of `append` without an alert."""
    if unit_of_work.match.mode.is_shown_in_panel(unit_of_work.match, append):
        return list(range(len(unit_of_work.seats)))
    entry = append.entry
    return [] if entry.seat is None or entry.source is EntrySource.FORCED else [entry.seat]


def _queue_messages(
    unit_of_work: MatchUnitOfWork,
    append: LogAppend,
    informed_seats: Collection[Seat],
    seats_to_alert: Collection[Seat],
) -> None:
    for seat in informed_seats:
        unit_of_work.update_seat(seat, notified_entry_count=len(append.history.entries))
    match = unit_of_work.match
    has_alerts = any(not unit_of_work.seats[seat].user.computer for seat in seats_to_alert)
    if append.is_finished or match.mode.should_post(match, append, has_alerts=has_alerts):
        unit_of_work.queue_thread_post(
            MessageKind.OPENING if append.is_opening else MessageKind.EVENT_REPORT
        )
    for seat in seats_to_alert:
        unit_of_work.queue_turn_alert(seat)


def commit_order(unit_of_work: MatchUnitOfWork, seat: Seat, order: Any) -> None:
    """Execute a player's `order`, preceded by the draft that it commits."""
    orders = (*unit_of_work.match.get_draft(seat), order)
    events, state = unit_of_work.match.simulate_orders(seat, orders)
    apply_entry(unit_of_work, LogEntry(seat, EntrySource.PLAYER, orders, events), state)


def force_order(unit_of_work: MatchUnitOfWork, seat: Seat, order: Any) -> None:
    """Execute `order` on behalf of `seat`, without the player's draft."""
    events, state = unit_of_work.match.simulate_orders(seat, [order])
    apply_entry(unit_of_work, LogEntry(seat, EntrySource.FORCED, (order,), events), state)


def terminate_match(
    unit_of_work: MatchUnitOfWork,
    winner: Seat | None,
    reason: EndReason,
    acting_seat: Seat | None = None,
) -> None:
    events, state = unit_of_work.match.game.terminate_game(
        unit_of_work.match.history.state, winner, reason.value
    )
    apply_entry(unit_of_work, LogEntry(acting_seat, EntrySource.UMPIRE, (), events), state)


def resign_seat(unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
    """Resign for `seat`, with the effect that the match's mode defines."""
    unit_of_work.match.mode.resign_seat(unit_of_work, seat)


def leave_team(
    unit_of_work: MatchUnitOfWork,
    seat: Seat,
    submit_order: Callable[[MatchUnitOfWork, Seat, Any], None],
) -> None:
    order = unit_of_work.match.mode.require_teams().create_leave_order()
    if unit_of_work.match.simulate_orders(seat, [order]).events:
        unit_of_work.update_seat(seat, draft=NO_DRAFT)
        submit_order(unit_of_work, seat, order)


def find_automatic_answer(match: Match, state: Any) -> tuple[LogEntry, Any] | None:
    """Return a forced answer or an adjutant's, with the resulting state, or None."""
    game = match.game
    for seat, _ in game.get_pending_decisions(state):
        view, record = game.get_view(state, seat), match.record.seats[seat]
        if (order := features.get_forced_order(game, view)) is not None:
            events, state = game.execute_order(state, seat, order, match.random_source)
            return LogEntry(seat, EntrySource.FORCED, (order,), events), state
        if (
            isinstance(game, features.HasAdjutant)
            and not (record.is_manual or record.user.computer)
            and (advice := game.get_adjutant_advice(view, match.get_standing_orders(seat)))
        ):
            events, state = game.execute_order(
                game.apply_event(state, advice.note), seat, advice.order, match.random_source
            )
            return LogEntry(
                seat, EntrySource.ADJUTANT, (advice.order,), [advice.note, *events]
            ), state
    return None


def schedule_deadline_and_reminder(unit_of_work: MatchUnitOfWork, deadline: int | None) -> None:
    reminder_time = (
        deadline - DAY if deadline and deadline > unit_of_work.deadline_base + 2 * DAY else None
    )
    unit_of_work.update_metadata(deadline=deadline, reminder=reminder_time)


def _update_seat_timer(unit_of_work: MatchUnitOfWork, seat: Seat, *, was_awaited: bool) -> None:
    """Start or stop the seat's timer. Consecutive decisions of one seat share one timer."""
    record, time_control = unit_of_work.seats[seat], unit_of_work.record.config.pace
    if record.awaiting is None and was_awaited:
        unit_of_work.update_clock(
            seat, used=record.clock.get_time_used(unit_of_work.now), called_at=None
        )
        unit_of_work.reset_timer(seat, record.clock.timer.end_wait(time_control, unit_of_work.now))
    elif record.awaiting is not None and not was_awaited:
        unit_of_work.update_clock(seat, called_at=unit_of_work.now)
        unit_of_work.reset_timer(seat, record.clock.timer.begin_wait(time_control))


def _end_absence(unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
    if unit_of_work.seats[seat].get_absence_end(unit_of_work.record.config) > unit_of_work.now:
        clock = unit_of_work.seats[seat].clock.with_vacation(unit_of_work.now, unit_of_work.now)
        unit_of_work.update_seat(seat, clock=clock.with_changes(playing_on=True))
        unit_of_work.schedule_timer_and_reminder(seat)

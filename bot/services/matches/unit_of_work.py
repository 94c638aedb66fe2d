"""Collects the changes to one match, schedules its reminders, and stores it in one transaction."""

from dataclasses import replace
from typing import Any

from bot.models.entity_ref import EntityRef
from bot.models.match_config import MatchChannel
from bot.models.match_metadata import MatchMetadata, Notification
from bot.models.match_record import MatchRecord, SeatRecord
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.models.user import NotificationMode, User
from bot.services import quiet_hours, ratings
from bot.services.matches import lifecycle_log
from bot.services.matches.match import Match
from bot.store import log, matches, outbox, tournaments
from bot.store.transaction import Operation, Transaction
from engine.competition.time_controls import DAY, HOUR, Timer
from engine.core.errors import RateLimitError
from engine.core.game import Seat

IDLE_WARNING_SECONDS = 60 * DAY
IDLE_TIMEOUT_SECONDS = 90 * DAY
DEFERRED_POST_DELAY_SECONDS = HOUR
MAX_SEAT_COUNT = 40


class MatchUnitOfWork:
    def __init__(self, match: Match) -> None:
        self.match = self._initial_match = match
        self.messages: list[OutboxMessage] = []
        self.preconditions: list[Operation[object]] = []
        """Checks that need the database. `save` runs them first, in its transaction."""
        self.initial_log_length = len(match.history.entries)
        self._new_match_channel: MatchChannel | None = None

    @property
    def record(self) -> MatchRecord:
        return self.match.record

    @property
    def metadata(self) -> MatchMetadata:
        return self.match.record.metadata

    @property
    def seats(self) -> tuple[SeatRecord, ...]:
        return self.match.record.seats

    @property
    def now(self) -> int:
        return self.match.loaded_at.game_time

    @property
    def deadline_base(self) -> int:
        """The time from which a new deadline counts. An outage's length is added when it ends."""
        return self.now if self.metadata.suspended_at is None else self.metadata.suspended_at

    @property
    def is_empty(self) -> bool:
        return self.match is self._initial_match and not self.messages

    def update_record(self, **fields: Any) -> None:
        self.match = replace(self.match, record=replace(self.record, **fields))

    def update_metadata(self, **fields: Any) -> None:
        self.update_record(metadata=self.metadata.with_changes(**fields))

    def update_seat(self, seat: Seat, **fields: Any) -> None:
        seats = list(self.seats)
        seats[seat] = seats[seat]._replace(**fields)
        self.update_record(seats=tuple(seats))

    def get_or_add_seat(self, user: User) -> Seat:
        """Return the seat of `user`, after adding one if they have none."""
        user_ids = [seat.user.id for seat in self.seats]
        if user.id in user_ids:
            return user_ids.index(user.id)
        if len(user_ids) >= MAX_SEAT_COUNT:
            raise RateLimitError(f"{MAX_SEAT_COUNT} people have taken part, which is the limit.")
        self.update_record(
            seats=(*self.seats, SeatRecord(user, is_manual=not self.record.config.adjutant))
        )
        self.add_to_thread(len(user_ids))
        return len(user_ids)

    def update_clock(self, seat: Seat, **fields: Any) -> None:
        self.update_seat(seat, clock=self.seats[seat].clock.with_changes(**fields))

    def record_activity(self) -> None:
        self.update_metadata(active_at=self.now, idle_warned=False)

    def reset_timer(self, seat: Seat, timer: Timer) -> None:
        """Give `seat` a new `timer`, and schedule a new reminder and expiry for it."""
        self.update_clock(seat, timer=timer, reminded=False, flagged=False)
        self.schedule_timer_and_reminder(seat)

    def schedule_timer_and_reminder(self, seat: Seat) -> None:
        """Run or stop the seat's timer for any pause or absence, and schedule its reminder."""
        record, time_control = self.seats[seat], self.record.config.pace
        start = (
            None if self._is_stopped else max(self.now, record.get_absence_end(self.record.config))
        )
        timer, reminder_time = record.clock.timer.run_from(start, self.now), None
        due = timer.allowance_deadline or timer.deadline
        if due and timer.since is not None and timer.left and not record.clock.reminded:
            lead_time = min(time_control.warning, (due - timer.since) // 2)
            reminder_time = self.move_reminder_out_of_quiet_hours(
                seat, due - lead_time, timer.since + timer.left
            )
        elif self.record.config.tournament and time_control.allowance and timer.deadline:
            # The first reminder precedes the reserve, which can be days before the forfeit.
            final = self.move_reminder_out_of_quiet_hours(
                seat, timer.deadline - time_control.warning, timer.deadline
            )
            round_end = self.metadata.round_timer.deadline or timer.deadline + 1
            reminder_time = final if self.now < final and timer.deadline < round_end else None
        self.update_clock(seat, timer=timer, reminder=reminder_time)
        if start is None or record.awaiting is not None:
            self.update_clock(seat, used=record.clock.get_time_used(self.now), called_at=start)
        if self.metadata.round_timer.left is not None:
            self._schedule_round_reminder(seat)

    @property
    def _is_stopped(self) -> bool:
        return self.metadata.paused or self.metadata.suspended_at is not None

    def _schedule_round_reminder(self, seat: Seat) -> None:
        start = None if self._is_stopped else self.now
        timer, reminder_time = self.metadata.round_timer.run_from(start, self.now), None
        if timer.deadline is not None and not self.seats[seat].clock.round_reminded:
            scheduled_time = timer.deadline - self.record.config.pace.warning
            reminder_time = self.move_reminder_out_of_quiet_hours(
                seat, scheduled_time, timer.deadline
            )
        self.update_metadata(round_timer=timer)
        self.update_clock(seat, round_reminder=reminder_time)

    def move_reminder_out_of_quiet_hours(
        self, seat: Seat, scheduled_time: int, deadline: int
    ) -> int:
        """Return `scheduled_time`, moved out of the player's quiet hours. All are game times."""
        current_time = self.match.loaded_at
        wall_time = quiet_hours.adjust_reminder_time(
            self.seats[seat].user,
            current_time.to_wall_time(scheduled_time),
            current_time.wall_time,
            current_time.to_wall_time(deadline),
        )
        return self.now + wall_time - current_time.wall_time

    def get_campaign_reminder_times(self) -> dict[Seat, int]:
        """Return the game time at which each awaited seat's reminder of the deadline is due."""
        reminder_time, deadline = self.metadata.reminder, self.metadata.deadline
        if reminder_time is None or deadline is None:
            return {}
        return {
            seat: self.move_reminder_out_of_quiet_hours(seat, reminder_time, deadline)
            for seat, record in enumerate(self.seats)
            if record.awaiting and record.clock.reminded_of != deadline
        }

    def set_round_timer(self, timer: Timer) -> None:
        """Replace the round timer, and schedule a new reminder for each player."""
        self.update_metadata(round_timer=timer)
        for seat in range(len(self.seats)):
            self.update_clock(seat, round_reminded=False)
            self._schedule_round_reminder(seat)

    def postpone_round_end(self, seconds: int) -> None:
        if (remaining := self.metadata.round_timer.get_remaining_seconds(self.now)) is not None:
            self.set_round_timer(Timer(left=remaining + seconds))

    def confirm_attendance(self, seat: Seat) -> None:
        if self.seats[seat].clock.unconfirmed:
            self.update_clock(seat, unconfirmed=False)

    def set_paused(self, paused: bool) -> None:
        self.update_metadata(paused=paused)
        for seat in range(len(self.seats)):
            self.schedule_timer_and_reminder(seat)

    def queue_thread_post(self, kind: MessageKind) -> None:
        """Queue a post of all the log entries that the thread has not yet received."""
        log_length = len(self.match.history.entries)
        self._queue_for_thread(
            OutboxMessage(kind, None, self.record.posted_entry_count, log_length)
        )
        self.update_record(posted_entry_count=log_length)

    def get_deferred_post_time(self) -> int | None:
        """Return the game time at which the thread gets the entries that the mode held back."""
        has_backlog = self.record.posted_entry_count < len(self.match.history.entries)
        if has_backlog and self.match.mode.defers_posts(self.match):
            return self.metadata.active_at + DEFERRED_POST_DELAY_SECONDS
        return None

    def queue_turn_alert(self, seat: Seat) -> None:
        log_length = len(self.match.history.entries)
        self._queue_for_seat(
            seat,
            OutboxMessage(
                MessageKind.TURN_ALERT, seat, self.seats[seat].notified_entry_count, log_length
            ),
        )
        self.update_seat(seat, notified_entry_count=log_length)

    def notify_thread(self, notification: Notification) -> None:
        log_length = len(self.match.history.entries)
        self._queue_for_thread(
            OutboxMessage(
                MessageKind.NOTIFICATION, None, log_length, log_length, notification=notification
            )
        )

    def notify_seat(self, seat: Seat, notification: Notification) -> None:
        log_length = len(self.match.history.entries)
        self._queue_for_seat(
            seat,
            OutboxMessage(
                MessageKind.NOTIFICATION, seat, log_length, log_length, notification=notification
            ),
        )

    def add_to_thread(self, seat: Seat) -> None:
        log_length = len(self.match.history.entries)
        self._queue_for_thread(OutboxMessage(MessageKind.ADD_MEMBER, seat, log_length, log_length))

    def _queue_for_thread(self, message: OutboxMessage) -> None:
        if not self.record.match_channel.is_dm:
            self.messages.append(message)

    def _queue_for_seat(self, seat: Seat, message: OutboxMessage) -> None:
        user = self.seats[seat].user
        if user.computer or any(
            earlier_seat.user.id == user.id for earlier_seat in self.seats[:seat]
        ):
            return
        has_thread = not (self.metadata.thread_lost or self.record.match_channel.is_dm)
        in_thread = user.notify == NotificationMode.THREAD and has_thread
        self.messages.append(message._replace(in_thread=in_thread))

    def set_match_channel(self, match_channel: MatchChannel) -> None:
        """Move the match to `match_channel`, and discard the old thread's pending messages."""
        self._new_match_channel = match_channel
        self.update_record(match_channel=match_channel)

    def reopen_thread(self, channel_id: int) -> None:
        """Move the match to a new thread in `channel_id`."""
        self.set_match_channel(
            self.record.match_channel._replace(
                channel_id=channel_id, starter_message_id=None, thread_id=None
            )
        )
        self.update_metadata(thread_lost=False)
        self.queue_thread_post(MessageKind.OPENING)

    async def save_changes(self, tx: Transaction) -> None:
        for check_precondition in self.preconditions:
            await check_precondition(tx)
        if self._new_match_channel:
            await self._save_match_channel(tx, self._new_match_channel)
        match, initial_record = self.match, self._initial_match.record
        record, game, wall_time = match.record, match.game, match.loaded_at.wall_time
        new_entries = match.history.entries[self.initial_log_length :]
        rows = [
            log.LogRow(
                sequence,
                entry.seat,
                entry.source,
                game.orders.encode_items(entry.orders),
                game.events.encode_items(entry.events),
            )
            for sequence, entry in enumerate(new_entries, self.initial_log_length)
        ]
        await log.append_entries(tx, record.id, rows, wall_time)
        await outbox.insert_messages(tx, EntityRef.for_match(record.id), self.messages, wall_time)
        due_time = self._compute_next_due_time()
        await matches.save_match(tx, record, initial_record, due_time, len(self.messages))
        if new_entries and not self.initial_log_length:
            lifecycle_log.log_start(tx, record)
        if record.finished and not initial_record.finished:
            await self._save_result(tx)

    async def _save_match_channel(self, tx: Transaction, match_channel: MatchChannel) -> None:
        await matches.set_match_channel(tx, self.record.id, match_channel)
        await outbox.clear_thread_messages(tx, self.record.id)
        if tournament_id := self.record.config.tournament:
            await tournaments.set_channel(tx, tournament_id, match_channel.channel_id)

    async def _save_result(self, tx: Transaction) -> None:
        outcome = self.match.game.get_outcome(self.match.history.state)
        lifecycle_log.log_end(tx, self.record.id, outcome.level if outcome else "no result")
        await ratings.record_result(tx, self.match)
        if tournament_id := self.record.config.tournament:
            await tournaments.mark_due(tx, tournament_id)

    def _compute_next_due_time(self) -> int | None:
        record = self.match.record
        metadata = record.metadata
        if record.finished or metadata.suspended_at is not None:
            return None
        due_time = metadata.active_at + (
            IDLE_TIMEOUT_SECONDS if metadata.idle_warned else IDLE_WARNING_SECONDS
        )
        times = [self.get_deferred_post_time(), metadata.round_timer.deadline]
        if metadata.deadline is not None:
            times += metadata.deadline, *self.get_campaign_reminder_times().values()
        for seat in record.seats:
            clock = seat.clock
            deadline = None if clock.flagged else clock.timer.deadline
            times += deadline, clock.reminder, clock.round_reminder
        for time in times:
            if time is not None and time < due_time:
                due_time = time
        return due_time

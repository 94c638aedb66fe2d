"""Processes due timers: sends reminders, enforces deadlines and closes idle matches."""

import asyncio
import logging
from functools import partial

from bot.models.match_metadata import PLAYER_ACTION_TYPES, Notification, NotificationType
from bot.models.outbox_message import MessageKind
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import (
    EndReason,
    terminate_match,
)
from bot.services.matches.unit_of_work import (
    IDLE_TIMEOUT_SECONDS,
    IDLE_WARNING_SECONDS,
    MatchUnitOfWork,
)
from bot.services.open_seats import OpenSeatService
from bot.services.tournaments import forfeits
from bot.services.tournaments.scheduler import TournamentScheduler
from bot.services.uptime import HEARTBEAT_SECONDS
from bot.store import hosting, matches
from bot.store.errors import is_transient

logger = logging.getLogger(__name__)


async def run_scheduler(
    repository: MatchRepository,
    tournament_scheduler: TournamentScheduler,
    open_seats: OpenSeatService,
) -> None:
    """Save heartbeats and process due timers, until cancelled."""
    uptime = repository.uptime
    while True:
        await uptime.clock.sleep_for(HEARTBEAT_SECONDS)
        try:
            await uptime.record_heartbeat()
            await process_due_matches(repository)
            await tournament_scheduler.advance_due_tournaments()
            await open_seats.expire_due_invitations()
            if uptime.interval > HEARTBEAT_SECONDS:
                await _skip_idle_heartbeats(repository)
        except Exception:
            logger.exception("The scheduler iteration failed")


async def _skip_idle_heartbeats(repository: MatchRepository) -> None:
    """Sleep until one heartbeat before the next due time, or until a commit may have moved it."""
    sleep_task = asyncio.create_task(_sleep_until_next_due_time(repository))
    repository.database.commit_listeners.append(sleep_task.cancel)
    try:
        await asyncio.wait([sleep_task])
    finally:
        repository.database.commit_listeners.remove(sleep_task.cancel)
        sleep_task.cancel()
    if not sleep_task.cancelled():
        sleep_task.result()


async def _sleep_until_next_due_time(repository: MatchRepository) -> None:
    uptime = repository.uptime
    due = await repository.database.run_query(hosting.get_next_due_time)
    delay = (
        uptime.interval if due is None else min(uptime.interval, due - uptime.read_time().game_time)
    )
    if delay > HEARTBEAT_SECONDS:
        await uptime.clock.sleep_for(delay - HEARTBEAT_SECONDS)


async def process_due_matches(repository: MatchRepository) -> None:
    now = repository.uptime.read_time().game_time
    for match_id in await repository.database.run_query(lambda tx: matches.list_due(tx, now)):
        try:
            async with repository.begin_unit_of_work(match_id) as unit_of_work:
                await repository.database.run_read(
                    partial(forfeits.load_attendance, unit_of_work=unit_of_work)
                )
                process_timers(unit_of_work)
        except DamagedMatchError:
            continue
        except Exception as error:
            if is_transient(error):
                logger.exception("Processing the timers of match %d failed", match_id)
            else:
                # The timer would fail again at every heartbeat.
                await repository.report_damage(match_id, error)


def process_timers(unit_of_work: MatchUnitOfWork) -> None:
    """Fire each due timer once, by clearing it in the transaction that queues its messages."""
    if unit_of_work.record.finished:
        return
    seats = range(len(unit_of_work.seats))
    if unit_of_work.record.config.tournament and forfeits.enforce_deadline(unit_of_work):
        return
    if (post_time := unit_of_work.get_deferred_post_time()) and unit_of_work.now >= post_time:
        unit_of_work.queue_thread_post(MessageKind.EVENT_REPORT)
    forfeits.send_round_reminders(unit_of_work)
    for seat in seats:
        clock = unit_of_work.seats[seat].clock
        if clock.timer.is_expired(unit_of_work.now) and not clock.flagged:
            unit_of_work.update_clock(seat, flagged=True, reminded=True, reminder=None)
            # An earlier offer must not let a player avoid a loss on time.
            remaining_requests = (
                request
                for request in unit_of_work.metadata.requests
                if request.action.action_type not in PLAYER_ACTION_TYPES
            )
            unit_of_work.update_metadata(requests=tuple(remaining_requests))
            notification = Notification(notification_type=NotificationType.TIME_UP, seat=seat)
            unit_of_work.notify_thread(notification)
            for recipient in seats:
                unit_of_work.notify_seat(recipient, notification)
        elif clock.reminder is not None and unit_of_work.now >= clock.reminder:
            unit_of_work.update_clock(seat, reminded=True, reminder=None)
            unit_of_work.notify_seat(
                seat, Notification(notification_type=NotificationType.REMINDER, seat=seat)
            )
            forfeits.send_attendance_reminders(unit_of_work)
            unit_of_work.schedule_timer_and_reminder(seat)
    unit_of_work.match.mode.process_deadline(unit_of_work)
    idle_seconds = unit_of_work.now - unit_of_work.metadata.active_at
    if unit_of_work.metadata.idle_warned and idle_seconds >= IDLE_TIMEOUT_SECONDS:
        terminate_match(unit_of_work, None, EndReason.IDLE)
    elif idle_seconds >= IDLE_WARNING_SECONDS and not unit_of_work.metadata.idle_warned:
        unit_of_work.update_metadata(idle_warned=True)
        closing_time = unit_of_work.match.loaded_at.to_wall_time(
            unit_of_work.metadata.active_at + IDLE_TIMEOUT_SECONDS
        )
        for recipient in seats:
            unit_of_work.notify_seat(
                recipient,
                Notification(
                    notification_type=NotificationType.IDLE_WARNING, timestamp=closing_time
                ),
            )

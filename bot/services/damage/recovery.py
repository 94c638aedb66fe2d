"""Retries each damaged match and tournament at start-up, since an upgrade may have repaired it."""

import logging
from dataclasses import replace
from functools import partial

from bot import logs
from bot.models.entity_ref import EntityRef
from bot.models.errors import StoreError
from bot.models.match_metadata import NotificationType
from bot.models.outbox_message import MessageKind
from bot.services.damage.detection import DamagedMatchError, queue_notifications
from bot.services.matches.clocks import MIN_SECONDS_AFTER_PAUSE, pause_unreachable_match
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import resign_seat, schedule_deadline_and_reminder
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.servers import resume_match, suspend_match
from bot.store import damage, hosting, outbox, tournaments
from bot.store.transaction import Transaction

log = logging.getLogger(__name__)


async def retry_damaged(match_repository: MatchRepository) -> None:
    """Call this before the outbox, the computer and the scheduler start."""
    for match_id, detected_at in (
        await match_repository.database.run_read(damage.list_damaged)
    ).items():
        try:
            await match_repository.database.run_write(
                partial(_recover_match, match_repository, match_id, detected_at)
            )
        except Exception as error:
            if not (isinstance(error, DamagedMatchError) and error.record.finished):
                log.error("Match %d is still damaged\n%s", match_id, logs.format_traceback(error))
    try:
        await match_repository.database.run_write(tournaments.mark_all_due)
    except StoreError:
        log.exception("The tournaments could not be scheduled")


async def _recover_match(
    match_repository: MatchRepository, match_id: int, detected_at: int, tx: Transaction
) -> None:
    await damage.clear_damaged(tx, match_id)
    unit_of_work = MatchUnitOfWork(await match_repository.read_match(tx, match_id))
    # An unreadable notification is no reason to keep an intact match stopped.
    await outbox.remove_unreadable(tx, EntityRef.for_match(match_id))
    await outbox.remove_kind(tx, match_id, MessageKind.DAMAGE)
    if unit_of_work.record.finished:
        return
    await queue_notifications(
        tx, unit_of_work.record, NotificationType.REPAIRED, unit_of_work.match.loaded_at.wall_time
    )
    _restore_clocks(unit_of_work, detected_at)
    if await hosting.is_removed(tx, unit_of_work.record.match_channel.guild_id):
        pause_unreachable_match(unit_of_work)
    for seat, record in enumerate(unit_of_work.seats):
        if record.user.is_forgotten and not unit_of_work.record.finished:
            resign_seat(unit_of_work, seat)
    await unit_of_work.save_changes(tx)


def _restore_clocks(unit_of_work: MatchUnitOfWork, detected_at: int) -> None:
    """Treat the time since `detected_at` as an outage, and leave every deadline a day away."""
    moment = unit_of_work.match.loaded_at
    # The end of a server outage already returns all the time since that outage began.
    if unit_of_work.metadata.suspended_at is None:
        unit_of_work.match = replace(
            unit_of_work.match, loaded_at=moment._replace(game_time=detected_at)
        )
        suspend_match(unit_of_work)
        unit_of_work.match = replace(unit_of_work.match, loaded_at=moment)
        resume_match(unit_of_work)
    unit_of_work.record_activity()
    for seat, record in enumerate(unit_of_work.seats):
        if record.awaiting and not record.clock.flagged:
            unit_of_work.reset_timer(
                seat, record.clock.timer.ensure_remaining(MIN_SECONDS_AFTER_PAUSE, unit_of_work.now)
            )
    unit_of_work.set_round_timer(
        unit_of_work.metadata.round_timer.ensure_remaining(
            MIN_SECONDS_AFTER_PAUSE, unit_of_work.now
        )
    )
    if unit_of_work.metadata.deadline is not None:
        schedule_deadline_and_reminder(
            unit_of_work,
            max(
                unit_of_work.metadata.deadline, unit_of_work.deadline_base + MIN_SECONDS_AFTER_PAUSE
            ),
        )

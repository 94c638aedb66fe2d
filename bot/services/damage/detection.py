"""Detects and isolates a match whose stored data cannot be used."""

from bot.models.entity_ref import EntityRef
from bot.models.match_metadata import Notification, NotificationType
from bot.models.match_record import NO_DRAFT, MatchRecord
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.models.user import NotificationMode
from bot.services.matches.match import Match
from bot.store import damage, outbox
from bot.store.transaction import Transaction
from engine.core.errors import InvalidStateError


class DamagedMatchError(InvalidStateError):
    """The match cannot be loaded. `__cause__` is the decoding error, if one was just raised."""

    def __init__(self, record: MatchRecord) -> None:
        super().__init__(f"Match {record.id} is damaged.")
        self.record = record
        """From `read_labelled_record`, so it holds no secret."""


def check_integrity(match: Match, *, simulate_drafts: bool) -> None:
    """Raise an exception if the record, the seats and the log of `match` are inconsistent."""
    record, entry_count = match.record, len(match.history.entries)
    if len(record.seats) < match.mode.min_seat_count:
        raise LookupError(f"Match {record.id} has only {len(record.seats)} seat rows.")
    if (
        max(record.posted_entry_count, *(seat.notified_entry_count for seat in record.seats))
        > entry_count
    ):
        raise LookupError(f"The log of match {record.id} lacks entry {entry_count}.")
    if record.finished and match.game.get_outcome(match.history.state) is None:
        raise LookupError(f"The log of finished match {record.id} has no result.")
    for seat, seat_record in enumerate(record.seats):
        match.get_standing_orders(seat)
        if seat_record.draft != NO_DRAFT:
            match.get_planned_orders(seat)
            orders = match.get_draft(seat)
            if simulate_drafts:
                match.simulate_orders(seat, orders)


async def isolate_match(tx: Transaction, match_id: int, game_time: int, wall_time: int) -> None:
    """Mark the match as damaged and queue the notifications, unless it is already marked."""
    record = await damage.read_partial_record(tx, match_id)
    if record is None or record.damaged:
        return
    await damage.mark_damaged(tx, match_id, game_time)
    if not record.finished or await outbox.has_rows(tx, match_id):
        await queue_notifications(tx, record, NotificationType.DAMAGED, wall_time)


async def queue_notifications(
    tx: Transaction, record: MatchRecord, notification_type: NotificationType, wall_time: int
) -> None:
    """Queue `news` for the thread and once for each player."""
    message = OutboxMessage(
        MessageKind.DAMAGE,
        None,
        0,
        0,
        notification=Notification(notification_type=notification_type),
    )
    has_thread = record.match_channel.thread_id is not None and not record.metadata.thread_lost
    seats = {seat.user: index for index, seat in enumerate(record.seats)}
    messages = [
        message._replace(
            seat=index, in_thread=has_thread and user.notify == NotificationMode.THREAD
        )
        for user, index in seats.items()
        if user.discord_id
    ]
    await outbox.add_messages(
        tx,
        EntityRef.for_match(record.id),
        [message, *messages] if has_thread else messages,
        wall_time,
    )

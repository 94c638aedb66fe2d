"""The dispatcher's access to the outbox: pending messages, their data, and their outcomes."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bot.models.entity_ref import EntityRef
from bot.models.match_config import MatchChannel
from bot.models.match_metadata import (
    Notification,
    NotificationType,
    ThreadFailureReason,
    TournamentNotification,
)
from bot.models.match_record import MatchRecord
from bot.models.outbox_message import Delivery, MessageKind
from bot.models.user import User
from bot.services.matches import match_view, replays
from bot.services.matches.clocks import pause_unreachable_match
from bot.services.matches.match_view import MatchView
from bot.services.matches.repository import MatchRepository
from bot.services.tournaments.player_standings import PlayerStanding, StandingService
from bot.store import damage, hosting, matches, outbox, users
from bot.store.names import read_labels
from bot.store.transaction import Transaction
from engine.core.game import PUBLIC

log = logging.getLogger(__name__)


class DeliveryCancelledError(Exception):
    """The message has been removed from the outbox, and must not be sent."""


class DeliveryContext(NamedTuple):
    audience_view: MatchView
    users_by_id: Mapping[int, User]
    """The users to whom the notification refers."""
    replay_views: Sequence[Any] = ()
    """For the thread's last post, a view of each frame of the match's replay."""
    fingerprint: str = ""
    standing: PlayerStanding | None = None
    """For a DM about a tournament game, its recipient's standing."""


class OutboxService:
    def __init__(self, repository: MatchRepository, standings: StandingService) -> None:
        self._standings = standings
        self._repository = repository
        self._database = repository.database

    async def list_pending_keys(self) -> list[tuple[EntityRef, int]]:
        return await self._database.run_query(outbox.list_pending_keys)

    async def list_pending(self, owner: EntityRef) -> list[Delivery]:
        deliveries, errors = await self._database.run_query(
            lambda tx: outbox.read_pending(tx, owner)
        )
        if not errors:
            return deliveries
        error = next(iter(errors.values()))
        if owner.is_match and not (await self.get_partial_record(owner.id)).damaged:
            await self._repository.report_damage(owner.id, error)
        else:
            log.error("An unreadable post of %s is dropped", owner, exc_info=error)
            await self._database.run_write(lambda tx: outbox.remove_unreadable(tx, owner))
        return await self._database.run_query(lambda tx: outbox.list_pending(tx, owner))

    async def get_partial_record(self, match_id: int) -> MatchRecord:
        record = await self._database.run_read(lambda tx: damage.read_labelled_record(tx, match_id))
        assert record is not None
        return record

    async def redirect_to_thread(self, delivery: Delivery) -> None:
        """Replace a refused DM with a ping, without loading its match."""
        message = delivery.message._replace(in_thread=True)

        async def run_transaction(tx: Transaction) -> None:
            await outbox.remove_delivery(tx, delivery)
            await outbox.add_messages(
                tx, delivery.owner, [message], self._repository.clock.get_time()
            )

        await self._database.run_write(run_transaction)
        self._repository.publish_change(delivery.owner)

    async def get_database_tag(self) -> str:
        return await self._database.run_read(hosting.get_database_tag)

    async def get_server(self, owner: EntityRef) -> int:
        return await self._database.run_query(lambda tx: outbox.get_server(tx, owner))

    async def get_thread_finish_time(self, thread_id: int) -> int | None:
        """Return the Unix time at which the thread's match ended, if no message is pending."""

        async def run_transaction(tx: Transaction) -> int | None:
            record = await damage.read_partial_record(
                tx, await matches.find_by_thread(tx, thread_id) or 0
            )
            if record is None or not record.finished:
                return None
            if await outbox.list_pending(tx, EntityRef.for_match(record.id)):
                return None
            return self._repository.uptime.read_time().to_wall_time(record.metadata.active_at)

        return await self._database.run_read(run_transaction)

    async def load_delivery_context(self, delivery: Delivery) -> DeliveryContext:
        """Return the data for `delivery`.

        Only a DM gets a seat's view instead of the public one. Raise `DeliveryCancelledError` if
        the match has moved to a new thread since `delivery` was read.
        """
        _, seat, since, until, in_thread, notification, _ = delivery.message
        match = await self._repository.load_match(delivery.match_id)
        is_thread_new = in_thread and match.record.match_channel.thread_id is None
        if is_thread_new and not await self._database.run_query(
            lambda tx: outbox.is_pending(tx, delivery)
        ):
            raise DeliveryCancelledError
        audience_view = match_view.build_past_view(
            match, PUBLIC if in_thread else seat, since, until
        )
        action = notification.subject_action if notification else None
        if audience_view.outcome and delivery.message.kind is MessageKind.EVENT_REPORT:
            exported = await replays.ReplayService(self._repository).export_match(delivery.match_id)
            return DeliveryContext(
                audience_view, {}, replays.list_replay_views(match), exported.fingerprint
            )
        standing = None
        if seat is not None and not in_thread:
            user_id = match.record.seats[seat].user.id
            standing = await self._standings.find_match_standing(match, user_id)
        if action is None:
            return DeliveryContext(audience_view, {}, standing=standing)
        user_ids = list(filter(None, (action.by, action.substitute, action.former)))

        async def read_users(tx: Transaction) -> Mapping[int, User]:
            referenced = await users.get_users(tx, user_ids)
            return await read_labels(tx, audience_view.match_channel.guild_id, referenced.values())

        users_by_id = await self._database.run_read(read_users)
        return DeliveryContext(audience_view, users_by_id, standing=standing)

    async def get_referenced_users(
        self, notification: TournamentNotification
    ) -> Mapping[int, User]:
        players = (notification.player, *notification.absent, *notification.players)
        user_ids = filter(None, (notification.by, *players))
        return await self._database.run_query(lambda tx: users.get_users(tx, user_ids))

    async def send_by_dm(self, delivery: Delivery, recipients: Sequence[int]) -> None:
        """Replace a tournament notification that its channel rejected with DMs to `recipients`."""
        notification = delivery.message.notification
        assert notification is not None
        # The same `seat` puts them in one queue, so that DMs are opened one at a time.
        messages = [
            delivery.message._replace(
                seat=0, in_thread=False, notification=notification.with_changes(recipient=user_id)
            )
            for user_id in recipients
        ]

        async def run_transaction(tx: Transaction) -> None:
            await outbox.remove_delivery(tx, delivery)
            await outbox.add_messages(
                tx, delivery.owner, messages, self._repository.clock.get_time()
            )

        await self._database.run_write(run_transaction)
        self._repository.publish_change(delivery.owner)

    async def get_user(self, user_id: int) -> User:
        return await self._database.run_query(lambda tx: users.get_user(tx, user_id))

    async def complete_delivery(self, delivery: Delivery, user: User | None = None) -> None:
        """Remove `delivery` from the outbox, and store the DM status of `user`."""

        async def run_transaction(tx: Transaction) -> None:
            await outbox.remove_delivery(tx, delivery)
            if user:
                await users.save_dm_status(
                    tx, user.id, user.dm_channel, told_closed=user.told_dms_closed
                )

        await self._database.run_write(run_transaction)

    async def replace_dm_with_ping(self, delivery: Delivery, *, dm_throttled: bool = False) -> None:
        message = delivery.message._replace(dm_throttled=dm_throttled)
        notification_type = message.notification.notification_type if message.notification else None

        async with self._repository.begin_unit_of_work(
            delivery.match_id, lambda tx: outbox.remove_delivery(tx, delivery)
        ) as unit_of_work:
            # A ping that reports an unreachable thread could arrive only once the thread is
            # reachable again.
            if (
                notification_type is not NotificationType.THREAD_LOST
                and not unit_of_work.record.match_channel.is_dm
            ):
                unit_of_work.messages.append(message._replace(in_thread=True))
            is_first_alert = notification_type in (None, NotificationType.THREAD_LOST)
            is_awaited = message.seat is not None and unit_of_work.seats[message.seat].awaiting
            if is_first_alert and is_awaited and unit_of_work.metadata.thread_lost:
                pause_unreachable_match(unit_of_work)

    async def set_thread_status(
        self, match_id: int, *, is_lost: bool, failure_reason: ThreadFailureReason | None = None
    ) -> None:
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            if unit_of_work.metadata.thread_lost != is_lost:
                unit_of_work.update_metadata(thread_lost=is_lost)
                for seat in (
                    range(len(unit_of_work.seats))
                    if is_lost and not unit_of_work.record.finished
                    else ()
                ):
                    unit_of_work.notify_seat(
                        seat,
                        Notification(
                            notification_type=NotificationType.THREAD_LOST,
                            thread_fault=failure_reason,
                        ),
                    )

    async def replace_match_channel(
        self, match_id: int, expected_channel: MatchChannel, new_channel: MatchChannel
    ) -> None:
        """Store `new_channel`, or raise `DeliveryCancelledError` if a concurrent rebuild of the
        thread has replaced `expected_channel`.
        """
        if not await self._database.run_write(
            lambda tx: matches.replace_match_channel(tx, match_id, expected_channel, new_channel)
        ):
            raise DeliveryCancelledError

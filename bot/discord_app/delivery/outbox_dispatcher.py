"""Delivers and retries outbox messages: in order for each destination, and concurrently across
them.
"""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from bot import logs
from bot.discord_app.base_client import BaseClient
from bot.discord_app.delivery.delivery_attempt import DeliveryAttempt
from bot.discord_app.delivery.delivery_throttle import DeliveryThrottle
from bot.discord_app.delivery.greeting_delivery import deliver_greeting
from bot.discord_app.delivery.idempotent_sender import (
    IdempotentSender,
    get_thread_fault,
    is_permanent_error,
)
from bot.discord_app.delivery.invitation_delivery import deliver_invitation_message
from bot.discord_app.delivery.thread_archiving import archive_finished_threads
from bot.discord_app.delivery.tournament_delivery import TournamentDeliveryAttempt
from bot.models.entity_ref import EntityRef, EntityType
from bot.models.errors import StoreError
from bot.models.match_metadata import ThreadFailureReason
from bot.models.outbox_message import Delivery, MessageKind
from bot.services.clock import sleep_with_backoff
from bot.services.damage.detection import DamagedMatchError
from bot.services.outbox import DeliveryCancelledError
from bot.services.tournaments.repository import DamagedTournamentError
from engine.competition.time_controls import DAY, HOUR, MINUTE

REJECTION_RETRY_DELAYS = (MINUTE, 10 * MINUTE, HOUR)
"""Seconds before each retry of a post that Discord rejected."""
MAX_RETRY_AGE_SECONDS = 7 * DAY
THREAD_CREATION_TIMEOUT_SECONDS = 3.0

log = logging.getLogger(__name__)

Destination = tuple[EntityRef, int | None]
"""An owner, and either a seat (for its DMs) or None (for the thread)."""


def _get_destination(delivery: Delivery) -> Destination:
    return delivery.owner, None if delivery.message.in_thread else delivery.message.seat


class OutboxDispatcher:
    def __init__(self, client: BaseClient) -> None:
        self._client = client
        self._outbox = client.services.outbox
        self._clock = client.services.clock
        self._throttle = DeliveryThrottle(client.burst_detector)
        self._tasks: set[asyncio.Task[None]] = set()
        self._destination_tasks: dict[Destination, asyncio.Task[None]] = {}
        self._dirty_destinations: set[Destination] = set()
        self._possibly_sent: set[tuple[EntityRef, int]] = set()
        self._failure_counts: Counter[tuple[EntityRef, int]] = Counter()
        # Counted separately, so that they do not exhaust `REJECTION_RETRY_DELAYS`.
        self._read_failure_counts: Counter[tuple[EntityRef, int]] = Counter()
        self._owners_deferred_by_outage = defaultdict[int, set[EntityRef]](set)
        self._retry_timers: dict[EntityRef, asyncio.Task[None]] = {}
        self._database_tag = ""

    async def start_dispatching(self) -> None:
        self._database_tag = await self._outbox.get_database_tag()
        # The previous process may have exited between sending any of these and marking it
        # delivered.
        self._possibly_sent.update(await self._outbox.list_pending_keys())
        self._client.services.match_repository.listeners.append(self.schedule_dispatch)
        # A commit during the first query had no listener, so read again.
        for owner in dict.fromkeys(owner for owner, _ in await self._outbox.list_pending_keys()):
            self.schedule_dispatch(owner)

    async def stop_dispatching(self) -> None:
        # A task that is cancelled during a write still notifies the listeners.
        with suppress(ValueError):
            self._client.services.match_repository.listeners.remove(self.schedule_dispatch)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def schedule_dispatch(self, owner: EntityRef) -> None:
        self._create_task(self._dispatch_pending(owner))

    def retry_after_outage(self, guild_id: int) -> None:
        """Dispatch the deliveries that were deferred during the outage of `guild_id`."""
        for owner in sorted(self._owners_deferred_by_outage.pop(guild_id, ())):
            self.schedule_dispatch(owner)

    def _create_task(self, coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _dispatch_pending(self, owner: EntityRef) -> None:
        await self._throttle.wait_for_capacity()
        pending = await self._read_pending(owner)
        has_opening = any(delivery.message.kind is MessageKind.OPENING for delivery in pending)
        for destination in dict.fromkeys(map(_get_destination, pending)):
            self._dirty_destinations.add(destination)
            if destination not in self._destination_tasks:
                self._destination_tasks[destination] = self._create_task(
                    self._drain_destination(destination, has_opening=has_opening)
                )

    async def _drain_destination(self, destination: Destination, *, has_opening: bool) -> None:
        owner, seat = destination
        try:
            if (
                has_opening
                and seat is not None
                and (thread_task := self._destination_tasks.get((owner, None)))
            ):
                # The first DM links to the thread, so wait briefly for its creation.
                await asyncio.wait([thread_task], timeout=THREAD_CREATION_TIMEOUT_SECONDS)
            while destination in self._dirty_destinations:
                self._dirty_destinations.remove(destination)
                # Fetch one at a time, since a new thread cancels the deliveries pending for the old
                # one.
                while (
                    delivery := await self._get_next_delivery(destination)
                ) and await self._process_delivery(delivery):
                    pass
        finally:
            del self._destination_tasks[destination]

    async def _get_next_delivery(self, destination: Destination) -> Delivery | None:
        return next(
            (
                delivery
                for delivery in await self._read_pending(destination[0])
                if _get_destination(delivery) == destination
            ),
            None,
        )

    async def _read_pending(self, owner: EntityRef) -> list[Delivery]:
        failure_count = 0
        while True:
            try:
                return await self._outbox.list_pending(owner)
            except Exception:
                log.exception("The outbox of %s could not be read", owner)
                failure_count += 1
                await sleep_with_backoff(self._clock, failure_count)

    async def _process_delivery(self, delivery: Delivery) -> bool:
        """Call `_deliver_or_schedule_retry`, and back off if it raises, as on a failed read."""
        try:
            return await self._deliver_or_schedule_retry(delivery)
        except Exception:
            log.exception("Post %d of %s could not be processed", delivery.number, delivery.owner)
            delivery_key = delivery.owner, delivery.number
            self._read_failure_counts[delivery_key] += 1
            await sleep_with_backoff(self._clock, self._read_failure_counts[delivery_key])
            return True

    async def _deliver_or_schedule_retry(self, delivery: Delivery) -> bool:
        """Attempt `delivery` once, and back off after a transient failure.

        Return True if the caller should continue, which retries an undelivered message. Return
        False if the destination must wait for a retry timer, new play or the end of an outage.
        """
        delivery_key = delivery.owner, delivery.number
        guild_id = await self._outbox.get_server(delivery.owner)
        if delivery.message.in_thread and self._defer_during_outage(guild_id, delivery):
            return False
        sender = IdempotentSender(
            self._client,
            delivery,
            self._database_tag,
            is_possibly_sent=delivery_key in self._possibly_sent,
        )
        try:
            if delivery.owner.type is EntityType.INVITATION:
                await deliver_invitation_message(sender)
            elif delivery.owner.type is EntityType.SERVER:
                await deliver_greeting(sender)
            elif delivery.owner.type is EntityType.TOURNAMENT:
                await TournamentDeliveryAttempt(sender).deliver_message()
            else:
                await DeliveryAttempt(sender).deliver_message()
        except DeliveryCancelledError:
            self._clear_retry_state(delivery_key)
        except DamagedMatchError, DamagedTournamentError:
            # The row waits for a repair. The destination restarts if the damage was just announced.
            self._possibly_sent.add(delivery_key)
            return False
        except Exception as error:
            # Even a rejection may be the response to discord.py's retry of a post that succeeded.
            self._possibly_sent.add(delivery_key)
            if self._defer_during_outage(guild_id, delivery):
                return False
            log.warning(
                "%s, post %d was not delivered: %s",
                str(delivery.owner).capitalize(),
                delivery.number,
                logs.format_error_summary(error),
                exc_info=error,
            )
            self._failure_counts[delivery_key] += 1
            fault = get_thread_fault(error)
            with suppress(StoreError, DamagedMatchError):
                if self._clock.get_time() > delivery.created_at + MAX_RETRY_AGE_SECONDS:
                    await self._outbox.complete_delivery(delivery)
                    self._clear_retry_state(delivery_key)
                    return True
                has_freed_threads = (
                    fault is ThreadFailureReason.LIMIT_REACHED
                    and await self._free_thread_capacity(guild_id)
                )
                if is_permanent_error(error) and not has_freed_threads:
                    await self._schedule_retry_after_rejection(
                        delivery.owner, self._failure_counts[delivery_key], fault
                    )
                    return False
            await sleep_with_backoff(self._clock, self._failure_counts[delivery_key])
        else:
            self._clear_retry_state(delivery_key)
        return True

    def _defer_during_outage(self, guild_id: int, delivery: Delivery) -> bool:
        """Return whether `guild_id` has an outage, and if so defer `delivery` until it ends."""
        if has_outage := self._client.has_outage(guild_id):
            self._owners_deferred_by_outage[guild_id].add(delivery.owner)
        return has_outage

    async def _free_thread_capacity(self, guild_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        return guild is not None and await archive_finished_threads(self._client, guild, 0) > 0

    async def _schedule_retry_after_rejection(
        self, owner: EntityRef, failure_count: int, fault: ThreadFailureReason | None
    ) -> None:
        """Start a retry timer after Discord rejected a post, and record the thread's `fault`.

        Once `REJECTION_RETRY_DELAYS` is exhausted, only new play triggers a retry. The active
        thread limit is temporary, so that fault is retried for as long as it lasts.
        """
        retry_count = len(REJECTION_RETRY_DELAYS)
        if failure_count <= retry_count or fault is ThreadFailureReason.LIMIT_REACHED:
            delay = REJECTION_RETRY_DELAYS[min(failure_count, retry_count) - 1]
            if earlier_timer := self._retry_timers.get(owner):
                earlier_timer.cancel()
            self._retry_timers[owner] = self._create_task(self._retry_after_delay(owner, delay))
        if owner.is_match:
            await self._outbox.set_thread_status(owner.id, is_lost=True, failure_reason=fault)

    async def _retry_after_delay(self, owner: EntityRef, delay: float) -> None:
        await self._clock.sleep_for(delay)
        del self._retry_timers[owner]
        self.schedule_dispatch(owner)

    def _clear_retry_state(self, delivery_key: tuple[EntityRef, int]) -> None:
        self._possibly_sent.discard(delivery_key)
        del self._failure_counts[delivery_key]
        del self._read_failure_counts[delivery_key]

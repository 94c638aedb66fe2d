"""Injects random Discord failures until it is cancelled."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from tests.support.loopback.entities import NO_PERMISSIONS, LoopbackTextChannel, Permission
from tests.support.loopback.requests import RecordedRequest, RequestFault
from tests.support.loopback.server import LoopbackDiscord

POST_FAULT_RATE = 0.15
RESPONSE_FAULT_RATE = 0.02
MEAN_DISRUPTION_GAP_SECONDS = 0.3
MAX_DISRUPTION_SECONDS = 1.5
# Not Read Message History: without it no bot can tell whether a post of its own arrived.
REVOCABLE_PERMISSIONS = (
    Permission.VIEW_CHANNEL,
    Permission.SEND_MESSAGES_IN_THREADS,
    Permission.ATTACH_FILES,
    Permission.CREATE_PUBLIC_THREADS,
)


class FaultInjector:
    def __init__(self, discord: LoopbackDiscord, rng: Random) -> None:
        self.disruption_counts = Counter[str]()
        self._discord, self._state, self._rng = discord, discord.state, rng
        self._pending_restores: list[Callable[[], None]] = []

    async def inject_forever(self) -> None:
        """Inject faults until cancelled, then revert them all. Threads stay archived."""
        self._discord.fault_policy, self._discord.gateway.resume_delay = self._choose_fault, 0.1
        disruptions = (
            self._drop_gateway,
            self._archive_thread,
            self._lock_thread,
            self._revoke_permission,
            self._close_dms,
        )
        try:
            while True:
                await asyncio.sleep(self._rng.uniform(0, 2 * MEAN_DISRUPTION_GAP_SECONDS))
                if self._state.threads:
                    self.disruption_counts[self._rng.choice(disruptions)()] += 1
        finally:
            self._discord.fault_policy = lambda request: None
            self._discord.abort_hung_requests()
            for restore in list(self._pending_restores):
                self._run_restore(restore)

    def _choose_fault(self, request: RecordedRequest) -> RequestFault | None:
        if request.is_interaction_response:
            rate = RESPONSE_FAULT_RATE
        else:
            # Login never fails here: a bot that cannot log in exits, for its supervisor to restart.
            rate = POST_FAULT_RATE if "/channels" in request.route else 0
        return self._rng.choice(list(RequestFault)) if self._rng.random() < rate else None

    def _drop_gateway(self) -> str:
        self._discord.gateway.abort_connection()
        return "gateway dropped"

    def _archive_thread(self) -> str:
        thread = self._rng.choice(self._state.threads)
        self._state.update_thread(thread, archived=True, locked=thread.locked)
        return "thread archived"

    def _lock_thread(self) -> str:
        thread = self._rng.choice(self._state.threads)
        self._state.update_thread(thread, archived=True, locked=True)
        self._schedule_restore(partial(self._state.update_thread, thread))
        return "thread locked"

    def _revoke_permission(self) -> str:
        channels = [
            candidate
            for candidate in self._state.channels.values()
            if isinstance(candidate, LoopbackTextChannel)
        ]
        channel = self._rng.choice(channels)
        self._state.deny_to_bot(channel, self._rng.choice(REVOCABLE_PERMISSIONS))
        self._schedule_restore(partial(self._state.deny_to_bot, channel, NO_PERMISSIONS))
        return "permission lost"

    def _close_dms(self) -> str:
        user = self._rng.choice(list(self._state.users.values()))
        user.dms_open = False
        self._schedule_restore(partial(setattr, user, "dms_open", True))
        return "DMs closed"

    def _schedule_restore(self, restore: Callable[[], None]) -> None:
        self._pending_restores.append(restore)
        delay = self._rng.uniform(0, MAX_DISRUPTION_SECONDS)
        asyncio.get_running_loop().call_later(delay, self._run_restore, restore)

    def _run_restore(self, restore: Callable[[], None]) -> None:
        if restore in self._pending_restores:
            self._pending_restores.remove(restore)
            restore()

"""The wall clock, behind a protocol so that a simulation can supply its own."""

import asyncio
import time
from typing import Protocol

from engine.competition.time_controls import MINUTE

MAX_RETRY_DELAY_SECONDS = 10 * MINUTE


class Clock(Protocol):
    def get_time(self) -> float:
        """Return the seconds since the Unix epoch."""

    async def sleep_for(self, seconds: float) -> None: ...


class SystemClock:
    def get_time(self) -> float:
        return time.time()

    async def sleep_for(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


async def sleep_with_backoff(clock: Clock, failure_count: int) -> None:
    await clock.sleep_for(min(2 ** min(failure_count, 20), MAX_RETRY_DELAY_SECONDS))

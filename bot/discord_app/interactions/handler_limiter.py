"""Admission control for handlers, so that acknowledgements stay prompt under overload.

The event loop runs ready tasks in order, so without a limit an acknowledgement would wait for the
CPU time of every earlier click.
"""

import asyncio
from collections.abc import Awaitable, Callable

MAX_CONCURRENT_HANDLERS = 8
LEASE_SECONDS = 0.1
"""A slower handler is waiting, for example for the computer, and stops counting to the limit."""


class HandlerLimiter:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(MAX_CONCURRENT_HANDLERS)

    async def run_handler[Result](self, handler: Callable[[], Awaitable[Result]]) -> Result:
        """Return the result of `handler`. Handlers start in the order of their arrival."""
        await self._slots.acquire()
        is_released = False

        def release_slot() -> None:
            nonlocal is_released
            if not is_released:
                is_released = True
                self._slots.release()

        lease_timer = asyncio.get_running_loop().call_later(LEASE_SECONDS, release_slot)
        try:
            return await handler()
        finally:
            lease_timer.cancel()
            release_slot()

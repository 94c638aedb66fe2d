"""Polls for a condition that another process makes true."""

import asyncio
import time
from collections.abc import Callable

POLL_INTERVAL_SECONDS = 0.005


async def wait_until[Result](
    condition: Callable[[], Result | None], timeout_seconds: float = 30
) -> Result:
    """Return the first truthy result of `condition`. Raise `TimeoutError` after `timeout_seconds`
    seconds.
    """
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout_seconds} s for {condition}")
        await asyncio.sleep(POLL_INTERVAL_SECONDS)
    return result

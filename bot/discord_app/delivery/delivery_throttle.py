"""Delays outbox deliveries during a burst of interactions, whose users wait for a response."""

import asyncio

from bot.discord_app.interactions.burst_detector import BurstDetector

MAX_DELAY_SECONDS = 15
RELEASE_INTERVAL_SECONDS = 0.005
"""Starting the whole backlog at once would block the event loop."""
POLL_INTERVAL_SECONDS = 0.1


class DeliveryThrottle:
    def __init__(self, burst_detector: BurstDetector) -> None:
        self._burst_detector = burst_detector
        self._lock = asyncio.Lock()
        self._waiting_count = 0

    async def wait_for_capacity(self) -> None:
        """Return once no burst is in progress, or after `MAX_DELAY_SECONDS`."""
        if not (self._waiting_count or self._burst_detector.is_burst):
            return
        self._waiting_count += 1
        try:
            async with asyncio.timeout(MAX_DELAY_SECONDS), self._lock:
                await asyncio.sleep(RELEASE_INTERVAL_SECONDS)
                while self._burst_detector.is_burst:  # noqa: ASYNC110 (no event ends a burst)
                    await asyncio.sleep(POLL_INTERVAL_SECONDS)
        except TimeoutError:
            pass
        finally:
            self._waiting_count -= 1

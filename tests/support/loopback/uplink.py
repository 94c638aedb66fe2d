"""The host's connection to Discord, which all of the bot's requests share."""

import asyncio
import time

HEADER_BYTES = 600
WINDOW_BYTES = 64_000


class SimulatedUplink:
    """A first-in, first-out bottleneck, in which each connection keeps one TCP window queued.

    A small request therefore waits longer for each upload that is in progress.
    """

    def __init__(self) -> None:
        self.bits_per_second: float | None = None
        """None is unlimited."""
        self._idle_at = 0.0

    async def transmit_request(self, body_size: int) -> None:
        remaining_bytes = HEADER_BYTES + body_size
        while self.bits_per_second and remaining_bytes > 0:
            seconds = min(remaining_bytes, WINDOW_BYTES) * 8 / self.bits_per_second
            self._idle_at = max(self._idle_at, time.perf_counter()) + seconds
            remaining_bytes -= WINDOW_BYTES
            await asyncio.sleep(self._idle_at - time.perf_counter())

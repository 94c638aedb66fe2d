"""Detects a burst of interactions, during which work that nobody waits for should be delayed."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

BURST_INTERACTION_COUNT = 20
BURST_WINDOW_SECONDS = 0.25
"""Together, 80 a second: about the most that one core serves along with the resulting posts."""


class BurstDetector:
    def __init__(self, get_time: Callable[[], float] = monotonic) -> None:
        self._get_time = get_time
        self._active_count = 0
        self._overlap_times = deque[float](maxlen=BURST_INTERACTION_COUNT)

    @contextmanager
    def track_interaction(self) -> Iterator[None]:
        """An interaction that overlaps no other is not counted, since the bot is keeping up."""
        if self._active_count:
            self._overlap_times.append(self._get_time())
        self._active_count += 1
        try:
            yield
        finally:
            self._active_count -= 1

    @property
    def is_burst(self) -> bool:
        times = self._overlap_times
        return (
            len(times) == BURST_INTERACTION_COUNT
            and self._get_time() - times[0] < BURST_WINDOW_SECONDS
        )

"""A sliding-window rate limit. It is kept in memory, so a restart resets it."""

from collections import deque
from math import ceil

from bot.services.clock import Clock
from bot.services.errors import CooldownError


class RateLimiter:
    """Allows each key `max_count` uses in any period of `window_seconds`.

    `error_template` is a format string that may name `max_count` and `used_count`.
    """

    def __init__(
        self, clock: Clock, max_count: int, window_seconds: int, error_template: str
    ) -> None:
        self.max_count = max_count
        self._clock = clock
        self._window_seconds = window_seconds
        self._error_template = error_template
        self._uses: deque[tuple[float, int]] = deque()
        """The expiry time and the key of each use, oldest first."""

    def require_capacity(self, key: int, count: int = 1) -> None:
        """Raise `CooldownError` if `count` more uses by `key` would exceed the limit."""
        now = self._clock.get_time()
        while self._uses and self._uses[0][0] <= now:
            self._uses.popleft()
        expiry_times = [time for time, used_key in self._uses if used_key == key]
        if (excess_count := len(expiry_times) + count - self.max_count) > 0:
            raise CooldownError(
                self._error_template.format(max_count=self.max_count, used_count=len(expiry_times)),
                ceil([*expiry_times, now + self._window_seconds][:excess_count][-1]),
            )

    def consume_capacity(self, key: int, count: int = 1) -> None:
        """Record `count` uses by `key`, or raise `CooldownError` and record none."""
        self.require_capacity(key, count)
        self._uses += [(self._clock.get_time() + self._window_seconds, key)] * count

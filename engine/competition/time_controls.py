"""Time controls and timers, in whole seconds. A timer runs only while its player is awaited."""

from dataclasses import dataclass

from engine.core.record import Record

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


@dataclass(frozen=True, slots=True)
class TimeControl:
    name: str
    allowance: int = 0
    """Free time, reset whenever the player becomes awaited. It does not accumulate."""
    reserve: int = 0
    """Time for the whole match, used once an allowance is spent."""
    increment: int = 0
    """Added to the reserve at each hand-over."""
    warning: int = 0
    """The reminder's lead time before the allowance expires, or the reserve if there is none."""

    @property
    def is_timed(self) -> bool:
        return self.allowance + self.reserve > 0

    @property
    def is_live(self) -> bool:
        return self.name == "live"


TIME_CONTROLS = {
    time_control.name: time_control
    for time_control in (
        TimeControl("daily", allowance=DAY, reserve=72 * HOUR, warning=4 * HOUR),
        TimeControl("live", reserve=20 * MINUTE, increment=MINUTE, warning=2 * MINUTE),
        TimeControl("relaxed", allowance=3 * DAY, reserve=7 * DAY, warning=12 * HOUR),
        TimeControl("untimed"),
    )
}


class Timer(Record, frozen=True):
    reserve: int = 0
    left: int | None = None
    """The seconds that remained at `since`. None while the player is not awaited."""
    since: int | None = None
    """The time from which it runs, which is in the future during an absence. None while paused."""

    @property
    def deadline(self) -> int | None:
        return None if self.left is None or self.since is None else self.since + self.left

    @property
    def allowance_deadline(self) -> int | None:
        """The time at which the reserve starts to be used, if that is later than `since`."""
        if self.left is None or self.since is None or self.left <= self.reserve:
            return None
        return self.since + self.left - self.reserve

    def get_remaining_seconds(self, now: int) -> int | None:
        if self.left is None or self.since is None:
            return self.left
        return max(0, self.left - max(0, now - self.since))

    def is_expired(self, now: int) -> bool:
        return self.deadline is not None and now >= self.deadline

    def get_reserve_at(self, now: int) -> int:
        remaining = self.get_remaining_seconds(now)
        return self.reserve if remaining is None else min(self.reserve, remaining)

    def begin_wait(self, time_control: TimeControl) -> Timer:
        """Return a timer that is reset for a new wait, but not yet running."""
        return Timer(
            self.reserve, time_control.allowance + self.reserve if time_control.is_timed else None
        )

    def end_wait(self, time_control: TimeControl, now: int) -> Timer:
        """Return a stopped timer, with the reserve left at `now` plus the increment."""
        return (
            self if self.left is None else Timer(self.get_reserve_at(now) + time_control.increment)
        )

    def run_from(self, start: int | None, now: int) -> Timer:
        """Return a timer that is charged up to `now`, and then suspended until `start`.

        A `start` of None is a pause. Only a pause suspends an expired timer.
        """
        if self.left is None or (start is not None and self.is_expired(now)):
            return self
        return Timer(self.reserve, self.get_remaining_seconds(now), start)

    def ensure_remaining(self, seconds: int, now: int) -> Timer:
        """Return a timer with at least `seconds` for this wait, and no more reserve than before."""
        remaining = self.get_remaining_seconds(now)
        return (
            self if remaining is None else Timer(self.get_reserve_at(now), max(remaining, seconds))
        )

    def add_time(self, seconds: int, now: int) -> Timer:
        """Return a timer with `seconds` added to its reserve."""
        remaining = self.get_remaining_seconds(now)
        if remaining is None:
            return self._replace(reserve=self.reserve + seconds)
        return Timer(self.get_reserve_at(now) + seconds, remaining + seconds)

"""Estimates an interaction's age on a host whose clock may differ from Discord's."""

from collections import deque

RESPONSE_DEADLINE_SECONDS = 3.0
SAMPLE_COUNT = 16


class ClockSkewEstimator:
    """A `delay` is the host's time at an interaction's arrival, less the time in its id."""

    def __init__(self) -> None:
        self._delays = deque[float](maxlen=SAMPLE_COUNT)

    def estimate_age(self, delay: float) -> float:
        """Return the seconds since the interaction was sent.

        A negative age counts too: it shows a skew that is unknown, and could hide any age.
        """
        return abs(delay - min(self._delays, default=0))

    def record_acknowledged(self, delay: float) -> None:
        """Record the `delay` of an interaction whose response Discord accepted."""
        # It was within the deadline, so a sample that says otherwise predates a clock change.
        consistent_samples = [
            sample for sample in self._delays if delay - sample < RESPONSE_DEADLINE_SECONDS
        ]
        self._delays = deque([*consistent_samples, delay], maxlen=SAMPLE_COUNT)

"""The optional protocol of a game that can review a finished match, and the review's values."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from engine.core.game import Seat


class ReviewEntry(NamedTuple):
    """One entry of a match's log."""

    orders: Sequence[Any]
    events: Sequence[Any]
    is_reviewed: bool
    """Whether the reviewed player chose `orders` in person, for the reviewed seat."""


class ChartPoint(NamedTuple):
    time: float
    """In turns: turn 3 lasts from 3 to 4."""
    win_probability: float
    """The reviewed seat's, with nothing hidden."""


class Judgement(NamedTuple):
    """A decision compared with the best alternative, using only what its seat could know."""

    best_orders: tuple[Any, ...]
    played_probability: float
    best_probability: float
    explanation: str

    @property
    def cost(self) -> float:
        return self.best_probability - self.played_probability


class PlayedDecision(NamedTuple):
    log_index: int
    time: float
    """The middle of the player-turn in which it was made, on the scale of `ChartPoint.time`."""
    view: Any
    """The seat's view before `orders`, with history."""
    orders: tuple[Any, ...]


class Finding(NamedTuple):
    decision: PlayedDecision
    judgement: Judgement


class Review(NamedTuple):
    chart: Sequence[ChartPoint]
    findings: Sequence[Finding]
    """Costliest first."""
    decision_count: int


class JobRunner(Protocol):
    async def __call__[Result](self, job: Callable[[], Result], progress: float) -> Result:
        """Return `job()`. It is picklable, and `progress` of the review, 0 to 1, precedes it."""


@runtime_checkable
class HasCoach[State](Protocol):
    async def review_match(
        self, initial_state: State, entries: Sequence[ReviewEntry], seat: Seat, run_job: JobRunner
    ) -> Review:
        """Return the review of a finished match for `seat`. It is the same on every call.

        All slow work goes through `run_job`, in jobs of about a second at most.
        """

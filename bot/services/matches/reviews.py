"""Reviews finished matches in the background, and caches the results in memory.

A review is deterministic, so one that a restart or an eviction discards is simply run again.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache

from bot.models.log_entry import EntrySource
from bot.services.ai_workers import WorkerPools
from bot.services.errors import NotAPlayerError
from bot.services.fair_queue import Priority
from bot.services.matches import match_view
from bot.services.matches.match import Match
from bot.services.matches.match_view import MatchView
from bot.services.matches.repository import MatchRepository
from bot.services.matches.seat_holders import HolderTimeline
from bot.services.rate_limiter import RateLimiter
from engine.competition.time_controls import HOUR
from engine.core.errors import InvalidStateError, RateLimitError
from engine.core.game import Seat
from engine.core.review import HasCoach, Review, ReviewEntry

MAX_RUNS_PER_HOUR = 10
MAX_RUNS_PER_USER = 2
"""At one time. A solitaire match has two seats to review."""
MAX_RUNS_PER_POOL = 20
"""At one time. One worker finishes them all before an interaction's token expires."""
CACHE_SIZE = 200
PROGRESS_STEP_COUNT = 4
"""Each step costs a request to Discord."""

logger = logging.getLogger(__name__)


class ReviewKey(NamedTuple):
    match_id: int
    seat: Seat
    user_id: int
    """A substitute and the player whom they replaced each have their own decisions."""


class ReviewStatus(NamedTuple):
    match_view: MatchView
    """The finished match, for the reviewed seat."""
    own_seats: Sequence[Seat]
    """Every seat that the user has held."""
    completed_step_count: int = 0
    """Out of `PROGRESS_STEP_COUNT`."""
    review: Review | None = None
    has_failed: bool = False


@dataclass(eq=False)
class _Run:
    has_standard_pack: bool
    task: asyncio.Task[None] = field(init=False)
    completed_step_count: int = 0
    review: Review | None = None
    has_failed: bool = False
    next_change: asyncio.Future[None] = field(default_factory=asyncio.Future)

    def notify_watchers(self) -> None:
        change, self.next_change = self.next_change, asyncio.Future()
        change.set_result(None)

    async def iter_updates(
        self, status: ReviewStatus, change: asyncio.Future[None]
    ) -> AsyncIterator[ReviewStatus]:
        """Yield `status` updated, from `change` on. A slow consumer skips to the latest."""
        while not (status.review or status.has_failed):
            # Unlike a bare await, this does not cancel the shared future with one watcher.
            await asyncio.wait([change])
            if self.next_change.cancelled():
                return
            change = self.next_change
            status = status._replace(
                completed_step_count=self.completed_step_count,
                review=self.review,
                has_failed=self.has_failed,
            )
            yield status


class ReviewResponse(NamedTuple):
    status: ReviewStatus
    updates: AsyncIterator[ReviewStatus] | None = None
    """While the review runs, each later status. The last has the review or the failure."""


class ReviewService:
    def __init__(self, repository: MatchRepository, worker_pools: WorkerPools) -> None:
        self._repository = repository
        self._worker_pools = worker_pools
        self._runs: dict[ReviewKey, _Run] = {}
        self._reviews = LRUCache[ReviewKey, Review](CACHE_SIZE)
        self._rate_limiter = RateLimiter(
            repository.clock,
            MAX_RUNS_PER_HOUR,
            HOUR,
            "The limit is {max_count} new reviews an hour.",
        )

    async def request_review(
        self, match_id: int, user_id: int, seat: Seat | None = None
    ) -> ReviewResponse:
        """Return the user's review of a finished match, which starts unless it runs or is cached.

        `seat` selects one of a solitaire player's seats. By default it is the loser's.
        """
        match = await self._repository.load_match(match_id)
        if not isinstance(match.game, HasCoach):
            raise InvalidStateError(f"{match.game.title} has no review.")
        if not match.record.finished:
            raise InvalidStateError("A match can be reviewed only once it is over.")
        own_seats = _list_held_seats(match, user_id)
        if seat is None and own_seats:
            outcome = match.game.get_outcome(match.history.state)
            seat = min(own_seats, key=lambda held: bool(outcome and outcome.winner == held))
        if seat is None or seat not in own_seats:
            raise NotAPlayerError("Only a match's players can review it, each for their own side.")
        key = ReviewKey(match_id, seat, user_id)
        status = ReviewStatus(match_view.build_current_view(match, seat), own_seats)
        if review := self._reviews.get(key):
            return ReviewResponse(status._replace(review=review))
        run = self._runs.get(key) or self._start_run(match, key)
        status = status._replace(completed_step_count=run.completed_step_count)
        return ReviewResponse(status, run.iter_updates(status, run.next_change))

    async def cancel_tasks(self) -> None:
        runs, self._runs = self._runs.values(), {}
        for run in runs:
            run.task.cancel()
            run.next_change.cancel()
        await asyncio.gather(*(run.task for run in runs), return_exceptions=True)

    def _start_run(self, match: Match, key: ReviewKey) -> _Run:
        run = _Run(match.record.config.has_standard_pack)
        self._check_concurrency_limits(key.user_id, run.has_standard_pack)
        self._rate_limiter.consume_capacity(key.user_id)
        self._runs[key], run.task = run, asyncio.create_task(self._run_review(match, key, run))
        return run

    def _check_concurrency_limits(self, user_id: int, has_standard_pack: bool) -> None:
        if sum(key.user_id == user_id for key in self._runs) >= MAX_RUNS_PER_USER:
            raise RateLimitError(
                f"You have {MAX_RUNS_PER_USER} reviews running. Try again when one has finished."
            )
        pool_runs = [it for it in self._runs.values() if it.has_standard_pack == has_standard_pack]
        if len(pool_runs) >= MAX_RUNS_PER_POOL:
            raise RateLimitError("I am reviewing many other matches. Try again in a few minutes.")

    async def _run_review(self, match: Match, key: ReviewKey, run: _Run) -> None:
        assert isinstance(match.game, HasCoach)
        pool = self._worker_pools.select_pool(match.record.config)

        async def run_job[Result](job: Callable[[], Result], progress: float) -> Result:
            if (step_count := int(progress * PROGRESS_STEP_COUNT)) > run.completed_step_count:
                run.completed_step_count = step_count
                run.notify_watchers()
            return await pool.run_job(job, key.user_id, Priority.BACKGROUND)

        try:
            run.review = self._reviews[key] = await match.game.review_match(
                match.history.initial_state, _list_entries(match, key), key.seat, run_job
            )
        except Exception:
            logger.exception("The review of match %d failed", key.match_id)
            run.has_failed = True
        finally:
            self._runs.pop(key, None)
        run.notify_watchers()


def _list_held_seats(match: Match, user_id: int) -> list[Seat]:
    """Return the seats that the user holds, or held before a substitution."""
    holders = [(seat, record.user) for seat, record in enumerate(match.record.seats)]
    former_holders = {user.id: user for user in match.former_holders}
    holders += [(it.seat, former_holders[it.former]) for it in match.record.metadata.replacements]
    return sorted({seat for seat, user in holders if user.id == user_id and not user.is_forgotten})


def _list_entries(match: Match, key: ReviewKey) -> list[ReviewEntry]:
    timeline = HolderTimeline(match)
    return [
        ReviewEntry(
            entry.orders,
            entry.events,
            is_reviewed=(entry.seat, entry.source) == (key.seat, EntrySource.PLAYER)
            and log_index >= match.record.metadata.inherited_entry_count
            and timeline.get_holders(log_index)[key.seat].id == key.user_id,
        )
        for log_index, entry in enumerate(match.history.entries)
    ]

"""Plays the computer's seats. Like any player, it gets its own view, and never the seed."""

import asyncio
import logging
from collections import Counter
from itertools import count

from bot.models.log_entry import EntrySource
from bot.services.ai_workers import ObsoleteJobError, WorkerPools
from bot.services.clock import sleep_with_backoff
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches import match_view
from bot.services.matches.match import LogEntry, Match
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import apply_entry
from bot.services.search_job import Search
from bot.store import matches
from engine.core.game import Seat

PANEL_TIMEOUT_SECONDS = 20
"""How long a player's panel waits for the computer. After that, the player gets a DM."""

logger = logging.getLogger(__name__)


def find_awaited_computer(match: Match) -> Seat | None:
    seats = enumerate(match.record.seats)
    return next((index for index, seat in seats if seat.awaiting and seat.user.computer), None)


def _get_owner_id(match: Match) -> int:
    """Return the id of the user who is charged for the computer's searches in `match`."""
    return min((seat.user for seat in match.record.seats), key=lambda user: bool(user.computer)).id


class ComputerPlayerService:
    def __init__(self, repository: MatchRepository, pools: WorkerPools) -> None:
        self._repository = repository
        self._pools = pools
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._dirty_match_ids: set[int] = set()
        """Matches that may have changed since their task began its latest load."""
        self._waiter_counts: Counter[int] = Counter()

    async def start_tasks(self) -> None:
        for match_id in await self._repository.database.run_read(matches.list_awaiting_computer):
            self._ensure_task(match_id)

    async def cancel_tasks(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def wait_for_computer(self, match: Match) -> Match:
        """Return `match` after any awaited computer has answered, or after the timeout."""
        match_id = match.record.id
        if find_awaited_computer(match) is None:
            if not match.record.finished and any(seat.user.computer for seat in match.record.seats):
                # The worker starts while the player thinks, so the first answer is not delayed.
                self._pools.select_pool(match.record.config).warm_up(match.game)
            return match
        self._waiter_counts[match_id] += 1
        try:
            await asyncio.wait([self._ensure_task(match_id)], timeout=PANEL_TIMEOUT_SECONDS)
        finally:
            self._waiter_counts -= Counter([match_id])
        return await self._repository.load_match(match_id)

    def _ensure_task(self, match_id: int) -> asyncio.Task[None]:
        self._dirty_match_ids.add(match_id)
        if match_id not in self._tasks:
            self._tasks[match_id] = asyncio.create_task(self._play_with_retries(match_id))
        return self._tasks[match_id]

    async def _play_with_retries(self, match_id: int) -> None:
        try:
            for failure_count in count(1):
                try:
                    while await self._play_decision(match_id) or match_id in self._dirty_match_ids:
                        pass
                    return
                except DamagedMatchError:
                    return
                except Exception:
                    logger.exception("The computer could not move in match %d", match_id)
                    await sleep_with_backoff(self._repository.clock, failure_count)
        finally:
            del self._tasks[match_id]
            self._dirty_match_ids.discard(match_id)

    async def _play_decision(self, match_id: int) -> bool:
        """Answer one decision, and return whether there was one.

        The search runs outside the match's lock, so the player can still view the match or resign.
        """
        self._dirty_match_ids.discard(match_id)
        match = await self._repository.load_match(match_id)
        seat = find_awaited_computer(match)
        if seat is None:
            return False
        record, seat_view = match.record.seats[seat], match_view.build_current_view(match, seat)
        assert record.user.computer is not None

        async def is_obsolete() -> bool:
            current = (await self._repository.load_match(match_id)).record
            return current.finished or current.seats[seat].revision != record.revision

        try:
            orders = await self._pools.select_pool(match.record.config).run_job(
                Search(match.game, seat_view.view, record.user.computer),
                _get_owner_id(match),
                is_obsolete=is_obsolete,
            )
        except ObsoleteJobError:
            return True
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            if unit_of_work.seats[seat].revision == record.revision:
                events, state = unit_of_work.match.simulate_orders(seat, orders)
                entry = LogEntry(seat, EntrySource.COMPUTER, orders, events)
                apply_entry(
                    unit_of_work, entry, state, is_opponent_waiting=match_id in self._waiter_counts
                )
        return True

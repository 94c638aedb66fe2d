"""Hints: the computer's orders for a player's own decision, in a match with no other person."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from cachetools import LRUCache

from bot.services.ai_workers import ObsoleteJobError, WorkerPools
from bot.services.matches import drafts, match_view, suggestions
from bot.services.matches.match import Match
from bot.services.matches.match_view import MatchView
from bot.services.matches.repository import MatchRepository
from bot.services.rate_limiter import RateLimiter
from bot.services.search_job import Search
from engine.competition.time_controls import MINUTE
from engine.core.errors import InvalidStateError
from engine.core.features import HasHints
from engine.core.game import Seat

HINT_SEED = "hint"
"""A constant, so that a hint is a function of the player's view alone."""
MAX_SEARCH_COUNT = 60
"""For each user, in `RATE_LIMIT_SECONDS`. A cached hint does not count."""
RATE_LIMIT_SECONDS = 10 * MINUTE
MAX_CACHE_SIZE = 2000


class Hint(NamedTuple):
    match_view: MatchView
    orders: Sequence[Any] | None
    """Up to the first that commits. None if the search has not finished."""


class _PositionKey(NamedTuple):
    """Unlike a revision, it is the same after a move and its undo."""

    match_id: int
    seat: Seat
    log_length: int
    draft: str


def allows_hints(view: MatchView) -> bool:
    """Return whether the match is unrated, and one person holds every seat but the computer's."""
    person_ids = {player.id for player in view.players if not player.computer}
    is_casual = not view.config.rated and view.config.tournament is None
    return is_casual and len(person_ids) == 1 and isinstance(view.mode.game, HasHints)


class HintService:
    """Every method checks the seat, the revision and `allows_hints` against the stored match."""

    def __init__(self, repository: MatchRepository, pools: WorkerPools) -> None:
        self._repository = repository
        self._pools = pools
        self._hints = LRUCache[_PositionKey, Sequence[Any]](MAX_CACHE_SIZE)
        self._searches: dict[_PositionKey, asyncio.Task[None]] = {}
        self._rate_limiter = RateLimiter(
            repository.clock,
            MAX_SEARCH_COUNT,
            RATE_LIMIT_SECONDS,
            f"The limit is {{max_count}} hints in {RATE_LIMIT_SECONDS // MINUTE} minutes.",
        )

    async def find_hint(self, match_id: int, user_id: int, revision: int) -> Hint:
        """Return the cached hint. If there is none, raise `CooldownError` at the rate limit."""
        match = await self._repository.load_match(match_id)
        key, view = _require_position(match, user_id, revision)
        if key not in self._hints and key not in self._searches:
            self._rate_limiter.require_capacity(user_id)
        return Hint(view, self._hints.get(key))

    async def compute_hint(self, match_id: int, user_id: int, revision: int) -> Hint:
        """Return the hint, with its orders. Concurrent calls share one search."""
        while True:
            # Checked again after the search, during which the match may change.
            match = await self._repository.load_match(match_id)
            key, view = _require_position(match, user_id, revision)
            if key in self._hints:
                return Hint(view, self._hints[key])
            if key not in self._searches:
                self._rate_limiter.consume_capacity(user_id)
                self._searches[key] = asyncio.create_task(self._run_search(key, view, user_id))
            # The search outlives a timeout, so that the next click finds its result.
            await suggestions.wait_for_search(asyncio.shield(self._searches[key]))

    async def accept_hint(self, match_id: int, user_id: int, revision: int) -> Hint | None:
        """Draft the cached hint's moves, and return the new view with the remaining order.

        Return None if the hint is no longer cached, as after a restart.
        """
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            key, _ = _require_position(unit_of_work.match, user_id, revision)
            if (orders := self._hints.get(key)) is None:
                return None
            suggestions.draft_moves(unit_of_work, key.seat, orders, is_staff_plan=False)
        move_count = len(suggestions.list_moves(unit_of_work.match.game, orders))
        view = match_view.build_current_view(unit_of_work.match, key.seat)
        return Hint(view, orders[move_count:])

    async def _run_search(self, key: _PositionKey, view: MatchView, user_id: int) -> None:
        async def is_obsolete() -> bool:
            match = await self._repository.load_match(key.match_id)
            return match.record.finished or _get_position_key(match, key.seat) != key

        game = view.mode.game
        assert isinstance(game, HasHints)
        search = Search(game, view.view, game.hint_level, HINT_SEED)
        try:
            pool = self._pools.select_pool(view.config)
            self._hints[key] = await pool.run_job(search, user_id, is_obsolete=is_obsolete)
        except ObsoleteJobError:
            pass
        finally:
            del self._searches[key]


def _get_position_key(match: Match, seat: Seat) -> _PositionKey:
    record = match.record
    return _PositionKey(record.id, seat, len(match.history.entries), record.seats[seat].draft)


def _require_position(match: Match, user_id: int, revision: int) -> tuple[_PositionKey, MatchView]:
    """Return the user's position, or raise a `UserError` if they may not have a hint for it."""
    seat = drafts.require_seat_at_revision(match, user_id, revision)
    view = match_view.build_current_view(match, seat)
    if not allows_hints(view):
        raise InvalidStateError("Hints are only for games against the computer and for solitaire.")
    if not view.can_act:
        raise InvalidStateError("You have nothing to decide now, so there is no hint.")
    return _get_position_key(match, seat), view

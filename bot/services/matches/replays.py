"""Replays a match frame by frame. A finished match can be shown from any side, or in full."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any, NamedTuple

from cachetools import LRUCache

from bot.services.matches import exports, match_view
from bot.services.matches.exports import MatchExport
from bot.services.matches.match import Match
from bot.services.matches.match_view import MatchView
from bot.services.matches.replay_frames import (
    ReplayOutline,
    can_fork,
    find_fork_seats,
    iter_frame_ends,
    split_log,
)
from bot.services.matches.repository import MatchRepository
from bot.store import packs
from engine.core import features
from engine.core.game import PUBLIC, Audience, Seat

OUTLINE_CACHE_SIZE = 20


class ReplayFrame(NamedTuple):
    audience_view: MatchView
    frame_index: int
    outline: ReplayOutline
    viewable_sides: tuple[str, ...]
    """The sides whose view can be chosen instead of the full one. Empty in a running match."""
    side: str | None
    """The one of `viewable_sides` whose view this is, or None for the default view."""
    can_fork: bool
    """Whether the match offers Play on from here, in this frame or another."""
    fork_seats: Mapping[str, Seat]
    """By side, the seats that the user may take to play on from this frame, the default first."""

    @property
    def frame_count(self) -> int:
        return len(self.outline.events_by_frame)


def list_replay_views(match: Match) -> list[Any]:
    """Return a full view of each frame of the finished `match`, from where its play began."""
    assert match.record.finished
    return [
        match_view.attach_past_names(
            match, features.get_full_view(match.game, state, PUBLIC), length
        )
        for length, state in iter_frame_ends(match)
        if length >= match.record.metadata.inherited_entry_count
    ]


def _find_side_audience(match: Match, state: Any, side: str, own_seat: Audience) -> Audience:
    """Return a seat of `side` in `state`, preferably `own_seat`, or else the public."""
    seats = sorted(range(len(match.record.seats)), key=lambda seat: seat != own_seat)
    # While the players bid, a seat stands for the side that it will win.
    final_state = match.history.state
    for reference_state in (state, final_state):
        for seat in seats:
            if match.game.get_side(reference_state, seat) == side:
                return seat
    return PUBLIC


def _sort_fork_seats(match: Match, state: Any, own_seat: Audience) -> dict[str, Seat]:
    """Return `find_fork_seats` with `own_seat` first, or for a spectator an awaited seat."""
    awaited_seats = {seat for seat, _ in match.game.get_pending_decisions(state)}
    return dict(
        sorted(
            find_fork_seats(match, state).items(),
            key=lambda item: (item[1] != own_seat, item[1] not in awaited_seats),
        )
    )


class ReplayService:
    def __init__(self, repository: MatchRepository) -> None:
        self._repository = repository
        self._split_cache: LRUCache[tuple[int, int], tuple[tuple[int, ...], ReplayOutline]] = (
            LRUCache(OUTLINE_CACHE_SIZE)
        )
        """By match id and log length. The log is append-only, so an item is never stale."""

    async def get_frame(
        self, match_id: int, user_id: int, index: int, side: str | None = None
    ) -> ReplayFrame:
        """Return frame `index`, or the nearest one, as `side` saw it.

        `side` is ignored unless it is one of the frame's `viewable_sides`. The default is the full
        view of a finished match, and the user's own view of a running one.
        """
        return self._build_frame(await self._repository.load_match(match_id), user_id, index, side)

    async def get_frame_before(
        self, match_id: int, user_id: int, log_index: int, side: str | None = None
    ) -> ReplayFrame:
        """Return the last frame that precedes entry `log_index`, or else the first frame."""
        match = await self._repository.load_match(match_id)
        # In a running match, the result would reveal the number of secret entries.
        lengths = self._split_log(match)[0] if match.record.finished else ()
        return self._build_frame(match, user_id, bisect_right(lengths, log_index) - 1, side)

    async def export_match(self, match_id: int) -> MatchExport:
        match = await self._repository.load_match(match_id)
        source = await self._repository.database.run_read(
            lambda tx: packs.get_pack_source(tx, match.record.pack_id)
        )
        return exports.build_export(match, source)

    def _split_log(self, match: Match) -> tuple[tuple[int, ...], ReplayOutline]:
        key = match.record.id, len(match.history.entries)
        if key not in self._split_cache:
            self._split_cache[key] = split_log(match)
        return self._split_cache[key]

    def _build_frame(self, match: Match, user_id: int, index: int, side: str | None) -> ReplayFrame:
        lengths, outline = self._split_log(match)
        index = max(0, min(index, len(lengths) - 1))
        entry_range = range(lengths[index - 1] if index else 0, lengths[index])
        state = match.history.compute_state_at(match.game, entry_range.stop)
        own_seat, is_finished = match.find_seat(user_id), match.record.finished
        viewable_sides = match.mode.list_replay_sides() if is_finished else ()
        side = side if side in viewable_sides else None
        audience = _find_side_audience(match, state, side, own_seat) if side else own_seat
        audience_view = match_view.build_replay_view(
            match, audience, state, entry_range, is_full=is_finished and side is None
        )
        fork_seats = _sort_fork_seats(match, state, own_seat)
        return ReplayFrame(
            audience_view, index, outline, viewable_sides, side, can_fork(match), fork_seats
        )

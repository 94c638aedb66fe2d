"""Splits a match's log into the frames of its replay. The split depends on no secret."""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from bot.services.matches.match import Match
from bot.services.matches.match_view import redact_events
from engine.core.features import get_levels
from engine.core.game import PUBLIC, Seat


class ReplayOutline(NamedTuple):
    """The public content of every frame, from which a presenter names the turns and battles."""

    view: Any
    """The public view after the last frame, without history."""
    events_by_frame: tuple[tuple[Any, ...], ...]


def iter_frame_ends(match: Match) -> Iterator[tuple[int, Any]]:
    """Yield the log length and the state at each frame's end."""
    game, state = match.game, match.history.initial_state
    for length, entry in enumerate(match.history.entries, 1):
        previous_state, state = state, reduce(game.apply_event, entry.events, state)
        if match.mode.ends_replay_frame(match, length, previous_state, state):
            yield length, state


def split_log(match: Match) -> tuple[tuple[int, ...], ReplayOutline]:
    """Return the log length at each frame's end, and the outline of those frames."""
    lengths, states = zip(*iter_frame_ends(match), strict=True)
    view = match.game.get_view(states[-1], PUBLIC)
    events_by_frame = tuple(
        redact_events(match, view, match.history.iter_events(since, until))
        for since, until in pairwise((0, *lengths))
    )
    return lengths, ReplayOutline(view, events_by_frame)


def can_fork(match: Match) -> bool:
    """Return whether a match against the computer can start from a frame of `match`."""
    return match.record.finished and match.mode.allows_fork and bool(get_levels(match.game))


def find_fork_seats(match: Match, state: Any) -> dict[str, Seat]:
    """Return by side each seat that a user may take in a fork of `match` at a frame's `state`."""
    if not can_fork(match) or match.game.get_outcome(state):
        return {}
    # By changing sides in a chain of forks, one user could set up both sides of any position.
    is_side_fixed = match.record.metadata.origin is not None
    return {
        side: seat
        for side in match.game.sides
        for seat, record in enumerate(match.record.seats)
        if match.game.get_side(state, seat) == side and not (is_side_fixed and record.user.computer)
    }

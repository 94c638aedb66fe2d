"""Match results and rating ladders."""

from typing import NamedTuple

from bot.models.user import User


class Ladder(NamedTuple):
    """The scope of a rating: one game in one server."""

    guild: int
    game: str


class MatchResult(NamedTuple):
    match: int
    at: int
    winner: int
    loser: int
    winner_side: str | None
    loser_side: str | None
    level: str
    """In a draw, `winner` is only the first seat."""
    rated: bool


class LadderEntry(NamedTuple):
    user: User
    displayed_rating: int
    rank: int
    """One more than the number of higher ratings, so that equal ratings share a rank."""

"""The mode in which one player plays against the rules themselves."""

from collections.abc import Awaitable, Callable
from typing import override

from bot.models.user import User
from bot.services.errors import SoloUndoError
from bot.services.matches.modes.base import MatchMode
from engine.core.game import AnyGame, Seat


class SoloMode(MatchMode):
    def __init__(self, game: AnyGame, player_seat: Seat) -> None:
        super().__init__(game)
        self._player_seat = player_seat

    @override
    async def list_initial_players(
        self, host: User, get_computer: Callable[[], Awaitable[User]]
    ) -> list[User]:
        players = [await get_computer()]
        players.insert(self._player_seat, host)
        return players

    @override
    def check_undo_allowed(self) -> None:
        raise SoloUndoError("A report can be corrected, but not undone.")

    @override
    def list_replay_sides(self) -> tuple[str, ...]:
        """The rules play the other side, which has no view of its own."""
        return super().list_replay_sides()[self._player_seat : self._player_seat + 1]

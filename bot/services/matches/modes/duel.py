"""The mode in which two players, one of whom may be the computer, take a side each."""

from typing import override

from bot.models.match_metadata import PLAYER_ACTION_TYPES
from bot.services.matches.modes.base import MatchMode
from engine.core.game import Seat


class DuelMode(MatchMode):
    has_absences = True
    allows_fork = True
    offer_types = PLAYER_ACTION_TYPES

    @override
    def find_rematch_seat(self, seat: Seat) -> Seat | None:
        return self.find_opponent_seat(seat)

"""The mode in which one player holds both seats of a two-player game."""

from typing import override

from bot.models.match_config import MatchConfig
from bot.models.user import User
from bot.services.matches.modes.base import NO_REPLACEMENT_TEXT
from bot.services.matches.modes.duel import DuelMode
from engine.core.errors import InvalidStateError


class SolitaireMode(DuelMode):
    # One player could copy a running match's position, and have the computer play it.
    allows_fork = False

    @override
    def choose_guest(self, host: User, invitee: User | None) -> User:
        return host

    @override
    def check_replacement_allowed(self, config: MatchConfig) -> None:
        raise InvalidStateError(NO_REPLACEMENT_TEXT)

    @override
    def list_replay_sides(self) -> tuple[str, ...]:
        return ()

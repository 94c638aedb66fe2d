"""Chooses the mode of a match, from its game's declaration and its options."""

from collections.abc import Collection
from functools import cache

from bot.services.matches.modes.base import MatchMode
from bot.services.matches.modes.duel import DuelMode
from bot.services.matches.modes.solitaire import SolitaireMode
from bot.services.matches.modes.solo import SoloMode
from bot.services.matches.modes.teams import TeamMode
from engine.core.features import HasSoloPlayer, HasTeams
from engine.core.game import SOLITAIRE, AnyGame


def select_mode(game: AnyGame, options: Collection[str] = ()) -> MatchMode:
    """Return the mode of a match of `game` with `options`."""
    return _create_mode(game, SOLITAIRE in options)


# Cached, so that two views of one position compare equal.
@cache
def _create_mode(game: AnyGame, is_solitaire: bool) -> MatchMode:
    if isinstance(game, HasTeams):
        return TeamMode(game, game.teams)
    if isinstance(game, HasSoloPlayer):
        return SoloMode(game, game.player_seat)
    return SolitaireMode(game) if is_solitaire else DuelMode(game)

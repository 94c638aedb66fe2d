"""Chooses the `ModePresenter` that corresponds to a match's `MatchMode`."""

from bot.models.match_config import MatchConfig
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.modes.base import ModePresenter
from bot.presentation.modes.duel import DuelPresenter, SolitairePresenter
from bot.presentation.modes.solo import SoloPresenter
from bot.presentation.modes.teams import TeamPresenter
from bot.services.matches.modes.base import MatchMode
from bot.services.matches.modes.duel import DuelMode
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.modes.solitaire import SolitaireMode
from bot.services.matches.modes.solo import SoloMode
from bot.services.matches.modes.teams import TeamMode

_PRESENTER_CLASSES: dict[type[MatchMode], type[ModePresenter]] = {
    DuelMode: DuelPresenter,
    SolitaireMode: SolitairePresenter,
    SoloMode: SoloPresenter,
    TeamMode: TeamPresenter,
}


def select_mode_presenter(config: MatchConfig) -> ModePresenter:
    """Return the presenter for the `config` of a view, an invitation or a tournament."""
    game_presenter = PRESENTERS[config.game]
    mode = select_mode(game_presenter.game, config.options)
    return _PRESENTER_CLASSES[type(mode)](game_presenter)

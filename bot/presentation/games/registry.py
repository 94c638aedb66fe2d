"""Every game that the bot hosts. The first is the default."""

from collections.abc import Mapping

from bot.presentation.games.afrika.presenter import AfrikaPresenter
from bot.presentation.games.desert_war.presenter import DesertWarPresenter
from bot.presentation.games.features import HasTutorial
from bot.presentation.games.gazala.presenter import GazalaPresenter
from bot.presentation.games.presenter import Presenter
from bot.presentation.games.rommels_war.presenter import RommelsWarPresenter
from bot.presentation.games.solo_chq.presenter import SoloChqPresenter
from bot.services.matches.modes.base import MatchMode
from bot.services.matches.modes.duel import DuelMode
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.modes.solo import SoloMode
from bot.services.matches.modes.teams import TeamMode

_ALL_PRESENTERS: list[Presenter] = [
    RommelsWarPresenter(),
    DesertWarPresenter(),
    GazalaPresenter(),
    SoloChqPresenter(),
    AfrikaPresenter(),
]

PRESENTERS: Mapping[str, Presenter] = {
    presenter.game.key: presenter for presenter in _ALL_PRESENTERS
}
GAMES = [presenter.game for presenter in _ALL_PRESENTERS]
DEFAULT_GAME = GAMES[0].key


def _list_game_keys(mode_class: type[MatchMode]) -> list[str]:
    return [game.key for game in GAMES if isinstance(select_mode(game), mode_class)]


DUEL_GAMES = _list_game_keys(DuelMode)
TEAM_GAMES = _list_game_keys(TeamMode)
TEAM_GAME = TEAM_GAMES[0]
SOLO_GAMES = _list_game_keys(SoloMode)
TUTORIAL_GAME = next(key for key, it in PRESENTERS.items() if isinstance(it, HasTutorial))


def list_duel_presenters() -> list[Presenter]:
    """Return the presenters of the games for two opposing players."""
    return [
        presenter
        for presenter in PRESENTERS.values()
        if isinstance(select_mode(presenter.game), DuelMode)
    ]

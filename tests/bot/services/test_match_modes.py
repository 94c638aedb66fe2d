"""The selection of a match's mode, and of the presenter that corresponds to it."""

import pytest

from bot.models.match_config import MatchConfig
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.modes.duel import DuelPresenter, SolitairePresenter
from bot.presentation.modes.selection import select_mode_presenter
from bot.presentation.modes.solo import SoloPresenter
from bot.presentation.modes.teams import TeamPresenter
from bot.services.matches.modes.duel import DuelMode
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.modes.solitaire import SolitaireMode
from bot.services.matches.modes.solo import SoloMode
from bot.services.matches.modes.teams import TeamMode
from engine.core.game import SOLITAIRE


@pytest.mark.parametrize(
    ("game_key", "options", "expected_mode", "expected_presenter"),
    [
        ("rommels-war", ("short",), DuelMode, DuelPresenter),
        ("desert-war", ("short", SOLITAIRE), SolitaireMode, SolitairePresenter),
        ("solo-chq", (), SoloMode, SoloPresenter),
        ("gazala", (), TeamMode, TeamPresenter),
    ],
)
def test_game_and_options_select_mode_and_presenter(
    game_key, options, expected_mode, expected_presenter
):
    config = MatchConfig(game=game_key, pack_name="Standard", options=options)
    assert type(select_mode(PRESENTERS[game_key].game, options)) is expected_mode
    assert type(select_mode_presenter(config)) is expected_presenter

"""The wording of a match that one player plays against the rules."""

from typing import override

from bot.presentation.modes.base import ModePresenter
from bot.services.matches.match_view import MatchView
from engine.core.game import Seat


class SoloPresenter(ModePresenter):
    @override
    def format_opposition(self, match_view: MatchView, seat: Seat, *, plain: bool) -> str:
        return f"in {self.game_presenter.game.title}"

    @override
    def is_summarised_in_panel(self, match_view: MatchView) -> bool:
        return True

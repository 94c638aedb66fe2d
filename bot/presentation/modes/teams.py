"""The wording and controls of a campaign."""

from typing import override

from bot.models.match_config import MatchConfig
from bot.models.user import User
from bot.presentation.components import Button
from bot.presentation.messages import text
from bot.presentation.messages.message import build_custom_id
from bot.presentation.modes.base import ModePresenter, NameFormatter
from bot.services.matches.match_view import MatchView
from engine.core.game import Seat


class TeamPresenter(ModePresenter):
    resign_label = "Leave"
    resign_question = (
        "**Leave this campaign?** Your team plays on without your force. If that leaves it "
        "no company, it loses. To keep the force, ask for a `/campaign substitute`."
    )
    substitute_consent_suffix = " To agree allows DMs about the campaign."
    substitute_seated_suffix = ""

    @override
    def format_opposition(self, match_view: MatchView, seat: Seat, *, plain: bool) -> str:
        return f"in {text.format_billing(match_view.config, plain=plain)}"

    @override
    def format_config_lines(self, config: MatchConfig) -> list[str]:
        return [
            "- Press a button to join a side, which allows me to send you DMs about this campaign",
            *super().format_config_lines(config),
        ]

    @override
    def format_timing(self, match_view: MatchView) -> str | None:
        """The status states a deadline that is set."""
        if match_view.deadline or match_view.outcome:
            return None
        return "No deadline is set. The organiser can set one with `/campaign deadline`."

    @override
    def format_participants(self, match_view: MatchView, format_name: NameFormatter) -> str:
        assert match_view.organiser is not None
        organiser = format_name(match_view.players[match_view.organiser])
        return f"{self.game_presenter.game.title}, organised by {organiser}"

    @override
    def format_winner(self, match_view: MatchView, seat: Seat) -> str:
        side = self.game_presenter.get_side_name(match_view.view, seat)
        return f"The {side}" if side else super().format_winner(match_view, seat)

    @override
    def list_thread_name_players(self, match_view: MatchView) -> list[User]:
        return []

    @override
    def build_join_buttons(self, match_view: MatchView) -> list[Button]:
        return [
            Button(f"Join the {name}", build_custom_id("enlist", match_view.match_id, side_key))
            for side_key, name in self.game_presenter.side_names.items()
        ]

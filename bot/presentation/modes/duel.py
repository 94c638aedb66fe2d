"""The wording and controls of a two-player game, with an opponent or in solitaire."""

from typing import override

from bot.models.match_config import MatchConfig
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.games.features import HasSolitaire, HasStandingOrders
from bot.presentation.messages import escaping, text, time_formatting
from bot.presentation.messages.message import build_custom_id
from bot.presentation.modes.base import ModePresenter
from bot.services.matches.match_view import MatchView
from engine.core.features import HasStaffPlan, get_options
from engine.core.game import SOLITAIRE, Seat


class DuelPresenter(ModePresenter):
    @override
    def format_opposition(self, match_view: MatchView, seat: Seat, *, plain: bool) -> str:
        format_name = text.get_plain_name if plain else text.format_name
        return f"against {format_name(match_view.players[1 - seat])}"

    @override
    def format_config_lines(self, config: MatchConfig) -> list[str]:
        presenter = self.game_presenter
        option_descriptions = {
            key: option.description for key, option in get_options(presenter.game).items()
        }
        if isinstance(presenter, HasSolitaire):
            option_descriptions[SOLITAIRE] = f"Solitaire: {presenter.solitaire}"
        options = [f"- {option_descriptions[option]}" for option in config.options]
        has_adjutant = isinstance(presenter, HasStandingOrders)
        adjutant_text = (
            "on: the bot defends for you, so an attack needs no reply"
            if config.adjutant
            else "off: you decide each defence yourself"
        )
        has_staff_plan = isinstance(presenter.game, HasStaffPlan)
        staff_plan_text = (
            "on, so either side can have the computer draft its moves"
            if config.allows_staff_plan
            else "off, so each side plans its own moves"
        )
        return [
            f"- {time_formatting.format_time_control(config.pace)}",
            *([f"- The adjutant is {adjutant_text}"] if has_adjutant else []),
            *([f"- The staff plan is {staff_plan_text}"] if has_staff_plan else []),
            *options,
            f"- {'Rated' if config.rated else 'Unrated'}. Pack: "
            f"{escaping.escape_text(config.pack_name)}",
        ]

    @override
    def build_rematch_buttons(self, match_view: MatchView) -> list[Button]:
        custom_id = build_custom_id("rematch", match_view.match_id)
        return [Button("Rematch", custom_id, ButtonStyle.PRIMARY)]


class SolitairePresenter(DuelPresenter):
    @override
    def format_opposition(self, match_view: MatchView, seat: Seat, *, plain: bool) -> str:
        return "in solitaire"

    @override
    def should_introduce_adjutant(self, match_view: MatchView) -> bool:
        return False

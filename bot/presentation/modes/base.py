"""The strategy through which shared messages get their mode-specific wording and controls."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from bot.models.match_config import MatchConfig
from bot.models.user import User
from bot.presentation.components import Button
from bot.presentation.games.presenter import Presenter
from bot.presentation.messages import escaping, text, time_formatting
from bot.services.matches.match_view import MatchView
from engine.core.game import Seat

type NameFormatter = Callable[[User], str]


class ModePresenter(ABC):
    """The default wording, for one seat on each side. A subclass overrides what differs."""

    resign_label = "Resign"
    resign_question = "**Resign this match?** The other side wins, and it cannot be undone."
    substitute_consent_suffix = (
        " A substitute who agrees allows DMs about the match, and it becomes unrated."
    )
    """Appended to a request that would seat a new player."""
    substitute_seated_suffix = " The match is now unrated."
    """Appended to the announcement that a new player has a seat."""

    def __init__(self, game_presenter: Presenter) -> None:
        self.game_presenter = game_presenter

    @abstractmethod
    def format_opposition(self, match_view: MatchView, seat: Seat, *, plain: bool) -> str:
        """Return what `seat` plays against or in, such as "against Name"."""

    def format_config_lines(self, config: MatchConfig) -> list[str]:
        """Return the list items that describe `config`."""
        return [f"- Pack: {escaping.escape_text(config.pack_name)}"]

    def format_timing(self, match_view: MatchView) -> str | None:
        """Return the sentence with which `/clock` states how the match is timed, if any."""
        return f"{time_formatting.format_time_control(match_view.config.pace)}."

    def format_player(self, match_view: MatchView, seat: Seat, format_name: NameFormatter) -> str:
        side = self.game_presenter.get_side_name(match_view.view, seat)
        return format_name(match_view.players[seat]) + (f" ({side})" if side else "")

    def format_participants(self, match_view: MatchView, format_name: NameFormatter) -> str:
        return " v ".join(
            self.format_player(match_view, seat, format_name)
            for seat in range(len(match_view.players))
        )

    def format_winner(self, match_view: MatchView, seat: Seat) -> str:
        return self.format_player(match_view, seat, text.format_name)

    def list_thread_name_players(self, match_view: MatchView) -> list[User]:
        """Return the players whom the name of the match's thread lists."""
        return list(dict.fromkeys(match_view.players))

    def format_final_panel_lines(self, match_view: MatchView) -> list[str]:
        """Return the lines that follow the result in the panel of a finished match."""
        if not self.is_summarised_in_panel(match_view):
            return []
        return [
            *self.game_presenter.format_summary(match_view.view),
            f"-# The seed was {match_view.seed}",
        ]

    def is_summarised_in_panel(self, match_view: MatchView) -> bool:
        """A match in a DM has no final post to show the summary and the seed."""
        return match_view.match_channel.is_dm

    def should_introduce_adjutant(self, match_view: MatchView) -> bool:
        """Return whether a player's first DM explains the adjutant, if the game has one."""
        return not any(user.computer for user in match_view.players)

    def build_join_buttons(self, match_view: MatchView) -> list[Button]:
        """Return the buttons with which a spectator takes a seat."""
        return []

    def build_rematch_buttons(self, match_view: MatchView) -> list[Button]:
        return []

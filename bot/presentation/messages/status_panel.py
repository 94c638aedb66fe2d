"""The panel of a spectator, of a player who is not awaited, and of a finished match."""

from bot.presentation.components import Row
from bot.presentation.games.features import HasStandingOrders
from bot.presentation.messages import notifications, status, text
from bot.presentation.messages.message import Message
from bot.services.matches.match_view import MatchView


def build_status_panel(match_view: MatchView, rematch_id: int | None = None) -> Message:
    """Return the panel without a heading. `rematch_id` is the id of a rematch that has begun."""
    lines = [status.format_status(match_view)]
    mode_presenter = status.get_mode_presenter(match_view)
    rows: list[Row] = []
    if match_view.outcome:
        lines += mode_presenter.format_final_panel_lines(match_view)
        is_player = match_view.seat is not None
        if is_player and status.list_review_buttons(match_view):
            lines.append("-# **Review** finds your costliest decisions, and shows better ones.")
        rows.append(
            status.build_result_buttons(match_view, is_for_players=is_player, rematch_id=rematch_id)
        )
    else:
        rows += _build_waiting_rows(match_view)
        if match_view.seat is None and (buttons := mode_presenter.build_join_buttons(match_view)):
            rows.append(buttons)
        elif match_view.seat is None:
            lines.append("-# You are watching this match. `/help` says how to start your own.")
    return Message(text.join_lines(lines), rows, status.get_board_renderer(match_view))


def _build_waiting_rows(match_view: MatchView) -> list[Row]:
    buttons = [status.build_orders_button(match_view, "Refresh")]
    has_adjutant = isinstance(status.get_presenter(match_view), HasStandingOrders)
    if match_view.seat is not None and has_adjutant:
        buttons.append(status.build_standing_orders_button(match_view))
    buttons += status.build_layer_buttons(match_view)
    if status.is_opponent_timed_out(match_view):
        return [notifications.build_timeout_buttons(match_view), buttons]
    return [buttons]

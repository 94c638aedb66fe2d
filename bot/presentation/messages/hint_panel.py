"""The panel of a hint that has moves, which the player accepts or declines."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from bot.presentation.components import HINT_PREFIX, HOME_STEP, Button, ButtonStyle
from bot.presentation.games.features import HasHintPanel
from bot.presentation.messages import panel_controls, status
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.rendering.render_executor import route_render
from bot.services.matches.match_view import MatchView

THINKING_TEXT = "💡 Thinking about your position…"
DRAFT_NOTE = "-# This hint does not check your unsent moves. For one that does, undo them first."


def get_hint_presenter(match_view: MatchView) -> HasHintPanel:
    presenter = status.get_presenter(match_view)
    assert isinstance(presenter, HasHintPanel)
    return presenter


def build_back_button(match_view: MatchView) -> Button:
    return panel_controls.build_step_button(match_view, "Back", "step", HOME_STEP)


def build_moves_panel(match_view: MatchView, orders: Sequence[Any]) -> Message:
    """Return `orders` as a list, under a board whose arrows have the same numbers."""
    presenter, view = get_hint_presenter(match_view), match_view.view
    sentences = presenter.format_orders(view, orders)
    lines = [
        HINT_PREFIX,
        *(f"{number}. {sentence}" for number, sentence in enumerate(sentences, 1)),
        "",
        "-# **Make these moves** sends nothing yet, and **Undo** takes them back.",
        *([DRAFT_NOTE] if match_view.has_draft else []),
    ]
    custom_id = build_custom_id("accept-hint", match_view.match_id, match_view.revision)
    buttons = [
        Button("Make these moves", custom_id, ButtonStyle.PRIMARY),
        build_back_button(match_view),
    ]
    render = route_render(
        partial(presenter.render_orders, view, orders),
        is_standard=match_view.config.has_standard_pack,
    )
    return Message("\n".join(lines), [buttons], render, status.format_heading(match_view))

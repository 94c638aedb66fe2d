"""Functions and constants that every step of the panel shares."""

from collections.abc import Sequence
from itertools import batched

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button, ButtonStyle, Navigate, Row, SelectMenu
from bot.presentation.games.gazala.rendering.board import render_board
from bot.presentation.games.gazala.rendering.highlights import NO_HIGHLIGHTS, Highlights
from bot.presentation.panel_builder import PanelBuilder, join_markdown_blocks
from bot.presentation.rendering.picture import Picture
from engine.games.gazala.battles import Battle
from engine.games.gazala.rules import movement
from engine.games.gazala.rules.permissions import get_permission_error
from engine.games.gazala.state import Phase
from engine.games.gazala.views import View

BUTTONS_PER_ROW = 4
"""At a phone's width, a row of four wraps more evenly than one of five."""
WAIT_PROMPT = (
    "**Next:** nothing waits for you. I DM you when it does, and **Refresh** updates this."
)
OVERVIEW_STEP = "overview"
BACK_BUTTON = Button("Back", OVERVIEW_STEP)
STALE_ACTION_RESULT = Navigate("overtaken")
"""The result of a control whose meaning has changed since it was displayed."""


def _render_panel_board(view: View, start: str | None = None) -> Picture:
    """Return the board, with the marches from `start` or else from the viewer's force.

    Highlights are derived here, so that steps have equal arguments and keep the attachment.
    """
    public_state, highlights = view.public_state, NO_HIGHLIGHTS
    if view.seat is not None and public_state.phase is Phase.MUSTER:
        highlights = Highlights(public_state.get_force(view.seat).at)
    elif view.seat is not None and public_state.phase is Phase.ORDERS:
        plan = view.draft or view.orders.get(view.seat)
        options = [] if plan and not start else movement.list_march_options(view)
        start = start or public_state.get_force(view.seat).at
        highlights = Highlights(
            plan.to if plan else None,
            tuple(option.destination for option in options if option.start == start),
        )
    return render_board(view, highlights)


build_board_panel = PanelBuilder(_render_panel_board, join_markdown_blocks)


def split_into_rows(buttons: Sequence[Button]) -> list[Row]:
    return list(batched(buttons, BUTTONS_PER_ROW, strict=False))


def build_choice_rows(
    menu: SelectMenu, max_button_count: int, style: ButtonStyle = ButtonStyle.SECONDARY
) -> list[Row]:
    """Return the options of `menu` as buttons, or `menu` if it has over `max_button_count`.

    A button's action is the menu's, with the option's value as its last argument.
    """
    if len(menu.options) > max_button_count:
        return [menu]
    return split_into_rows(
        [
            Button(option.label, encode_action(menu.action, option.value), style)
            for option in menu.options
        ]
    )


def is_order_allowed(view: View, order_type: type, battle: Battle | None = None) -> bool:
    return (
        view.seat is not None
        and get_permission_error(view.public_state, view.seat, order_type, battle) is None
    )


def get_zone_index(view: View, zone: str) -> int:
    """Return the index of `zone` in the pack.

    A zone's key could exceed a control's length limit.
    """
    return list(view.public_state.map.zones_by_key).index(zone)


def get_zone_key(view: View, zone_index: str) -> str:
    return view.public_state.map.zones[int(zone_index)].key

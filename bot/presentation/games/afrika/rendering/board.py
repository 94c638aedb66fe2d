"""Renders the board. Nothing is hidden, so only the close-up's viewport differs by audience.

Any location in `Highlights` may be `TRIPOLI` or `APPROACH`.
"""

from PIL import Image

from bot.presentation.games.afrika.rendering import captions
from bot.presentation.games.afrika.rendering.alt_text import describe_board
from bot.presentation.games.afrika.rendering.legend import render_legend
from bot.presentation.games.afrika.rendering.off_map import to_drawn_highlights
from bot.presentation.games.afrika.rendering.scene import (
    SupplyLayer,
    build_scene,
    compute_supply_layer,
)
from bot.presentation.games.afrika.rendering.theatre_overlay import build_theatre_overlay
from bot.presentation.hexmap.board import BoardContent, draw_board, encode_board
from bot.presentation.hexmap.header import Header
from bot.presentation.hexmap.highlights import NO_HIGHLIGHTS, Highlights
from bot.presentation.rendering.picture import Picture
from engine.games.afrika.scenario import format_turn_date
from engine.games.afrika.views import View


def render_board(view: View, highlights: Highlights = NO_HIGHLIGHTS) -> Picture:
    supply_layer = compute_supply_layer(view.public_state, highlights)
    description = describe_board(view.public_state, highlights, supply_layer)
    return encode_board(_build_content(view, highlights, supply_layer), description)


def render_board_image(view: View, highlights: Highlights = NO_HIGHLIGHTS) -> Image.Image:
    """Return the unencoded board, such as a frame of a replay."""
    supply_layer = compute_supply_layer(view.public_state, highlights)
    return draw_board(_build_content(view, highlights, supply_layer)).copy()


def _build_content(view: View, highlights: Highlights, supply_layer: SupplyLayer) -> BoardContent:
    state, scenario = view.public_state, view.public_state.scenario
    turns, date = (
        range(scenario.first_turn, scenario.max_last_turn + 1),
        format_turn_date(state.turn),
    )
    return BoardContent(
        build_scene(view, highlights, supply_layer),
        to_drawn_highlights(scenario.board, highlights),
        Header(state.turn, turns, date, *captions.get_status(state), bool(state.outcome)),
        build_theatre_overlay(state),
        render_legend,
    )

"""Renders the board. Nothing is hidden, so only the close-up's viewport differs by audience."""

from PIL import Image

from bot.presentation.games.desert_war.rendering import captions
from bot.presentation.games.desert_war.rendering.alt_text import describe_board
from bot.presentation.games.desert_war.rendering.counters import StackDisplay, SupplyStatus
from bot.presentation.games.desert_war.rendering.legend import render_legend
from bot.presentation.games.desert_war.rendering.scene import build_scene
from bot.presentation.games.desert_war.rendering.stacks import build_stack_displays
from bot.presentation.hexmap import symbols
from bot.presentation.hexmap.board import BoardContent, draw_board, encode_board
from bot.presentation.hexmap.board_layout import THEATRE_BOX
from bot.presentation.hexmap.header import Header
from bot.presentation.hexmap.highlights import NO_HIGHLIGHTS, Highlights
from bot.presentation.hexmap.theatre import TheatreOverlay, layout_result_banner
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Sprite, centre_sprite, render_text
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.picture import Picture
from engine.games.desert_war.units import UnitKind
from engine.games.desert_war.views import View


def render_board(view: View, highlights: Highlights = NO_HIGHLIGHTS) -> Picture:
    description = describe_board(view.public_state, highlights)
    return encode_board(_build_content(view, highlights), description)


def render_board_image(view: View, highlights: Highlights = NO_HIGHLIGHTS) -> Image.Image:
    return draw_board(_build_content(view, highlights)).copy()


def _build_content(view: View, highlights: Highlights) -> BoardContent:
    state = view.public_state
    if state.outcome:
        side = captions.get_winning_side(state.outcome)
        status, level = captions.format_result_caption(state.outcome)
        banner = layout_result_banner(side, status, level)
    else:
        side, status = captions.get_awaited_side(state), captions.format_activity(state)
        banner = centre_sprite(
            render_text("THE DESERT WAR", 40, palette.SAND),
            Point(THEATRE_BOX.right - 140, THEATRE_BOX.top + 30),
        )
    turns, date = range(1, state.scenario.turn_count + 1), captions.format_date(state)
    markers = {at: _render_marker(stack) for at, stack in build_stack_displays(state).items()}
    return BoardContent(
        build_scene(view, highlights),
        highlights,
        Header(max(1, state.turn), turns, date, side, status, bool(state.outcome)),
        TheatreOverlay([banner], markers),
        render_legend,
    )


def _render_marker(stack: StackDisplay) -> Sprite:
    top_unit = stack.units[0]
    if top_unit.kind is UnitKind.DUMP:
        return symbols.render_dump(top_unit.side, None, 18)
    size = 18 if top_unit.is_formation else 12
    return symbols.render_side_marker(
        top_unit.side, size, stack.supply is not SupplyStatus.SUPPLIED
    )

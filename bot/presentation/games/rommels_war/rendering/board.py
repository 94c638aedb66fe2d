"""Renders the board for one audience."""

from collections.abc import Sequence

from PIL import Image

from bot.presentation.games.rommels_war.rendering.alt_text import build_alt_text
from bot.presentation.games.rommels_war.rendering.background import render_background
from bot.presentation.games.rommels_war.rendering.banners import render_banner
from bot.presentation.games.rommels_war.rendering.header import render_header
from bot.presentation.games.rommels_war.rendering.highlight_frames import render_highlight_frames
from bot.presentation.games.rommels_war.rendering.intel_tiles import get_displayed_intel
from bot.presentation.games.rommels_war.rendering.legend import render_legend
from bot.presentation.games.rommels_war.rendering.location_layout import (
    lay_out_locations,
)
from bot.presentation.games.rommels_war.rendering.map_geometry import get_map_geometry
from bot.presentation.games.rommels_war.rendering.march_arrows import build_march_arrows
from bot.presentation.games.rommels_war.rendering.painter import PAINTER
from bot.presentation.games.rommels_war.rendering.suggestion_arrows import build_suggestion
from bot.presentation.games.rommels_war.rendering.tray import render_tray
from bot.presentation.rendering import palette
from bot.presentation.rendering.staged_render import Drawing, StagedRenderer
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.intel.knowledge import Intel
from engine.games.rommels_war.state import MarchContext
from engine.games.rommels_war.views import View


def draw_board(view: View, highlights: Sequence[str] = ()) -> Drawing:
    """Return the board and its alt text. It is deterministic and thread-safe.

    `highlights` are the locations that get a frame.
    """
    intel = get_displayed_intel(view)
    image = render_board_image(view, highlights, intel)
    return Drawing(image, build_alt_text(view, highlights, intel))


render_board = StagedRenderer(draw_board)


def render_board_image(
    view: View,
    highlights: Sequence[str] = (),
    intel: Intel | None = None,
    suggested_marches: Sequence[MarchContext] = (),
) -> Image.Image:
    """Return the board in mode P, with a numbered arrow for each of `suggested_marches`."""
    geometry = get_map_geometry(view.board)
    image = render_background(geometry).copy()
    layouts = lay_out_locations(view, intel)
    PAINTER.paste_sprites(image, render_highlight_frames(highlights, layouts), palette.SAND)
    # Arrows are drawn first, so that they cover no text or block.
    PAINTER.draw_arrows(image, build_march_arrows(view.public_state, geometry, layouts))
    suggestion = build_suggestion(view.public_state, suggested_marches, geometry, layouts)
    PAINTER.draw_arrows(image, suggestion.arrows)
    for layout in layouts.values():
        PAINTER.paste_sprites(image, layout.sprites, palette.SAND)
    PAINTER.paste_sprites(image, suggestion.badges, palette.SAND)
    shown_tiles = [tile for layout in layouts.values() for tile in layout.tiles]
    if tray := render_tray(view, layouts):
        PAINTER.paste_sprites(image, [tray.background], palette.DEEP_WATER)
        PAINTER.paste_sprites(image, tray.contents, palette.NAVY)
        shown_tiles += tray.tiles
    else:
        PAINTER.paste_sprites(image, [render_banner(view.public_state)], palette.DEEP_WATER)
    PAINTER.paste_sprites(image, render_header(view), palette.NAVY)
    enemy = view.own_side.enemy if view.own_side and not view.revealed_armies else Side.AXIS
    legend = render_legend(view.public_state, shown_tiles, enemy)
    PAINTER.paste_sprites(image, legend, palette.PAPER)
    return image

"""Assembles and encodes the board of a hex game."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

from bot.presentation.hexmap.board_layout import (
    CLOSE_UP_BOX,
    HEADER_BOX,
    IMAGE_WIDTH,
    THEATRE_BOX,
    is_wide_zoom,
)
from bot.presentation.hexmap.close_up import draw_close_up
from bot.presentation.hexmap.colours import COLOUR_TABLE
from bot.presentation.hexmap.header import Header, layout_header
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.legend import LegendType, choose_legend_type
from bot.presentation.hexmap.scene import Scene
from bot.presentation.hexmap.theatre import TheatreOverlay, draw_theatre
from bot.presentation.hexmap.viewport_selection import choose_viewport
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import paste_sprites
from bot.presentation.rendering.image_buffer import get_image_buffer
from bot.presentation.rendering.picture import PNG_COMPRESSION_LEVEL, Picture, encode_png

REACH_COMPRESSION_LEVEL = 6
"""A turn uploads a reach picture for each stack, and this level saves more time than it takes."""


class BoardContent(NamedTuple):
    scene: Scene
    highlights: Highlights
    header: Header
    theatre_overlay: TheatreOverlay
    render_legend: Callable[[LegendType, bool], Image.Image]
    """Its second argument is whether the zoom is wide."""


def encode_board(content: BoardContent, description: str) -> Picture:
    """Return the encoded board. It is deterministic and thread-safe."""
    return encode_png(
        COLOUR_TABLE.quantize_image(draw_board(content)),
        description,
        REACH_COMPRESSION_LEVEL if content.highlights.reachable else PNG_COMPRESSION_LEVEL,
    )


def draw_board(content: BoardContent) -> Image.Image:
    """Return the board in this thread's image buffer, which the next call overwrites."""
    scene, highlights = content.scene, content.highlights
    viewport = choose_viewport(scene, highlights)
    legend = content.render_legend(choose_legend_type(highlights), is_wide_zoom(viewport.zoom))
    image = get_image_buffer((IMAGE_WIDTH, viewport.box.bottom + legend.height))
    # Each section covers the previous section's overflow.
    draw_close_up(image, scene, highlights, viewport)
    if not highlights.reachable:
        draw_theatre(image, scene, content.theatre_overlay, viewport)
        image.paste(palette.NAVY, HEADER_BOX)
        image.paste(palette.NAVY, (0, THEATRE_BOX.bottom, THEATRE_BOX.right, CLOSE_UP_BOX.top))
        paste_sprites(image, layout_header(content.header))
    image.paste(legend, (0, viewport.box.bottom))
    return image

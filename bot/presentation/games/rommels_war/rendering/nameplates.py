"""Location nameplates. A base's shows its printed fort, and the port's shows an anchor."""

from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from bot.presentation.games.rommels_war.rendering.dimensions import LOCATION_SIZE
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite, fit_font_size, measure_text_width
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.rommels_war.blocks import Side

HEIGHT = 48
NAME_FONT_SIZE = 40
PADDING = 11
ICON_WIDTH = 38

_TOWER_OUTLINE = (3.5 - 18j, 3.5 - 13j, 9 - 13j, 9 - 18j, 16 - 18j, 16 + 17j)


class NameplateStyle(Enum):
    """A nameplate's background colour and text colour."""

    DEFAULT = (palette.PAPER, palette.INK)
    BATTLE = (palette.RED, palette.PAPER)


class Nameplate(NamedTuple):
    name: str
    style: NameplateStyle
    is_port: bool = False
    base_side: Side | None = None
    fort_strength: int = 0


@lru_cache(maxsize=256)
def render_nameplate(nameplate: Nameplate) -> Sprite:
    icon_width = ICON_WIDTH if nameplate.is_port or nameplate.base_side else 0
    font_size = fit_font_size(nameplate.name, NAME_FONT_SIZE, LOCATION_SIZE[0] - icon_width - 18)
    width = min(
        LOCATION_SIZE[0],
        measure_text_width(nameplate.name, font_size) + icon_width + 2 * PADDING + 2,
    )
    fill, text_colour = _get_colours(nameplate)
    outline = palette.INK if text_colour == palette.INK else palette.PAPER
    canvas = Canvas(width, HEIGHT, scale=3)
    canvas.draw_rectangle((0, 0, width - 1, HEIGHT - 2), outline, 8)
    canvas.draw_rectangle((2, 2, width - 3, HEIGHT - 4), fill, 6)
    canvas.draw_text(
        Point((width + icon_width - 1) / 2, 22.5), nameplate.name, font_size, text_colour
    )
    if nameplate.base_side:
        canvas.draw_polygon(shapes.build_symmetric_polygon(25 + 23.5j, _TOWER_OUTLINE), text_colour)
        canvas.draw_text(25 + 26j, str(nameplate.fort_strength), 32, fill)
    elif nameplate.is_port:
        shapes.draw_anchor(canvas, 26 + 23j, 16, text_colour)
    return canvas.to_sprite()


def _get_colours(nameplate: Nameplate) -> tuple[str, str]:
    if nameplate.style is NameplateStyle.DEFAULT and nameplate.base_side:
        return SIDE_COLOURS[nameplate.base_side].dark, palette.PAPER
    if nameplate.style is NameplateStyle.DEFAULT and nameplate.is_port:
        return palette.BLUE, palette.PAPER
    return nameplate.style.value

"""A zone's nameplate.

Its shape distinguishes a town from a box, and its colour shows the holder.
"""

from functools import lru_cache
from typing import NamedTuple

from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite, fit_font_size, measure_text_width
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.palette import SIDE_COLOURS

NAMEPLATE_HEIGHT = 46
NAME_FONT_SIZE = 35
MAX_NAME_WIDTH = 176
SOURCE_ICON_WIDTH = 38
HOLDER_COLOURS = {
    "axis": (SIDE_COLOURS["axis"].dark, palette.PAPER),
    "allied": (palette.PAPER, palette.INK),
}
"""Dark against light, so that the front line is visible without colour vision."""


class ZoneNameplate(NamedTuple):
    name: str
    holder: str
    is_box: bool = False
    supply_side: str | None = None
    """The side that draws supply from this zone."""
    letter: str = ""
    """The rulebook's letter for that supply source, if it has one."""


@lru_cache(maxsize=40)
def render_nameplate(nameplate: ZoneNameplate) -> Sprite:
    font_size = fit_font_size(nameplate.name, NAME_FONT_SIZE, MAX_NAME_WIDTH)
    icon_width = SOURCE_ICON_WIDTH if nameplate.supply_side else 0
    width = (
        measure_text_width(nameplate.name, font_size)
        + icon_width
        + (40 if nameplate.is_box else 22)
    )
    fill, text_colour = HOLDER_COLOURS[nameplate.holder]
    canvas = Canvas(width, NAMEPLATE_HEIGHT, scale=3)
    if nameplate.is_box:
        canvas.draw_polygon(_build_lozenge(canvas.centre, 0), palette.BLUE)
        canvas.draw_polygon(_build_lozenge(canvas.centre, 5), fill)
    else:
        canvas.draw_rectangle((0, 1, width - 1, NAMEPLATE_HEIGHT - 2), text_colour, 8)
        canvas.draw_rectangle((2, 3, width - 3, NAMEPLATE_HEIGHT - 4), fill, 6)
    canvas.draw_text(canvas.centre - icon_width / 2 - 0.5j, nameplate.name, font_size, text_colour)
    if nameplate.supply_side:
        draw_supply_source(canvas, width - 27 + 22.5j, nameplate.supply_side, nameplate.letter)
    return canvas.to_sprite()


def draw_supply_source(canvas: Canvas, centre: Point, side: str, letter: str) -> None:
    """Draw an arrow for an Axis entry point, or a hexagon for a Commonwealth supply source."""
    if side == "axis":
        corners = [centre + point for point in (-17 - 15j, 5 - 15j, 19, 5 + 15j, -17 + 15j)]
        canvas.draw_polygon(corners, palette.GOLD, palette.INK, 1.5)
        canvas.draw_text(centre - 3, letter, 31, palette.INK)
    else:
        canvas.draw_polygon(shapes.build_star(centre, 3, 19, 19), palette.BLUE, palette.PAPER, 1)
        canvas.draw_text(centre, letter, 30, palette.PAPER)


def _build_lozenge(centre: Point, inset: float) -> list[Point]:
    half_width, half_height = centre.real - inset * 1.2, centre.imag - inset
    corner_x = half_width - half_height * 0.62
    return shapes.build_symmetric_polygon(
        centre, (Point(corner_x, -half_height), half_width, Point(corner_x, half_height))
    )

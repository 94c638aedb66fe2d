"""A force's tag, which shows its side and player, and its status icons."""

from functools import cache, lru_cache
from typing import NamedTuple

from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite, measure_text_width
from bot.presentation.rendering.geometry import Point
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.gazala.forces import Fortification, Side

TAG_HEIGHT = 38
LABEL_FONT_SIZE = 30
FORTIFICATION_LEVELS = {
    Fortification.LIMITED: 1,
    Fortification.BASIC: 2,
    Fortification.ADDITIONAL: 3,
}
_TOWER_OUTLINE = (4 - 18j, 4 - 13j, 8 - 13j, 8 - 18j, 14 - 18j, 14 + 18j)


class ForceTag(NamedTuple):
    side: Side
    label: str
    is_own_force: bool = False
    is_planned: bool = False
    """Whether the force is only ordered to this zone, and has not arrived."""


@lru_cache(maxsize=32)
def render_force_tag(tag: ForceTag) -> Sprite:
    """Return a tag: square for the Axis and rounded for the Commonwealth, as on the other
    boards.
    """
    width = measure_text_width(tag.label, LABEL_FONT_SIZE) + (47 if tag.label else 38)
    radius = 4 if tag.side is Side.AXIS else 17
    colours = SIDE_COLOURS[tag.side]
    outline, fill, text_colour = colours.dark, colours.face, palette.INK
    if tag.is_planned:
        outline, fill, text_colour = palette.PAPER, palette.BLUE, palette.PAPER
    canvas, inset = Canvas(width, TAG_HEIGHT, scale=2), 2
    canvas.draw_rectangle((0, 0, width, TAG_HEIGHT), outline, radius + inset)
    canvas.draw_rectangle((inset, inset, width - inset, TAG_HEIGHT - inset), fill, radius)
    shapes.draw_emblem(canvas, 19 + 19j, tag.side, 12)
    canvas.draw_text(Point((width + 27) / 2, 17.5), tag.label, LABEL_FONT_SIZE, text_colour)
    if tag.is_own_force:
        canvas.draw_rectangle((36, TAG_HEIGHT - 7, width - 11, TAG_HEIGHT - 4), text_colour)
    return canvas.to_sprite()


@cache
def render_fortification_icon(level: Fortification) -> Sprite:
    canvas = Canvas(32, TAG_HEIGHT)
    canvas.draw_polygon(
        shapes.build_symmetric_polygon(canvas.centre, _TOWER_OUTLINE),
        palette.UMBER,
        palette.PAPER,
        1,
    )
    canvas.draw_text(canvas.centre + 3j, str(FORTIFICATION_LEVELS[level]), 30, palette.PAPER)
    return canvas.to_sprite()


@cache
def render_unsupplied_icon() -> Sprite:
    canvas = Canvas(36, 36)
    shapes.draw_no_entry_icon(canvas, canvas.centre, 18)
    return canvas.to_sprite()


@cache
def render_hold_icon() -> Sprite:
    canvas = Canvas(34, 34)
    canvas.draw_circle(canvas.centre, 17, palette.PAPER)
    canvas.draw_circle(canvas.centre, 15, palette.BLUE)
    for x_offset in (-5, 5):
        canvas.draw_rectangle(
            shapes.build_rectangle(canvas.centre + x_offset, 2.5, 8), palette.PAPER
        )
    return canvas.to_sprite()

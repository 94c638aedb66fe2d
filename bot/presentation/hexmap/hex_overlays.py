"""Renders the outlines of single hexes, and hex numbers."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cache, lru_cache
from math import ceil

from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    PlacedSpriteTuple,
    Sprite,
    trim_sprite,
)
from bot.presentation.rendering.hex_projection import HexLayout, Zoom, repeat_on_hexes
from engine.hexgrid.coordinates import Hex

NUMBER_FONT_SIZE = 24


class HexStyle(Enum):
    TARGET = auto()
    SELECTED = auto()
    FOCUS = auto()


OUTLINE_COLOURS = {
    HexStyle.TARGET: (palette.PAPER, palette.RED),
    HexStyle.SELECTED: (palette.INK, palette.GOLD),
    HexStyle.FOCUS: (palette.INK, palette.PAPER),
}


def layout_hex_overlays(
    layout: HexLayout, hexes: Iterable[Hex], style: HexStyle, zoom: Zoom
) -> list[PlacedSpriteTuple]:
    return repeat_on_hexes(layout, hexes, render_hex_overlay(style, zoom))


@lru_cache(maxsize=36)
def render_hex_overlay(style: HexStyle, zoom: Zoom) -> PlacedSprite:
    canvas = Canvas(2 * ceil(zoom.column_width) + 20, 2 * ceil(zoom.column_width) + 20, scale=3)
    width = 3 + zoom.column_width / 16
    corners = zoom.compute_corners(1 + width / zoom.row_height * 1.6)
    outline_points = [canvas.centre + corner for corner in corners]
    for colour, extra_width in zip(OUTLINE_COLOURS[style], (4, 0), strict=True):
        canvas.draw_line([*outline_points, outline_points[0]], colour, width + extra_width)
    if style is HexStyle.TARGET:
        # Spikes distinguish a target from the other outlines without relying on colour.
        for corner in outline_points:
            outward = (corner - canvas.centre) / abs(corner - canvas.centre) * width
            spike = [corner + outward * point for point in (0.9j, 1.9, -0.9j, -0.5)]
            canvas.draw_polygon(spike, palette.RED)
    return trim_sprite(canvas.to_sprite())


def layout_hex_numbers(
    layout: HexLayout, hexes: Iterable[Hex], zoom: Zoom
) -> list[PlacedSpriteTuple]:
    """Return the number of each of `hexes`, under its top edge."""
    pieces: list[PlacedSpriteTuple] = []
    number_sprites = _render_number_sprites()
    width, height = number_sprites[0].size
    for hex_id in hexes:
        x, y = layout[hex_id]
        top = y - round(zoom.row_height / 2) + 5
        pieces.append((number_sprites[hex_id // 100], (x - width, top, x, top + height)))
        pieces.append((number_sprites[hex_id % 100], (x, top, x + width, top + height)))
    return pieces


@cache
def _render_number_sprites() -> list[Sprite]:
    """Return equally sized sprites of the numbers 00 to 99."""
    sprites, digit_width = [], round(NUMBER_FONT_SIZE * 0.45)
    for number in range(100):
        canvas = Canvas(2 * digit_width, round(NUMBER_FONT_SIZE * 0.8), scale=1)
        for digit, x_offset in zip(
            f"{number:02}", (-digit_width / 2, digit_width / 2), strict=True
        ):
            canvas.draw_text(canvas.centre + x_offset, digit, NUMBER_FONT_SIZE, palette.EARTH)
        sprites.append(canvas.to_sprite())
    return sprites

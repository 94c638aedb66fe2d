"""Renders a hex's stack as one counter, with as much detail as the zoom allows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.presentation.hexmap import symbols
from bot.presentation.hexmap.board_layout import (
    CLOSE_ZOOM,
    NEAR_ZOOM,
    is_wide_zoom,
)
from bot.presentation.hexmap.colours import ITALIAN_GREEN
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    centre_sprite,
    fit_font_size,
    trim_sprite,
)
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.hex_projection import Zoom
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.core.sides import Side

MAX_LINE_COUNT = 3


class CounterStyle(NamedTuple):
    """The properties that determine a counter's background."""

    side: Side
    is_italian: bool
    stack_depth: int
    is_unsupplied: bool
    zoom: Zoom

    @property
    def half_size(self) -> Point:
        """The offset from the centre to a corner."""
        return Point(round(self.zoom.column_width * 0.45), round(self.zoom.row_height * 0.44))

    @property
    def band_height(self) -> int:
        """The height of the strip that shows the factors."""
        return 0 if is_wide_zoom(self.zoom) else 28

    @property
    def text_colour(self) -> str:
        return symbols.COUNTER_COLOURS[self.side][1]


class CounterFace(NamedTuple):
    """The text and the symbol on a counter."""

    labels: Sequence[str]
    """One for each unit. The top counter's is first."""
    kind: str
    factors: str
    """The text of the strip."""
    wide_zoom_text: str


class StackSprites(NamedTuple):
    counter: list[PlacedSprite]
    badges: list[PlacedSprite]
    """They overlap other counters, so they are drawn after all of them."""
    reserved_boxes: Sequence[Box] = ()
    """The parts outside the hex that no label may cover."""


def layout_counter(style: CounterStyle, face: CounterFace, centre: Point) -> list[PlacedSprite]:
    return [
        centre_sprite(render_counter_background(style), centre),
        *(centre_sprite(sprite, centre + offset) for sprite, offset in _layout_face(style, face)),
    ]


def get_badge_size(zoom: Zoom) -> int:
    return {CLOSE_ZOOM: 32, NEAR_ZOOM: 26}.get(zoom, 20)


def layout_corner_badges(
    supply_badge: CounterBadge | None, status_badge: CounterBadge | None, centre: Point, zoom: Zoom
) -> list[PlacedSprite]:
    """Return the badges on the top corners of the counter at `centre`."""
    x, y = zoom.column_width * 0.44, zoom.row_height * 0.44
    badges = []
    if supply_badge:
        badges.append((symbols.render_badge(supply_badge, get_badge_size(zoom)), Point(-x, -y)))
    if status_badge and not is_wide_zoom(zoom):
        size = 20 if status_badge is CounterBadge.MOVED else 26
        badges.append((symbols.render_badge(status_badge, size), Point(x, -y)))
    return [centre_sprite(sprite, centre + offset) for sprite, offset in badges]


def _layout_face(style: CounterStyle, face: CounterFace) -> list[tuple[Sprite, Point]]:
    labels, colour = face.labels, style.text_colour
    max_width = round(2 * style.half_size.real) - 6
    if not style.band_height:
        font_size = round(style.zoom.row_height * 0.75)
        return [(render_counter_text(face.wide_zoom_text, font_size, colour, max_width), 0)]
    top_y, height = -style.half_size.imag + 3, 2 * style.half_size.imag - style.band_height - 7
    if style.zoom is CLOSE_ZOOM and len(labels) == 1:
        lines = [
            render_counter_text(labels[0], 34, colour, max_width),
            symbols.render_kind_symbol(face.kind, colour),
        ]
    elif style.zoom is CLOSE_ZOOM:
        if len(labels) > MAX_LINE_COUNT:
            labels = [labels[0], f"+{len(labels) - 1}"]
        font_size = 32 if len(labels) == 2 else 24
        lines = [render_counter_text(label, font_size, colour, max_width) for label in labels]
    else:
        label = f"{labels[0]}+{len(labels) - 1}" if labels[1:] else labels[0]
        lines = [render_counter_text(label, 32, colour, max_width)]
    footer_colour = palette.PAPER if style.is_unsupplied else palette.INK
    footer = render_counter_text(face.factors, style.band_height + 3, footer_colour, max_width)
    return [
        *(
            (line, 1j * (top_y + height * (index + 0.5) / len(lines)))
            for index, line in enumerate(lines)
        ),
        (footer, 1j * (style.half_size.imag - style.band_height / 2 - 2)),
    ]


@lru_cache(maxsize=256)
def render_counter_text(text: str, font_size: int, colour: str, max_width: int = 400) -> Sprite:
    """Return `text` trimmed at the sides.

    It has its own cache, because there are many such sprites.
    """
    font_size = fit_font_size(text, font_size, max_width)
    canvas = Canvas(max_width + 2, font_size + 4, scale=1)
    canvas.draw_text(canvas.centre, text, font_size, colour)
    sprite = canvas.to_sprite()
    text_box = trim_sprite(sprite).box
    half_width = max(1, -text_box.left, text_box.right)
    return sprite.crop(
        (sprite.width // 2 - half_width, 0, sprite.width // 2 + half_width, sprite.height)
    )


@lru_cache(maxsize=48)
def render_counter_background(style: CounterStyle) -> Sprite:
    """Return a counter without text: dark and square for the Axis, light and rounded for the
    Allies.
    """
    (x, y), is_axis = (style.half_size.real, style.half_size.imag), style.side is Side.AXIS
    layer_offset = style.zoom.column_width / 22
    canvas = Canvas(
        2 * round(x + 2 * layer_offset + 1), 2 * round(y + 2 * layer_offset + 1), scale=3
    )
    radius = x * (0.06 if is_axis else 0.26)
    face_colour = ITALIAN_GREEN if style.is_italian else symbols.COUNTER_COLOURS[style.side][0]
    for layer_index in reversed(range(style.stack_depth)):
        centre = canvas.centre + layer_index * layer_offset * (1 + 1j)
        canvas.draw_rectangle(shapes.build_rectangle(centre, x, y), palette.INK, radius + 2)
        canvas.draw_rectangle(
            shapes.build_rectangle(centre, x - 2, y - 2),
            palette.PAPER if layer_index else face_colour,
            radius,
        )
    left, _, right, bottom = shapes.build_rectangle(canvas.centre, x - 2, y - 2)
    if style.band_height:
        band_colour = palette.RED if style.is_unsupplied else SIDE_COLOURS[style.side].pale
        canvas.draw_rectangle(
            (left, bottom - style.band_height, right, bottom), band_colour, radius
        )
        canvas.draw_rectangle(
            (left, bottom - style.band_height, right, bottom - style.band_height / 2), band_colour
        )
    return canvas.to_sprite()

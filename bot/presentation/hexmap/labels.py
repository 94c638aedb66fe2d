"""Renders labels, and positions each where it covers the least."""

from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from bot.presentation.hexmap.board_layout import MEDIUM_ZOOM
from bot.presentation.hexmap.markers import MARKER_RADIUS
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import (
    Canvas,
    PlacedSprite,
    Sprite,
    centre_sprite,
    measure_text_width,
)
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.hex_projection import Viewport
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.core.sides import Side
from engine.hexgrid.coordinates import Hex

LABEL_DIRECTIONS = (
    -1j,
    1j,
    1,
    -1,
    0.7 - 1j,
    -0.7 - 1j,
    1 - 1j,
    -1 - 1j,
    0.7 + 1j,
    -0.7 + 1j,
    1 + 1j,
    -1 + 1j,
)
"""The directions from a hex in order of preference. The north is mostly sea."""


class PlaceLabel(NamedTuple):
    name: str
    controller: Side | None = None
    is_major: bool = False
    """Whether the theatre map names the place."""
    is_starred: bool = False


def render_place_label(
    name: str, font_size: int, controller: Side | None = None, *, is_starred: bool = False
) -> Sprite:
    """Return a label for `name`, in the colours of `controller` if there is one."""
    if controller is None:
        colours = palette.PAPER, palette.INK
    elif controller is Side.AXIS:
        colours = SIDE_COLOURS[controller].dark, palette.PAPER
    else:
        colours = SIDE_COLOURS[controller].face, palette.INK
    return render_label(name, font_size, *colours, is_starred=is_starred)


@lru_cache(maxsize=192)
def render_label(
    text: str, font_size: int, background: str, foreground: str, *, is_starred: bool = False
) -> Sprite:
    indent = round(font_size * 0.75) if is_starred else 0
    width, height = measure_text_width(text, font_size) + 14 + indent, font_size + 4
    canvas = Canvas(width, height, scale=2)
    canvas.draw_rectangle((0, 0, width, height), foreground, 7)
    canvas.draw_rectangle((2, 2, width - 2, height - 2), background, 5)
    canvas.draw_text(canvas.centre - 1j + indent / 2, text, font_size, foreground)
    if is_starred:
        centre = Point(5 + indent / 2, height / 2)
        canvas.draw_polygon(shapes.build_star(centre, 5, indent / 2, indent / 4.6), foreground)
    return canvas.to_sprite()


class LabelPlacer:
    """Positions labels so that they overlap neither each other, `reserved_hexes` nor
    `reserved_boxes`.
    """

    def __init__(
        self, viewport: Viewport, reserved_hexes: Container[Hex], reserved_boxes: Iterable[Box] = ()
    ) -> None:
        self.pieces: list[PlacedSprite] = []
        self._viewport, self._bounds, self._reserved_hexes = viewport, viewport.box, reserved_hexes
        self._used_boxes = list(reserved_boxes)

    def place_label(self, sprite: Sprite, hex_id: Hex, *, is_important: bool = False) -> None:
        """Position `sprite` next to `hex_id`, or omit it if no position is free.

        If `is_important`, it may also be further away, beyond another label.
        """
        centre, (column_width, row_height) = (
            self._viewport.get_hex_centre(hex_id),
            self._viewport.zoom,
        )
        if not self._bounds.contains_point(centre):
            return
        gap = (
            Point(column_width, row_height) * 0.47
            if hex_id in self._reserved_hexes
            else Point(12, 10)
        )
        if any(box.contains_point(centre) for box in self._used_boxes):
            gap = Point(max(gap.real, MARKER_RADIUS + 1), max(gap.imag, MARKER_RADIUS + 1))
        x, y = gap.real + sprite.width / 2, gap.imag + sprite.height / 2
        directions = LABEL_DIRECTIONS if hex_id in self._reserved_hexes else (1j, *LABEL_DIRECTIONS)
        # A more distant label would appear to belong to another counter, unless hexes are small.
        extra_offsets = [0, row_height / 2] if column_width <= MEDIUM_ZOOM.column_width else [0]
        if is_important:
            extra_offsets += [sprite.height + 2, 2 * sprite.height + 4]
        for extra_offset in extra_offsets:
            for direction in directions:
                piece = centre_sprite(
                    sprite, centre + Point(direction.real * x, direction.imag * (y + extra_offset))
                )
                if self._is_clear(piece.box):
                    self.pieces.append(piece)
                    self._used_boxes.append(piece.box)
                    return

    def _is_clear(self, box: Box) -> bool:
        bounds, (column_width, row_height) = self._bounds, self._viewport.zoom
        if not (
            bounds.contains_point(box.top_left)
            and bounds.contains_point(Point(box.right - 1, box.bottom - 1))
        ):
            return False
        if any(map(box.overlaps_box, self._used_boxes)):
            return False
        x, y = round(column_width * 0.4), round(row_height * 0.38)
        padded_box = Box(box.left - x, box.top - y, box.right + x, box.bottom + y)
        return not any(
            hex_id in self._reserved_hexes for hex_id in self._viewport.iterate_hexes_in(padded_box)
        )

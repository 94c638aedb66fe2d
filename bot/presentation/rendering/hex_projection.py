"""Projects the hexes of `engine.hexgrid` to pixels, for any game.

A grid point is a position in columns and rows. A `Viewport` converts between it and pixels.
"""

from collections.abc import Iterable, Iterator
from math import ceil, floor
from typing import NamedTuple

from bot.presentation.rendering.canvas import PlacedSprite, PlacedSpriteTuple
from bot.presentation.rendering.geometry import Box, Point
from engine.hexgrid.coordinates import Hex


class Zoom(NamedTuple):
    """The spacing of columns and rows, in pixels."""

    column_width: float
    row_height: float

    def compute_corners(self, scale: float = 1) -> list[Point]:
        """Return the corners of a hex centred on 0, clockwise.

        Side `n` of `DIRECTIONS` runs from corner `n` to corner `n + 1`.
        """
        x, y = scale * self.column_width / 3, scale * self.row_height / 2
        half = [Point(-x, -y), Point(x, -y), Point(2 * x, 0)]
        return half + [-corner for corner in half]

    def compute_hexside(self, direction: int) -> tuple[Point, Point]:
        corners = self.compute_corners()
        return corners[direction], corners[(direction + 1) % 6]


def to_grid_point(hex_id: Hex) -> Point:
    """Return the centre of `hex_id`, in columns and rows."""
    return Point(hex_id // 100, _compute_grid_y(hex_id))


def find_hex_at(grid_point: Point) -> Hex:
    """Return the hex whose centre is approximately at `grid_point`."""
    column = round(grid_point.real) * 100
    return column + round(grid_point.imag - _compute_grid_y(column))


def _compute_grid_y(hex_id: Hex) -> float:
    return hex_id % 100 + (0 if hex_id // 100 % 2 else 0.5)


def compute_grid_bounds(hexes: Iterable[Hex]) -> tuple[Point, Point]:
    """Return the top-left and bottom-right bounds of the centres of `hexes`, as grid points."""
    points = list(map(to_grid_point, hexes))
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return Point(min(xs), min(ys)), Point(max(xs), max(ys))


class Viewport(NamedTuple):
    """The part of the grid that is drawn in `box`."""

    box: Box
    zoom: Zoom
    origin: Point
    """The pixel of column 0, row 0."""

    def get_hex_centre(self, hex_id: Hex) -> Point:
        return self.to_pixel_point(to_grid_point(hex_id))

    def to_pixel_point(self, grid_point: Point) -> Point:
        column_width, row_height = self.zoom
        return self.origin + Point(grid_point.real * column_width, grid_point.imag * row_height)

    def to_grid_point(self, point: Point) -> Point:
        offset = point - self.origin
        return Point(offset.real / self.zoom.column_width, offset.imag / self.zoom.row_height)

    def iterate_hexes_in(self, box: Box) -> Iterator[Hex]:
        """Yield the hexes whose centres are inside `box`."""
        top_left, bottom_right = (
            self.to_grid_point(box.top_left),
            self.to_grid_point(Point(box.right, box.bottom)),
        )
        for column in range(ceil(top_left.real), floor(bottom_right.real) + 1):
            row_offset = (1 - column % 2) / 2
            top, bottom = (
                max(0, ceil(top_left.imag - row_offset)),
                floor(bottom_right.imag - row_offset),
            )
            yield from range(column * 100 + top, column * 100 + bottom + 1)

    def compute_layout(self) -> HexLayout:
        """Return the centre of every hex that is at least partly visible."""
        (column_width, row_height), x, y = self.zoom, self.origin.real, self.origin.imag
        hexes = self.iterate_hexes_in(self.box.expand_by(ceil(column_width * 0.6)))
        return {
            hex_id: (
                round(x + hex_id // 100 * column_width),
                round(y + _compute_grid_y(hex_id) * row_height),
            )
            for hex_id in hexes
        }


HexLayout = dict[Hex, tuple[int, int]]
"""The centre pixel of each hex."""


def repeat_on_hexes(
    layout: HexLayout, hexes: Iterable[Hex], template: PlacedSprite
) -> list[PlacedSpriteTuple]:
    """Return `template`, whose box is relative to a hex's centre, on each visible hex."""
    sprite, (left, top, right, bottom) = template
    centres = (layout[hex_id] for hex_id in hexes if hex_id in layout)
    return [(sprite, (x + left, y + top, x + right, y + bottom)) for x, y in centres]

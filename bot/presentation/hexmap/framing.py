"""Chooses the zoom and position at which a map shows a set of hexes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.presentation.rendering.geometry import Box, Point, to_pixel
from bot.presentation.rendering.hex_projection import (
    Viewport,
    Zoom,
    compute_grid_bounds,
    to_grid_point,
)
from engine.hexgrid.coordinates import Hex

MARGIN = Point(1.4, 1)
"""The padding for the outer halves of the outermost hexes, in columns and rows."""


class MapFrame(NamedTuple):
    box: Box
    """The pixels in which the map is drawn."""
    map_bounds: Box
    """The columns and rows that may be shown."""

    def fit_viewport(
        self, zooms: Sequence[Zoom], required: Sequence[Hex], optional: Iterable[Hex] = ()
    ) -> Viewport:
        """Return a viewport at the first of `zooms` that fits `required`, or else the last.

        It is centred on as many hexes as fit, taken greedily from `required` and then `optional`.
        """
        top_left, bottom_right = compute_grid_bounds(required)
        zoom = next(
            (zoom for zoom in zooms if self._can_fit(bottom_right - top_left, zoom)), zooms[-1]
        )
        top_left, bottom_right = compute_grid_bounds(required[:1])
        for hex_id in (*required, *optional):
            point = to_grid_point(hex_id)
            low = Point(min(top_left.real, point.real), min(top_left.imag, point.imag))
            high = Point(max(bottom_right.real, point.real), max(bottom_right.imag, point.imag))
            if self._can_fit(high - low, zoom):
                top_left, bottom_right = low, high
        return self._centre_viewport((top_left + bottom_right) / 2, zoom)

    def _can_fit(self, span: Point, zoom: Zoom) -> bool:
        padded_span = span + MARGIN
        return (
            padded_span.real * zoom.column_width <= self.box.width
            and padded_span.imag * zoom.row_height <= self.box.height
        )

    def _centre_viewport(self, centre: Point, zoom: Zoom) -> Viewport:
        """Return the viewport nearest to the grid point `centre` that is within `map_bounds`."""
        (box, bounds), (column_width, row_height) = self, zoom
        left = min(
            centre.real * column_width - box.width / 2, bounds.right * column_width - box.width
        )
        top = min(
            centre.imag * row_height - box.height / 2, bounds.bottom * row_height - box.height
        )
        corner = Point(max(left, bounds.left * column_width), max(top, bounds.top * row_height))
        return Viewport(box, zoom, box.top_left - Point(*to_pixel(corner)))

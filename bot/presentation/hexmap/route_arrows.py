"""Draws moves as arrows along their routes."""

from collections.abc import Container, Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.presentation.rendering import palette
from bot.presentation.rendering.arrows import HEAD_POLYGON, Arrow, ArrowStyle, render_arrows
from bot.presentation.rendering.canvas import PlacedSprite
from bot.presentation.rendering.geometry import (
    Curve,
    Point,
    compute_direction,
    resample_curve,
    to_pixel,
)
from bot.presentation.rendering.hex_projection import Viewport
from bot.presentation.rendering.palette import SIDE_COLOURS

CURVE_SPACING = 4
"""The distance between an arrow's points, in pixels."""
ARROW_WIDTH = 6
DASHED_COLOURS = {
    "retreat": palette.RED,
    "sea": palette.BLUE,
    "truck": palette.GREEN,
    "ship": palette.GOLD,
}
"""By the type of move."""
THIN_WIDTH, THIN_HEAD_LENGTH = 3, 13


class RouteArrow(NamedTuple):
    grid_points: Curve
    """The route from its origin to its destination, in columns and rows."""
    style: ArrowStyle


def get_arrow_style(side: str, move_type: str) -> ArrowStyle:
    if move_type in DASHED_COLOURS:
        return ArrowStyle(DASHED_COLOURS[move_type], ARROW_WIDTH, dashed=True)
    return ArrowStyle(SIDE_COLOURS[side].arrow, ARROW_WIDTH)


def layout_route_arrows(
    viewport: Viewport, routes: Iterable[RouteArrow], occupied_points: Container[Point]
) -> list[PlacedSprite]:
    """Return the visible part of `routes`. An arrow stops short of any of `occupied_points`."""
    arrows, clip_box = [], viewport.box.expand_by(round(2 * viewport.zoom.row_height))
    for route in routes:
        tip_gap = viewport.zoom.row_height / 2 if route.grid_points[-1] in occupied_points else 0
        points = _project_route(viewport, route.grid_points, tip_gap)
        # Only the part outside `clip_box` is cut, so a cut end's head is never visible.
        inside = [index for index, point in enumerate(points) if clip_box.contains_point(point)]
        if len(inside) > 1:
            curve = resample_curve(points[inside[0] : inside[-1] + 1], CURVE_SPACING)
            arrows.append(Arrow(curve, route.style))
    return render_arrows(arrows)


def draw_thin_arrows(
    image: Image.Image, viewport: Viewport, routes: Iterable[RouteArrow], tip_gap: float
) -> None:
    """Draw `routes` on a small-scale map, each ending `tip_gap` pixels before its destination."""
    draw = ImageDraw.Draw(image)
    for grid_points, style in routes:
        points = _project_route(viewport, grid_points, tip_gap)
        if len(points) > 1:
            direction = compute_direction(points[max(0, len(points) - 4)], points[-1])
            head = [points[-1] + point * direction * THIN_HEAD_LENGTH for point in HEAD_POLYGON]
            draw.line(list(map(to_pixel, points)), style.colour, THIN_WIDTH)
            draw.polygon(list(map(to_pixel, head)), style.colour)


def _project_route(viewport: Viewport, grid_points: Curve, tip_gap: float) -> Sequence[Point]:
    """Return the smoothed route in pixels, up to `tip_gap` from its end."""
    points = list(map(viewport.to_pixel_point, grid_points))
    # Joining the midpoints of the steps straightens a zigzag, and stays inside the route's hexes.
    midpoints = [(start + end) / 2 for start, end in pairwise(points)]
    curve = resample_curve([points[0], *midpoints, points[-1]], CURVE_SPACING)
    return list(takewhile(lambda point: abs(point - points[-1]) >= tip_gap, curve))

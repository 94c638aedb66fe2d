"""Renders the road, tracks, minefields and the perimeter, for the map and its legend."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, centre_sprite
from bot.presentation.rendering.geometry import (
    Curve,
    compute_bounding_box,
    compute_direction,
    resample_curve,
)

MINEFIELD_COLOUR = "#a81a78"
MINE_BELT_COLOUR = "#e0b4a8"
PERIMETER_COLOUR = "#4a2a10"


def render_road(curve: Curve) -> Iterator[PlacedSprite]:
    yield render_stroke(curve, palette.UMBER, 15)
    yield render_stroke(curve, palette.PAPER, 8)


def render_track(curve: Curve) -> Iterator[PlacedSprite]:
    return (centre_sprite(_render_track_dot(), point) for point in resample_curve(curve, 14))


def render_mine_belt(curve: Curve) -> Iterator[PlacedSprite]:
    yield render_stroke(curve, MINE_BELT_COLOUR, 26)
    yield from (centre_sprite(_render_mine_cross(), point) for point in resample_curve(curve, 20))


def render_perimeter(curve: Curve) -> Iterator[PlacedSprite]:
    """Yield a wall along `curve`, with crenellations on its right."""
    box = compute_bounding_box(curve).expand_by(20)
    canvas = Canvas(box.width, box.height, scale=2)
    wall = resample_curve([point - box.top_left for point in curve], 12)
    canvas.draw_line(wall, PERIMETER_COLOUR, 7)
    for start, end in list(pairwise(wall))[::2]:
        normal = compute_direction(start, end) * 13j
        canvas.draw_polygon((start, end, end + normal, start + normal), PERIMETER_COLOUR)
    yield PlacedSprite(canvas.to_sprite(), box)


def render_stroke(curve: Curve, colour: str, width: int) -> PlacedSprite:
    box = compute_bounding_box(curve).expand_by(width)
    canvas = Canvas(box.width, box.height, scale=2)
    canvas.draw_line([point - box.top_left for point in curve], colour, width)
    return PlacedSprite(canvas.to_sprite(), box)


@lru_cache(maxsize=2)
def render_minefield_icon(is_breached: bool) -> Sprite:
    """Return a solid cross, or a pale gap between two brackets if `is_breached`."""
    canvas = Canvas(40, 40)
    centre = canvas.centre
    if is_breached:
        canvas.draw_rectangle(shapes.build_rectangle(centre, 19, 19), palette.PAPER, 7)
        for direction in (1, -1):
            bracket = (-13 + 14j, -7 + 7j, 7 + 7j, 13 + 14j)
            canvas.draw_line([centre + point * direction for point in bracket], palette.INK, 5)
    else:
        canvas.draw_circle(centre, 18, palette.PAPER)
        canvas.draw_circle(centre, 16, MINEFIELD_COLOUR)
        _draw_cross(canvas, 7, palette.PAPER)
    return canvas.to_sprite()


@cache
def _render_track_dot() -> Sprite:
    canvas = Canvas(8, 8)
    canvas.draw_circle(canvas.centre, 4, palette.UMBER)
    return canvas.to_sprite()


@cache
def _render_mine_cross() -> Sprite:
    canvas = Canvas(16, 16)
    _draw_cross(canvas, 5, MINEFIELD_COLOUR)
    return canvas.to_sprite()


def _draw_cross(canvas: Canvas, half_size: float, colour: str) -> None:
    for diagonal in (half_size * (1 + 1j), half_size * (1 - 1j)):
        canvas.draw_line(
            (canvas.centre - diagonal, canvas.centre + diagonal), colour, 2 + half_size / 3
        )

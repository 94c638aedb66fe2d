"""An arrow along any curve, as polygons or as anti-aliased sprites."""

from cmath import phase
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from math import ceil, tau
from typing import NamedTuple

from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, place_sprite
from bot.presentation.rendering.geometry import (
    Curve,
    Point,
    compute_bounding_box,
    compute_direction,
    offset_curve,
    to_pixel,
)

OUTLINE_WIDTH = 2.5
HEAD_ANGLE_COUNT = 72
HEAD_POLYGON = (0, -1 + 0.56j, -0.82, -1 - 0.56j, 0)
SOLID_SEGMENT_POINTS, DASH_SEGMENT_POINTS = 5, 3
"""How many of a curve's points one segment spans, in a solid arrow and a dashed one."""


class ArrowStyle(NamedTuple):
    colour: str
    width: int
    dashed: bool = False

    @property
    def head_length(self) -> float:
        return 16 + 1.4 * self.width


class ArrowPart(NamedTuple):
    """A shaft segment or the head of an arrow: its light outline and its fill."""

    outline: PlacedSprite
    fill: PlacedSprite


class Arrow(NamedTuple):
    curve: Curve
    """Its last point is the tip."""
    style: ArrowStyle


class Polygon(NamedTuple):
    coordinates: tuple[int, ...]
    """Alternating x and y, in pixels."""
    colour: str


@lru_cache(maxsize=256)
def build_arrow_polygons(arrow: Arrow, scale: float) -> tuple[list[Polygon], list[Polygon]]:
    """Return the polygons of the shaft and those of the head, each in drawing order."""
    curve, style = arrow
    base_index = _find_head_base_index(arrow)
    direction = compute_direction(curve[base_index], curve[-1])
    lines = list(_split_shaft(curve[base_index::-1], style))

    def scale_polygon(points: Iterable[Point], colour: str) -> Polygon:
        return Polygon(tuple(axis for point in points for axis in to_pixel(point * scale)), colour)

    shaft, head = [], []
    for margin, colour in ((OUTLINE_WIDTH, palette.PAPER), (0, style.colour)):
        radius = style.width / 2 + margin
        shaft += [scale_polygon(_widen_line(line, radius), colour) for line in lines]
        tip, length = curve[-1] + 2 * margin * direction, style.head_length + 3.5 * margin
        head.append(
            scale_polygon((tip + point * direction * length for point in HEAD_POLYGON), colour)
        )
    # The shaft next to the head is drawn again, since the head's outline covers it.
    head += [scale_polygon(_widen_line(line[:2], radius), style.colour) for line in lines[:1]]
    return shaft, head


def _find_head_base_index(arrow: Arrow) -> int:
    curve, style = arrow
    base_index = len(curve) - 1
    while base_index > 0 and abs(curve[-1] - curve[base_index]) < style.head_length - 8:
        base_index -= 1
    return base_index


def _split_shaft(shaft: Curve, style: ArrowStyle) -> Iterator[Curve]:
    """Yield the dashes of `shaft`, or one line if `style` is solid."""
    if style.dashed:
        for start in range(0, len(shaft) - 1, 2 * DASH_SEGMENT_POINTS):
            yield shaft[start], shaft[min(start + DASH_SEGMENT_POINTS + 1, len(shaft) - 1)]
    elif len(shaft) > 1:
        yield (*shaft[:-1:SOLID_SEGMENT_POINTS], shaft[-1])


def _widen_line(line: Curve, radius: float) -> Curve:
    right_edge = offset_curve(line, radius)
    left_edge = [2 * centre - right for centre, right in zip(line, right_edge, strict=True)]
    return (*right_edge, *reversed(left_edge))


def render_arrows(arrows: Iterable[Arrow]) -> list[PlacedSprite]:
    """Return the sprites of `arrows` in drawing order: all shafts, and then all heads."""
    shafts, heads = [], []
    for arrow in arrows:
        shaft, head = _render_arrow_parts(arrow)
        shafts += [segment.outline for segment in shaft] + [segment.fill for segment in shaft]
        # The segment next to the head is drawn again, since the head's outline covers it.
        heads += [head.outline, head.fill, *(first_segment.fill for first_segment in shaft[:1])]
    return shafts + heads


@lru_cache(maxsize=64)
def _render_arrow_parts(arrow: Arrow) -> tuple[list[ArrowPart], ArrowPart]:
    """Return the shaft's segments, starting at the head, and the head."""
    curve, style = arrow
    tip, base_index = curve[-1], _find_head_base_index(arrow)
    vertices = [
        to_pixel(point)
        for point in curve[
            base_index :: -(DASH_SEGMENT_POINTS if style.dashed else SOLID_SEGMENT_POINTS)
        ]
    ]
    # A segment is symmetric, so sorting its ends halves the number of cached shapes.
    segments = map(sorted, list(pairwise(vertices))[:: 2 if style.dashed else 1])
    shaft = [
        _render_part((0, Point(end_x - x, end_y - y)), style.width, style.colour, x, y)
        for (x, y), (end_x, end_y) in segments
    ]
    angle_index = round(phase(compute_direction(curve[base_index], tip)) / tau * HEAD_ANGLE_COUNT)
    direction = 1j ** (4 * angle_index / HEAD_ANGLE_COUNT)
    head = tuple(point * direction * style.head_length for point in HEAD_POLYGON)
    return shaft, _render_part(head, 1, style.colour, *to_pixel(tip))


def _render_part(shape: Curve, width: int, colour: str, x: int, y: int) -> ArrowPart:
    outline, fill = (
        _render_shape(shape, width / 2 + OUTLINE_WIDTH, palette.PAPER),
        _render_shape(shape, width / 2, colour),
    )
    return ArrowPart(
        *(place_sprite(sprite, x + box.left, y + box.top) for sprite, box in (outline, fill))
    )


@lru_cache(maxsize=2048)
def _render_shape(shape: Curve, radius: float, colour: str) -> PlacedSprite:
    box = compute_bounding_box(shape).expand_by(ceil(radius) + 1)
    canvas = Canvas(box.width, box.height, scale=3)
    canvas.draw_polygon([point - box.top_left for point in shape], colour, colour, radius)
    return PlacedSprite(canvas.to_sprite(), box)

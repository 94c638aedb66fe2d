"""Points, boxes and curves. A point is a complex number, so rotation is multiplication."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

Point = complex
Curve = tuple[Point, ...]


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def top_left(self) -> Point:
        return Point(self.left, self.top)

    def expand_by(self, margin: int) -> Box:
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def contains_point(self, point: Point) -> bool:
        return self.left <= point.real < self.right and self.top <= point.imag < self.bottom

    def overlaps_box(self, other: Box) -> bool:
        overlaps_horizontally = self.left < other.right and other.left < self.right
        return overlaps_horizontally and self.top < other.bottom and other.top < self.bottom


def merge_boxes(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that contains all `boxes`."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def compute_bounding_box(points: Iterable[Point]) -> Box:
    xs, ys = zip(*map(to_pixel, points), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def to_pixel(point: Point) -> tuple[int, int]:
    return round(point.real), round(point.imag)


def compute_direction(start: Point, end: Point) -> Point:
    """Return the unit vector from `start` towards `end`."""
    return (end - start) / abs(end - start) if end != start else 1


def measure_curve_length(curve: Sequence[Point]) -> float:
    return sum(abs(end - start) for start, end in pairwise(curve))


def sample_bezier(
    start: Point, start_control: Point, end_control: Point, end: Point, step_count: int = 32
) -> Curve:
    weights = ((step / step_count, 1 - step / step_count) for step in range(step_count + 1))
    return tuple(
        u**3 * start
        + 3 * u * tournament * (u * start_control + tournament * end_control)
        + tournament**3 * end
        for tournament, u in weights
    )


def resample_curve(curve: Sequence[Point], spacing: float) -> Curve:
    """Return `curve` with the same ends, and evenly spaced points about `spacing` apart."""
    total_length = measure_curve_length(curve)
    step_count = max(1, round(total_length / spacing))
    points, distance = [curve[0]], 0.0
    for start, end in pairwise(curve):
        segment_length = abs(end - start)
        while (
            len(points) < step_count
            and (next_distance := total_length * len(points) / step_count)
            < distance + segment_length
        ):
            points.append(start + (end - start) * (next_distance - distance) / segment_length)
        distance += segment_length
    return (*points, curve[-1])


def offset_curve(curve: Sequence[Point], distance: float) -> Curve:
    """Return the parallel curve `distance` pixels to the right of `curve`."""
    previous_points, next_points = (curve[0], *curve[:-1]), (*curve[1:], curve[-1])
    return tuple(
        point + compute_direction(previous_point, next_point) * 1j * distance
        for previous_point, point, next_point in zip(
            previous_points, curve, next_points, strict=True
        )
    )

"""Renders roads, tracks and the sea lane, for the board and its legend."""

from collections.abc import Iterable, Iterator, Sequence

from bot.presentation.games.rommels_war.rendering.coast import is_at_sea
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, PlacedSprite
from bot.presentation.rendering.geometry import Curve, Point, compute_bounding_box, resample_curve


def render_roads(curves: Sequence[Curve]) -> Iterator[PlacedSprite]:
    # All outlines are drawn before all fills, so that roads merge at junctions.
    for colour, width in ((palette.UMBER, 14), (palette.PAPER, 7)):
        for curve in curves:
            box = compute_bounding_box(curve).expand_by(width)
            canvas, points = (
                Canvas(box.width, box.height),
                [point - box.top_left for point in curve],
            )
            canvas.draw_square_line(points, colour, width)
            yield PlacedSprite(canvas.to_sprite(), box)


def render_track(curve: Curve) -> Iterator[PlacedSprite]:
    return _render_dashes(((point, point) for point in resample_curve(curve, 16)), palette.UMBER, 9)


def render_sea_lane(curve: Curve) -> Iterator[PlacedSprite]:
    points = resample_curve(curve, 11)
    dashes = zip(points[::2], points[1::2], strict=False)
    return _render_dashes((dash for dash in dashes if is_at_sea(dash[0])), palette.FOAM, 4)


def _render_dashes(
    dashes: Iterable[tuple[Point, Point]], colour: str, width: int
) -> Iterator[PlacedSprite]:
    for dash in dashes:
        box = compute_bounding_box(dash).expand_by(width)
        canvas = Canvas(box.width, box.height)
        canvas.draw_line([point - box.top_left for point in dash], colour, width)
        yield PlacedSprite(canvas.to_sprite(), box)

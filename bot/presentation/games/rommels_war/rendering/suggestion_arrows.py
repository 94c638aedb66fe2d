"""The arrows of suggested marches. Their numbers distinguish them from past marches."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from bot.presentation.games.rommels_war.rendering.location_layout import LocationLayout
from bot.presentation.games.rommels_war.rendering.map_geometry import MapGeometry
from bot.presentation.games.rommels_war.rendering.march_arrows import build_march_curve
from bot.presentation.rendering import palette
from bot.presentation.rendering.arrows import Arrow, ArrowStyle
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, centre_sprite
from bot.presentation.rendering.geometry import Box, Curve, Point
from engine.games.rommels_war.state import MarchContext, PublicState

ARROW_STYLE = ArrowStyle(palette.GREEN, 26)
BADGE_RADIUS = 36


class Suggestion(NamedTuple):
    arrows: list[Arrow]
    badges: list[PlacedSprite]


def build_suggestion(
    public_state: PublicState,
    contexts: Sequence[MarchContext],
    geometry: MapGeometry,
    layouts: Mapping[str, LocationLayout],
) -> Suggestion:
    curves = [build_march_curve(public_state, context, geometry, layouts) for context in contexts]
    badges: list[PlacedSprite] = []
    for number, curve in enumerate(curves, 1):
        obstacles = [it.box for layout in layouts.values() for it in layout.sprites]
        obstacles += [badge.box for badge in badges]
        centre = _find_badge_centre(curve, obstacles, [other[-1] for other in curves])
        badges.append(centre_sprite(render_number_badge(number), centre))
    return Suggestion([Arrow(curve, ARROW_STYLE) for curve in curves], badges)


def _find_badge_centre(curve: Curve, obstacles: Sequence[Box], tips: Sequence[Point]) -> Point:
    """Return the point of `curve` that is farthest from `obstacles` and from arrowheads."""

    def measure_clearance(point: Point) -> float:
        distances = [abs(point - tip) - ARROW_STYLE.head_length for tip in tips]
        for left, top, right, bottom in obstacles:
            x, y = point.real, point.imag
            distances.append(max(left - x, x - right, top - y, y - bottom))
        return min(distances)

    return max(curve, key=measure_clearance)


@cache
def render_number_badge(number: int) -> Sprite:
    canvas = Canvas(2 * BADGE_RADIUS, 2 * BADGE_RADIUS)
    canvas.draw_circle(canvas.centre, BADGE_RADIUS, palette.PAPER)
    canvas.draw_circle(canvas.centre, BADGE_RADIUS - 4, palette.GREEN)
    canvas.draw_text(canvas.centre, str(number), 58, palette.PAPER)
    return canvas.to_sprite()

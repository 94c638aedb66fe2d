"""Arrows for the last turn's marches and retreats, and for the orders visible to the viewer."""

from collections.abc import Iterable, Iterator, Mapping

from bot.presentation.games.gazala.rendering import board_status
from bot.presentation.games.gazala.rendering.map_geometry import (
    CURVE_POINT_SPACING,
    ZoneMapGeometry,
)
from bot.presentation.games.gazala.rendering.zone_layout import ZoneLayout
from bot.presentation.rendering import palette
from bot.presentation.rendering.arrows import Arrow, ArrowStyle
from bot.presentation.rendering.geometry import merge_boxes, offset_curve
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.gazala.forces import Side
from engine.games.gazala.views import View

MARCH_STYLES = {side: ArrowStyle(SIDE_COLOURS[side].arrow, 9) for side in Side}
RETREAT_STYLE = ArrowStyle(palette.RED, 7, dashed=True)
ORDER_STYLE = ArrowStyle(palette.BLUE, 17)
DRAFT_STYLE = ArrowStyle(palette.BLUE, 10, dashed=True)
LANE_OFFSET = 14
"""Arrows are offset to the right, so that an attack and its retreat do not overlap."""


def build_arrows(
    view: View, geometry: ZoneMapGeometry, zone_layouts: Mapping[str, ZoneLayout]
) -> Iterator[Arrow]:
    """Yield the arrows, oldest first, so that the newest is drawn on top."""
    for origin, destination, style in _iter_arrow_routes(view):
        if origin and destination and (origin, destination) in geometry.route_curves:
            # An order follows the route's centre line, clear of the last turn's arrows.
            curve = offset_curve(
                geometry.route_curves[origin, destination],
                0 if style in (ORDER_STYLE, DRAFT_STYLE) else LANE_OFFSET,
            )
            boxes = [placed_sprite.box.expand_by(2) for placed_sprite in zone_layouts[destination]]
            bounding_box = merge_boxes(boxes)
            covered_indexes = (
                index
                for index, point in enumerate(curve)
                if bounding_box.contains_point(point)
                and any(box.contains_point(point) for box in boxes)
            )
            yield Arrow(curve[: max(2, next(covered_indexes, len(curve)))], style)


def build_order_arrowheads(arrows: Iterable[Arrow]) -> Iterator[Arrow]:
    """Yield only the heads of order arrows, to draw on top, since forces can cover a
    whole arrow.
    """
    for curve, style in arrows:
        if style in (ORDER_STYLE, DRAFT_STYLE):
            yield Arrow(curve[-int(style.head_length / CURVE_POINT_SPACING) :], style)


def _iter_arrow_routes(view: View) -> Iterator[tuple[str | None, str | None, ArrowStyle]]:
    for turn_record in view.public_state.history[-1:]:
        for move in turn_record.movements:
            if not move.blocked:
                yield move.plan.start, move.to, MARCH_STYLES[move.side]
        for retreat in turn_record.aftermath.retreats if turn_record.aftermath else ():
            yield retreat.origin, retreat.to, RETREAT_STYLE
    for seat, plan in sorted(board_status.get_visible_plans(view).items()):
        yield plan.start, plan.to, ORDER_STYLE if view.orders.get(seat) == plan else DRAFT_STYLE

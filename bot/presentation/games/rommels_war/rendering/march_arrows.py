"""The curve and style of the arrow for each march of the last turn and this turn."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise

from bot.presentation.games.rommels_war.rendering.location_layout import LocationLayout
from bot.presentation.games.rommels_war.rendering.map_geometry import MapGeometry
from bot.presentation.rendering import palette
from bot.presentation.rendering.arrows import Arrow, ArrowStyle
from bot.presentation.rendering.geometry import Box, Curve, merge_boxes, offset_curve
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.march_paths import find_march_path
from engine.games.rommels_war.rules.routes import LocationPath
from engine.games.rommels_war.state import MarchContext, PublicState

LANE_OFFSET = 13
"""Arrows are offset to the right, so that an attack and its retreat do not overlap."""


def get_arrow_style(side: Side, is_retreat: bool, is_current_turn: bool) -> ArrowStyle:
    if is_retreat:
        return ArrowStyle(palette.RED, 10 if is_current_turn else 8, dashed=True)
    return ArrowStyle(SIDE_COLOURS[side].arrow, 18 if is_current_turn else 11)


def build_march_arrows(
    public_state: PublicState, geometry: MapGeometry, layouts: Mapping[str, LocationLayout]
) -> Iterator[Arrow]:
    """Yield the arrows oldest first, so that the newest is drawn on top."""
    for turn_log, is_current_turn in (
        (public_state.previous_turn_log, False),
        (public_state.turn_log, True),
    ):
        for context in turn_log.contexts:
            march = context.march
            if march.origin != march.to:
                yield Arrow(
                    build_march_curve(public_state, context, geometry, layouts),
                    get_arrow_style(march.side, context.is_retreat, is_current_turn),
                )


def build_march_curve(
    public_state: PublicState,
    context: MarchContext,
    geometry: MapGeometry,
    layouts: Mapping[str, LocationLayout],
) -> Curve:
    march = context.march
    path = (march.origin, march.to) if march.by_sea else find_march_path(public_state, context)
    boxes = tuple(placed_sprite.box for placed_sprite in layouts[march.to].sprites)
    return _build_curve(geometry, path, march.by_sea, boxes)


@lru_cache(maxsize=256)
def _build_curve(
    geometry: MapGeometry, path: LocationPath, by_sea: bool, destination_boxes: tuple[Box, ...]
) -> Curve:
    if by_sea:
        curve = geometry.sea_lane if path[0] == geometry.sea_link[0] else geometry.sea_lane[::-1]
    else:
        curve = tuple(
            point for link in pairwise(path) for point in _offset_link_curve(geometry, *link)[:-1]
        )
    return _clip_curve(curve, destination_boxes)


@lru_cache(maxsize=256)
def _offset_link_curve(geometry: MapGeometry, origin: str, destination: str) -> Curve:
    return offset_curve(geometry.curves[origin, destination], LANE_OFFSET)


def _clip_curve(curve: Curve, destination_boxes: tuple[Box, ...]) -> Curve:
    """Return `curve` up to where it enters `destination_boxes`, which would cover its head."""
    boxes = [box.expand_by(3) for box in destination_boxes]
    bounding_box, end_index = merge_boxes(boxes), len(curve)
    for index in range(len(curve) - 1, 1, -1):
        if not bounding_box.contains_point(curve[index]):
            break
        if any(box.contains_point(curve[index]) for box in boxes):
            end_index = index
    return curve[:end_index]

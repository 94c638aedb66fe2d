"""The frames around highlighted zones."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from bot.presentation.games.gazala.rendering import nameplates
from bot.presentation.games.gazala.rendering.highlights import Highlights
from bot.presentation.games.gazala.rendering.zone_layout import ZoneLayout
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite

FRAME_PADDING = 11
FRAME_HEIGHT = nameplates.NAMEPLATE_HEIGHT + 2 * FRAME_PADDING


def render_highlight_frames(
    highlights: Highlights, zone_layouts: Mapping[str, ZoneLayout]
) -> Iterator[PlacedSprite]:
    """Yield a dark green frame for each reachable zone, and a gold one for the selected zone."""
    for zone, layout in zone_layouts.items():
        if zone == highlights.selected or zone in highlights.reachable:
            box = layout[0].box.expand_by(FRAME_PADDING)
            yield PlacedSprite(_render_frame(box.width, zone == highlights.selected), box)


@lru_cache(maxsize=64)
def _render_frame(width: int, is_selected: bool) -> Sprite:
    outline, fill = (palette.INK, palette.GOLD) if is_selected else (palette.LIME, palette.GREEN)
    canvas = Canvas(width, FRAME_HEIGHT)
    canvas.draw_rectangle(
        shapes.build_rectangle(canvas.centre, width / 2, FRAME_HEIGHT / 2), outline, 17
    )
    canvas.draw_rectangle(
        shapes.build_rectangle(canvas.centre, width / 2 - 3, FRAME_HEIGHT / 2 - 3), fill, 14
    )
    return canvas.to_sprite()

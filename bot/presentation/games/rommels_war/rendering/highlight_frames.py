"""The frames around the locations that an order panel highlights."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from bot.presentation.games.rommels_war.rendering.location_layout import LocationLayout
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite
from bot.presentation.rendering.geometry import merge_boxes

FRAME_MARGIN = 14


def render_highlight_frames(
    highlights: Sequence[str], layouts: Mapping[str, LocationLayout]
) -> Iterator[PlacedSprite]:
    for location in highlights:
        layout = layouts[location]
        box = merge_boxes(
            placed_sprite.box for placed_sprite in (layout.nameplate, *layout.blocks)
        ).expand_by(FRAME_MARGIN)
        yield PlacedSprite(_render_frame(box.width, box.height), box)


@lru_cache(maxsize=48)
def _render_frame(width: int, height: int) -> Sprite:
    canvas = Canvas(width, height, scale=2)
    for inset, colour in ((0, palette.INK), (3, palette.GOLD), (11, palette.PAPER)):
        canvas.draw_rectangle((inset, inset, width - inset, height - inset), colour, 22 - inset)
    return canvas.to_sprite()

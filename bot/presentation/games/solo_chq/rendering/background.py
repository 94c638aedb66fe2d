"""The background: range bands as rows, sectors as columns, and the player's edge."""

from collections.abc import Iterator, Mapping

from PIL import Image

from bot.presentation.games.solo_chq.rendering.regions import (
    BANDS,
    FIELD_BOX,
    FOOTER_BOX,
    HEADER_BOX,
    LEGEND_BOX,
    PLAYER_EDGE_BOX,
    SECTOR_WIDTH,
    SECTORS,
    get_cell_box,
)
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import PlacedSprite, centre_sprite, render_text
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.solo_chq.value_types import RangeBand, Sector

BAND_NAMES = {
    RangeBand.OUT: ("Out of", "range"),
    RangeBand.LONG: ("Long",),
    RangeBand.MEDIUM: ("Medium",),
    RangeBand.SHORT: ("Short",),
}
BAND_LABEL_COLOURS = dict(zip(BANDS, ("#f7edd3", "#e6c992", "#9c5420", "#6e1f10"), strict=True))
"""Darker at shorter range, so that the order does not depend on hue."""
BAND_COLOURS = dict(zip(BANDS, (palette.SAND, "#ecd4aa", "#e9c99d", "#e5bf91"), strict=True))
SECTOR_NAMES = {Sector.LEFT: "YOUR LEFT", Sector.CENTRE: "CENTRE", Sector.RIGHT: "YOUR RIGHT"}


def draw_background(image: Image.Image, band_boxes: Mapping[RangeBand, Box]) -> None:
    """Draw over every pixel of `image`, so that a reused buffer needs no clearing."""
    for band, box in band_boxes.items():
        image.paste(BAND_LABEL_COLOURS[band], box._replace(left=0, right=FIELD_BOX.left))
        image.paste(BAND_COLOURS[band], box)
        image.paste(palette.EARTH, (0, box.top - 1, FIELD_BOX.right, box.top + 1))
    for sector in SECTORS:
        left = get_cell_box(FIELD_BOX, sector).left
        image.paste(palette.UMBER, (left - 1, FIELD_BOX.top, left + 2, FIELD_BOX.bottom))
    image.paste(palette.NAVY, HEADER_BOX)
    image.paste(SIDE_COLOURS["allied"].dark, PLAYER_EDGE_BOX)
    image.paste(palette.PAPER, FOOTER_BOX._replace(bottom=LEGEND_BOX.bottom))
    image.paste(palette.DUNE, LEGEND_BOX._replace(bottom=LEGEND_BOX.top + 2))


def place_labels(band_boxes: Mapping[RangeBand, Box]) -> Iterator[PlacedSprite]:
    for band, box in band_boxes.items():
        lines, text_colour = BAND_NAMES[band], palette.PAPER if band.is_close else palette.UMBER
        for line_index, text in enumerate(lines):
            y_offset = box.height / 2 + 30 * (line_index - (len(lines) - 1) / 2)
            yield centre_sprite(
                render_text(text, 31, text_colour), Point(FIELD_BOX.left / 2, box.top + y_offset)
            )
    for sector, name in SECTOR_NAMES.items():
        centre = (
            get_cell_box(PLAYER_EDGE_BOX, sector).top_left
            + Point(SECTOR_WIDTH, PLAYER_EDGE_BOX.height) / 2
        )
        yield centre_sprite(render_text(name, 33, SIDE_COLOURS["allied"].face), centre)

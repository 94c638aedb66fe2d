"""The colours and the scale of the board image."""

from bot.presentation.rendering import palette
from bot.presentation.rendering.colour_table import ColourTable
from bot.presentation.rendering.indexed_painter import IndexedPainter
from bot.presentation.rendering.landscape import LANDSCAPE_COLOURS
from bot.presentation.rendering.palette import SIDE_COLOURS

PIXELS_PER_UNIT = 0.75
"""Gives 1200 px, which a phone 390 points wide shows unscaled at three pixels a point."""

PAINTER = IndexedPainter(
    ColourTable(
        LANDSCAPE_COLOURS,
        [(palette.INK, SIDE_COLOURS["allied"].face), (palette.BLUE, palette.PAPER)],
    ),
    PIXELS_PER_UNIT,
)

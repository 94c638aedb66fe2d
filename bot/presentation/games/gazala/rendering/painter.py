"""The colours and the scale of the map image."""

from bot.presentation.games.gazala.rendering import lines
from bot.presentation.rendering import palette
from bot.presentation.rendering.colour_table import ColourTable
from bot.presentation.rendering.indexed_painter import IndexedPainter
from bot.presentation.rendering.landscape import LANDSCAPE_COLOURS

PIXELS_PER_UNIT = 0.85

_LINE_COLOURS = (lines.MINEFIELD_COLOUR, lines.MINE_BELT_COLOUR, lines.PERIMETER_COLOUR)
PAINTER = IndexedPainter(
    ColourTable((*LANDSCAPE_COLOURS, *_LINE_COLOURS), [(palette.BLUE, palette.PAPER)]),
    PIXELS_PER_UNIT,
)

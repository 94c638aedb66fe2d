"""The colours of the hex games' map, and the table to which its pictures are quantized."""

from bot.presentation.hexmap.markers import MARKER_COLOUR
from bot.presentation.hexmap.symbols import COUNTER_COLOURS
from bot.presentation.rendering import palette
from bot.presentation.rendering.colour_table import ColourTable
from engine.core.sides import Side

ITALIAN_GREEN = "#4a5a3c"
HILLS_COLOUR = "#dcd6a0"
SAND_SEA_COLOUR, MARSH_COLOUR = "#c9a468", "#9c9c84"
GRID_COLOUR = "#cdb88c"
ESCARPMENT_COLOUR = "#7a3f1c"
FUTURE_TURN_COLOUR = "#5f7f96"
REACH_COLOUR, UNSUPPLIED_REACH_COLOUR = "#b4e6aa", "#fdf3ee"
"""They differ in lightness, so hue is not needed."""
SUPPLY_COLOUR = "#b5d6ee"

COLOUR_TABLE = ColourTable(
    (
        *(HILLS_COLOUR, SAND_SEA_COLOUR, MARSH_COLOUR, GRID_COLOUR, ESCARPMENT_COLOUR),
        *(FUTURE_TURN_COLOUR, REACH_COLOUR, UNSUPPLIED_REACH_COLOUR, SUPPLY_COLOUR, ITALIAN_GREEN),
    ),
    (COUNTER_COLOURS[Side.ALLIED], (MARKER_COLOUR, palette.PAPER)),
)

"""The picture's size and regions. The player's table edge is at the bottom."""

from bot.presentation.rendering.geometry import Box
from engine.games.solo_chq.value_types import RangeBand, Sector

IMAGE_SIZE = (1200, 860)
HEADER_BOX = Box(0, 0, 1200, 80)
FIELD_BOX = Box(102, 80, 1200, 682)
"""The range band labels are to its left."""
PLAYER_EDGE_BOX = Box(0, 682, 1200, 724)
FOOTER_BOX = Box(0, 724, 1200, 800)
LEGEND_BOX = Box(0, 800, 1200, 860)

SECTORS = (Sector.LEFT, Sector.CENTRE, Sector.RIGHT)
BANDS = (RangeBand.OUT, RangeBand.LONG, RangeBand.MEDIUM, RangeBand.SHORT)
SECTOR_WIDTH = FIELD_BOX.width // len(SECTORS)


def get_cell_box(band_box: Box, sector: Sector) -> Box:
    left = FIELD_BOX.left + SECTORS.index(sector) * SECTOR_WIDTH
    return band_box._replace(left=left, right=left + SECTOR_WIDTH)

"""The sections of the board image, and the zoom levels of its maps."""

from math import ceil

from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.hex_projection import Viewport, Zoom
from engine.hexgrid.terrain import Terrain

IMAGE_WIDTH, LEGEND_HEIGHT = 900, 82
HEADER_BOX = Box(0, 0, IMAGE_WIDTH, 60)
THEATRE_BOX = Box(0, 60, IMAGE_WIDTH, 378)
CLOSE_UP_BOX = Box(0, 384, IMAGE_WIDTH, 964)
IMAGE_SIZE = (IMAGE_WIDTH, CLOSE_UP_BOX.bottom + LEGEND_HEIGHT)

REACH_BOX = Box(0, 0, IMAGE_WIDTH, 680)
"""The map of a reach picture. It has no header or theatre, since a turn uploads many of them."""
REACH_IMAGE_SIZE = (IMAGE_WIDTH, REACH_BOX.bottom + LEGEND_HEIGHT)

CLOSE_ZOOM, NEAR_ZOOM, MEDIUM_ZOOM = Zoom(92, 106), Zoom(68, 78), Zoom(46, 54)
FAR_ZOOM = Zoom(30, 34)
"""The widest zoom at which counters are readable on a phone."""
ZOOMS: tuple[Zoom, ...] = (
    CLOSE_ZOOM,
    NEAR_ZOOM,
    MEDIUM_ZOOM,
    Zoom(36, 42),
    FAR_ZOOM,
    Zoom(24, 28),
    Zoom(19, 22),
)


def is_wide_zoom(zoom: Zoom) -> bool:
    """Return whether a counter fits only one number."""
    return zoom.column_width <= MEDIUM_ZOOM.column_width


def compute_map_bounds(terrain: Terrain) -> Box:
    """Return the displayable columns and rows: the map and a margin, or the widest zoom's area."""
    rows, widest = terrain.config.rows, ZOOMS[-1]
    right = max(len(rows[0]) + 2, ceil(REACH_BOX.width / widest.column_width) - 1)
    return Box(-1, -1, right, max(len(rows) + 1, ceil(REACH_BOX.height / widest.row_height) - 1))


def build_theatre_viewport(terrain: Terrain) -> Viewport:
    map_bounds = compute_map_bounds(terrain)
    zoom = Zoom(THEATRE_BOX.width / map_bounds.width, THEATRE_BOX.height / map_bounds.height)
    corner = Point(map_bounds.left * zoom.column_width, map_bounds.top * zoom.row_height)
    return Viewport(THEATRE_BOX, zoom, THEATRE_BOX.top_left - corner)

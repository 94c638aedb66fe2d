"""Names hexes in a form that needs no map."""

from functools import lru_cache
from math import atan2, pi

from engine.hexgrid.coordinates import Hex, compute_distance, format_hex
from engine.hexgrid.terrain import Terrain

_COMPASS_POINTS = ("E", "SE", "S", "SW", "W", "NW", "N", "NE")
_COLUMN_WIDTH = 0.866


@lru_cache(maxsize=4096)
def format_location(terrain: Terrain, hex_id: Hex) -> str:
    """Return `hex_id` in a form that needs no map: "Msus", or "1610 (1 SE of Msus)"."""
    if hex_id in terrain.places:
        return terrain.get_hex_name(hex_id)
    return f"{format_hex(hex_id)} ({describe_location(terrain, hex_id)})"


def describe_location(terrain: Terrain, hex_id: Hex) -> str:
    """Return the location of `hex_id` without its hex number: "Msus", or "1 SE of Msus"."""
    if hex_id in terrain.places:
        return terrain.get_hex_name(hex_id)
    nearest_place = min(terrain.places, key=lambda place_hex: compute_distance(hex_id, place_hex))
    direction = _COMPASS_POINTS[
        round(_compute_bearing(nearest_place, hex_id) / (pi / 4)) % len(_COMPASS_POINTS)
    ]
    return (
        f"{compute_distance(hex_id, nearest_place)} {direction} of "
        f"{terrain.get_hex_name(nearest_place)}"
    )


def format_numbered_location(terrain: Terrain, hex_id: Hex) -> str:
    return (
        f"{terrain.get_hex_name(hex_id)} ({format_hex(hex_id)})"
        if hex_id in terrain.places
        else format_location(terrain, hex_id)
    )


def _compute_bearing(origin: Hex, destination: Hex) -> float:
    (column, row), (to_column, to_row) = divmod(origin, 100), divmod(destination, 100)
    south_offset = to_row - row + (column % 2 - to_column % 2) / 2
    return atan2(south_offset, (to_column - column) * _COLUMN_WIDTH)

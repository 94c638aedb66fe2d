"""The real coastline, warped to fit the board's locations."""

import json
import tomllib
from functools import cache
from itertools import pairwise
from math import cos, radians

from PIL import Image, ImageDraw

from assets import ASSETS_DIRECTORY
from bot.presentation.games.rommels_war.rendering.dimensions import MAP_SIZE
from bot.presentation.rendering.geometry import Curve, Point, to_pixel

MIDDLE_LATITUDE = 31.5


@cache
def load_coastline() -> Curve:
    """Return the coast in image coordinates, from west to east."""
    maps_directory = ASSETS_DIRECTORY / "maps"
    projected = [
        _project_coordinates(*coordinates)
        for coordinates in json.loads((maps_directory / "coast.json").read_bytes())
    ]
    anchors = [
        (
            _find_nearest_index(projected, _project_coordinates(*anchor["place"])),
            Point(*anchor["at"]),
        )
        for anchor in tomllib.loads((maps_directory / "cyrenaica.toml").read_text("utf-8"))["pins"]
    ]
    coast: list[Point] = []
    for (first_index, start), (last_index, end) in pairwise(anchors):
        transform = (end - start) / (projected[last_index] - projected[first_index])
        coast += [
            start + (point - projected[first_index]) * transform
            for point in projected[first_index:last_index]
        ]
    return (*coast, anchors[-1][1])


@cache
def render_land_mask() -> Image.Image:

    (width, height), coast, scale = MAP_SIZE, load_coastline(), 2
    outline = (*coast, Point(coast[-1].real, height), Point(coast[0].real, height))
    mask = Image.new("L", (width * scale, height * scale))
    ImageDraw.Draw(mask).polygon([to_pixel(point * scale) for point in outline], 255)
    return mask.reduce(scale)


def is_at_sea(point: Point) -> bool:
    (x, y), (width, height) = to_pixel(point), MAP_SIZE
    return 0 <= x < width and 0 <= y < height and not render_land_mask().getpixel((x, y))


def _project_coordinates(longitude: float, latitude: float) -> Point:
    return Point(longitude * cos(radians(MIDDLE_LATITUDE)), -latitude)


def _find_nearest_index(points: list[Point], target: Point) -> int:
    return min(range(len(points)), key=lambda index: abs(points[index] - target))

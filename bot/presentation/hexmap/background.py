"""Renders the sea, shore and desert at any zoom.

The terrain is cached as one small greyscale heightmap, whose levels run from deep water through the
shore to green hills. Enlarging it before applying the palette gives a sharp coast cheaply.
"""

import json
from collections.abc import Iterable
from functools import cache

from PIL import Image, ImageColor, ImageDraw, ImageFilter

from assets import ASSETS_DIRECTORY
from bot.presentation.hexmap.board_layout import compute_map_bounds
from bot.presentation.hexmap.colours import HILLS_COLOUR
from bot.presentation.rendering import palette
from bot.presentation.rendering.geometry import Box, Point, to_pixel
from bot.presentation.rendering.hex_projection import Viewport, Zoom, to_grid_point
from bot.presentation.rendering.texture import build_contrast_table
from bot.services.packs.cache import cache_by_pack
from bot.services.packs.limits import MAP_CACHE_SIZE
from engine.hexgrid.terrain import HILLS, SEA, Terrain

HEIGHTMAP_ZOOM = Zoom(20, 23)
SHALLOWS_LEVEL, PLAIN_LEVEL = 84, 196
COLOUR_BANDS = (
    (56, palette.DEEP_WATER),
    (108, palette.SHALLOW_WATER),
    (150, palette.UMBER),
    (226, palette.SAND),
    (256, HILLS_COLOUR),
)
"""Each colour, and the level at which the next begins. Flat bands compress well."""


def render_background(terrain: Terrain, viewport: Viewport) -> Image.Image:
    map_bounds, box = compute_map_bounds(terrain), viewport.box
    heightmap = _build_heightmap(terrain)
    top_left = _to_heightmap_point(viewport.to_grid_point(box.top_left), map_bounds)
    bottom_right = _to_heightmap_point(
        viewport.to_grid_point(Point(box.right, box.bottom)), map_bounds
    )
    source_box = (
        max(0, top_left.real),
        max(0, top_left.imag),
        min(heightmap.width, bottom_right.real),
        min(heightmap.height, bottom_right.imag),
    )
    image = heightmap.resize((box.width, box.height), Image.Resampling.BILINEAR, source_box)
    image.putpalette(_build_palette())
    return image


@cache
def _build_palette() -> bytes:
    colours = (next(colour for end, colour in COLOUR_BANDS if level < end) for level in range(256))
    return b"".join(bytes(ImageColor.getrgb(colour)) for colour in colours)


@cache_by_pack(MAP_CACHE_SIZE)
def _build_heightmap(terrain: Terrain) -> Image.Image:
    land = _build_land_mask(terrain)
    sea_levels = _blur_image(land, 26).point(lambda level: min(SHALLOWS_LEVEL, level * 2 // 3))
    return Image.composite(_build_land_levels(terrain), sea_levels, _blur_image(land, 1.3))


def _build_land_levels(terrain: Terrain) -> Image.Image:
    """Return the levels of the plain and the green hills."""
    hills = _blur_image(
        _build_hex_mask(
            terrain, (hex_id for hex_id, symbol in terrain.symbols.items() if symbol == HILLS)
        ),
        12,
    )
    return hills.point(lambda level: PLAIN_LEVEL + level * (255 - PLAIN_LEVEL) // 255)


def _build_land_mask(terrain: Terrain) -> Image.Image:
    """Return a mask that follows the real coast wherever it is within half a hex of the pack's."""
    map_bounds, (west, north), (column_degrees, row_degrees) = (
        compute_map_bounds(terrain),
        terrain.config.origin,
        terrain.config.degrees,
    )
    coast = [
        Point(1 + (longitude - west) / column_degrees, 1 + (north - latitude) / row_degrees)
        for longitude, latitude in json.loads(
            (ASSETS_DIRECTORY / "maps" / "coast.json").read_bytes()
        )
    ]
    east_end, west_end = coast[-1] + map_bounds.width, coast[0] - map_bounds.width
    inland = [
        east_end,
        Point(east_end.real, map_bounds.bottom),
        Point(west_end.real, map_bounds.bottom),
        west_end,
    ]
    land_hex_mask = _blur_image(
        _build_hex_mask(
            terrain, (hex_id for hex_id, symbol in terrain.symbols.items() if symbol != SEA)
        ),
        8,
    )
    sea_hex_mask = _blur_image(
        _build_hex_mask(
            terrain, (hex_id for hex_id, symbol in terrain.symbols.items() if symbol == SEA)
        ),
        8,
    )
    land = Image.new("L", land_hex_mask.size)
    ImageDraw.Draw(land).polygon(
        [to_pixel(_to_heightmap_point(point, map_bounds)) for point in coast + inland], 255
    )
    land.paste(255, mask=land_hex_mask.point(lambda level: 255 * (level > 150)))
    land.paste(0, mask=sea_hex_mask.point(lambda level: 255 * (level > 225)))
    return _blur_image(land, 1.5).point(build_contrast_table(96, 4))


def _build_hex_mask(terrain: Terrain, hexes: Iterable[int]) -> Image.Image:
    map_bounds = compute_map_bounds(terrain)
    mask = Image.new(
        "L", to_pixel(_to_heightmap_point(Point(map_bounds.right, map_bounds.bottom), map_bounds))
    )
    draw, corners = ImageDraw.Draw(mask), HEIGHTMAP_ZOOM.compute_corners()
    for hex_id in hexes:
        centre = _to_heightmap_point(to_grid_point(hex_id), map_bounds)
        draw.polygon([to_pixel(centre + corner) for corner in corners], 255)
    return mask


def _to_heightmap_point(grid_point: Point, map_bounds: Box) -> Point:
    offset = grid_point - map_bounds.top_left
    return Point(offset.real * HEIGHTMAP_ZOOM.column_width, offset.imag * HEIGHTMAP_ZOOM.row_height)


def _blur_image(image: Image.Image, radius: float) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(radius))

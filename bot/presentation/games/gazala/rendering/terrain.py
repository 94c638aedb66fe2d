"""Renders the sea and the desert, on either side of a pack's coast."""

from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from bot.presentation.games.gazala.rendering.dimensions import LAYOUT_SIZE
from bot.presentation.rendering.canvas import threshold_mask
from bot.presentation.rendering.geometry import Curve, Point, to_pixel
from bot.presentation.rendering.landscape import render_landscape
from bot.presentation.rendering.texture import generate_noise


def render_terrain(coast: Curve) -> Image.Image:
    """Return the terrain. `coast` runs from west to east, with the sea to its north."""
    land_mask = _build_land_mask(coast) if coast else Image.new("L", LAYOUT_SIZE, 255)
    sea_proximity = ImageChops.invert(land_mask).filter(ImageFilter.GaussianBlur(48))
    return render_landscape(land_mask, sea_proximity.point(lambda level: 2 * level))


def _build_land_mask(coast: Curve) -> Image.Image:
    width, height = LAYOUT_SIZE
    west, east = Point(0, coast[0].imag), Point(width, coast[-1].imag)
    outline = (west, *coast, east, Point(width, height), Point(0, height))
    mask = Image.new("L", LAYOUT_SIZE)
    ImageDraw.Draw(mask).polygon([to_pixel(point) for point in outline], 255)
    # Adding noise to the blurred edge turns straight segments into an irregular coastline.
    noise = generate_noise(Random(1942), LAYOUT_SIZE, (22, 9))
    noisy_mask = Image.blend(mask.filter(ImageFilter.GaussianBlur(7)), noise, 0.42)
    return threshold_mask(noisy_mask, 128).convert("L")

"""Flat-coloured sea and desert. Gradients and textures would double the size of the PNG."""

from random import Random

from PIL import Image, ImageFilter

from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import threshold_mask
from bot.presentation.rendering.texture import generate_noise

SHORE_COLOUR = "#4d5a52"
COASTAL_WATER = "#5799ac"
LIGHT_SCRUB = "#d2cf9a"
LANDSCAPE_COLOURS = (SHORE_COLOUR, COASTAL_WATER, LIGHT_SCRUB)

WATER_BANDS = ((30, COASTAL_WATER), (10, palette.SHALLOW_WATER))
"""The approximate width and the colour of each band along the coast, widest first."""


def render_landscape(land_mask: Image.Image, vegetation_mask: Image.Image) -> Image.Image:
    """Return an RGB image of the masks' size. `vegetation_mask` is brighter where it is denser."""
    size = land_mask.size
    image = Image.new("RGB", size, palette.DEEP_WATER)
    for width, colour in (*WATER_BANDS, (2, SHORE_COLOUR)):
        proximity = land_mask.filter(ImageFilter.GaussianBlur(width))
        image.paste(colour, mask=threshold_mask(proximity, 30))
    desert = Image.new("RGB", size, palette.SAND)
    vegetation = Image.blend(vegetation_mask, generate_noise(Random(1941), size, (70, 30)), 0.4)
    for min_level, colour in ((115, LIGHT_SCRUB), (195, palette.SCRUB)):
        desert.paste(colour, mask=threshold_mask(vegetation, min_level))
    image.paste(desert, mask=threshold_mask(land_mask, 128))
    return image

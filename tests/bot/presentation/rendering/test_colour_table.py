from io import BytesIO

import pytest
from PIL import Image, ImageColor

from bot.presentation.rendering import palette
from bot.presentation.rendering.colour_table import ColourTable
from bot.presentation.rendering.picture import encode_png


def quantize_colour(table, colour):
    picture = encode_png(table.quantize_image(Image.new("RGB", (4, 4), colour)), "")
    return Image.open(BytesIO(picture.data)).convert("RGB").getpixel((0, 0))


@pytest.mark.parametrize("colour", [palette.SAND, palette.INK, palette.RED, "#a0207a"])
def test_shared_and_extra_colours_survive_encoding(colour):
    assert quantize_colour(ColourTable(["#a0207a"]), colour) == ImageColor.getrgb(colour)


def test_blend_adds_intermediate_colours():
    table = ColourTable(blends=[("#000000", "#ff00ff")])
    assert quantize_colour(table, "#a000a0") == (170, 0, 170)


def test_too_many_colours_are_rejected():
    with pytest.raises(ValueError, match="256"):
        ColourTable(f"#0000{level:02x}" for level in range(256))

import pytest
from PIL import Image, ImageColor

from bot.presentation.rendering import palette
from bot.presentation.rendering.arrows import Arrow, ArrowStyle
from bot.presentation.rendering.canvas import place_sprite
from bot.presentation.rendering.colour_table import ColourTable
from bot.presentation.rendering.geometry import resample_curve
from bot.presentation.rendering.indexed_painter import IndexedPainter

PAINTER = IndexedPainter(ColourTable(), scale=0.5)


def create_image():
    return PAINTER.convert_background(Image.new("RGB", (200, 40), palette.SAND))


def create_sprite(colour):
    return Image.new("RGBA", (8, 8), colour).convert("RGBa")


def assert_colour(image, point, colour):
    assert image.convert("RGB").getpixel(point) == ImageColor.getrgb(colour)


def test_sprite_size_and_position_are_scaled():
    image = create_image()
    PAINTER.paste_sprites(image, [place_sprite(create_sprite(palette.RED), 20, 20)], palette.SAND)
    assert image.size == (100, 20)
    for x, colour in ((9, palette.SAND), (10, palette.RED), (13, palette.RED), (14, palette.SAND)):
        assert_colour(image, (x, 10), colour)


@pytest.mark.parametrize(
    ("colour", "expected_colour"),
    [(palette.NAVY + "00", palette.SAND), (palette.NAVY + "80", palette.NAVY)],
)
def test_only_visible_pixels_are_blended_with_the_matte(colour, expected_colour):
    image = create_image()
    PAINTER.paste_sprites(image, [place_sprite(create_sprite(colour), 0, 0)], palette.NAVY)
    assert_colour(image, (0, 0), expected_colour)


def test_a_freed_sprite_is_not_drawn_for_a_new_one_with_its_id():
    image = create_image()
    for colour in (palette.RED, palette.BLUE) * 5:
        PAINTER.paste_sprites(image, [place_sprite(create_sprite(colour), 0, 0)], palette.SAND)
        assert_colour(image, (0, 0), colour)


@pytest.mark.parametrize("is_dashed", [False, True])
def test_only_a_dashed_arrow_has_gaps(is_dashed):
    image = create_image()
    curve = resample_curve((20j, 200 + 20j), 6)
    PAINTER.draw_arrows(image, [Arrow(curve, ArrowStyle(palette.RED, 10, is_dashed))])
    colours = {colour for _, colour in image.crop((10, 10, 90, 11)).convert("RGB").getcolors()}
    assert ImageColor.getrgb(palette.RED) in colours
    assert (len(colours) > 1) == is_dashed

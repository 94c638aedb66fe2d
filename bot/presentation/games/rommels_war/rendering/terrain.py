"""Sea and desert: the part of the board image that is the same for every pack."""

from math import pi, sin
from random import Random

from PIL import Image, ImageDraw, ImageFilter

from bot.presentation.games.rommels_war.rendering.coast import render_land_mask
from bot.presentation.games.rommels_war.rendering.dimensions import MAP_SIZE
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, Sprite, centre_sprite, paste_sprites
from bot.presentation.rendering.geometry import Box
from bot.presentation.rendering.landscape import render_landscape

GREEN_MOUNTAIN = (Box(60, 220, 260, 400), Box(150, 110, 470, 290))
NILE_DELTA = (Box(1470, 480, 1760, 800),)
DUNE_FIELDS = (320 + 905j, 630 + 965j, 900 + 950j)


def render_terrain() -> Image.Image:
    vegetation_mask = Image.new("L", MAP_SIZE)
    for ellipse in GREEN_MOUNTAIN + NILE_DELTA:
        ImageDraw.Draw(vegetation_mask).ellipse(ellipse, 255)
    image = render_landscape(
        render_land_mask(), vegetation_mask.filter(ImageFilter.GaussianBlur(36))
    )
    rng = Random(1941)
    paste_sprites(image, [centre_sprite(_render_dunes(rng), centre) for centre in DUNE_FIELDS])
    return image


def _render_dunes(rng: Random) -> Sprite:
    canvas = Canvas(200, 80, scale=1)
    for start in (10 + 34j, 66 + 22j, 118 + 40j, 48 + 60j):
        width = 52 + 20 * rng.random()
        fractions = [step / 16 for step in range(17)]
        crest = [
            start + width * fraction - 11j * sin(pi * fraction**1.4) ** 2 for fraction in fractions
        ]
        foot = [
            start + width * fraction - 7j * sin(pi * fraction) ** 2 * (1 - fraction)
            for fraction in fractions
        ]
        canvas.draw_polygon([*crest, *reversed(foot)], palette.DUNE)
    return canvas.to_sprite()

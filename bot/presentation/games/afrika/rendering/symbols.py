"""The symbols that only Afrika's board has."""

from functools import lru_cache

from PIL import Image

from bot.presentation.hexmap import symbols
from bot.presentation.hexmap.colours import ESCARPMENT_COLOUR
from bot.presentation.rendering import palette, shapes
from bot.presentation.rendering.canvas import Canvas, Sprite
from bot.presentation.rendering.hex_projection import Zoom

MIN_CELL_WIDTH = 5


@lru_cache(maxsize=8)
def render_leader(size: int) -> Sprite:
    """Return a general's pennant."""
    canvas, radius = Canvas(size + 2, size + 2), size / 2
    canvas.draw_circle(canvas.centre, radius, palette.INK)
    canvas.draw_circle(canvas.centre, radius - 2, palette.GOLD)
    symbols.draw_flag(canvas, canvas.centre, size * 0.3, palette.INK)
    return canvas.to_sprite()


@lru_cache(maxsize=256)
def render_step_bar(step_count: int, max_step_count: int, width: int, height: int) -> Sprite:
    """Return a cell for each step: light if it remains, and dark if it is lost."""
    image = Image.new("RGB", (width, height), palette.INK)
    inner_width = width - 4
    image.paste(palette.RED, (2, 2, width - 2, height - 2))
    split = 2 + round(inner_width * step_count / max_step_count)
    image.paste(palette.LIME, (2, 2, split, height - 2))
    # Cells that are too narrow for a divider merge into one bar.
    if inner_width >= MIN_CELL_WIDTH * max_step_count:
        for index in range(1, max_step_count):
            x = 2 + round(inner_width * index / max_step_count)
            image.paste(palette.INK, (x - 1, 0, x + 1, height))
    return image.convert("RGBA").convert("RGBa")


def draw_box(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    """Draw a ring of wire with round posts, where a counter does not cover them."""
    corners = [canvas.centre + corner for corner in zoom.compute_corners(0.96)]
    width = 2 + zoom.column_width / 30
    canvas.draw_line([*corners, corners[0]], ESCARPMENT_COLOUR, width)
    for corner in corners:
        canvas.draw_circle(corner, width * 1.7, ESCARPMENT_COLOUR)
        canvas.draw_circle(corner, width * 0.9, palette.PAPER)


def draw_off_map_box(canvas: Canvas, zoom: Zoom, directions: tuple[int, ...]) -> None:
    half_width, half_height = zoom.column_width * 0.75, zoom.row_height * 0.68
    for inset, colour in ((0, palette.INK), (3, palette.PAPER)):
        corners = shapes.build_rectangle(canvas.centre, half_width - inset, half_height - inset)
        canvas.draw_rectangle(corners, colour, 8 - inset)

"""Anti-aliased drawing. Pillow's shapes are aliased, so a canvas is supersampled and reduced.

A sprite is a finished canvas. Sprites are cached and shared between threads, so they must not be
modified. Their alpha is premultiplied, which Pillow pastes twice as fast.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFont

from assets import ASSETS_DIRECTORY
from bot.presentation.rendering.geometry import Box, Point, merge_boxes, offset_curve, to_pixel

Sprite = Image.Image
Rectangle = tuple[float, float, float, float]
PlacedSpriteTuple = tuple[Sprite, tuple[int, int, int, int]]
"""A `PlacedSprite`, or the equivalent plain tuples, which are faster to create in bulk."""

CAP_HEIGHT_RATIO = 0.7
"""The height of a capital letter, as a fraction of the font size."""


class PlacedSprite(NamedTuple):
    """A sprite and its bounding box on the image."""

    sprite: Sprite
    box: Box


def place_sprite(sprite: Sprite, left: int, top: int) -> PlacedSprite:
    width, height = sprite.size
    return PlacedSprite(sprite, Box(left, top, left + width, top + height))


def centre_sprite(sprite: Sprite, centre: Point) -> PlacedSprite:
    x, y = to_pixel(centre)
    return place_sprite(sprite, x - sprite.width // 2, y - sprite.height // 2)


def trim_sprite(sprite: Sprite) -> PlacedSprite:
    """Return `sprite` without its transparent margin, positioned relative to its centre."""
    left, top, right, bottom = content_box = sprite.getbbox() or (0, 0, 1, 1)
    x, y = sprite.width // 2, sprite.height // 2
    return PlacedSprite(sprite.crop(content_box), Box(left - x, top - y, right - x, bottom - y))


def lay_out_row(sprites: Iterable[Sprite], area: Box, left: int, gap: int) -> list[PlacedSprite]:
    """Return `sprites` placed side by side from `left`, vertically centred in `area`."""
    placed_sprites = []
    for sprite in sprites:
        placed_sprites.append(
            place_sprite(sprite, left, area.top + (area.height - sprite.height) // 2)
        )
        left += sprite.width + gap
    return placed_sprites


def resize_sprite(sprite: Sprite, width: int, height: int) -> Sprite:
    # Lanczos overshoots, and a premultiplied colour must not be brighter than its alpha.
    return sprite.convert("RGBA").resize((width, height), Image.Resampling.LANCZOS).convert("RGBa")


def paste_sprites(image: Image.Image, placed_sprites: Iterable[PlacedSpriteTuple]) -> None:
    for sprite, box in placed_sprites:
        image.paste(sprite, box, mask=sprite)


def threshold_mask(mask: Image.Image, min_level: int) -> Image.Image:
    """Return a bilevel mask that is opaque where `mask` is at least `min_level`."""
    # `Image.point` would round its 256 entries in Python, which is slower for a small mask.
    shifted = ImageChops.add(mask, mask, scale=2, offset=128 - min_level)
    return shifted.convert("1", dither=Image.Dither.NONE)


def merge_sprites(placed_sprites: Iterable[PlacedSprite]) -> PlacedSprite:
    """Return `placed_sprites` as one sprite, cropped to its visible pixels."""
    placed_sprites = list(placed_sprites)
    bounds = merge_boxes(placed_sprite.box for placed_sprite in placed_sprites)
    image = Image.new("RGBa", (bounds.width, bounds.height))
    for sprite, box in placed_sprites:
        image.paste(sprite, (box.left - bounds.left, box.top - bounds.top), mask=sprite)
    left, top, _, _ = content_box = image.getbbox() or (0, 0, 1, 1)
    return place_sprite(image.crop(content_box), bounds.left + left, bounds.top + top)


@lru_cache(maxsize=64)
def _load_font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(ASSETS_DIRECTORY / "fonts" / "BarlowCondensed-Bold.ttf", size)


def measure_text_width(text: str, font_size: int) -> int:
    return ceil(_load_font(font_size).getlength(text))


def fit_font_size(text: str, font_size: int, max_width: int) -> int:
    """Return the largest size, up to `font_size`, at which `text` fits in `max_width`."""
    while font_size > 1 and measure_text_width(text, font_size) > max_width:
        font_size -= 1
    return font_size


@lru_cache(maxsize=256)
def render_text(text: str, font_size: int, colour: str, max_width: int = 1600) -> Sprite:
    """Return a sprite of one line of `text`, with its capitals centred vertically."""
    font_size = fit_font_size(text, font_size, max_width - 2)
    canvas = Canvas(measure_text_width(text, font_size) + 2, ceil(font_size * 1.2), scale=1)
    canvas.draw_text(canvas.centre, text, font_size, colour)
    return canvas.to_sprite()


class Canvas:
    """A transparent drawing surface, measured in output pixels.

    Colours replace, and never blend.
    """

    def __init__(self, width: int, height: int, scale: int = 4) -> None:
        self.centre = Point(width, height) / 2
        self._scale = scale
        self._image = Image.new("RGBA", (width * scale, height * scale))
        self._draw = ImageDraw.Draw(self._image)

    def draw_rectangle(self, corners: Rectangle, fill: str, radius: float = 0) -> None:
        self._draw.rounded_rectangle(
            self._scale_corners(corners), round(radius * self._scale), fill
        )

    def draw_ellipse(self, corners: Rectangle, fill: str) -> None:
        self._draw.ellipse(self._scale_corners(corners), fill)

    def draw_circle(self, centre: Point, radius: float, fill: str) -> None:
        x, y = centre.real, centre.imag
        self.draw_ellipse((x - radius, y - radius, x + radius, y + radius), fill)

    def draw_polygon(
        self, points: Sequence[Point], fill: str, outline: str = "", outline_width: float = 0
    ) -> None:
        """Draw a filled polygon, with an `outline` that extends `outline_width` beyond it."""
        if outline:
            self.draw_line([*points, points[0]], outline, 2 * outline_width)
        self._draw.polygon(self._scale_points(points), fill)

    def draw_line(self, points: Sequence[Point], fill: str, width: float) -> None:
        """Draw a line with round caps and joins."""
        self._draw.line(self._scale_points(points), fill, round(width * self._scale))
        for point in points:
            self.draw_circle(point, width / 2, fill)

    def draw_square_line(self, points: Sequence[Point], fill: str, width: float) -> None:
        """Draw a line with square ends."""
        self.draw_polygon(
            offset_curve(points, width / 2) + offset_curve(points[::-1], width / 2), fill
        )

    def draw_text(self, centre: Point, text: str, font_size: int, fill: str) -> None:
        (baseline,) = self._scale_points([centre + 0.5j * font_size * CAP_HEIGHT_RATIO])
        self._draw.text(baseline, text, fill, _load_font(font_size * self._scale), "ms")

    def rotate_contents(self, degrees: float, scale_factor: float) -> None:
        """Rotate the contents anticlockwise about the centre, and scale them by `scale_factor`."""
        centre = self.centre * self._scale
        inverse = 1j ** (degrees / 90) / scale_factor
        offset = centre - inverse * centre
        matrix = (inverse.real, -inverse.imag, offset.real, inverse.imag, inverse.real, offset.imag)
        rotated = self._image.transform(self._image.size, Image.Transform.AFFINE, matrix)
        self._image.paste(rotated)

    def to_sprite(self) -> Sprite:
        return self._image.convert("RGBa").reduce(self._scale)

    def _scale_corners(self, corners: Rectangle) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * self._scale) for edge in corners)
        return left, top, right - 1, bottom - 1

    def _scale_points(self, points: Iterable[Point]) -> list[tuple[float, float]]:
        return [
            (point.real * self._scale - 0.5, point.imag * self._scale - 0.5) for point in points
        ]

"""Draws sprites on an image in mode P, which saves quantizing and scaling the whole image."""

from collections.abc import Iterable
from itertools import chain
from math import ceil
from typing import TYPE_CHECKING, NamedTuple
from weakref import finalize

from PIL import Image, ImageDraw

from bot.presentation.rendering.arrows import Arrow, build_arrow_polygons
from bot.presentation.rendering.canvas import PlacedSpriteTuple, Sprite, threshold_mask
from bot.presentation.rendering.colour_table import ColourTable

if TYPE_CHECKING:
    from PIL._imaging import ImagingCore

MIN_ALPHA = 40
"""A more transparent pixel of a sprite is not drawn."""


class IndexedSprite(NamedTuple):
    pixels: ImagingCore
    mask: ImagingCore
    width: int
    height: int


class IndexedPainter:
    """Converts each sprite once, and keeps the result for as long as the sprite exists.

    Sprites and their positions are in layout coordinates, which `scale` converts to pixels.
    """

    def __init__(self, colour_table: ColourTable, scale: float = 1) -> None:
        self._colour_table, self._scale = colour_table, scale
        self._sprites: dict[tuple[int, str], IndexedSprite] = {}

    def get_pixel_size(self, size: tuple[int, int]) -> tuple[int, int]:
        return ceil(size[0] * self._scale), ceil(size[1] * self._scale)

    def convert_background(self, image: Image.Image) -> Image.Image:
        """Return the flat RGB `image`, scaled and in mode P."""
        scaled = image.resize(self.get_pixel_size(image.size), Image.Resampling.NEAREST)
        return self._colour_table.quantize_image(scaled)

    def paste_sprites(
        self, image: Image.Image, placed_sprites: Iterable[PlacedSpriteTuple], matte: str
    ) -> None:
        """Draw on `image`, which must come from `convert_background`.

        Mode P cannot blend, so translucent pixels are blended with the colour `matte` instead of
        `image`.
        """
        # `Image.paste` validates its arguments, which takes longer than pasting a small sprite.
        scale, paste = self._scale, image.im.paste
        for sprite, (left, top, _, _) in placed_sprites:
            key = id(sprite), matte
            if (indexed := self._sprites.get(key)) is None:
                indexed = self._sprites[key] = self._convert_sprite(sprite, matte)
                finalize(sprite, self._sprites.pop, key, None)
            pixels, mask, width, height = indexed
            x, y = round(left * scale), round(top * scale)
            paste(pixels, (x, y, x + width, y + height), mask)

    def draw_arrows(self, image: Image.Image, arrows: Iterable[Arrow]) -> None:
        """Draw `arrows` without anti-aliasing. Their colours must be in the colour table."""
        draw = ImageDraw.Draw(image)
        parts = [build_arrow_polygons(arrow, self._scale) for arrow in arrows]
        for coordinates, colour in chain(
            *(shaft for shaft, _ in parts), *(head for _, head in parts)
        ):
            draw.polygon(coordinates, self._colour_table.get_index(colour))

    def _convert_sprite(self, sprite: Sprite, matte: str) -> IndexedSprite:
        # Unlike Lanczos, Hamming does not overshoot, so premultiplied colours stay valid.
        sprite = sprite.resize(self.get_pixel_size(sprite.size), Image.Resampling.HAMMING)
        colours = Image.new("RGB", sprite.size, matte)
        colours.paste(sprite, mask=sprite)
        mask = threshold_mask(sprite.getchannel("a"), MIN_ALPHA)
        return IndexedSprite(self._colour_table.quantize_image(colours).im, mask.im, *sprite.size)

"""Fixed colour tables, for boards that are encoded as indexed PNG."""

from collections.abc import Iterable

from PIL import Image, ImageColor

from bot.presentation.rendering import palette
from bot.presentation.rendering.palette import SIDE_COLOURS

Blend = tuple[str, str]
"""Two colours that meet at anti-aliased edges, such as a text's colour and its background."""

BLEND_FRACTIONS = (1 / 3, 2 / 3)
MAX_COLOUR_COUNT = 256

_SHARED_COLOURS = (
    *(palette.INK, palette.PAPER, palette.NAVY, palette.SLATE, palette.MIST, palette.GOLD),
    *(palette.RED, palette.DARK_RED, palette.BLUE, palette.GREEN, palette.LIME),
    *(palette.SAND, palette.DUNE, palette.SCRUB, palette.EARTH, palette.UMBER),
    *(palette.SHALLOW_WATER, palette.DEEP_WATER, palette.FOAM, palette.ROUNDEL_BLUE),
    *(colour for colours in SIDE_COLOURS.values() for colour in colours),
)
_SHARED_BLENDS = (
    (palette.INK, palette.PAPER),
    (palette.RED, palette.PAPER),
    (palette.UMBER, palette.SAND),
)


class ColourTable:
    """The shared palette, a game's own `colours`, and two intermediate colours for each blend.

    Each extra colour makes edges smoother and the file larger.
    """

    def __init__(self, colours: Iterable[str] = (), blends: Iterable[Blend] = ()) -> None:
        entries = [_parse_colour(colour) for colour in (*_SHARED_COLOURS, *colours)]
        for first, second in (*_SHARED_BLENDS, *blends):
            channels = list(zip(_parse_colour(first), _parse_colour(second), strict=True))
            entries += [
                bytes(round(start + (end - start) * fraction) for start, end in channels)
                for fraction in (0, 1, *BLEND_FRACTIONS)
            ]
        unique_entries = dict.fromkeys(entries)
        if len(unique_entries) > MAX_COLOUR_COUNT:
            raise ValueError(
                f"A colour table holds {MAX_COLOUR_COUNT} colours, not {len(unique_entries)}"
            )
        self._indexes = {entry: index for index, entry in enumerate(unique_entries)}
        self._palette_image = Image.new("P", (1, 1))
        self._palette_image.putpalette(b"".join(unique_entries))

    def get_index(self, colour: str) -> int:
        return self._indexes[_parse_colour(colour)]

    def quantize_image(self, image: Image.Image) -> Image.Image:
        """Return the RGB `image` in mode P, with each pixel mapped to the nearest colour."""
        # Dithering would turn flat areas into noise, which does not compress.
        return image.quantize(palette=self._palette_image, dither=Image.Dither.NONE)


def _parse_colour(colour: str) -> bytes:
    return bytes(ImageColor.getrgb(colour)[:3])

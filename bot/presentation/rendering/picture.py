"""An encoded image with its alt text, ready to attach to a message."""

from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple

from PIL.Image import Image

MAX_ALT_TEXT_LENGTH = 1024
MAX_IMAGE_BYTES = 130_000
"""The limit that tests and benchmarks check, even for the most crowded board."""
PNG_COMPRESSION_LEVEL = 2
"""Level 1 is 40% larger. Level 4 is 8% smaller, and takes twice as long."""


class Picture(NamedTuple):
    data: bytes
    filename: str
    description: str

    @property
    def alt_text(self) -> str:
        """The description, truncated to Discord's limit."""
        if len(self.description) <= MAX_ALT_TEXT_LENGTH:
            return self.description
        return self.description[: MAX_ALT_TEXT_LENGTH - 1].rpartition(" ")[0] + "…"


def select_alt_text(descriptions: Iterable[str]) -> str:
    """Return the first of `descriptions` within `MAX_ALT_TEXT_LENGTH`, or else the last."""
    for text in descriptions:
        if len(text) <= MAX_ALT_TEXT_LENGTH:
            break
    return text


def encode_png(
    image: Image, description: str, compression_level: int = PNG_COMPRESSION_LEVEL
) -> Picture:
    """Encode `image`, which should be flat art that a `ColourTable` has converted to mode P."""
    buffer = BytesIO()
    image.save(buffer, "PNG", compress_level=compression_level)
    return Picture(buffer.getvalue(), "board.png", description)

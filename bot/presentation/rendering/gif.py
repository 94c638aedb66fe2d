"""Encodes an animated GIF from a stream of frames."""

from collections.abc import Iterable, Sequence
from io import BytesIO

from PIL import Image

COLOUR_COUNT = 255
"""Leaves one palette entry for the transparent colour that marks an unchanged pixel."""
DISPOSAL_KEEP_FRAME = 1


def build_palette(samples: Sequence[Image.Image]) -> Image.Image:
    """Return an image whose palette suits `samples`, which must all have the same size."""
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for row_index, sample in enumerate(samples):
        sheet.paste(sample, (0, row_index * height))
    return sheet.quantize(COLOUR_COUNT, Image.Quantize.FASTOCTREE)


def encode_gif(
    frames: Iterable[Image.Image], palette: Image.Image, durations_ms: Sequence[int]
) -> bytes:
    """Return a looping GIF of the non-empty `frames`, in the colours of `palette`.

    `frames` is consumed lazily, so a generator keeps only a few in memory. Identical consecutive
    frames become one, with the sum of their `durations_ms`.
    """
    # With one palette and no dithering, the map is equal in every frame and is stored once.
    quantized = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    buffer = BytesIO()
    next(quantized).save(
        buffer,
        "GIF",
        save_all=True,
        append_images=quantized,
        duration=list(durations_ms),
        loop=0,
        disposal=DISPOSAL_KEEP_FRAME,
    )
    return buffer.getvalue()

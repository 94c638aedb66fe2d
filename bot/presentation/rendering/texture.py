"""Procedural textures for land and water."""

from random import Random

from PIL import Image


def generate_noise(rng: Random, size: tuple[int, int], cell_sizes: tuple[int, ...]) -> Image.Image:
    """Return greyscale noise with an octave for each of `cell_sizes`, in decreasing weight."""
    image = Image.new("L", size)
    for octave, cell_size in enumerate(cell_sizes):
        grid_size = (size[0] // cell_size, size[1] // cell_size)
        layer = Image.frombytes("L", grid_size, rng.randbytes(grid_size[0] * grid_size[1]))
        layer = layer.resize(size, Image.Resampling.BICUBIC)
        image = Image.blend(image, layer, 1 / (2 ** (octave + 1) - 1))
    return image


def build_contrast_table(threshold: int, gain: float) -> list[int]:
    """Return a lookup table that maps levels up to `threshold` to 0, and scales the rest
    by `gain`.
    """
    return [min(255, max(0, round((level - threshold) * gain))) for level in range(256)]

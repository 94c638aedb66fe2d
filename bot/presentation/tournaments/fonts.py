"""The reports' font: loading, glyph coverage and fitting text to a width."""

import unicodedata
from functools import lru_cache

from PIL import ImageFont

from assets import ASSETS_DIRECTORY
from bot.presentation.rendering.name_fitting import split_namesake_suffix

MIN_FONT_SIZE = 24
"""A phone shows the image at half scale, where smaller text is illegible."""

NONCHARACTER = "\uffff"
IGNORED_CATEGORIES = ("So", "Sk", "Cf", "Cc", "Me")
"""The Unicode categories of emoji and invisible characters, which are stripped from names."""
EMOJI_VARIATION_SELECTOR = "\ufe0f"


@lru_cache(maxsize=32)
def load_font(font_size: int, bold: bool = True) -> ImageFont.FreeTypeFont:
    weight = "Bold" if bold else "SemiBold"
    return ImageFont.truetype(
        ASSETS_DIRECTORY / "fonts" / f"BarlowCondensed-{weight}.ttf", font_size
    )


def to_drawable_name(name: str) -> str | None:
    """Return `name` without `IGNORED_CATEGORIES`, or None if the font lacks one of its glyphs."""
    normalised = " ".join(unicodedata.normalize("NFKC", name).split()).replace(
        EMOJI_VARIATION_SELECTOR, ""
    )
    filtered = "".join(
        character
        for character in normalised
        if character.isascii() or unicodedata.category(character) not in IGNORED_CATEGORIES
    )
    stem, _ = split_namesake_suffix(filtered)
    return filtered.strip() if stem.strip() and all(map(_has_glyph, filtered)) else None


def fit_text(
    text: str, font_size: int, max_width: float, bold: bool
) -> tuple[str, ImageFont.FreeTypeFont]:
    """Return `text` and a font that fit `max_width`, by shrinking and then by truncating."""
    while font_size > MIN_FONT_SIZE and load_font(font_size, bold).getlength(text) > max_width:
        font_size -= 2
    font = load_font(font_size, bold)
    text, suffix = split_namesake_suffix(text)
    while len(text) > 1 and font.getlength(text + suffix) > max_width:
        text = text.removesuffix("…")[:-1].rstrip() + "…"
    return text + suffix, font


@lru_cache(maxsize=4096)
def _has_glyph(character: str) -> bool:
    return character == " " or _render_glyph_mask(character) != _render_glyph_mask(NONCHARACTER)


def _render_glyph_mask(character: str) -> bytes:
    return bytes(load_font(MIN_FONT_SIZE).getmask(character))

"""Fits a user's name into an image, in a font that has only Latin letters."""

import re
from functools import lru_cache
from itertools import chain
from unicodedata import normalize

from bot.presentation.rendering.canvas import measure_text_width

UNSUPPORTED_CHARACTERS = re.compile(r"[^ -~À-žȘ-ț]|[ĲĸĿŉ]")
MAX_NAME_LENGTH = 24
_NAMESAKE_SUFFIX = re.compile(r" \(\d+\)$")


def split_namesake_suffix(name: str) -> tuple[str, str]:
    """Split "Alex (12)" into "Alex" and " (12)". The suffix may be empty."""
    stem = _NAMESAKE_SUFFIX.sub("", name)
    return stem, name[len(stem) :]


@lru_cache(maxsize=128)
def truncate_name(name: str, font_size: int, max_width: int) -> str:
    """Return `name` truncated to `max_width`, at a word boundary if possible.

    Return an empty string if the font lacks at least half of its letters.
    """
    name = " ".join(normalize("NFKC", name).replace("#", " ").split())
    supported = " ".join(UNSUPPORTED_CHARACTERS.sub("", name).split())
    if 2 * sum(map(str.isalnum, supported)) <= sum(map(str.isalnum, name)):
        return ""
    word_prefixes = (
        supported[:end] for end in range(len(supported) - 1, 2, -1) if supported[end] == " "
    )
    truncations = (
        supported[:end].rstrip() + "…" for end in range(min(len(supported), MAX_NAME_LENGTH), 0, -1)
    )
    options = chain([supported], word_prefixes, truncations)
    return next(
        (option for option in options if measure_text_width(option, font_size) <= max_width), ""
    )

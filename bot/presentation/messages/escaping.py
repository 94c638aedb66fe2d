"""Sanitises user input for display in Discord."""

import re
import unicodedata

from engine.core.bidi import isolate_text, strip_bidi_controls

_MARKUP = re.compile(r"[\\*_~`|<>#\[\]:]|^[-+]|(?:(?<=^\d)|(?<=^\d\d))\.|\.(?=\w+/)")


def strip_control_characters(text: str) -> str:
    """Return `text` without the characters that could break a line or reverse its direction."""
    control_categories = {"Cc", "Zl", "Zp"}
    bidi_controls = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    characters = (
        character
        for character in text
        if unicodedata.category(character) not in control_categories
        and unicodedata.bidirectional(character) not in bidi_controls
    )
    return "".join(characters).strip()


def escape_text(text: str) -> str:
    """Return `text` escaped so that it produces no formatting, link or mention."""
    return isolate_text(escape_markup(strip_bidi_controls(text)))


def escape_markup(text: str) -> str:
    """Escape a whole line, whose user text is already isolated."""
    return escape_mentions(_MARKUP.sub(r"\\\g<0>", text))


def escape_mentions(text: str) -> str:
    return text.replace("@", "@\N{ZERO WIDTH SPACE}")

"""Splits a typed order into tokens."""

import re
from collections.abc import Sequence

from engine.core.text import to_slug

Tokens = Sequence[str]

STOP_WORDS = frozenset(
    to_slug(
        "move moves moved send march marches drive drives go goes sail sails ship by sea the and "
        "with plus from at in on hex all everyone everything stack then please back road a both "
        "advance advances retreat retreats"
    ).split("-")
)
DESTINATION_PREPOSITIONS = ("to", "into", "onto", "toward", "towards")


def tokenise_text(text: str) -> list[str]:
    # Remove the bearing from the bot's own format, "1610 (1 SE of Msus)".
    text = re.sub(r"\(\d+ [NESW]+ of [^()]*\)", " ", text, flags=re.IGNORECASE)
    normalised = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", to_slug(text)).replace(
        "armored", "armoured"
    )
    return normalised.split("-") if normalised else []


def remove_stop_words(tokens: Tokens) -> Tokens:
    return [token for token in tokens if token not in STOP_WORDS]

"""Parses the points and company types that users type into a modal."""

import re
import unicodedata

from engine.core.errors import InvalidInputError
from engine.core.text import to_slug

_POINTS_SUFFIX = r"\s*(?:p|pts?|points?)?\.?"
_INTEGER_PATTERN = re.compile(rf"(\d{{1,6}}|\d{{1,3}}[,.'’ ]\d{{3}}){_POINTS_SUFFIX}")
_THOUSANDS_PATTERN = re.compile(rf"(\d{{1,2}})(?:[.,](\d{{1,3}}))?\s*k{_POINTS_SUFFIX}")
_FORMATION_WORDS = ("company", "coy", "co", "squadron", "sqn", "kompanie", "compagnia")
_COMPANY_TYPE_SYNONYMS = {
    "panzer": "armoured",
    "panzergrenadier": "mechanised",
    "rifle": "infantry",
    "rifles": "infantry",
    "parachute": "airborne",
    "paras": "airborne",
    "armoured-car": "recon",
    "armored-car": "recon",
}


def parse_points(text: str) -> int:
    normalised = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if match := _INTEGER_PATTERN.fullmatch(normalised):
        return int(re.sub(r"\D", "", match[1]))
    if match := _THOUSANDS_PATTERN.fullmatch(normalised):
        return int(match[1] + (match[2] or "").ljust(3, "0"))
    raise InvalidInputError("Give the points as a whole number, such as 1500.")


def normalise_company_type(text: str) -> str:
    """Return `text` in the form that the rules look up: "Tank Company" becomes "tank"."""
    normalised = "-".join(word for word in to_slug(text).split("-") if word not in _FORMATION_WORDS)
    normalised = re.sub(r"^((?:mech|motor|airborne)\w*)-infantry$", r"\1", normalised)
    return _COMPANY_TYPE_SYNONYMS.get(normalised, normalised) or text

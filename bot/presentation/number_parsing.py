"""Parses the numbers that are typed into a modal."""

import re
import unicodedata

from engine.core.errors import InvalidInputError
from engine.core.text import quote_input

_GROUPED_PATTERN = re.compile(r"-?[1-9]\d{0,2}([, ]\d{3})+")
_NUMBER_PATTERN = re.compile(r"[-+]?(\d{1,9}([.,]\d{1,9})?|[.,]\d{1,9})")


def parse_number(raw_text: str, label: str, minimum: float, maximum: float) -> float:
    """Return the number in `raw_text`, or raise an `InvalidInputError` that names `label`."""
    text = unicodedata.normalize("NFKC", raw_text).strip().replace("\N{MINUS SIGN}", "-")
    if _GROUPED_PATTERN.fullmatch(text):
        text = re.sub("[, ]", "", text)
    if _NUMBER_PATTERN.fullmatch(text):
        number = float(text.replace(",", "."))
        if minimum <= number <= maximum:
            return number
    raise InvalidInputError(
        f"{label} must be a number from {minimum:,g} to {maximum:,g}, not {quote_input(raw_text)}."
    )


def parse_integer(raw_text: str, label: str, minimum: int, maximum: int) -> int:
    number = parse_number(raw_text, label, minimum, maximum)
    # "1.000" could be either 1 or 1000.
    if not number.is_integer() or "." in raw_text:
        raise InvalidInputError(f"{label} must be a whole number, not {quote_input(raw_text)}.")
    return int(number)


def parse_optional_integer(raw_text: str, label: str, minimum: int, maximum: int) -> int | None:
    """Return None if `raw_text` is blank."""
    return parse_integer(raw_text, label, minimum, maximum) if raw_text.strip() else None

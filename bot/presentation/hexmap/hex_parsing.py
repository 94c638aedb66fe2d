"""Parses a typed hex number."""

import re
from collections.abc import Sequence

from engine.hexgrid.coordinates import Hex


def parse_hex_number(tokens: Sequence[str]) -> Hex | None:
    digits = re.fullmatch(r"[0-9]{3,4}|[0-9]{1,2} [0-9]{2}", " ".join(tokens))
    return int(digits[0].replace(" ", "")) if digits else None

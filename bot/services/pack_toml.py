"""Parses a pack's TOML, and rejects values that are too large or too deep to process."""

import re
import sys
import tomllib
from typing import Any

# These also apply to stored packs, so they must never be lowered.
MAX_INTEGER = 999_999
MAX_DEPTH = 32

_TOO_LARGE_MESSAGE = f"the number is too large; keep it from -{MAX_INTEGER} to {MAX_INTEGER}"
_TOO_DEEP_MESSAGE = f"arrays and tables are nested more than {MAX_DEPTH} levels deep"
_CAUSE_BY_PATTERN = {
    "[“”\N{LEFT SINGLE QUOTATION MARK}’„]": 'write straight quotation marks ("), not curly ones',
    "[\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]": "retype the no-break space as a plain one",
    r"\N{GRAVE ACCENT}": "remove the code block's lines of backticks around the pack",
    r"\{\\rtf": "save it as plain text, not rich text",
    "\r": "save it with Windows or Unix line endings",
}
"""What editors and chat clients insert, by a pattern that matches at the error's position."""


class TomlError(ValueError):
    """The message names the invalid line or field, if it is known."""


def parse_toml(source: str) -> dict[str, Any]:
    try:
        data = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise TomlError(f"it is not valid TOML: {error}{_describe_cause(error)}") from None
    except RecursionError:
        raise TomlError(_TOO_DEEP_MESSAGE) from None
    except ValueError:
        # `int` rejects a long literal, and tomllib passes that on without a position.
        literal = re.search(rf"(?<![\d_])(?:\d_?){{{sys.get_int_max_str_digits() + 1}}}", source)
        line_number = source.count("\n", 0, literal.start() if literal else 0) + 1
        raise TomlError(f"line {line_number}: {_TOO_LARGE_MESSAGE}") from None
    _check_bounds(data, "", 0)
    return data


def _describe_cause(error: tomllib.TOMLDecodeError) -> str:
    for pattern, cause in _CAUSE_BY_PATTERN.items():
        if re.compile(pattern).match(error.doc, error.pos):
            return f"; {cause}"
    return ""


def _check_bounds(value: object, path: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TomlError(f"{path}: {_TOO_DEEP_MESSAGE}")
    if isinstance(value, dict):
        for key, item in value.items():
            _check_bounds(item, f"{path}.{key}" if path else key, depth + 1)
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            _check_bounds(item, f"{path}[{number}]", depth + 1)
    elif isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise TomlError(f"{path}: {_TOO_LARGE_MESSAGE}")

"""Parses a range of quiet hours."""

import re

from engine.core.errors import InvalidInputError
from engine.core.text import to_slug

_TIME_REGEX = r"(\d{1,2})(?:[:.h]?(\d\d))?\s*(am|pm|h)?"
_MERIDIEMS = ("am", "pm")
_RANGE_PATTERN = re.compile(rf"{_TIME_REGEX}\s*(?:-|–|—|to|until)\s*{_TIME_REGEX}")


def parse_quiet_hours(text: str) -> tuple[int, int] | None:
    """Return the start and end in minutes after midnight, or None for "off".

    `text` is a range such as "22-7", "22:30 to 06:00" or "10pm-7am".
    """
    if to_slug(text) in ("off", "none", "no", "never"):
        return None
    if match := _RANGE_PATTERN.fullmatch(text.strip().casefold()):
        start, end = _parse_minutes(*match.groups()[:3]), _parse_minutes(*match.groups()[3:])
        if start is not None and end is not None and start != end:
            if _is_ambiguous(match, start, end):
                raise InvalidInputError(
                    "Is that morning or evening? Write it as `22:00-07:00` or `10pm-7am`."
                )
            return start, end
    raise InvalidInputError(
        "Give quiet hours as two different times, such as `22:00-07:00`, or `off`."
    )


def _is_ambiguous(match: re.Match[str], start: int, end: int) -> bool:
    """Return whether the range's start could be am or pm, as in "11:00-7:00" and "9-11pm"."""
    if match[3] in _MERIDIEMS or match[6] in _MERIDIEMS:
        return not (match[3] in _MERIDIEMS and match[6] in _MERIDIEMS)
    if match[1].startswith("0") or int(match[1]) > 12 or int(match[4]) > 12:
        return False
    # "1-7" is a night as written, but "9-11" could start in the evening.
    return end < start or start >= 7 * 60


def _parse_minutes(hour: str, minute: str | None, meridiem: str | None) -> int | None:
    hours, minutes = int(hour), int(minute or 0)
    if minutes > 59 or hours > (12 if meridiem in _MERIDIEMS else 24):
        return None
    if meridiem in _MERIDIEMS:
        hours = hours % 12 + 12 * (meridiem == "pm")
    return hours % 24 * 60 + minutes

"""Loads the time zone that a stored key names."""

from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

# IANA's EST has no daylight saving time, but users who stored it meant New York.
REPLACED_KEYS = {"EST": "America/New_York"}


def load_zone(key: str) -> tzinfo:
    """Return the time zone for a stored `key`."""
    if key.startswith(("UTC+", "UTC-")):
        return timezone(datetime.strptime(key, "UTC%z").utcoffset() or timedelta())
    return ZoneInfo(REPLACED_KEYS.get(key, key))

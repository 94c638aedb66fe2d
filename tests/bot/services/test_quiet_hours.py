from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.models.user import User
from bot.services.quiet_hours import adjust_reminder_time, find_quiet_interval

USER_WITH_QUIET_HOURS = User(1, 1, "Ann", None, False, "dm", "Europe/Berlin", 22 * 60, 7 * 60, 0)


def get_march_timestamp(day, hour, minute=0):
    """Return a Unix time in March 2027 in Berlin, where daylight saving starts on the 28th."""
    return int(datetime(2027, 3, day, hour, minute, tzinfo=ZoneInfo("Europe/Berlin")).timestamp())


@pytest.mark.parametrize(
    ("key", "utc_start"),
    [("UTC+05:45", "16:15"), ("UTC-03:30", "01:30"), ("Etc/GMT-2", "20:00"), ("EST", "02:00")],
)
def test_quiet_interval_uses_the_stored_zone(key, utc_start):
    start = int(datetime.fromisoformat(f"2027-07-01T{utc_start}Z").timestamp())
    assert find_quiet_interval(USER_WITH_QUIET_HOURS._replace(zone=key), start + 60) == (
        start,
        start + 9 * 3600,
    )


@pytest.mark.parametrize(
    ("scheduled_time", "now", "deadline", "expected"),
    [
        (
            get_march_timestamp(27, 12),
            get_march_timestamp(25, 9),
            get_march_timestamp(28, 0),
            get_march_timestamp(27, 12),
        ),
        (
            get_march_timestamp(28, 6, 30),
            get_march_timestamp(25, 9),
            get_march_timestamp(28, 18),
            get_march_timestamp(27, 21, 45),
        ),
        (
            get_march_timestamp(28, 7),
            get_march_timestamp(25, 9),
            get_march_timestamp(28, 18),
            get_march_timestamp(28, 7),
        ),
        (
            get_march_timestamp(28, 4),
            get_march_timestamp(27, 23),
            get_march_timestamp(28, 9),
            get_march_timestamp(28, 7),
        ),
        (
            get_march_timestamp(28, 1),
            get_march_timestamp(27, 23),
            get_march_timestamp(28, 5),
            get_march_timestamp(28, 1),
        ),
    ],
)
def test_reminder_avoids_quiet_hours_and_precedes_the_deadline(
    scheduled_time, now, deadline, expected
):
    assert adjust_reminder_time(USER_WITH_QUIET_HOURS, scheduled_time, now, deadline) == expected

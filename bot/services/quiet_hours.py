"""Finds a user's quiet hours, and moves reminders out of them."""

from datetime import datetime, time, timedelta

from bot.models.user import User
from bot.services.time_zones import load_zone
from engine.competition.time_controls import MINUTE

REMINDER_LEAD_SECONDS = 15 * MINUTE


def find_quiet_interval(user: User, timestamp: int) -> tuple[int, int] | None:
    """Return the start and end of the user's quiet hours, if `timestamp` is within them."""
    if user.zone is None or user.quiet_from is None or user.quiet_until is None:
        return None
    zone = load_zone(user.zone)
    length = timedelta(minutes=(user.quiet_until - user.quiet_from) % (24 * 60))
    for days_ago in (0, 1):
        day = datetime.fromtimestamp(timestamp, zone).date() - timedelta(days=days_ago)
        start = datetime.combine(day, time(*divmod(user.quiet_from, 60)), zone)
        if start.timestamp() <= timestamp < (end := (start + length).timestamp()):
            return int(start.timestamp()), int(end)
    return None


def adjust_reminder_time(user: User, scheduled_time: int, now: int, deadline: int) -> int:
    """Return `scheduled_time`, moved before any quiet hours, or after them if they have begun."""
    quiet_interval = find_quiet_interval(user, scheduled_time)
    if quiet_interval is None:
        return scheduled_time
    start, end = quiet_interval
    if start > now:
        return max(now, start - REMINDER_LEAD_SECONDS)
    return end if end < deadline else scheduled_time

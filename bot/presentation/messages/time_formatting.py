"""Formats timestamps, durations, time controls and deadlines."""

from bot.services.matches.match_view import ClockView
from engine.competition.time_controls import DAY, HOUR, MINUTE, TimeControl
from engine.core.text import format_count


def format_timestamp(timestamp: int, style: str = "R") -> str:
    """Return Discord markup that shows `timestamp` in each reader's time zone."""
    return f"<t:{timestamp}:{style}>"


def format_duration(seconds: int) -> str:
    """Return `seconds` in its two largest units."""
    units = [(HOUR, "hour"), (MINUTE, "minute"), (1, "second")]
    if seconds > 3 * DAY:
        units.insert(0, (DAY, "day"))
    while len(units) > 1 and seconds < units[0][0]:
        units.pop(0)
    parts: list[str] = []
    for unit_seconds, unit_name in units[:2]:
        count, seconds = divmod(seconds, unit_seconds)
        if count or not parts:
            parts.append(format_count(count, unit_name))
    return " ".join(parts)


def format_time_control(time_control: TimeControl) -> str:
    if not time_control.is_timed:
        return "Untimed"
    if time_control.is_live:
        return (
            f"Live: {format_duration(time_control.reserve)} each, plus "
            f"{format_duration(time_control.increment)} at each hand-over"
        )
    reserve_text = (
        f"plus {format_duration(time_control.reserve)} of extra time for the whole match"
        if time_control.reserve
        else "with no extra time"
    )
    allowance_text = format_duration(time_control.allowance)
    return f"{time_control.name.capitalize()}: {allowance_text} a turn, {reserve_text}"


def format_deadline(clock_view: ClockView) -> str | None:
    if clock_view.deadline is None:
        return None
    if clock_view.is_expired:
        return "⌛ Time is up."
    away_text = (
        f" Away until {format_timestamp(clock_view.away_until, 'f')}."
        if clock_view.away_until
        else ""
    )
    expiry_text = f"runs out {format_timestamp(clock_view.deadline)}.{away_text}"
    if clock_view.free_until:
        due_text = format_timestamp(clock_view.free_until)
        return f"⏱️ The move is due {due_text}. Extra time {expiry_text}"
    return f"⏱️ Time {expiry_text}"

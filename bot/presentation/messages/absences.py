"""The reply to `/away`, which says which clocks are stopped and for how long."""

from itertools import groupby

from bot.presentation.components import Button, ButtonStyle, SelectMenu, SelectOption
from bot.presentation.messages import escaping, text
from bot.presentation.messages.home_pages import HOME_BUTTON
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_duration, format_timestamp
from bot.services.absences import (
    MAX_ABSENCE_DAYS_PER_YEAR,
    AbsenceStatus,
    Exclusion,
    MatchProtection,
    TournamentAllowance,
)
from engine.competition.time_controls import DAY
from engine.core.text import format_count, join_words

MAX_LISTED_ALLOWANCES = 10
_EXCLUSION_TEXTS = {
    Exclusion.LIVE: "Not stopped in live play",
    Exclusion.NO_CLOCK: "No clock to stop",
    Exclusion.EXPIRED: "Not stopped, as your time is already up",
    Exclusion.NO_ALLOWANCE: "Not stopped, as the tournament has no vacations. Its officials can "
    "extend your table",
    Exclusion.ALLOWANCE_USED: "Not stopped, as the days allowed are used up",
    Exclusion.PLAYED_ON: "Running again, as you have moved",
}


def build_absence_message(absence: AbsenceStatus, *, was_requested: bool = False) -> Message:
    """`was_requested` means that the user has just asked for an absence."""
    if absence.until is not None:
        headline = f"**You are away until {format_timestamp(absence.until, 'f')}.**"
    elif was_requested:
        headline = "**You have no clock that I can stop,** so no days were spent."
    else:
        headline = "You are not away. Choose a number of days to stop your clocks."
    lines = [
        headline,
        *_format_match_lines(absence),
        *_list_early_restart_warning(absence),
        f"Outside tournaments you have {format_count(absence.days_left, 'day')} left of "
        f"{MAX_ABSENCE_DAYS_PER_YEAR} a year.",
        *map(_format_allowance, absence.allowances[:MAX_LISTED_ALLOWANCES]),
    ]
    if absence.until is None:
        return Message(text.join_lines(lines), [_build_days_menu(), [HOME_BUTTON]])
    note = "-# A move restarts your clock in that match. Come back early to keep the unused days."
    if absence.allowances:
        note += " A tournament game that opens meanwhile is stopped too, within its allowance."
    button = Button("I am back", build_custom_id("back"), ButtonStyle.SUCCESS)
    return Message(text.join_lines([*lines, note]), [[button, HOME_BUTTON]])


def _build_days_menu() -> SelectMenu:
    options = [
        SelectOption(format_count(day_count, "day"), str(day_count))
        for day_count in range(1, MAX_ABSENCE_DAYS_PER_YEAR + 1)
    ]
    return SelectMenu("Stop my clocks for…", build_custom_id("home-away"), options)


def _format_match_lines(absence: AbsenceStatus) -> list[str]:
    lines = []
    for state_text, group in groupby(sorted(absence.matches, key=_format_state), _format_state):
        labels = [_format_label(protection, absence.user_id) for protection in group]
        lines.append(f"- {state_text}: {join_words(labels)}")
    return lines


def _list_early_restart_warning(absence: AbsenceStatus) -> list[str]:
    ends = (protection.until for protection in absence.matches if protection.until)
    if absence.until is None or (earliest := min(ends, default=absence.until)) >= absence.until:
        return []
    return [
        f"⚠️ **A clock restarts before you are back,** on {format_timestamp(earliest, 'f')}, when "
        "the days allowed run out."
    ]


def _format_state(protection: MatchProtection) -> str:
    if protection.exclusion:
        return f"▶️ {_EXCLUSION_TEXTS[protection.exclusion]}"
    if protection.until is None:
        return "⏸️ Can be stopped"
    return f"⏸️ Stopped until {format_timestamp(protection.until, 'f')}"


def _format_label(protection: MatchProtection, user_id: int) -> str:
    record = protection.record
    opponents = [seat.user for seat in record.seats if seat.user.id != user_id]
    opponent_text = f" against {text.format_name(opponents[0])}" if len(opponents) == 1 else ""
    return f"match {record.id}{opponent_text}"


def _format_allowance(allowance: TournamentAllowance) -> str:
    days, remainder = divmod(allowance.seconds_left, DAY)
    left_text = format_duration(allowance.seconds_left) if remainder else format_count(days, "day")
    return (
        f"🏆 In **{escaping.escape_text(allowance.name)}** you have {left_text} left of "
        f"{format_count(allowance.days, 'day')}."
    )

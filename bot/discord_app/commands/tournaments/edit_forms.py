"""The modals of the officials' panel: the settings that each shows, and how it parses them."""

from collections.abc import Callable, Mapping, Sequence
from copy import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from bot.discord_app.commands.invitations import build_time_control
from bot.discord_app.commands.tournaments import validation
from bot.models.tournament import TournamentConfig
from bot.presentation.components import TextInput
from bot.presentation.number_parsing import parse_integer, parse_number, parse_optional_integer
from bot.services.tournaments.vacations import MAX_VACATION_DAYS, resolve_vacation_days
from engine.competition.time_controls import DAY, HOUR, MINUTE
from engine.competition.tournament import MAX_ENTRANTS, MAX_ROUND_ROBIN_ENTRANTS, MAX_SWISS_ROUNDS
from engine.competition.tournament.rules import MIN_DIVISION_SIZE
from engine.core.errors import InvalidInputError

MAX_RATING = 9999


class Form(NamedTuple):
    title: str
    parent_step: str
    """The step that is shown after the form."""
    list_inputs: Callable[[TournamentConfig], Sequence[TextInput]]
    apply_values: Callable[..., TournamentConfig]
    """Takes the config and the value of each input."""


def edit_rules(config: TournamentConfig, **changes: Any) -> TournamentConfig:
    return config.with_changes(rules=replace(config.rules, **changes))


def _build_number_input(label: str, value: float | None, placeholder: str = "") -> TextInput:
    """Return an input that is optional if `placeholder` describes a blank value."""
    default = "" if value is None else f"{value:g}"
    return TextInput(label, placeholder, default, max_length=12, required=not placeholder)


def _list_name_inputs(config: TournamentConfig) -> list[TextInput]:
    # A season's number can take the name past the limit, and Discord rejects a longer default.
    return [TextInput("Name", "", config.name, max(validation.MAX_NAME_LENGTH, len(config.name)))]


def format_start_input(config: TournamentConfig) -> str:
    if config.starts is None:
        return ""
    return f"{datetime.fromtimestamp(config.starts, UTC):%Y-%m-%d %H:%M} UTC"


def _list_start_inputs(config: TournamentConfig) -> list[TextInput]:
    placeholder = "Such as “in 3 days” or “Friday 19:00”. Blank: you start it yourself"
    return [TextInput("Start", placeholder, format_start_input(config), 60, required=False)]


def _apply_swiss(config: TournamentConfig, rounds: str, cut: str) -> TournamentConfig:
    return edit_rules(
        config,
        rounds=parse_optional_integer(rounds, "The number of rounds", 1, MAX_SWISS_ROUNDS),
        cut=parse_optional_integer(cut, "The cut", 0, MAX_ENTRANTS) or 0,
    )


def _apply_division_size(config: TournamentConfig, size: str) -> TournamentConfig:
    limits = MIN_DIVISION_SIZE, MAX_ROUND_ROBIN_ENTRANTS
    return edit_rules(config, division_size=parse_integer(size, "The division size", *limits))


def _list_limit_inputs(config: TournamentConfig) -> list[TextInput]:
    pace = config.match_config.pace
    round_input = _build_number_input(
        "Days in a round (round_days)",
        config.round_length / DAY if config.fixed_rounds else None,
        "Blank: until its games end",
    )
    if pace.is_live:
        return [_build_number_input("Minutes for each player", pace.reserve // MINUTE), round_input]
    return [
        _build_number_input("Hours of extra time for each player", pace.reserve // HOUR),
        round_input,
        _build_number_input("Days of vacation for each player", config.vacation_days),
    ]


def _apply_limits(
    config: TournamentConfig, reserve: str, round_days: str, vacation: str | None = None
) -> TournamentConfig:
    pace = config.match_config.pace
    if pace.is_live != (vacation is None):
        raise InvalidInputError("The pace has changed since you opened that form. Open it again.")
    if pace.is_live:
        limits = validation.MIN_LIVE_MINUTES, validation.MAX_LIVE_MINUTES
        pace = build_time_control(pace.name, None, parse_integer(reserve, "The minutes", *limits))
    else:
        hours = parse_integer(reserve, "The extra time", 0, validation.MAX_RESERVE_HOURS)
        pace = build_time_control(pace.name, hours, None)
    if is_fixed := bool(round_days.strip()):
        day_limits = validation.MIN_ROUND_DAYS, validation.MAX_ROUND_DAYS
        day_count = parse_number(round_days, "The length of a round", *day_limits)
        config = config.with_changes(round_length=round(day_count * DAY))
    vacation_days = parse_optional_integer(vacation or "", "The vacation", 0, MAX_VACATION_DAYS)
    return config.with_changes(
        match_config=config.match_config.with_changes(pace=pace),
        fixed_rounds=is_fixed,
        vacation_days=resolve_vacation_days(vacation_days, pace, fixed_rounds=is_fixed),
    )


def _apply_ratings(config: TournamentConfig, lowest: str, highest: str) -> TournamentConfig:
    minimum = parse_optional_integer(lowest, "The lowest rating", 0, MAX_RATING)
    maximum = parse_optional_integer(highest, "The highest rating", 0, MAX_RATING)
    if minimum is not None and maximum is not None and minimum > maximum:
        raise InvalidInputError(f"The lowest rating, {minimum}, is above the highest, {maximum}.")
    restrictions = config.restrictions.with_changes(min_rating=minimum, max_rating=maximum)
    return config.with_changes(restrictions=restrictions)


FORMS: Mapping[str, Form] = {
    "name": Form(
        "Name",
        "edit",
        _list_name_inputs,
        lambda config, name: config.with_changes(name=name.strip()),
    ),
    # The caller parses the start, since that needs a time zone and a worker thread.
    "start": Form(
        "Start time", "edit", _list_start_inputs, lambda config, at: config.with_changes(starts=at)
    ),
    "cap": Form(
        "Cap",
        "edit",
        lambda config: [_build_number_input("The most players who can join", config.rules.cap)],
        lambda config, cap: edit_rules(config, cap=parse_integer(cap, "The cap", 2, MAX_ENTRANTS)),
    ),
    "swiss": Form(
        "Rounds and cut",
        "format",
        lambda config: [
            _build_number_input("Swiss rounds", config.rules.rounds, "Blank: to suit the field"),
            _build_number_input(
                "Players in a final knockout: 2, 4, 8…", config.rules.cut or None, "Blank: none"
            ),
        ],
        _apply_swiss,
    ),
    "divisions": Form(
        "Division size",
        "format",
        lambda config: [
            _build_number_input("The most players in a division", config.rules.max_division_size)
        ],
        _apply_division_size,
    ),
    "limits": Form("Time limits", "pace", _list_limit_inputs, _apply_limits),
    "rating": Form(
        "Rating range",
        "restrict",
        lambda config: [
            _build_number_input(label, value, "Blank: no limit. A newcomer is rated 1000")
            for label, value in (
                ("Lowest rating", config.restrictions.min_rating),
                ("Highest rating", config.restrictions.max_rating),
            )
        ],
        _apply_ratings,
    ),
}

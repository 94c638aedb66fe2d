"""The length of a round, and the deadlines that it gives to its games."""

from collections.abc import Sequence

from bot.models.match_metadata import Notification, NotificationType
from bot.models.tournament import TournamentConfig
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.ratings import has_played
from bot.services.tournaments.vacations import start_vacation
from engine.competition.time_controls import MINUTE, TimeControl, Timer

SETUP_DECISION_COUNT = 3
"""The decisions before a player's first turn: a bid, a mulligan and a placement."""


def get_default_round_length(time_control: TimeControl, turn_count: int) -> int:
    """Return the seconds in which both players use every allowance and their whole reserves."""
    decision_count = turn_count + SETUP_DECISION_COUNT
    return 2 * (
        time_control.reserve + decision_count * (time_control.allowance + time_control.increment)
    )


def has_format_1_default_length(config: TournamentConfig, turn_count: int) -> bool:
    """Format 1 stored a round's length, but not whether the organiser chose it."""
    time_control = config.match_config.pace
    if time_control.is_live:
        default = 2 * (time_control.reserve + turn_count * time_control.increment) + 40 * MINUTE
    else:
        default = (2 * turn_count + 1) * time_control.allowance
    return config.round_length == default


def prepare_game(
    unit_of_work: MatchUnitOfWork,
    round_end: int | None,
    extension: int,
    vacation_ends: Sequence[int],
) -> None:
    """Set up a new game. `extension` is the time added to the round before the game opened.

    `vacation_ends` has the game time until which each seat's clock is stopped.
    """
    for seat, record in enumerate(unit_of_work.seats):
        unit_of_work.update_clock(seat, unconfirmed=True)
        unit_of_work.reset_timer(seat, record.clock.timer.add_time(extension, unit_of_work.now))
    if round_end is not None:
        unit_of_work.set_round_timer(Timer(left=round_end - unit_of_work.now))
    for seat, until in enumerate(vacation_ends):
        if until > unit_of_work.now:
            start_vacation(unit_of_work, seat, until)


def upgrade_game(unit_of_work: MatchUnitOfWork, round_end: int | None) -> None:
    """Apply both rules to a game from format 1, whose players were shown only their clocks."""
    if unit_of_work.record.finished:
        return
    warning = unit_of_work.record.config.pace.warning
    for seat, record in enumerate(unit_of_work.seats):
        unit_of_work.update_clock(seat, unconfirmed=not has_played(unit_of_work.match, seat))
        if unit_of_work.seats[seat].clock.unconfirmed and record.awaiting is None:
            timer = unit_of_work.seats[1 - seat].clock.timer
            unit_of_work.reset_timer(1 - seat, timer.ensure_remaining(warning, unit_of_work.now))
            unit_of_work.notify_seat(
                seat, Notification(notification_type=NotificationType.UNCONFIRMED, seat=seat)
            )
    if round_end is not None:
        remaining_times = (
            record.clock.timer.get_remaining_seconds(unit_of_work.now) or 0
            for record in unit_of_work.seats
        )
        unit_of_work.set_round_timer(
            Timer(left=max(round_end - unit_of_work.now, warning, *remaining_times))
        )


def extend_game(unit_of_work: MatchUnitOfWork, seconds: int) -> None:
    """Add `seconds` to both clocks and to the round's end."""
    if unit_of_work.record.finished:
        return
    unit_of_work.record_activity()
    unit_of_work.postpone_round_end(seconds)
    for seat, record in enumerate(unit_of_work.seats):
        unit_of_work.reset_timer(seat, record.clock.timer.add_time(seconds, unit_of_work.now))

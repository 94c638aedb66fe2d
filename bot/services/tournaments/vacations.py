"""A tournament's vacation allowance, which an absence uses only while it stops a game's clock."""

from collections.abc import Iterable

from bot.models.match_metadata import Vacation
from bot.models.tournament import TournamentConfig
from bot.models.user import User
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import damage, entrants
from bot.store.transaction import Transaction
from engine.competition.time_controls import DAY, TimeControl
from engine.core.errors import InvalidInputError
from engine.core.game import Seat

DEFAULT_VACATION_DAYS = 7
MAX_VACATION_DAYS = 21


def resolve_vacation_days(days: int | None, pace: TimeControl, *, fixed_rounds: bool) -> int:
    """Return `days`, or the default, which is 0 if the organiser has chosen a fixed schedule."""
    if days is None:
        return 0 if pace.is_live or fixed_rounds else DEFAULT_VACATION_DAYS
    if days and pace.is_live:
        raise InvalidInputError("A live tournament has no vacations. Leave the vacation days out.")
    return days


def sum_vacation_seconds(vacations: Iterable[Vacation]) -> int:
    """Return the length of the union of `vacations`, so that concurrent games count once."""
    total = covered_until = 0
    for since, until in sorted(vacations):
        total += max(0, until - max(since, covered_until))
        covered_until = max(covered_until, until)
    return total


async def read_seconds_left(
    tx: Transaction, tournament_id: int, config: TournamentConfig, user_id: int, until: int
) -> int:
    """Return the user's allowance that is unused at the game time `until`."""
    if not config.allows_vacation:
        return 0
    match_ids = await entrants.list_player_matches(tx, tournament_id, user_id)
    vacations = [
        # The last activity of a finished match is its end.
        Vacation(since, min(end, until, record.metadata.active_at if record.finished else until))
        for record in await damage.read_partial_records(tx, match_ids)
        for seat in record.seats
        if seat.user.id == user_id
        for since, end in seat.clock.vacations
    ]
    return max(0, config.vacation_days * DAY - sum_vacation_seconds(vacations))


async def read_vacation_end(
    tx: Transaction, tournament_id: int, config: TournamentConfig, user: User, now: int
) -> int:
    """Return the game time up to which the allowance covers the user's absence, at least `now`."""
    if user.away_until <= now:
        return now
    return min(
        user.away_until, now + await read_seconds_left(tx, tournament_id, config, user.id, now)
    )


def start_vacation(unit_of_work: MatchUnitOfWork, seat: Seat, until: int) -> None:
    """Replace any current vacation of `seat` with one that ends at the game time `until`."""
    now = unit_of_work.now
    clock = unit_of_work.seats[seat].clock.with_vacation(now, until)
    # An early return never moves the round's end back, since the opponent may rely on it.
    delay = max(0, sum_vacation_seconds(clock.vacations) - clock.round_delay)
    unit_of_work.update_seat(seat, clock=clock.with_changes(round_delay=clock.round_delay + delay))
    if until > now:
        # Otherwise an opponent's timeout would count against a player who gave notice.
        unit_of_work.confirm_attendance(seat)
    if delay:
        unit_of_work.postpone_round_end(delay)
    unit_of_work.schedule_timer_and_reminder(seat)

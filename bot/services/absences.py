"""Absences, which stop a user's clocks within the yearly limit and each tournament's allowance."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.models.match_metadata import Notification, NotificationType
from bot.models.match_record import MatchRecord
from bot.models.user import DiscordIdentity, User
from bot.services.errors import AbsenceLimitError
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.tournaments import vacations
from bot.services.tournaments.repository import TournamentRepository, TournamentSnapshot
from bot.store import damage, matches, users
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, HOUR
from engine.core.errors import InvalidStateError, RateLimitError
from engine.core.game import Seat
from engine.core.text import format_count

MAX_ABSENCE_DAYS_PER_YEAR = 21
YEAR = 365 * DAY
MAX_ABSENCES_PER_HOUR = 3


class Exclusion(Enum):
    """Why an absence does not stop a match's clock."""

    LIVE = auto()
    NO_CLOCK = auto()
    EXPIRED = auto()
    NO_ALLOWANCE = auto()
    ALLOWANCE_USED = auto()
    PLAYED_ON = auto()


class MatchProtection(NamedTuple):
    record: MatchRecord
    """It has only public fields."""
    until: int | None
    """The Unix time until which the clock is stopped."""
    exclusion: Exclusion | None


class TournamentAllowance(NamedTuple):
    name: str
    days: int
    seconds_left: int
    """What remains after the current absence, if no further game opens."""


class AbsenceStatus(NamedTuple):
    user_id: int
    until: int | None
    """The Unix time at which the absence ends, or None if the user is not away."""
    days_left: int
    matches: Sequence[MatchProtection] = ()
    allowances: Sequence[TournamentAllowance] = ()


class _Limits(NamedTuple):
    """The seconds of absence that a user can take from now."""

    yearly: int
    by_tournament: Mapping[int, int]

    def get_seconds(self, record: MatchRecord) -> int:
        tournament_id = record.config.tournament
        return self.yearly if tournament_id is None else self.by_tournament.get(tournament_id, 0)


class AbsenceService:
    def __init__(self, tournament_repository: TournamentRepository) -> None:
        self._tournament_repository = tournament_repository
        self._repository = tournament_repository.match_repository
        self._database = tournament_repository.database

    async def get_absence(self, user_id: int) -> AbsenceStatus:
        tournaments = await self._list_tournaments(user_id)

        async def run_transaction(tx: Transaction) -> AbsenceStatus:
            if user := await users.find_by_id(tx, user_id):
                return await self._read_status(tx, user, tournaments)
            return AbsenceStatus(user_id, None, MAX_ABSENCE_DAYS_PER_YEAR)

        return await self._database.run_read(run_transaction)

    async def set_absence(self, identity: DiscordIdentity, days: int) -> AbsenceStatus:
        """Stop the user's clocks for `days` from now. 0 ends an absence, and refunds the rest.

        If no clock can be stopped, no absence begins.
        """
        current_time = self._repository.uptime.read_time()
        now, seconds = current_time.game_time, days * DAY
        user_id = await self._database.run_query(
            lambda tx: users.get_user_id(tx, identity.discord_id)
        )
        tournaments = await self._list_tournaments(user_id)

        async def run_transaction(tx: Transaction) -> _Limits | None:
            user = await users.upsert_user(tx, identity)
            await _require_change_allowed(tx, user, days, now)
            limits = await _read_limits(tx, user.id, tournaments, now, now)
            has_casual_clock = any(
                record.config.tournament is None and not self._find_exclusion(record, user.id, now)
                for record in await _read_running_matches(tx, user.id)
            )
            has_allowance = any(limits.by_tournament.values())
            if has_casual_clock and not has_allowance and seconds > limits.yearly:
                raise AbsenceLimitError(
                    f"You have {format_count(limits.yearly // DAY, 'day')} of absence left: the "
                    f"limit is {MAX_ABSENCE_DAYS_PER_YEAR} in any year."
                )
            if days and not (has_casual_clock or has_allowance or user.away_until > now):
                return None
            charged_seconds = min(seconds, limits.yearly) if has_casual_clock else 0
            await users.set_absence(tx, user.id, now, now + seconds, now + charged_seconds)
            return limits._replace(yearly=charged_seconds)

        stored_limits: list[_Limits | None] = []

        async def store_absence(tx: Transaction) -> None:
            stored_limits[:] = [await run_transaction(tx)]

        def apply_to_match(unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
            record, [limits] = unit_of_work.record, stored_limits
            if limits and not self._find_exclusion(record, record.seats[seat].user.id, now):
                until = now + min(seconds, limits.get_seconds(record))
                _stop_clock(unit_of_work, seat, until, is_return=days == 0)

        await self._repository.update_user_matches(
            identity.discord_id, store_absence, apply_to_match
        )
        return await self.get_absence(user_id)

    async def _list_tournaments(self, user_id: int) -> list[TournamentSnapshot]:
        """Return the tournaments in which the user has a game, or may yet have one."""
        return [
            snapshot
            for snapshot in await self._tournament_repository.list_entered(user_id)
            if not rules.is_knocked_out(snapshot.state, user_id)
        ]

    def _find_exclusion(self, record: MatchRecord, user_id: int, now: int) -> Exclusion | None:
        """Return why no allowance could stop the user's clock in the match, if so."""
        config, game = record.config, self._repository.catalogue.games.get(record.config.game)
        if not (game and config.pace.is_timed and select_mode(game, config.options).has_absences):
            return Exclusion.NO_CLOCK
        if config.pace.is_live:
            return Exclusion.LIVE
        clocks = (seat.clock for seat in record.seats if seat.user.id == user_id)
        return Exclusion.EXPIRED if any(clock.timer.is_expired(now) for clock in clocks) else None

    async def _read_status(
        self, tx: Transaction, user: User, tournaments: Sequence[TournamentSnapshot]
    ) -> AbsenceStatus:
        current_time = self._repository.uptime.read_time()
        now = current_time.game_time
        limits = await _read_limits(tx, user.id, tournaments, now, now + YEAR)
        configs = {it.record.id: it.record.config for it in tournaments}
        protections = []
        for record in await _read_running_matches(tx, user.id):
            seat = next(seat for seat in record.seats if seat.user.id == user.id)
            end, exclusion = (
                seat.get_absence_end(record.config),
                self._find_exclusion(record, user.id, now),
            )
            if exclusion is None and end <= now:
                if (
                    record.config.tournament
                    and record.config.tournament not in limits.by_tournament
                ):
                    exclusion = Exclusion.NO_ALLOWANCE
                elif seat.clock.playing_on and user.away_until > now:
                    exclusion = Exclusion.PLAYED_ON
                elif user.away_until > now or not limits.get_seconds(record):
                    exclusion = Exclusion.ALLOWANCE_USED
            until = current_time.to_wall_time(end) if end > now and not exclusion else None
            protections.append(MatchProtection(record, until, exclusion))
        return AbsenceStatus(
            user.id,
            current_time.to_wall_time(user.away_until) if user.away_until > now else None,
            limits.yearly // DAY,
            protections,
            [
                TournamentAllowance(configs[key].name, configs[key].vacation_days, seconds)
                for key, seconds in limits.by_tournament.items()
            ],
        )


async def _require_change_allowed(tx: Transaction, user: User, days: int, now: int) -> None:
    if days == 0 and user.away_until <= now:
        raise InvalidStateError("You are not away.")
    if days and await users.count_absences(tx, user.id, now - HOUR) >= MAX_ABSENCES_PER_HOUR:
        raise RateLimitError("You have changed your absence three times this hour. Try later.")


async def _read_running_matches(tx: Transaction, user_id: int) -> list[MatchRecord]:
    match_ids = await matches.list_by_player(tx, user_id, finished=False)
    records = await damage.read_partial_records(tx, sorted(match_ids))
    return [record for record in records if not record.damaged]


async def _read_limits(
    tx: Transaction, user_id: int, tournaments: Sequence[TournamentSnapshot], now: int, until: int
) -> _Limits:
    """Return what remains after the absences up to the game time `until`."""
    used_seconds = await users.sum_absence_seconds(tx, user_id, now - YEAR, until)
    return _Limits(
        max(0, MAX_ABSENCE_DAYS_PER_YEAR * DAY - used_seconds) // DAY * DAY,
        {
            record.id: await vacations.read_seconds_left(
                tx, record.id, record.config, user_id, until
            )
            for record, _ in tournaments
            if record.config.allows_vacation
        },
    )


def _stop_clock(unit_of_work: MatchUnitOfWork, seat: Seat, until: int, *, is_return: bool) -> None:
    """Stop the seat's clock until the game time `until`, or restart it if that is not later."""
    record, now = unit_of_work.seats[seat], unit_of_work.now
    is_away = until > now
    # A casual match that began during the absence has no vacation of its own.
    was_away = any(vacation.until > now for vacation in record.clock.vacations) or (
        is_return and unit_of_work.record.config.allows_absence
    )
    unit_of_work.update_clock(seat, playing_on=False, reminded=False)
    vacations.start_vacation(unit_of_work, seat, until)
    if not (is_away or was_away):
        return
    unit_of_work.notify_thread(
        Notification(
            notification_type=NotificationType.ABSENCE_STARTED
            if is_away
            else NotificationType.ABSENCE_ENDED,
            seat=seat,
            timestamp=unit_of_work.match.loaded_at.to_wall_time(until),
        )
    )

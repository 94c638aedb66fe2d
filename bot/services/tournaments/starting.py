"""Opens a tournament's check-in, and starts it with the players who are present."""

import asyncio
from collections.abc import Sequence

from bot.models.match_metadata import (
    TournamentNotification,
    TournamentNotificationType,
)
from bot.models.result import Ladder
from bot.models.tournament import TournamentConfig
from bot.models.user import User
from bot.services.errors import CheckInOpenError
from bot.services.tournaments.impartiality import require_non_entrant
from bot.services.tournaments.repository import TournamentUnitOfWork
from bot.store import results
from bot.store.database import Database
from engine.competition import tournament as rules
from engine.competition.ratings import get_display_rating
from engine.competition.time_controls import DAY, MINUTE
from engine.competition.tournament.registration import list_reserved_players
from engine.core.errors import InvalidStateError
from engine.core.random_source import SeededRandomSource
from engine.core.text import format_count

MAX_PINGS_PER_POST = 75


def get_check_in_seconds(config: TournamentConfig) -> int:
    return 30 * MINUTE if config.match_config.pace.is_live else DAY


def open_check_in(unit_of_work: TournamentUnitOfWork) -> None:
    unit_of_work.update_schedule(
        check_in_open=True, check_in_opened_at=unit_of_work.loaded_at.game_time
    )
    player_count = len(unit_of_work.state.entrants) + len(unit_of_work.state.waiting)
    for start_index in range(0, max(1, player_count), MAX_PINGS_PER_POST):
        unit_of_work.notifications.append(
            TournamentNotification(
                notification_type=TournamentNotificationType.CHECK_IN, number=start_index
            )
        )


def require_check_in_complete(unit_of_work: TournamentUnitOfWork, official: User) -> None:
    """Refuse a start that would drop entrants who still have time to check in."""
    state, config = unit_of_work.state, unit_of_work.record.config
    missing_count = len(state.entrants) - len(rules.list_checked_in_players(state))
    if not (state.rules.check_in and missing_count):
        return
    deadline = config.starts
    if deadline is None and official.id in state.entrants:
        # No time was shown, but an official who plays must not choose which rivals miss it.
        closes_at = unit_of_work.record.schedule.check_in_opened_at + get_check_in_seconds(config)
        deadline = unit_of_work.loaded_at.to_wall_time(closes_at)
    if deadline is not None and unit_of_work.loaded_at.wall_time < deadline:
        raise CheckInOpenError(missing_count, deadline)


def require_reservations_expired(unit_of_work: TournamentUnitOfWork, official: User) -> None:
    """Refuse a start that would omit last season's players while they can still stay in."""
    if not (reserved := list_reserved_players(unit_of_work.state)):
        return
    if (starts := unit_of_work.record.config.starts) is None:
        require_non_entrant(unit_of_work, official.id)
    elif unit_of_work.loaded_at.wall_time < starts:
        raise InvalidStateError(
            f"{format_count(len(reserved), 'player')} from last season can still stay in. It can "
            "start early only once each has joined or left."
        )


async def read_displayed_ratings(
    database: Database, unit_of_work: TournamentUnitOfWork, players: Sequence[int]
) -> dict[int, int]:
    ladder = Ladder(unit_of_work.record.guild_id, unit_of_work.record.config.match_config.game)
    ratings = await database.run_query(lambda tx: results.get_ratings(tx, ladder, players))
    return {player: get_display_rating(rating) for player, rating in ratings.items()}


async def start_tournament(unit_of_work: TournamentUnitOfWork, database: Database) -> None:
    random_source = SeededRandomSource(unit_of_work.record.seed)
    entrant_ids = rules.list_entrants(unit_of_work.state)
    ratings = await read_displayed_ratings(database, unit_of_work, entrant_ids)
    unit_of_work.apply_transition(
        await asyncio.to_thread(rules.start_tournament, unit_of_work.state, random_source, ratings)
    )
    announce_absentees(unit_of_work, entrant_ids)


def announce_absentees(
    unit_of_work: TournamentUnitOfWork,
    before: Sequence[int],
    notification_type: TournamentNotificationType = TournamentNotificationType.ABSENT,
) -> None:
    """Announce the players in `before` who have just been left out or dropped."""
    absent = [player for player in before if not rules.is_active(unit_of_work.state, player)]
    for start_index in range(0, len(absent), MAX_PINGS_PER_POST):
        batch = tuple(absent[start_index : start_index + MAX_PINGS_PER_POST])
        unit_of_work.notifications.append(
            TournamentNotification(notification_type=notification_type, absent=batch)
        )

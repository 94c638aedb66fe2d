"""An official's extension of a round, or of one table."""

import asyncio
from contextlib import suppress
from itertools import batched

from bot.models.match_metadata import (
    Notification,
    NotificationType,
    TournamentNotification,
    TournamentNotificationType,
)
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches.repository import MatchRepository
from bot.services.tournaments import deadlines
from bot.services.tournaments.impartiality import require_impartial, require_no_open_game
from bot.services.tournaments.repository import TournamentUnitOfWork
from bot.store import tournaments
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, MINUTE
from engine.core.errors import InvalidInputError, InvalidStateError

MAX_EXTENSION_SECONDS = 30 * DAY
GAMES_PER_COMMIT = 32


async def extend_round(
    repository: MatchRepository, unit_of_work: TournamentUnitOfWork, official_id: int, seconds: int
) -> None:
    if not (fixtures := rules.list_open_fixtures(unit_of_work.state)):
        raise InvalidStateError("No round is being played.")
    require_no_open_game(unit_of_work, official_id)
    schedule = unit_of_work.record.schedule
    unit_of_work.update_schedule(
        last_day=schedule.last_day + seconds, extension=schedule.extension + seconds
    )
    unit_of_work.notifications.append(
        TournamentNotification(
            notification_type=TournamentNotificationType.EXTENDED, by=official_id, number=seconds
        )
    )

    async def extend_match(match_id: int) -> None:
        with suppress(DamagedMatchError):
            async with repository.begin_unit_of_work(match_id) as match_work:
                deadlines.extend_game(match_work, seconds)

    games = await repository.database.run_read(
        lambda tx: tournaments.list_games(tx, unit_of_work.record.id, fixtures[0].number)
    )
    match_ids = (game.match_id for game in games if not game.finished)
    # Concurrent writes share a commit.
    for batch in batched(match_ids, GAMES_PER_COMMIT, strict=False):
        await asyncio.gather(*map(extend_match, batch))


async def extend_table(
    repository: MatchRepository,
    unit_of_work: TournamentUnitOfWork,
    official_id: int,
    match_id: int,
    seconds: int,
) -> None:
    if not MINUTE <= seconds <= MAX_EXTENSION_SECONDS:
        raise InvalidInputError(
            f"An extension is from 1 minute to {MAX_EXTENSION_SECONDS // DAY} days."
        )
    games = await repository.database.run_read(
        lambda tx: tournaments.list_games(tx, unit_of_work.record.id)
    )
    fixture = next((game.fixture for game in games if game.match_id == match_id), None)
    if fixture is None:
        raise InvalidInputError(f"Match {match_id} is not a game of this tournament.")
    table = rules.get_table(unit_of_work.state, fixture)
    match_ids = [it.match_id for it in games if it.fixture in table.games and not it.finished]
    if not match_ids:
        raise InvalidStateError("That table has finished, so it needs no more time.")
    require_impartial(unit_of_work, official_id, table.players, unit_of_work.state)
    for running_id in match_ids:
        # A damaged game must fail the request before the table's other game is changed.
        await repository.load_match(running_id)
    notification = Notification(notification_type=NotificationType.TABLE_EXTENDED)
    for running_id in match_ids:
        async with repository.begin_unit_of_work(running_id) as match_work:
            if not match_work.record.finished:
                deadlines.extend_game(match_work, seconds)
                for seat in range(len(match_work.seats)):
                    match_work.notify_seat(seat, notification)
    unit_of_work.notifications.append(
        TournamentNotification(
            notification_type=TournamentNotificationType.TABLE_EXTENDED,
            by=official_id,
            number=seconds,
            players=table.players,
        )
    )

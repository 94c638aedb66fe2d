"""Opens a round's games in batches, to stay within Discord's limit on new threads."""

from collections.abc import Sequence
from functools import partial

from bot.models.match_config import MatchChannel
from bot.models.tournament import TournamentGame
from bot.services.lobby import SeedGenerator
from bot.services.matches.creation import start_match
from bot.services.matches.repository import MatchRepository
from bot.services.tournaments import (
    deadlines,
    league_games,
    vacations,
)
from bot.services.tournaments.repository import TournamentUnitOfWork
from bot.store import tournaments, users
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.time_controls import MINUTE
from engine.competition.tournament import Fixture

# Discord's limit on new threads is not published. Reports put it at about 50 in five minutes.
GAME_BATCH_SIZE = 10
BATCH_INTERVAL_SECONDS = MINUTE


def get_opening_seconds(game_count: int) -> int:
    """Return the delay between the first and the last batch of `game_count` games."""
    return (game_count - 1) // GAME_BATCH_SIZE * BATCH_INTERVAL_SECONDS


async def read_round_games(
    tx: Transaction, unit_of_work: TournamentUnitOfWork
) -> dict[int, TournamentGame]:
    """Return the games of the latest round, by fixture number."""
    numbers = (game for table in unit_of_work.state.rounds[-1].tables for game in table.games)
    games = await tournaments.list_games(tx, unit_of_work.record.id, min(numbers, default=0))
    return {game.fixture: game for game in games}


class GameOpener:
    def __init__(self, match_repository: MatchRepository, generate_seed: SeedGenerator) -> None:
        self._match_repository = match_repository
        self._database = match_repository.database
        self._generate_seed = generate_seed

    async def schedule_batch(
        self, unit_of_work: TournamentUnitOfWork, opened_match_ids: list[int]
    ) -> None:
        """Add any due batch to `unit_of_work`, whose save appends its ids to `opened_match_ids`."""
        now, fixtures = (
            unit_of_work.loaded_at.game_time,
            rules.list_open_fixtures(unit_of_work.state),
        )
        games = await self._database.run_read(lambda tx: read_round_games(tx, unit_of_work))
        unopened = [fixture for fixture in fixtures if fixture.number not in games]
        if unit_of_work.state.rules.is_league:
            await self._schedule_league_batch(unit_of_work, unopened, opened_match_ids)
            return
        if unopened and now >= unit_of_work.record.schedule.next_batch:
            batch, unopened = unopened[:GAME_BATCH_SIZE], unopened[GAME_BATCH_SIZE:]
            unit_of_work.update_schedule(next_batch=now + BATCH_INTERVAL_SECONDS)
            unit_of_work.operations.append(
                lambda tx: self._open_games(tx, unit_of_work, batch, opened_match_ids)
            )
        unit_of_work.due = unit_of_work.record.schedule.next_batch if unopened else None

    async def _schedule_league_batch(
        self,
        unit_of_work: TournamentUnitOfWork,
        unopened: Sequence[Fixture],
        opened_match_ids: list[int],
    ) -> None:
        now, schedule = unit_of_work.loaded_at.game_time, unit_of_work.record.schedule
        if not (unopened or schedule.unannounced_games):
            return
        if now < schedule.next_batch:
            unit_of_work.due = schedule.next_batch
            return
        openable = await self._database.run_read(
            lambda tx: league_games.select_openable_games(tx, unit_of_work, unopened)
        )
        batch = openable[:GAME_BATCH_SIZE]
        league_games.update_announcements(unit_of_work, batch, openable)
        if batch:
            unit_of_work.due = now + BATCH_INTERVAL_SECONDS
            unit_of_work.update_schedule(next_batch=unit_of_work.due)
            unit_of_work.operations.append(
                lambda tx: self._open_games(tx, unit_of_work, batch, opened_match_ids)
            )
        elif unopened:
            unit_of_work.due = now + league_games.CAPACITY_POLL_SECONDS

    async def _open_games(
        self,
        tx: Transaction,
        unit_of_work: TournamentUnitOfWork,
        batch: Sequence[Fixture],
        opened_match_ids: list[int],
    ) -> None:
        record, round_end = unit_of_work.record, unit_of_work.round_end
        if round_end is not None:
            # A game that opens late still has the whole length of a round.
            round_end = max(
                round_end, unit_of_work.loaded_at.game_time + record.config.round_length
            )
        prepare = partial(
            deadlines.prepare_game, round_end=round_end, extension=record.schedule.extension
        )
        for fixture in batch:
            division = rules.get_division_numbers(unit_of_work.state).get(fixture.players[0])
            stage = f"division {division}" if division else f"round {fixture.round}"
            title = f"{record.config.name}, {stage}"
            match_config = record.config.match_config.with_changes(
                tournament=record.id, title=title
            )
            players = [await users.get_user(tx, player) for player in fixture.players]
            vacation_ends = [
                await vacations.read_vacation_end(
                    tx, record.id, record.config, player, unit_of_work.loaded_at.game_time
                )
                for player in players
            ]
            match_channel = MatchChannel(record.guild_id, record.channel_id)
            match_id = await start_match(
                tx,
                self._match_repository,
                match_config,
                record.pack_id,
                self._generate_seed(),
                match_channel,
                players,
                partial(prepare, vacation_ends=vacation_ends),
            )
            if division:
                await league_games.discard_opening_alerts(tx, match_id)
            await tournaments.link_match(tx, record.id, fixture.number, match_id)
            opened_match_ids.append(match_id)

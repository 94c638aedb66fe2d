"""Advances tournaments automatically: starts them, opens games, collects results, pairs rounds.

Each step is computed from stored data, so a restart at any point loses nothing.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from bot.models.match_metadata import (
    ResultCorrection,
    TournamentNotification,
    TournamentNotificationType,
)
from bot.models.tournament import TournamentGame
from bot.services.damage.detection import DamagedMatchError
from bot.services.damage.endings import end_damaged_match
from bot.services.lobby import SeedGenerator
from bot.services.matches.transitions import EndReason, terminate_match
from bot.services.tournaments import (
    admissions,
    damaged_games,
    deadlines,
    edits,
    round_breaks,
    round_notices,
    seasons,
)
from bot.services.tournaments.directory import ServerDirectory
from bot.services.tournaments.game_opening import GameOpener, get_opening_seconds, read_round_games
from bot.services.tournaments.game_results import build_game_result
from bot.services.tournaments.repository import TournamentRepository, TournamentUnitOfWork
from bot.services.tournaments.starting import (
    announce_absentees,
    get_check_in_seconds,
    open_check_in,
    start_tournament,
)
from bot.store import hosting, tournaments, users
from bot.store.errors import is_transient
from engine.competition import tournament as rules
from engine.competition.time_controls import MINUTE
from engine.competition.tournament import Fixture, GameResult, TournamentPhase
from engine.core.errors import UserError
from engine.core.random_source import SeededRandomSource

logger = logging.getLogger(__name__)


class TournamentScheduler:
    def __init__(self, repository: TournamentRepository, generate_seed: SeedGenerator) -> None:
        self._repository = repository
        self._match_repository = repository.match_repository
        self._database = repository.database
        self._generate_seed = generate_seed
        self._game_opener = GameOpener(self._match_repository, generate_seed)
        self.directory: ServerDirectory | None = None
        """Set by the Discord client. Without it, no channel is lost and no member has left."""

    async def advance_due_tournaments(self) -> None:
        now = self._match_repository.uptime.read_time().game_time
        for tournament_id in await self._database.run_read(
            lambda tx: tournaments.list_due(tx, now)
        ):
            try:
                await self.advance_tournament(tournament_id)
            except Exception as error:
                if is_transient(error):
                    logger.exception("Advancing tournament %d failed", tournament_id)
                else:
                    # The end of a game, a command or a restart makes it due again.
                    self._repository.report_damage(tournament_id, error)
                    await self._database.run_write(
                        partial(tournaments.clear_due, tournament_id=tournament_id)
                    )

    async def advance_tournament(self, tournament_id: int) -> None:
        opened_match_ids: list[int] = []
        async with self._repository.begin_unit_of_work(tournament_id) as unit_of_work:
            unit_of_work.due = None
            if unit_of_work.record.schedule.suspended_at is not None:
                return
            await self._drop_forgotten_users(unit_of_work)
            if self._is_channel_lost(unit_of_work.record.guild_id, unit_of_work.record.channel_id):
                await self._move_to_match_channel(unit_of_work)
            await admissions.update_waiting_list(unit_of_work, self._database)
            if unit_of_work.state.phase is TournamentPhase.ENTRY:
                await self._start_when_due(unit_of_work)
            if (
                unit_of_work.state.rounds
                and unit_of_work.state.phase is not TournamentPhase.FINISHED
            ):
                await self._collect_results(unit_of_work)
                round_notices.notify_no_shows(unit_of_work)
            if unit_of_work.state.phase is TournamentPhase.RUNNING:
                if unit_of_work.state.rules.is_league:
                    await self._drop_league_no_shows(unit_of_work)
                await self._advance_round(unit_of_work, opened_match_ids)
            if unit_of_work.state.phase is TournamentPhase.FINISHED:
                await seasons.apply_outcome(self._repository, unit_of_work, self._generate_seed)
            # A new round can drop players or close entries.
            await admissions.update_waiting_list(unit_of_work, self._database)
            edits.announce_edits_when_due(unit_of_work)
        for match_id in opened_match_ids:
            self._match_repository.notify_listeners(match_id)

    async def check_channels(self, guild_id: int) -> None:
        """Make each tournament in `guild_id` check whether its channel is still usable."""
        if await self._database.run_read(lambda tx: tournaments.list_running(tx, guild_id)):
            await self._database.run_write(lambda tx: tournaments.mark_server_due(tx, guild_id))

    async def leave_channel(self, tournament_id: int, lost_channel: int) -> bool:
        """Move a tournament out of `lost_channel`, and return whether it now has another."""
        async with self._repository.begin_unit_of_work(tournament_id) as unit_of_work:
            if unit_of_work.record.channel_id == lost_channel:
                await self._move_to_match_channel(unit_of_work)
        return unit_of_work.record.channel_id != lost_channel

    def _is_channel_lost(self, guild_id: int, channel_id: int) -> bool:
        return self.directory is not None and self.directory.is_channel_lost(guild_id, channel_id)

    async def _move_to_match_channel(self, unit_of_work: TournamentUnitOfWork) -> None:
        record = unit_of_work.record
        channel_id = await self._database.run_read(
            lambda tx: hosting.get_match_channel(tx, record.guild_id)
        )
        if (
            not channel_id
            or channel_id == record.channel_id
            or self._is_channel_lost(record.guild_id, channel_id)
        ):
            return
        unit_of_work.record = record._replace(channel_id=channel_id)
        unit_of_work.operations.append(
            lambda tx: tournaments.set_channel(tx, record.id, channel_id)
        )
        games = await self._database.run_read(lambda tx: tournaments.list_games(tx, record.id))
        for game in (game for game in games if not game.finished):
            with suppress(DamagedMatchError):
                async with self._match_repository.begin_unit_of_work(game.match_id) as match_work:
                    if match_work.record.match_channel.channel_id != channel_id:
                        match_work.reopen_thread(channel_id)

    async def drop_departed(self, unit_of_work: TournamentUnitOfWork) -> None:
        """Drop the entrants who have left the server. Call it before each pairing."""
        state = unit_of_work.state
        if self.directory is None or state.phase not in (
            TournamentPhase.ENTRY,
            TournamentPhase.RUNNING,
        ):
            return
        players = [
            user_id
            for user_id in rules.list_active_players(state)
            if not rules.is_knocked_out(state, user_id)
        ]
        user_ids = [*players, *state.waiting]
        entrants = await self._database.run_read(lambda tx: users.get_users(tx, user_ids))
        ids_by_discord_id = {
            user.discord_id: user_id for user_id, user in entrants.items() if user.discord_id
        }
        for discord_id in sorted(
            await self.directory.find_departed(
                unit_of_work.record.guild_id, list(ids_by_discord_id)
            )
        ):
            unit_of_work.apply_transition(
                rules.withdraw_player(unit_of_work.state, ids_by_discord_id[discord_id])
            )
        announce_absentees(unit_of_work, players, TournamentNotificationType.LEFT_SERVER)

    async def _drop_forgotten_users(self, unit_of_work: TournamentUnitOfWork) -> None:
        state = unit_of_work.state
        if state.phase in (TournamentPhase.ENTRY, TournamentPhase.RUNNING):
            entrants = await self._database.run_read(
                lambda tx: users.get_users(tx, rules.list_active_players(state))
            )
            for user_id, user in entrants.items():
                if user.discord_id is None and not rules.is_knocked_out(state, user_id):
                    unit_of_work.apply_transition(
                        rules.withdraw_player(unit_of_work.state, user_id)
                    )

    async def _start_when_due(self, unit_of_work: TournamentUnitOfWork) -> None:
        config, (now, wall_time) = unit_of_work.record.config, unit_of_work.loaded_at
        if config.starts is None:
            return
        check_in_time = config.starts - get_check_in_seconds(config)
        if config.rules.check_in and not unit_of_work.record.schedule.check_in_open:
            if wall_time < check_in_time:
                unit_of_work.due = now + check_in_time - wall_time
                return
            open_check_in(unit_of_work)
            # If the bot was down when check-in should have opened, entrants still get time for it.
            unit_of_work.update_schedule(
                next_batch=now + min(get_check_in_seconds(config), 15 * MINUTE)
            )
        delay = max(config.starts - wall_time, unit_of_work.record.schedule.next_batch - now)
        if delay > 0:
            # The start is a Unix time. After downtime, `UptimeClock.record_heartbeat` has this
            # recomputed.
            unit_of_work.due = now + delay
            return
        await self.drop_departed(unit_of_work)
        await admissions.prepare_start(unit_of_work, self._database)
        try:
            await start_tournament(unit_of_work, self._database)
        except UserError:
            unit_of_work.apply_transition(rules.cancel_tournament(unit_of_work.state))
            unit_of_work.notifications.append(
                TournamentNotification(
                    notification_type=TournamentNotificationType.TOO_FEW_ENTRANTS
                )
            )

    async def _collect_results(self, unit_of_work: TournamentUnitOfWork) -> None:
        """End the games that cannot continue, and report the result of each finished game."""
        games = await self._database.run_read(lambda tx: read_round_games(tx, unit_of_work))
        if unit_of_work.state.phase is TournamentPhase.CANCELLED:
            for game in games.values():
                await self.terminate_game(game, None, EndReason.CANCELLED)
        elif not unit_of_work.record.schedule.games_prepared:
            for game in games.values():
                with suppress(DamagedMatchError):
                    async with self._match_repository.begin_unit_of_work(
                        game.match_id
                    ) as match_work:
                        deadlines.upgrade_game(match_work, unit_of_work.round_end)
            unit_of_work.update_schedule(games_prepared=True)
        for fixture in rules.list_open_fixtures(unit_of_work.state):
            linked_game = games.get(fixture.number)
            active_seats = [
                seat
                for seat, player in enumerate(fixture.players)
                if rules.is_active(unit_of_work.state, player)
            ]
            remaining_seat = active_seats[0] if active_seats else None
            if linked_game is None:
                if len(active_seats) < 2:
                    walkover = GameResult(
                        None if remaining_seat is None else fixture.players[remaining_seat],
                        forfeit=True,
                        ending=rules.WALKOVER,
                    )
                    unit_of_work.apply_transition(
                        rules.report_result(unit_of_work.state, fixture.number, walkover)
                    )
                continue
            if len(active_seats) < 2:
                await self.terminate_game(linked_game, remaining_seat, EndReason.DROPPED)
            elif not linked_game.finished:
                continue
            result = await self._read_result(unit_of_work, linked_game.match_id, fixture)
            unit_of_work.apply_transition(
                rules.report_result(unit_of_work.state, fixture.number, result)
            )

    async def _drop_league_no_shows(self, unit_of_work: TournamentUnitOfWork) -> None:
        active_players = rules.list_active_players(unit_of_work.state)
        if (drops := rules.drop_league_no_shows(unit_of_work.state)).events:
            unit_of_work.apply_transition(drops)
            announce_absentees(unit_of_work, active_players)
            await self._collect_results(unit_of_work)

    async def _read_result(
        self, unit_of_work: TournamentUnitOfWork, match_id: int, fixture: Fixture
    ) -> GameResult:
        try:
            return build_game_result(await self._match_repository.load_match(match_id), fixture)
        except DamagedMatchError:
            game = self._match_repository.catalogue.games[
                unit_of_work.record.config.match_config.game
            ]
            return await self._database.run_read(
                lambda tx: damaged_games.read_result(tx, match_id, fixture, game)
            )

    async def terminate_game(
        self, game: TournamentGame, winner: int | None, reason: EndReason
    ) -> None:
        if game.finished:
            return
        try:
            async with self._match_repository.begin_unit_of_work(game.match_id) as match_work:
                if not match_work.record.finished:
                    terminate_match(match_work, winner, reason)
        except DamagedMatchError:
            correction = ResultCorrection(winner=winner, ending=reason.value)
            await end_damaged_match(self._match_repository, game.match_id, correction)

    async def _advance_round(
        self, unit_of_work: TournamentUnitOfWork, opened_match_ids: list[int]
    ) -> None:
        now, config = unit_of_work.loaded_at.game_time, unit_of_work.record.config
        if not rules.list_open_fixtures(unit_of_work.state):
            if await round_breaks.update_break(unit_of_work):
                return
            if len(unit_of_work.state.rounds) < rules.count_total_rounds(unit_of_work.state):
                await self.drop_departed(unit_of_work)
            random_source = SeededRandomSource(unit_of_work.record.seed)
            active_players = rules.list_active_players(unit_of_work.state)
            unit_of_work.apply_transition(
                await asyncio.to_thread(rules.advance_rounds, unit_of_work.state, random_source)
            )
            announce_absentees(unit_of_work, active_players)
        if unit_of_work.state.phase is TournamentPhase.FINISHED:
            unit_of_work.notifications.append(
                TournamentNotification(notification_type=TournamentNotificationType.CHAMPION)
            )
            return
        fixtures = rules.list_open_fixtures(unit_of_work.state)
        if unit_of_work.record.schedule.round < len(unit_of_work.state.rounds):
            queue_delay = get_opening_seconds(len(fixtures))
            round_end = now + queue_delay + config.round_length
            unit_of_work.update_schedule(
                round=len(unit_of_work.state.rounds),
                last_day=round_end,
                extension=0,
                games_prepared=True,
            )
            unit_of_work.notifications.append(
                TournamentNotification(notification_type=TournamentNotificationType.ROUND)
            )
            round_notices.notify_byes(unit_of_work)
        await self._game_opener.schedule_batch(unit_of_work, opened_match_ids)

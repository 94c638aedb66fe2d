"""The rulings that moderators and tournament officials can make on damaged data."""

from contextlib import suppress
from functools import partial

from bot.models.match_metadata import (
    ResultCorrection,
    TournamentNotification,
    TournamentNotificationType,
)
from bot.models.match_record import MatchRecord
from bot.models.user import DiscordIdentity
from bot.services.damage.endings import end_damaged_match, find_seat, store_ending
from bot.services.matches.transitions import EndReason
from bot.services.tournaments import damaged_games
from bot.services.tournaments.impartiality import require_impartial, require_non_participant
from bot.services.tournaments.officials import TournamentOfficial
from bot.services.tournaments.repository import DamagedTournamentError, TournamentRepository
from bot.services.tournaments.scheduler import TournamentScheduler
from bot.store import damage, tournaments, users
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.tournament.events import Cancelled
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError


def build_correction(record: MatchRecord, winner_id: int | None, reason: str) -> ResultCorrection:
    """Return a ruling for the user `winner_id`, who must have a seat, or for nobody."""
    seat = None if winner_id is None else find_seat(record, winner_id)
    if winner_id is not None and seat is None:
        raise InvalidInputError("That person does not play in that match.")
    return ResultCorrection(winner=seat, reason=reason, ending=EndReason.RULING.value)


class DamageRulingService:
    def __init__(
        self, tournament_repository: TournamentRepository, tournament_scheduler: TournamentScheduler
    ) -> None:
        self._tournament_repository = tournament_repository
        self._tournament_scheduler = tournament_scheduler
        self._match_repository = tournament_repository.match_repository
        self._database = tournament_repository.database

    async def end_match(
        self, record: MatchRecord, identity: DiscordIdentity, correction: ResultCorrection
    ) -> None:
        """End a running match. The caller must have checked that `who` manages its server."""
        if tournament_id := record.config.tournament:
            with suppress(DamagedTournamentError):
                official = TournamentOfficial(identity, manages_server=True)
                return await self.correct_game(record, official, correction, must_be_running=True)
            user = await self._database.run_write(lambda tx: users.upsert_user(tx, identity))
            await self._database.run_read(partial(require_non_participant, tournament_id, user.id))
        user_ids = {seat.user.discord_id for seat in record.seats} - {None}
        if identity.discord_id in user_ids and len(user_ids) > 1:
            raise AuthorizationError("You play in that match, so another moderator must end it.")
        if not await end_damaged_match(self._match_repository, record.id, correction):
            raise InvalidStateError("That match is over.")
        return None

    async def correct_game(
        self,
        record: MatchRecord,
        official: TournamentOfficial,
        correction: ResultCorrection,
        *,
        must_be_running: bool = False,
    ) -> None:
        """Store a tournament game's result in its match and its tournament, in one transaction."""
        match_id, tournament_id = record.id, record.config.tournament
        if tournament_id is None:
            raise InvalidInputError("That match is not part of a tournament.")
        user = await self._database.run_write(lambda tx: users.upsert_user(tx, official.identity))
        async with self._tournament_repository.begin_unit_of_work(tournament_id) as unit_of_work:
            config = unit_of_work.record.config
            if not (official.manages_server or user.id in (config.organiser, config.deputy)):
                raise AuthorizationError(
                    "Only its organiser, their deputy or Manage Server can do that."
                )
            number = await self._database.run_read(
                lambda tx: tournaments.get_fixture_number(tx, match_id)
            )
            fixture = rules.get_fixture(unit_of_work.state, number)
            game = self._match_repository.catalogue.games[config.match_config.game]
            result = damaged_games.build_result(correction, fixture, game)
            old = rules.get_game_result(unit_of_work.state, number)
            if old and old.winner == result.winner and not old.drawn:
                raise InvalidStateError("That is already the result.")
            ruling = (rules.correct_result if old else rules.report_result)(
                unit_of_work.state, number, result
            )
            require_impartial(unit_of_work, user.id, fixture.players, ruling.state)
            unit_of_work.apply_transition(ruling)
            unit_of_work.notifications.append(
                TournamentNotification(
                    notification_type=TournamentNotificationType.CORRECTED,
                    by=user.id,
                    player=result.winner,
                    number=match_id,
                    reason=correction.reason,
                )
            )

            async def store_ruling(tx: Transaction) -> None:
                current = await damage.read_partial_record(tx, match_id)
                if must_be_running and current and current.finished:
                    raise InvalidStateError("That match is over.")
                await store_ending(tx, self._match_repository, match_id, correction)

            unit_of_work.operations.append(store_ruling)
        self._match_repository.notify_listeners(match_id)
        await self._tournament_scheduler.advance_tournament(tournament_id)

    async def require_can_cancel(self, tournament_id: int, official: TournamentOfficial) -> None:
        """Raise a `UserError` unless `official` can cancel the damaged tournament."""
        if not official.manages_server:
            raise AuthorizationError(
                f"Tournament {tournament_id} is damaged, so cancelling it needs Manage Server."
            )
        discord_id = official.identity.discord_id
        if await self._database.run_read(
            lambda tx: tournaments.has_running_game(tx, tournament_id, discord_id)
        ):
            raise AuthorizationError(
                "You have a running game in this tournament. Another official must cancel it, "
                "or you can once that game is over."
            )

    async def cancel_tournament(self, tournament_id: int, official: TournamentOfficial) -> None:
        """Cancel a damaged tournament without loading it. The caller must check its server."""
        await self.require_can_cancel(tournament_id, official)
        # The games end first, so that an interrupted cancellation can be retried.
        for game in await self._database.run_read(
            lambda tx: tournaments.list_games(tx, tournament_id)
        ):
            await self._tournament_scheduler.terminate_game(game, None, EndReason.CANCELLED)
        # With this event in its log, the tournament stays cancelled if it is repaired.
        events = rules.EVENTS.encode_items([Cancelled()])
        wall_time = self._match_repository.uptime.read_time().wall_time

        async def close_if_unfinished(tx: Transaction) -> None:
            if not await tournaments.is_over(tx, tournament_id):
                await damage.close_tournament(tx, tournament_id, events, wall_time)

        await self._database.run_write(close_if_unfinished)

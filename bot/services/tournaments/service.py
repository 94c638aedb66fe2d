"""The actions of a tournament's entrants and officials."""

from collections.abc import Collection
from functools import partial

from bot.models.entity_ref import EntityRef
from bot.models.match_config import MatchChannel
from bot.models.match_metadata import (
    Notification,
    NotificationType,
    ResultCorrection,
    TournamentNotification,
    TournamentNotificationType,
)
from bot.models.tournament import TournamentConfig, TournamentRecord, TournamentSchedule
from bot.models.user import DiscordIdentity
from bot.services import ratings
from bot.services.catalogue import PackFile
from bot.services.errors import ErasedEntrantError
from bot.services.lobby import SeedGenerator
from bot.services.matches.transitions import EndReason, terminate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.server_settings import check_game_offered
from bot.services.tournaments import admissions, extensions
from bot.services.tournaments.game_results import build_game_result
from bot.services.tournaments.impartiality import (
    require_impartial,
    require_no_open_game,
    require_non_entrant,
)
from bot.services.tournaments.officials import TournamentOfficial, begin_as_official, begin_as_user
from bot.services.tournaments.repository import (
    TournamentRepository,
    TournamentUnitOfWork,
    TournamentView,
)
from bot.services.tournaments.scheduler import TournamentScheduler
from bot.services.tournaments.starting import (
    open_check_in,
    read_displayed_ratings,
    require_check_in_complete,
    require_reservations_expired,
    start_tournament,
)
from bot.store import identity_hashes, packs, tournaments, users
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.tournament import GameResult, TournamentPhase
from engine.core.errors import (
    AuthorizationError,
    InvalidInputError,
    InvalidStateError,
    RateLimitError,
)
from engine.core.game import Seat

MAX_UNFINISHED_TOURNAMENTS = 10
"""The limit for each server."""


class TournamentService:
    def __init__(
        self,
        repository: TournamentRepository,
        tournament_scheduler: TournamentScheduler,
        generate_seed: SeedGenerator,
    ) -> None:
        self._repository = repository
        self._scheduler = tournament_scheduler
        self._generate_seed = generate_seed
        self._match_repository = repository.match_repository
        self._database = repository.database
        self._begin_as_user = partial(begin_as_user, repository)
        self._begin_as_official = partial(begin_as_official, repository)
        self.get_view = repository.get_view
        self.get_snapshot = repository.get_snapshot

    async def list_tournaments(self, guild_id: int, limit: int) -> list[tuple[int, str, bool]]:
        return await self._database.run_read(
            lambda tx: tournaments.list_by_server(tx, guild_id, limit)
        )

    async def get_endings(self, tournament_id: int) -> dict[int, str]:
        """Return the ending of each game not played out, which format 1's results do not have."""
        levels = await self._database.run_read(
            lambda tx: tournaments.get_result_levels(tx, tournament_id)
        )
        return {number: level for number, level in levels.items() if level in EndReason}

    async def create_tournament(
        self,
        identity: DiscordIdentity,
        deputy: DiscordIdentity | None,
        config: TournamentConfig,
        pack: PackFile,
        match_channel: MatchChannel,
    ) -> TournamentView:
        async def run_transaction(tx: Transaction) -> int:
            await check_game_offered(tx, match_channel.guild_id, pack.game)
            existing = await tournaments.list_by_server(
                tx, match_channel.guild_id, MAX_UNFINISHED_TOURNAMENTS
            )
            if sum(not is_over for _, _, is_over in existing) >= MAX_UNFINISHED_TOURNAMENTS:
                raise RateLimitError(
                    f"A server can have {MAX_UNFINISHED_TOURNAMENTS} unfinished tournaments at "
                    "most."
                )
            stored_config = config.with_changes(
                organiser=(await users.upsert_user(tx, identity)).id,
                deputy=(await users.upsert_user(tx, deputy)).id if deputy else None,
            )
            pack_id, seed = await packs.pin_pack(tx, pack.source), self._generate_seed()
            record = TournamentRecord(
                0,
                match_channel.guild_id,
                match_channel.channel_id,
                pack_id,
                seed,
                stored_config,
                TournamentSchedule(),
            )
            return (await tournaments.add_tournament(tx, record)).id

        return await self.get_view(await self._database.run_write(run_transaction))

    async def join_tournament(
        self, tournament_id: int, identity: DiscordIdentity, role_ids: Collection[int] = ()
    ) -> TournamentView:
        """Enter the user, who holds `role_ids`, or put them on a full tournament's waiting list."""
        async with self._begin_as_user(tournament_id, identity) as (unit_of_work, user):
            if user.id in unit_of_work.record.schedule.arbiters:
                raise AuthorizationError(
                    "You made a ruling or set seeds in this tournament, so you cannot enter it."
                )
            if await self._database.run_read(
                lambda tx: identity_hashes.find_former_ids(
                    tx, EntityRef.for_tournament(tournament_id), identity.discord_id
                )
            ):
                raise ErasedEntrantError(
                    "You took part in this tournament before your data was erased."
                )
            ratings = await read_displayed_ratings(self._database, unit_of_work, [user.id])
            rating = ratings[user.id]
            entry = rules.add_player(unit_of_work.state, user.id, rating)
            admissions.require_eligible(unit_of_work, user.id, rating, role_ids)
            unit_of_work.apply_transition(entry)
            if (
                unit_of_work.record.schedule.check_in_open
                and unit_of_work.state.phase is TournamentPhase.ENTRY
            ):
                unit_of_work.apply_transition(rules.check_in_player(unit_of_work.state, user.id))
        return await self.get_view(tournament_id)

    async def check_in(self, tournament_id: int, identity: DiscordIdentity) -> TournamentView:
        async with self._begin_as_user(tournament_id, identity) as (unit_of_work, user):
            if (
                unit_of_work.state.phase is TournamentPhase.ENTRY
                and not unit_of_work.record.schedule.check_in_open
            ):
                raise InvalidStateError("Check-in is not open yet. I will ping you when it is.")
            unit_of_work.apply_transition(rules.check_in_player(unit_of_work.state, user.id))
        return await self.get_view(tournament_id)

    async def leave_tournament(
        self, tournament_id: int, identity: DiscordIdentity
    ) -> TournamentView:
        async with self._begin_as_user(tournament_id, identity) as (unit_of_work, user):
            was_entered = rules.is_active(unit_of_work.state, user.id)
            unit_of_work.apply_transition(rules.withdraw_player(unit_of_work.state, user.id))
            if was_entered and unit_of_work.state.phase is TournamentPhase.RUNNING:
                unit_of_work.notifications.append(
                    TournamentNotification(
                        notification_type=TournamentNotificationType.DROPPED, by=user.id
                    )
                )
        return await self.advance_and_get_view(tournament_id)

    async def start_tournament(
        self, tournament_id: int, official: TournamentOfficial
    ) -> TournamentView:
        """Start the tournament and open its first games, or first open its check-in."""
        await self.store_start(tournament_id, official)
        return await self.advance_and_get_view(tournament_id)

    async def store_start(self, tournament_id: int, official: TournamentOfficial) -> None:
        """Like `start_tournament`, but leave the games for the scheduler to open."""
        async with self._begin_as_official(tournament_id, official) as (unit_of_work, user):
            needs_check_in = (
                unit_of_work.state.rules.check_in and not unit_of_work.record.schedule.check_in_open
            )
            if needs_check_in and unit_of_work.state.phase is TournamentPhase.ENTRY:
                open_check_in(unit_of_work)
            else:
                if unit_of_work.state.phase is TournamentPhase.ENTRY:
                    await self._scheduler.drop_departed(unit_of_work)
                    require_check_in_complete(unit_of_work, user)
                    require_reservations_expired(unit_of_work, user)
                    await admissions.prepare_start(unit_of_work, self._database)
                await start_tournament(unit_of_work, self._database)
                unit_of_work.update_schedule(next_batch=0)

    async def cancel_tournament(
        self, tournament_id: int, official: TournamentOfficial, reason: str
    ) -> TournamentView:
        async with self._begin_as_official(tournament_id, official) as (unit_of_work, user):
            require_no_open_game(unit_of_work, user.id)
            unit_of_work.apply_transition(rules.cancel_tournament(unit_of_work.state))
            unit_of_work.notifications.append(
                TournamentNotification(
                    notification_type=TournamentNotificationType.CANCELLED,
                    by=user.id,
                    reason=reason,
                )
            )
        return await self.advance_and_get_view(tournament_id)

    async def remove_entrant(
        self, tournament_id: int, official: TournamentOfficial, target_id: int, reason: str
    ) -> TournamentView:
        async with self._begin_as_official(tournament_id, official) as (unit_of_work, user):
            state = unit_of_work.state
            pairings = (
                fixture.players for fixture in state.fixtures if target_id in fixture.players
            )
            removal = rules.remove_player(state, target_id)
            if state.phase is TournamentPhase.ENTRY:
                require_non_entrant(unit_of_work, user.id)
            else:
                affected = [player for players in pairings for player in players]
                require_impartial(unit_of_work, user.id, affected, removal.state)
            unit_of_work.apply_transition(removal)
            unit_of_work.notifications.append(
                TournamentNotification(
                    notification_type=TournamentNotificationType.REMOVED,
                    by=user.id,
                    player=target_id,
                    reason=reason,
                )
            )
        return await self.advance_and_get_view(tournament_id)

    async def extend_round(
        self, tournament_id: int, official: TournamentOfficial, seconds: int
    ) -> TournamentView:
        """Add `seconds` to the round's end, and to the clocks of its running games."""
        async with self._begin_as_official(tournament_id, official) as (unit_of_work, user):
            await extensions.extend_round(self._match_repository, unit_of_work, user.id, seconds)
        return await self.get_view(tournament_id)

    async def extend_table(
        self, tournament_id: int, official: TournamentOfficial, match_id: int, seconds: int
    ) -> TournamentView:
        """Add `seconds` to the clocks and the end of each running game at `match_id`'s table."""
        async with self._begin_as_official(tournament_id, official) as (unit_of_work, user):
            await extensions.extend_table(
                self._match_repository, unit_of_work, user.id, match_id, seconds
            )
        return await self.get_view(tournament_id)

    async def correct_result(
        self,
        tournament_id: int,
        official: TournamentOfficial,
        match_id: int,
        winner_id: int | None,
        reason: str,
    ) -> TournamentView:
        """Award a game to the user `winner_id`, or to nobody. A running game is ended."""
        async with self._begin_as_official(tournament_id, official) as (unit_of_work, user):
            number = await self._database.run_read(
                lambda tx: tournaments.get_fixture_number(tx, match_id)
            )
            players = rules.get_fixture(unit_of_work.state, number).players
            # One transaction, so that the match and the standings cannot disagree.
            async with self._match_repository.begin_unit_of_work(
                match_id, unit_of_work.save_changes
            ) as match_work:
                seat = None if winner_id is None else match_work.match.find_seat(winner_id)
                if winner_id is not None and seat is None:
                    raise InvalidInputError("The winner must be one of that match's two players.")
                transition = _override_game_result(unit_of_work, match_work, number, seat, reason)
                require_impartial(unit_of_work, user.id, players, transition.state)
                unit_of_work.apply_transition(transition)
                unit_of_work.notifications.append(
                    TournamentNotification(
                        notification_type=TournamentNotificationType.CORRECTED,
                        by=user.id,
                        player=None if seat is None else players[seat],
                        number=match_id,
                        reason=reason,
                    )
                )
            unit_of_work.mark_saved()
        return await self.advance_and_get_view(tournament_id)

    async def advance_and_get_view(self, tournament_id: int) -> TournamentView:
        await self._scheduler.advance_tournament(tournament_id)
        return await self.get_view(tournament_id)


def _override_game_result(
    unit_of_work: TournamentUnitOfWork,
    match_work: MatchUnitOfWork,
    number: int,
    seat: Seat | None,
    reason: str,
) -> rules.TournamentTransition:
    """Award the match to `seat`, and return the corresponding change to the tournament."""
    fixture = rules.get_fixture(unit_of_work.state, number)
    if not match_work.record.finished:
        match_work.update_metadata(reason=reason)
        terminate_match(match_work, seat, EndReason.RULING)
        return rules.report_result(
            unit_of_work.state, number, build_game_result(match_work.match, fixture)
        )
    if (old_result := rules.get_game_result(unit_of_work.state, number)) is None:
        old_result = build_game_result(match_work.match, fixture)
        unit_of_work.apply_transition(rules.report_result(unit_of_work.state, number, old_result))
    winner = None if seat is None else fixture.players[seat]
    if old_result.winner == winner and not old_result.drawn:
        raise InvalidStateError("That is already the result.")
    match_work.update_metadata(correction=ResultCorrection(winner=seat, reason=reason))
    notification = Notification(notification_type=NotificationType.CORRECTED)
    match_work.notify_thread(notification)
    for recipient in range(len(match_work.seats)):
        match_work.notify_seat(recipient, notification)
    unit_of_work.operations.append(
        lambda tx: ratings.correct_result(tx, match_work.match, seat, EndReason.RULING)
    )
    level = len(match_work.match.game.victory_levels) if winner else 0
    result = GameResult(winner, level, ending=EndReason.RULING.value)
    return rules.correct_result(unit_of_work.state, number, result)

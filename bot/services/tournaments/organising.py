"""What officials do to shape a tournament's field and settings: invite, seed and edit."""

from collections.abc import Callable, Sequence
from copy import replace
from typing import Any

from bot.models.admission import PostLocation, Setting
from bot.models.match_metadata import TournamentNotificationType
from bot.models.tournament import TournamentConfig, TournamentGame
from bot.models.user import DiscordIdentity, User
from bot.services.catalogue import parse_pack
from bot.services.rate_limiter import RateLimiter
from bot.services.tournaments import admissions, edits
from bot.services.tournaments.impartiality import require_impartial, require_non_entrant
from bot.services.tournaments.officials import TournamentOfficial, begin_as_official
from bot.services.tournaments.repository import (
    TournamentRepository,
    TournamentUnitOfWork,
    TournamentView,
)
from bot.services.tournaments.starting import get_check_in_seconds
from bot.store import packs, tournaments, users
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.time_controls import HOUR, MINUTE
from engine.competition.tournament import TournamentPhase, admission
from engine.competition.tournament.admission_events import CheckInReset
from engine.competition.tournament.lifecycle import build_transition
from engine.competition.tournament.registration import list_reserved_players
from engine.core.errors import AuthorizationError, InvalidInputError

MAX_INVITATIONS_PER_HOUR = 50
"""The limit for each official, over all tournaments."""

ConfigEdit = Callable[[TournamentConfig], TournamentConfig]


class OrganisingService:
    def __init__(self, repository: TournamentRepository) -> None:
        self._repository = repository
        self._database = repository.database
        # Keyed by Discord id, so that an erasure does not reset the limit.
        self._rate_limiter = RateLimiter(
            repository.match_repository.clock,
            MAX_INVITATIONS_PER_HOUR,
            HOUR,
            "Nobody was invited: the limit is {max_count} invitations an hour, "
            "and you have made {used_count}.",
        )

    async def get_pack(self, tournament: TournamentView) -> Any:
        async def read_source(tx: Transaction) -> str:
            record = await tournaments.get_tournament(tx, tournament.id)
            assert record is not None
            return await packs.get_pack_source(tx, record.pack_id)

        game = self._repository.match_repository.catalogue.games[
            tournament.config.match_config.game
        ]
        return parse_pack(game, await self._database.run_read(read_source))

    async def list_games(self, tournament: TournamentView) -> list[TournamentGame]:
        """Return the opened games, except any of a round paired since `tournament` was read."""
        games = await self._database.run_query(lambda tx: tournaments.list_games(tx, tournament.id))
        return [game for game in games if game.fixture <= len(tournament.state.fixtures)]

    async def record_post(self, tournament_id: int, channel_id: int, message_id: int) -> None:
        """Store the location of the entry post, which is edited after each later change."""
        async with self._repository.begin_unit_of_work(tournament_id) as unit_of_work:
            unit_of_work.update_schedule(
                post=PostLocation(channel_id=channel_id, message_id=message_id)
            )

    async def invite_members(
        self, tournament_id: int, official: TournamentOfficial, members: Sequence[DiscordIdentity]
    ) -> TournamentView:
        async with begin_as_official(self._repository, tournament_id, official) as (work, user):
            _require_impartial_after_start(work, user)
            transition = admission.invite_players(work.state, await self._upsert_users(members))
            invitees = transition.state.invited[len(work.state.invited) :]
            self._rate_limiter.consume_capacity(official.identity.discord_id, len(invitees))
            work.apply_transition(transition)
            admissions.notify_players(work, TournamentNotificationType.INVITED, invitees, user.id)
        return await self._repository.get_view(tournament_id)

    async def revoke_invitation(
        self, tournament_id: int, official: TournamentOfficial, player: int
    ) -> TournamentView:
        async with begin_as_official(self._repository, tournament_id, official) as (work, user):
            _require_impartial_after_start(work, user)
            if player != user.id and player in list_reserved_players(work.state):
                require_non_entrant(work, user.id)
            work.apply_transition(admission.revoke_invitation(work.state, player))
        return await self._repository.get_view(tournament_id)

    async def edit_seeds(
        self,
        tournament_id: int,
        official: TournamentOfficial,
        edit: Callable[[list[int]], Sequence[int]],
    ) -> TournamentView:
        """Replace the manual seeds with the result of `edit`, which receives the current ones."""
        async with begin_as_official(self._repository, tournament_id, official) as (work, user):
            seeds = rules.list_manual_seeds(work.state)
            transition = admission.set_manual_seeds(work.state, edit(seeds))
            if list(transition.state.manual_seeds) != seeds:
                require_non_entrant(work, user.id)
                work.apply_transition(transition)
                edits.schedule_announcement(work, user.id, [Setting.SEEDS])
        return await self._repository.get_view(tournament_id)

    async def edit_config(
        self, tournament_id: int, official: TournamentOfficial, edit: ConfigEdit
    ) -> TournamentView:
        """Replace the settings with the result of `edit`, which receives the current ones."""
        async with begin_as_official(self._repository, tournament_id, official) as (work, user):
            admission.require_unstarted(work.state)
            _replace_config(work, user, edit(work.record.config))
        return await self._repository.get_view(tournament_id)

    async def set_deputy(
        self, tournament_id: int, official: TournamentOfficial, deputy: DiscordIdentity | None
    ) -> TournamentView:
        async with begin_as_official(self._repository, tournament_id, official) as (work, user):
            admission.require_unstarted(work.state)
            config = work.record.config
            if not (official.manages_server or user.id == config.organiser):
                raise AuthorizationError("Only its organiser or Manage Server can do that.")
            [deputy_id] = await self._upsert_users([deputy]) if deputy else [None]
            if deputy_id == config.organiser:
                raise InvalidInputError("The deputy must be someone other than the organiser.")
            _replace_config(work, user, config.with_changes(deputy=deputy_id))
        return await self._repository.get_view(tournament_id)

    async def _upsert_users(self, identities: Sequence[DiscordIdentity]) -> list[int]:
        async def run_transaction(tx: Transaction) -> list[int]:
            return [(await users.upsert_user(tx, identity)).id for identity in identities]

        return await self._database.run_write(run_transaction)


def _require_impartial_after_start(work: TournamentUnitOfWork, official: User) -> None:
    """A late entrant changes the pairings, so choosing one is a ruling."""
    if work.state.phase is TournamentPhase.RUNNING:
        require_impartial(work, official.id, (), work.state)


def _replace_config(work: TournamentUnitOfWork, official: User, config: TournamentConfig) -> None:
    before = work.record.config
    if not (settings := edits.list_changed_settings(before, config)):
        return
    if config.rules.cap < (entrant_count := len(work.state.entrants)):
        raise InvalidInputError(
            f"That leaves room for {config.rules.cap} players, and {entrant_count} have joined."
        )
    _protect_reserved_seats(work, official, before, config)
    _reschedule_check_in(work, before, config)
    work.record = work.record._replace(config=config)
    work.state = replace(work.state, rules=config.rules)
    work.operations.append(lambda tx: tournaments.set_config(tx, work.record.id, config))
    edits.schedule_announcement(work, official.id, settings)


def _protect_reserved_seats(
    work: TournamentUnitOfWork, official: User, before: TournamentConfig, after: TournamentConfig
) -> None:
    """Refuse a cap that removes a reserved seat. Less time to claim one is a ruling."""
    reserved = list_reserved_players(work.state)
    taken_count = len(work.state.entrants) + len(reserved)
    if after.rules.cap < min(before.rules.cap, taken_count):
        raise InvalidInputError(
            f"That leaves room for {after.rules.cap} players, and {taken_count} have joined or "
            "can still stay in from last season."
        )
    is_earlier = before.starts != after.starts and (
        before.starts is None or after.starts is None or after.starts < before.starts
    )
    if is_earlier and set(reserved) - {official.id}:
        require_non_entrant(work, official.id)


def _reschedule_check_in(
    work: TournamentUnitOfWork, before: TournamentConfig, after: TournamentConfig
) -> None:
    """Reset check-in if `after` moves it. No edit may shorten the time that entrants have."""
    now, is_open = work.loaded_at.wall_time, work.record.schedule.check_in_open
    old_window, window = (
        get_check_in_seconds(config) * config.rules.check_in for config in (before, after)
    )
    if (before.starts, old_window) == (after.starts, window):
        return
    if window and after.starts is not None and after.starts < now + window - MINUTE:
        if window == old_window and before.starts is not None and before.starts < after.starts:
            return
        if work.state.entrants:
            duration = "a day" if window > HOUR else f"{window // MINUTE} minutes"
            raise InvalidInputError(
                f"Entrants need {duration} to check in, so the start must be at least that far "
                "away. Choose a later start, or turn check-in off."
            )
    if is_open:
        work.apply_transition(build_transition(work.state, CheckInReset()))
        work.update_schedule(check_in_open=False, next_batch=0)

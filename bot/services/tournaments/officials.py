"""Identifies who acts on a tournament, and checks that they are one of its officials."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.models.user import DiscordIdentity, User
from bot.services.tournaments.repository import TournamentRepository, TournamentUnitOfWork
from bot.store import users
from engine.core.errors import AuthorizationError


class TournamentOfficial(NamedTuple):
    identity: DiscordIdentity
    manages_server: bool


@asynccontextmanager
async def begin_as_user(
    repository: TournamentRepository, tournament_id: int, identity: DiscordIdentity
) -> AsyncIterator[tuple[TournamentUnitOfWork, User]]:
    user = await repository.database.run_write(lambda tx: users.upsert_user(tx, identity))
    async with repository.begin_unit_of_work(tournament_id) as unit_of_work:
        yield unit_of_work, user


@asynccontextmanager
async def begin_as_official(
    repository: TournamentRepository, tournament_id: int, official: TournamentOfficial
) -> AsyncIterator[tuple[TournamentUnitOfWork, User]]:
    async with begin_as_user(repository, tournament_id, official.identity) as (unit_of_work, user):
        config = unit_of_work.record.config
        if not (official.manages_server or user.id in (config.organiser, config.deputy)):
            raise AuthorizationError(
                "Only its organiser, their deputy or Manage Server can do that."
            )
        yield unit_of_work, user

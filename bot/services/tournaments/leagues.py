"""Reads past champions, and supplies the data of a league's outbox messages."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from bot.models.entity_ref import EntityRef
from bot.models.match_metadata import Notification, NotificationType
from bot.models.outbox_message import Delivery
from bot.models.tournament import ChampionRecord
from bot.models.user import User
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches.match import Match
from bot.services.matches.match_view import MatchView, build_current_view
from bot.services.matches.repository import MatchRepository
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import champions, outbox, tournaments, users
from bot.store.names import read_labels
from bot.store.transaction import Transaction


class RoleChange(NamedTuple):
    """Who must have a champion's role, and who must not. Both hold Discord ids."""

    granted: list[int]
    revoked: list[int]


class LeagueService:
    def __init__(self, repository: MatchRepository) -> None:
        self._repository = repository
        self._database = repository.database

    async def list_champions(self, guild_id: int) -> list[ChampionRecord]:
        return await self._database.run_query(lambda tx: champions.list_champions(tx, guild_id))

    async def is_champion_role(self, guild_id: int, role_id: int) -> bool:
        """Return whether an unfinished tournament of `guild_id` awards `role_id`."""
        return await self._database.run_query(
            lambda tx: champions.is_champion_role(tx, guild_id, role_id)
        )

    async def get_labelled_users(self, guild_id: int, user_ids: list[int]) -> Mapping[int, User]:
        async def read_users(tx: Transaction) -> Mapping[int, User]:
            return await read_labels(tx, guild_id, (await users.get_users(tx, user_ids)).values())

        return await self._database.run_read(read_users)

    async def get_role_change(
        self, guild_id: int, role_id: int, overturned_id: int | None
    ) -> RoleChange:
        """Return the change that leaves `role_id` with the latest champion who was awarded it.

        `overturned_id` is a user whose title a correction has removed.
        """
        holder_ids = [
            record.champion_id
            for record in await self.list_champions(guild_id)
            if record.role_id == role_id
        ][:2]
        user_ids = list(dict.fromkeys(filter(None, [*holder_ids, overturned_id])))
        users_by_id = await self._database.run_query(lambda tx: users.get_users(tx, user_ids))
        change = RoleChange([], [])
        for user_id in user_ids:
            if discord_id := users_by_id[user_id].discord_id:
                (change.granted if user_id in holder_ids[:1] else change.revoked).append(discord_id)
        return change

    async def list_running_views(
        self, tournament_id: int, game_numbers: Sequence[int], user_id: int
    ) -> list[MatchView]:
        """Return the user's view of each of the games that is still running."""
        return [
            build_current_view(match, match.find_seat(user_id), None)
            for match in await self._load_running_matches(tournament_id, game_numbers)
        ]

    async def notify_by_match(
        self, delivery: Delivery, game_numbers: Sequence[int], user_id: int
    ) -> None:
        """Replace `delivery` with a notification from each match, which can become a ping."""
        units_of_work = []
        for match in await self._load_running_matches(delivery.owner.id, game_numbers):
            if (seat := match.find_seat(user_id)) is not None:
                units_of_work.append(unit_of_work := MatchUnitOfWork(match))
                unit_of_work.notify_seat(
                    seat, Notification(notification_type=NotificationType.PAIRED)
                )
        messages = {EntityRef.for_match(work.record.id): work.messages for work in units_of_work}

        async def run_transaction(tx: Transaction) -> None:
            await outbox.remove_delivery(tx, delivery)
            for owner, owner_messages in messages.items():
                await outbox.add_messages(
                    tx, owner, owner_messages, self._repository.clock.get_time()
                )

        with self._repository.publish_after_write(list(messages)):
            await self._database.run_write(run_transaction)

    async def _load_running_matches(
        self, tournament_id: int, game_numbers: Sequence[int]
    ) -> list[Match]:
        running = []
        for game in await self._database.run_query(
            lambda tx: tournaments.list_games(tx, tournament_id, min(game_numbers))
        ):
            if game.fixture in game_numbers and not game.finished:
                with suppress(DamagedMatchError):
                    running.append(await self._repository.load_match(game.match_id))
        return running

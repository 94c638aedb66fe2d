"""What applies to all of a user's matches: notification settings and erasure."""

import asyncio
import logging
from typing import Any

from bot.models.errors import StoreError
from bot.models.user import DiscordIdentity, User
from bot.services.damage.detection import DamagedMatchError
from bot.services.damage.endings import can_resign, resign_damaged_match
from bot.services.errors import MissingTimeZoneError
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import resign_seat
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import erasure, files, invitations, matches, names, tournaments, users
from bot.store.transaction import Transaction

log = logging.getLogger(__name__)


class UserService:
    def __init__(self, repository: MatchRepository) -> None:
        self._repository = repository

    async def find_user(self, discord_id: int) -> User | None:
        return await self._repository.database.run_query(
            lambda tx: users.find_by_discord_id(tx, discord_id)
        )

    async def get_user_id(self, discord_id: int) -> int:
        """Return the id of the user with `discord_id`, or `UNKNOWN_USER_ID`."""
        return await self._repository.database.run_query(
            lambda tx: users.get_user_id(tx, discord_id)
        )

    async def rename_user(self, identity: DiscordIdentity) -> None:
        """Store `identity.name`. An unknown user is not inserted, and a failure is only logged."""
        try:
            await self._repository.database.run_write(lambda tx: names.rename_person(tx, identity))
        except StoreError:
            log.exception("A rename was not stored. The next interaction retries it")

    async def update_settings(self, identity: DiscordIdentity, **changes: Any) -> User:
        async def run_transaction(tx: Transaction) -> User:
            user = (await users.upsert_user(tx, identity))._replace(**changes)
            if user.quiet_from is not None and user.zone is None:
                raise MissingTimeZoneError("Quiet hours need your time zone.")
            await users.save_settings(tx, user)
            return user

        if changes.keys() <= {"notify"}:
            # No reminder moves, so the user's matches need not be loaded.
            return await self._repository.database.run_write(run_transaction)
        return await self._repository.update_user_matches(
            identity.discord_id, run_transaction, MatchUnitOfWork.schedule_timer_and_reminder
        )

    async def erase_user(self, discord_id: int) -> bool:
        """Resign the user's running matches, and erase their identity.

        Return whether the database's files are purged. If not, they will be once no reader is open.
        """

        async def erase_rows(tx: Transaction) -> set[str]:
            if (user := await users.find_by_discord_id(tx, discord_id)) is None:
                return set()
            await invitations.withdraw_all(tx, user.id)
            await users.erase_user(tx, user.id)
            await tournaments.mark_all_due(tx)
            return {"people", "notes", *await erasure.clear_dm_channels(tx)}

        await self._resign_damaged_matches(await self.get_user_id(discord_id))
        changed_tables = await self._repository.update_user_matches(
            discord_id, erase_rows, resign_seat
        )
        database = self._repository.database
        is_scrubbed = await database.purge_erased_data(changed_tables)
        are_copies_erased = await asyncio.to_thread(
            files.erase_from_copies, database.path, discord_id, users.FORGOTTEN_NAME
        )
        return is_scrubbed and are_copies_erased

    async def _resign_damaged_matches(self, user_id: int) -> None:
        repository = self._repository
        for id in await repository.database.run_read(
            lambda tx: matches.list_by_player(tx, user_id, finished=False)
        ):
            try:
                await repository.load_match(id)
            except DamagedMatchError as error:
                if can_resign(repository, error.record, user_id):
                    await resign_damaged_match(repository, error.record, user_id)

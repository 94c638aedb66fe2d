"""Queues a server's only greeting."""

from bot.models.entity_ref import EntityRef
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.services.matches.repository import MatchRepository
from bot.store import membership, outbox
from bot.store.transaction import Transaction


class GreetingService:
    def __init__(self, repository: MatchRepository) -> None:
        self._repository = repository
        self._database = repository.database

    async def is_greeting_due(self, guild_id: int) -> bool:
        return await self._database.run_query(lambda tx: _is_greeting_due(tx, guild_id))

    async def queue_greeting(self, guild_id: int, channel_id: int) -> None:
        """Queue the greeting for `channel_id`, unless the server has had one."""
        owner = EntityRef.for_server(guild_id)

        async def run_transaction(tx: Transaction) -> None:
            if await _is_greeting_due(tx, guild_id):
                await membership.mark_greeted(tx, guild_id, channel_id)
                message = OutboxMessage(MessageKind.GREETING, None, 0, 0)
                await outbox.add_messages(tx, owner, [message], self._repository.clock.get_time())

        with self._repository.publish_after_write([owner]):
            await self._database.run_write(run_transaction)

    async def get_channel_id(self, guild_id: int) -> int | None:
        stored = await self._database.run_query(lambda tx: membership.find_membership(tx, guild_id))
        return stored.greeting_channel_id if stored else None

    async def set_channel_id(self, guild_id: int, channel_id: int) -> None:
        await self._database.run_write(lambda tx: membership.mark_greeted(tx, guild_id, channel_id))


async def _is_greeting_due(tx: Transaction, guild_id: int) -> bool:
    stored = await membership.find_membership(tx, guild_id)
    return stored is not None and not stored.is_greeted

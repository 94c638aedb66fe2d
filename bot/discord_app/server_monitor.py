"""Distinguishes a server's outage from the bot's removal, also across a restart or a new
session.
"""

import discord

from bot.discord_app import permissions
from bot.discord_app.base_client import BaseClient
from bot.discord_app.delivery.greeting_delivery import find_greeting_channel
from bot.discord_app.delivery.outbox_dispatcher import OutboxDispatcher
from bot.discord_app.error_codes import REQUEST_ERRORS


class ServerMonitor:
    def __init__(self, client: BaseClient, dispatcher: OutboxDispatcher) -> None:
        self._client = client
        self._dispatcher = dispatcher
        self._availability = client.services.servers
        self._announced_guild_ids: set[int] = set()
        """The servers that their shard's current session has announced as available."""

    def begin_session(self, shard_id: int) -> None:
        self._announced_guild_ids = {
            guild_id
            for guild_id in self._announced_guild_ids
            if self._get_shard_id(guild_id) != shard_id
        }

    async def reconcile_shard(self, shard_id: int) -> None:
        """Handle each server that a new session of `shard_id` has not announced."""
        cached_ids = [guild.id for guild in self._client.guilds]
        for guild_id in await self._availability.list_active_servers(cached_ids):
            if self._get_shard_id(guild_id) != shard_id or guild_id in self._announced_guild_ids:
                continue
            guild = self._client.get_guild(guild_id)
            if guild and guild.unavailable:
                await self._availability.suspend_server(guild_id)
            elif guild and await self._is_member_of(guild_id):
                await self.handle_available(guild)
            else:
                await self._availability.handle_removal(guild_id)

    async def _is_member_of(self, guild_id: int) -> bool:
        """Ask Discord, since discord.py's cache keeps the servers of an earlier session."""
        try:
            await self._client.fetch_guild(guild_id, with_counts=False)
        except REQUEST_ERRORS as error:
            return not isinstance(error, discord.NotFound | discord.Forbidden)
        return True

    async def handle_available(self, guild: discord.Guild) -> None:
        self._announced_guild_ids.add(guild.id)
        await self._availability.resume_server(guild.id, guild.name)
        self._dispatcher.retry_after_outage(guild.id)
        await self.greet_if_due(guild)

    async def greet_if_due(self, guild: discord.Guild) -> None:
        """Queue the greeting of `guild`, if it has had none and the bot can post there now."""
        client = self._client
        if (
            client.greets_servers
            and permissions.is_allowed_server(client, guild.id)
            and await client.services.greetings.is_greeting_due(guild.id)
            and not guild.unavailable
            and (channel := find_greeting_channel(guild))
        ):
            await client.services.greetings.queue_greeting(guild.id, channel.id)

    async def handle_removal(self, guild: discord.Guild) -> None:
        await self._availability.handle_removal(guild.id)
        self._dispatcher.retry_after_outage(guild.id)

    def _get_shard_id(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self._client.shard_count or 1)

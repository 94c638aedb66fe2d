"""Looks up a server's channels and members for the tournament service."""

import asyncio
import logging
from collections.abc import Sequence
from itertools import batched

import discord

from bot.discord_app import permissions
from bot.discord_app.error_codes import REQUEST_ERRORS

MAX_IDS_PER_QUERY = 100
QUERY_TIMEOUT_SECONDS = 5

log = logging.getLogger(__name__)


class DiscordDirectory:
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    def _get_available_guild(self, guild_id: int) -> discord.Guild | None:
        guild = self._client.get_guild(guild_id)
        return None if guild is None or guild.unavailable else guild

    def is_channel_lost(self, guild_id: int, channel_id: int) -> bool:
        if (guild := self._get_available_guild(guild_id)) is None:
            return False
        channel = guild.get_channel(channel_id)
        return (
            channel is None
            or not channel.permissions_for(guild.me) >= permissions.REQUIRED_BOT_PERMISSIONS
        )

    async def find_departed(self, guild_id: int, user_ids: Sequence[int]) -> set[int]:
        """A gateway query by id needs no members intent, and uses no HTTP rate limit."""
        if (guild := self._get_available_guild(guild_id)) is None:
            return set()
        departed = set(user_ids)
        try:
            async with asyncio.timeout(QUERY_TIMEOUT_SECONDS):
                for batch in batched(user_ids, MAX_IDS_PER_QUERY, strict=False):
                    members = await guild.query_members(
                        user_ids=list(batch), limit=MAX_IDS_PER_QUERY, cache=False
                    )
                    departed -= {member.id for member in members}
        except (*REQUEST_ERRORS, discord.ConnectionClosed) as error:
            log.warning("The member query in server %d failed: %s", guild_id, type(error).__name__)
            return set()
        return departed

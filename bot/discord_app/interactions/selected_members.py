"""Resolves the values of a user select to members of the server."""

import asyncio

import discord

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.responses import get_selected_values
from bot.discord_app.server_directory import MAX_IDS_PER_QUERY, QUERY_TIMEOUT_SECONDS
from engine.core.errors import InvalidInputError, InvalidStateError


async def fetch_selected_members(interaction: Interaction) -> list[discord.Member]:
    """Return the selected members in order, or raise a `UserError` if one has left the server."""
    user_ids = [int(value) for value in get_selected_values(interaction)]
    if not (user_ids and interaction.guild):
        return []
    try:
        async with asyncio.timeout(QUERY_TIMEOUT_SECONDS):
            members = await interaction.guild.query_members(
                user_ids=user_ids, limit=MAX_IDS_PER_QUERY, cache=False
            )
    except TimeoutError:
        raise InvalidStateError("Discord did not answer, so nothing changed. Try again.") from None
    members_by_id = {member.id: member for member in members}
    if missing_ids := [user_id for user_id in user_ids if user_id not in members_by_id]:
        raise InvalidInputError(f"<@{missing_ids[0]}> is not in this server.")
    return [members_by_id[user_id] for user_id in user_ids]

"""Checks the channel permissions that the bot and the players need for a match."""

from collections.abc import Mapping

import discord

from bot.discord_app.base_client import BaseClient, Interaction
from bot.models.match_config import MatchChannel
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError
from engine.core.text import join_words

_BOT_PERMISSION_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
}
_PLAYER_PERMISSION_NAMES = {
    **{
        flag: _BOT_PERMISSION_NAMES[flag]
        for flag in ("view_channel", "read_message_history", "send_messages_in_threads")
    },
    "use_application_commands": "Use Application Commands",
}
REQUIRED_BOT_PERMISSIONS = discord.Permissions(**dict.fromkeys(_BOT_PERMISSION_NAMES, True))
GUILD_ONLY_CONTEXT = discord.app_commands.AppCommandContext(
    guild=True, dm_channel=False, private_channel=False
)
guild_only = discord.app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)


def build_invite_url(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=REQUIRED_BOT_PERMISSIONS)


def list_missing_bot_permissions(channel: discord.TextChannel) -> list[str]:
    return _list_missing(channel.permissions_for(channel.guild.me), _BOT_PERMISSION_NAMES)


def list_missing_player_permissions(
    channel: discord.TextChannel, player: discord.Member | discord.Role
) -> list[str]:
    return _list_missing(channel.permissions_for(player), _PLAYER_PERMISSION_NAMES)


def _list_missing(granted: discord.Permissions, names: Mapping[str, str]) -> list[str]:
    """Omit the permissions that Discord withholds only because another is missing."""
    if not granted.view_channel:
        return [names["view_channel"]]
    implied = () if granted.send_messages else ("embed_links", "attach_files")
    return [name for flag, name in names.items() if not (getattr(granted, flag) or flag in implied)]


def require_available_guild(interaction: Interaction, guild_id: int | None = None) -> discord.Guild:
    """Return the server, by default that of `interaction`, or raise a `UserError`."""
    guild = interaction.client.get_guild(guild_id or interaction.guild_id or 0)
    if guild is None:
        raise AuthorizationError(
            "I am not a member of this server, so I cannot open a thread. Someone with Manage "
            f"Server can [add me](<{build_invite_url(interaction.application_id)}>)."
        )
    if guild.unavailable:
        raise InvalidStateError(
            "Discord has not let me reach this server yet. Try again in a few minutes."
        )
    return guild


def require_playable_channel(
    interaction: Interaction, channel_id: int | None, guild_id: int | None = None
) -> discord.TextChannel:
    """Return the channel, or raise a `UserError` if the bot cannot run a match in it.

    `guild_id` defaults to the server of `interaction`.
    """
    channel = require_available_guild(interaction, guild_id).get_channel(channel_id or 0)
    if not isinstance(channel, discord.TextChannel):
        raise InvalidInputError("A match needs a text channel for its thread. Use `/play` in one.")
    if missing := list_missing_bot_permissions(channel):
        raise AuthorizationError(
            f"I cannot run a match in {channel.mention} without **{join_words(missing)}**. Ask a "
            "moderator to allow that in the channel's permissions, or play in another channel."
        )
    return channel


def require_able_to_play(
    interaction: Interaction, player: discord.User | discord.Member, channel_id: int
) -> None:
    if player.bot:
        raise InvalidInputError("Bots do not play. Name a person, or use the `computer` option.")
    require_player_permissions(
        interaction, player, require_playable_channel(interaction, channel_id)
    )


def require_player_permissions(
    interaction: Interaction, player: discord.User | discord.Member, channel: discord.TextChannel
) -> None:
    """Raise a `UserError` that names each permission that `player` needs and lacks in `channel`."""
    pronoun = "You" if player.id == interaction.user.id else "They"
    if not isinstance(player, discord.Member):
        raise AuthorizationError(f"{pronoun} are not in this server, where the match is played.")
    if player.is_timed_out():
        raise AuthorizationError(f"{pronoun} cannot play while timed out in this server.")
    if not channel.permissions_for(player).view_channel:
        raise AuthorizationError(
            f"{pronoun} cannot see {channel.mention}, where the match is played. Ask a moderator "
            "for **View Channel** there."
        )
    if missing := list_missing_player_permissions(channel, player):
        raise AuthorizationError(
            f"{pronoun} cannot play in {channel.mention} without **{join_words(missing)}**. Ask a "
            "moderator to allow that in the channel's permissions."
        )


def is_allowed_server(client: BaseClient, guild_id: int | None) -> bool:
    return not client.servers or guild_id in client.servers


def require_manager(interaction: Interaction, error_text: str) -> int:
    """Return the server's id, or raise `error_text` if the user lacks Manage Server."""
    # A server can open a command to other roles, so Discord's own check is not enough.
    if interaction.guild_id is None or not interaction.permissions.manage_guild:
        raise AuthorizationError(error_text)
    return interaction.guild_id


def require_allowed_server(interaction: Interaction, guild_id: int | None = None) -> None:
    guild_id = guild_id or interaction.guild_id
    if not is_allowed_server(interaction.client, guild_id):
        location_text = "this server" if guild_id else "DMs"
        raise AuthorizationError(f"This bot's host has not allowed new matches in {location_text}.")


async def resolve_rematch_channel(
    interaction: Interaction, previous: MatchChannel, *, keeps_hidden: bool = False
) -> MatchChannel:
    """Return the channel for a rematch in `previous`'s server, whatever channel it is asked from.

    Raise a `UserError` unless the caller may still play there. With `keeps_hidden`, a channel that
    not everyone can view takes precedence over the server's match channel.
    """
    require_allowed_server(interaction, previous.guild_id)
    settings = await interaction.client.services.server_settings.get_settings(previous.guild_id)
    channel_id = settings.match_channel_id or previous.channel_id
    if keeps_hidden:
        guild = require_available_guild(interaction, previous.guild_id)
        old_channel = guild.get_channel(previous.channel_id)
        if old_channel and not old_channel.permissions_for(guild.default_role).view_channel:
            channel_id = previous.channel_id
    channel = require_playable_channel(interaction, channel_id, previous.guild_id)
    player = interaction.user
    if interaction.guild_id != previous.guild_id:
        try:
            player = await channel.guild.fetch_member(player.id)
        except discord.NotFound:
            raise AuthorizationError("You have left the server where that match was.") from None
    require_player_permissions(interaction, player, channel)
    return MatchChannel(channel.guild.id, channel.id)


def get_parent_channel_id(interaction: Interaction) -> int | None:
    """Return the id of the interaction's channel, or in a thread of its parent."""
    channel = interaction.channel
    return channel.parent_id if isinstance(channel, discord.Thread) else interaction.channel_id


async def resolve_match_channel(interaction: Interaction) -> MatchChannel:
    """Return the channel for a match proposed by `interaction`. In a thread, use its parent."""
    client, current_channel = interaction.client, interaction.channel
    thread = current_channel if isinstance(current_channel, discord.Thread) else None
    settings = await client.services.server_settings.get_settings(interaction.guild_id)
    configured_id = settings.match_channel_id
    if configured_id and interaction.guild and interaction.guild.get_channel(configured_id) is None:
        raise InvalidStateError(
            "The match channel is gone. A moderator can choose one: `/admin channel`."
        )
    channel = require_playable_channel(
        interaction, configured_id or get_parent_channel_id(interaction)
    )
    return MatchChannel(
        channel.guild.id, channel.id, thread_id=thread.id if thread and client.one_thread else None
    )

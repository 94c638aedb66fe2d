"""Chooses a channel for a server's greeting, and delivers it."""

import discord

from bot.discord_app import permissions
from bot.discord_app.delivery.idempotent_sender import IdempotentSender
from bot.presentation.messages.server_setup import build_greeting


def find_greeting_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """Prefer a channel that can host matches, then a public one, then the system channel."""

    def rank_channel(channel: discord.TextChannel) -> tuple[bool, ...]:
        return (
            not permissions.list_missing_bot_permissions(channel),
            channel.permissions_for(guild.default_role).send_messages,
            channel == guild.system_channel,
        )

    return max(filter(_can_post_once, guild.text_channels), key=rank_channel, default=None)


def _can_post_once(channel: discord.TextChannel) -> bool:
    granted = channel.permissions_for(channel.guild.me)
    return granted.send_messages and granted.read_message_history


async def deliver_greeting(sender: IdempotentSender) -> None:
    client, guild_id = sender.client, sender.delivery.owner.id
    if client.get_guild(guild_id) is None:
        await client.wait_until_ready()
    # A retry uses the stored channel while it exists, since only there can it find a duplicate.
    channel_id = await client.services.greetings.get_channel_id(guild_id) or 0
    if guild := client.get_guild(guild_id):
        if guild.get_channel(channel_id) is None and (channel := find_greeting_channel(guild)):
            channel_id = channel.id
            await client.services.greetings.set_channel_id(guild_id, channel_id)
        await sender.require_history_access(guild_id, channel_id)
        await sender.send_once(channel_id, build_greeting(), silent=True)
    await client.services.outbox.complete_delivery(sender.delivery)

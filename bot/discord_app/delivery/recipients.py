"""Reaches the recipients of a delivery: their DM channels, pings and quiet hours."""

from collections.abc import Iterable

import discord

from bot.discord_app.base_client import BaseClient
from bot.discord_app.delivery.idempotent_sender import IdempotentSender
from bot.models.user import User
from bot.presentation.messages import text
from bot.presentation.messages.message import Message
from bot.services.quiet_hours import find_quiet_interval


def is_in_quiet_hours(client: BaseClient, user: User) -> bool:
    return find_quiet_interval(user, int(client.services.clock.get_time())) is not None


async def open_dm_channel(client: BaseClient, recipient: User) -> int:
    assert recipient.discord_id is not None
    user = discord.Object(recipient.discord_id)
    return recipient.dm_channel or (await client.create_dm(user)).id


async def post_with_pings(
    sender: IdempotentSender, channel_id: int, message: Message, users: Iterable[User]
) -> None:
    """Post `message`, and a silent copy for pinged `users` in quiet hours if others are not.

    Discord's silent flag applies to all recipients of a post.
    """
    pinged_users = (user for user in users if user.discord_id in message.pings)
    quiet_users = [user for user in pinged_users if is_in_quiet_hours(sender.client, user)]
    quiet_ids = text.list_discord_ids(quiet_users)
    audible_ids = [discord_id for discord_id in message.pings if discord_id not in quiet_ids]
    if not audible_ids:
        await sender.send_once(channel_id, message, silent=True)
        return
    await sender.send_once(channel_id, message._replace(pings=audible_ids))
    if quiet_users:
        content = (
            f"{message.text.splitlines()[0]}\n{' '.join(map(text.format_mention, quiet_users))}"
        )
        silent_copy = Message(content, message.rows, pings=quiet_ids)
        await sender.send_once(channel_id, silent_copy, silent=True, part_id="q")

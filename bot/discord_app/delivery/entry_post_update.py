"""Edits a tournament's entry post to match its current state. An edit is safe to repeat."""

import discord

from bot.discord_app.base_client import BaseClient
from bot.discord_app.delivery.idempotent_sender import is_permanent_error
from bot.discord_app.payloads import build_post_payload
from bot.models.outbox_message import Delivery
from bot.presentation.tournaments import tournament_messages


async def update_entry_post(client: BaseClient, delivery: Delivery) -> None:
    """Do nothing if a later update is pending, or if the post is deleted or inaccessible."""
    services = client.services
    is_superseded = any(
        pending.number > delivery.number and pending.message.kind is delivery.message.kind
        for pending in await services.outbox.list_pending(delivery.owner)
    )
    if not is_superseded:
        tournament = await services.tournaments.get_view(delivery.owner.id)
        if post := tournament.post:
            payload = build_post_payload(tournament_messages.build_entry_post(tournament))
            channel = client.get_partial_messageable(post.channel_id)
            try:
                await channel.get_partial_message(post.message_id).edit(**payload.edit_kwargs)
            except discord.HTTPException as error:
                if not is_permanent_error(error) or client.has_outage(tournament.guild_id):
                    raise
    await services.outbox.complete_delivery(delivery)

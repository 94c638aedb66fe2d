"""Delivers an invitation's outbox messages: the edit of its post, and the notice of its expiry."""

import discord

from bot.discord_app.delivery.idempotent_sender import IdempotentSender, is_permanent_error
from bot.discord_app.delivery.recipients import is_in_quiet_hours, open_dm_channel
from bot.discord_app.error_codes import DMS_OPENED_TOO_FAST
from bot.discord_app.payloads import build_post_payload
from bot.models.invitation import Invitation
from bot.models.outbox_message import MessageKind
from bot.models.user import NotificationMode
from bot.presentation.messages import invitation_messages, text
from bot.services.errors import InvitationNotFoundError


async def deliver_invitation_message(sender: IdempotentSender) -> None:
    """A refused DM becomes a ping. Any other refused request is dropped."""
    client, delivery = sender.client, sender.delivery
    outbox = client.services.outbox
    try:
        invitation = await client.services.lobby.get_invitation(delivery.owner.id)
    except InvitationNotFoundError:
        await outbox.complete_delivery(delivery)
        return
    try:
        if delivery.message.kind is MessageKind.POST_UPDATE:
            await _update_post(sender, invitation)
        elif invitation.host.discord_id is not None:
            await _notify_host(sender, invitation, invitation.host.discord_id)
    except discord.HTTPException as error:
        is_refused = is_permanent_error(error) or error.code == DMS_OPENED_TOO_FAST
        if not is_refused or client.has_outage(invitation.match_channel.guild_id):
            raise
        if not delivery.message.in_thread:
            await outbox.redirect_to_thread(delivery)
            return
    await outbox.complete_delivery(delivery)


def _get_post_channel_id(invitation: Invitation) -> int:
    return invitation.post_channel_id or invitation.match_channel.channel_id


async def _update_post(sender: IdempotentSender, invitation: Invitation) -> None:
    # The post is found by its Accept button, so a repeated attempt finds nothing to edit.
    channel_id = _get_post_channel_id(invitation)
    accept_id = invitation_messages.build_accept_id(invitation)
    if message_id := await sender.find_own_message(
        channel_id, invitation.created_at, accept_id.__eq__
    ):
        payload = build_post_payload(invitation_messages.build_invitation_post(invitation))
        channel = sender.client.get_partial_messageable(channel_id)
        await channel.get_partial_message(message_id).edit(**payload.edit_kwargs)


async def _notify_host(sender: IdempotentSender, invitation: Invitation, discord_id: int) -> None:
    client, host = sender.client, invitation.host
    message = invitation_messages.build_expiry_notification(invitation)
    is_silent = is_in_quiet_hours(client, host) or host.notify == NotificationMode.SILENT_DM
    if (
        sender.delivery.message.in_thread
        or client.one_thread
        or host.notify == NotificationMode.THREAD
    ):
        channel_id = _get_post_channel_id(invitation)
        content = f"{text.format_mention(host)} {message.text}"
        message = message._replace(text=content, pings=[discord_id])
    else:
        channel_id = await open_dm_channel(client, host)
    await sender.send_once(channel_id, message, silent=is_silent)

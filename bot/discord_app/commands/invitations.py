"""The buttons of an invitation or an open seat, and the rematch."""

from collections.abc import Mapping
from dataclasses import replace

from discord import app_commands

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option, order_panel
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_identity,
)
from bot.discord_app.interactions.user_lookup import get_caller_id, resolve_user_id
from bot.discord_app.interactions.visibility import ChannelFilter
from bot.models.invitation import Invitation, InvitationStatus
from bot.models.match_config import NO_SERVER, MatchChannel
from bot.presentation.messages import seat_lists, time_formatting
from bot.presentation.messages.fork_panel import format_origin_lines
from bot.presentation.messages.invitation_messages import build_invitation_post
from bot.presentation.messages.message import Message
from bot.services.open_seats import SeatRequest
from engine.competition.time_controls import HOUR, MINUTE, TIME_CONTROLS, TimeControl
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError

OPTION_HELP = {
    "reserve_hours": "At the slow paces, each player's extra time for the whole match",
    "minutes": "In live play, each player's time",
    "game": game_option.GAME_OPTION_HELP,
    "pack": "The board, forces and decks, if this server has others",
}
TIME_CONTROL_CHOICES = [
    app_commands.Choice(name=time_formatting.format_time_control(pace), value=key)
    for key, pace in TIME_CONTROLS.items()
]


async def show_invitation(interaction: Interaction, invitation: Invitation) -> Reply:
    """Return the invitation's message, or the order panel if there is no human opponent."""
    guest = invitation.guest
    if invitation.match_id and guest and (guest.computer or guest.id == invitation.host.id):
        return await open_new_match(interaction, invitation.match_id)
    return Reply(build_invitation_post(invitation), ResponseTarget.CHANNEL)


async def show_seat_request(interaction: Interaction, request: SeatRequest) -> Reply:
    if request.compatible_seats:
        return Reply(seat_lists.build_seat_offer(request.invitation, request.compatible_seats))
    return await show_invitation(interaction, request.invitation)


async def open_new_match(interaction: Interaction, match_id: int) -> Reply:
    match_view = await interaction.client.services.gameplay.get_opening_view(
        match_id, await resolve_user_id(interaction, interaction.user.id)
    )
    note_lines = format_origin_lines(match_view)
    if match_view.match_channel.is_dm:
        # A match in a DM has no opening post to show the hash.
        note_lines.append(
            f"-# `/orders` brings this panel back. The seed's SHA-256: {match_view.seed_hash}"
        )
    panel = order_panel.build_order_panel(match_view, note="\n".join(note_lines))
    return panel._replace(target=ResponseTarget.NEW_EPHEMERAL)


def build_time_control(name: str, reserve_hours: int | None, minutes: int | None) -> TimeControl:
    time_control = TIME_CONTROLS[name]
    if minutes is not None and not time_control.is_live:
        raise InvalidInputError(
            "`minutes` is for live play. Set `pace` to Live, or leave `minutes` out."
        )
    if reserve_hours is not None and not time_control.allowance:
        raise InvalidInputError("`reserve_hours` is for the daily and relaxed paces. Leave it out.")
    if minutes is not None:
        return replace(time_control, reserve=minutes * MINUTE)
    return (
        time_control
        if reserve_hours is None
        else replace(time_control, reserve=reserve_hours * HOUR)
    )


async def resolve_playable_channel(
    interaction: Interaction, *, allows_dm: bool = False
) -> MatchChannel:
    """Return the channel for a new match, after checking that the user may play there."""
    permissions.require_allowed_server(interaction)
    if interaction.guild_id is None:
        if not allows_dm:
            raise InvalidInputError(
                "To play a person, use `/play` in a server. Here, fill in `computer` to play me."
            )
        return MatchChannel(NO_SERVER, interaction.channel_id or 0)
    match_channel = await permissions.resolve_match_channel(interaction)
    permissions.require_able_to_play(interaction, interaction.user, match_channel.channel_id)
    return match_channel


async def _handle_accept(interaction: Interaction, invitation_id: str) -> Reply:
    lobby = interaction.client.services.lobby
    invitation = await lobby.get_invitation(int(invitation_id))
    if invitation.status is InvitationStatus.OPEN:
        permissions.require_allowed_server(interaction)
        permissions.require_able_to_play(
            interaction, interaction.user, invitation.match_channel.channel_id
        )
    source_message = (
        interaction.message
        if interaction.channel_id == invitation.match_channel.channel_id
        else None
    )
    starter_message_id = source_message.id if source_message else None
    invitation = await lobby.accept_invitation(
        invitation.id, get_identity(interaction.user), starter_message_id
    )
    guest = invitation.guest
    if (
        invitation.match_id
        and guest
        and interaction.user.id
        not in (
            guest.discord_id,
            invitation.host.discord_id,
        )
    ):
        raise InvalidStateError("Someone else took that seat first. Post your own with `/play`.")
    return Reply(build_invitation_post(invitation), ResponseTarget.SOURCE)


async def _handle_take_seat(interaction: Interaction, invitation_id: str) -> Reply:
    """Accept from a private list of seats. The outbox then updates the seat's post."""
    lobby = interaction.client.services.lobby
    seat = await lobby.get_invitation(int(invitation_id))
    if seat.match_channel.guild_id != interaction.guild_id:
        raise AuthorizationError("That seat is in another server.")
    permissions.require_allowed_server(interaction)
    permissions.require_able_to_play(interaction, interaction.user, seat.match_channel.channel_id)
    seat = await lobby.accept_invitation(
        seat.id, get_identity(interaction.user), None, updates_post=True
    )
    if not (seat.match_id and seat.guest and seat.guest.discord_id == interaction.user.id):
        raise InvalidStateError("That seat is no longer open. `/games` lists the others.")
    return (await open_new_match(interaction, seat.match_id))._replace(target=ResponseTarget.PANEL)


async def _handle_post_seat(interaction: Interaction, draft_id: str) -> Reply:
    request = await interaction.client.services.open_seats.post_draft(
        int(draft_id),
        await get_caller_id(interaction),
        await resolve_playable_channel(interaction),
        ChannelFilter(interaction.user),
    )
    return await show_seat_request(interaction, request)


async def _handle_decline(interaction: Interaction, invitation_id: str) -> Reply:
    invitation = await interaction.client.services.lobby.cancel_invitation(
        int(invitation_id), await get_caller_id(interaction)
    )
    return Reply(build_invitation_post(invitation), ResponseTarget.SOURCE)


async def _handle_rematch(interaction: Interaction, match_id: str) -> Reply:
    """Post the invitation beside the match. From elsewhere, such as a DM, notify the opponent."""
    services, caller = interaction.client.services, get_identity(interaction.user)
    previous = (await services.gameplay.get_public_view(int(match_id))).match_channel
    if previous.is_dm or interaction.channel_id in (previous.thread_id, previous.channel_id):
        invitation = await services.lobby.request_rematch(
            int(match_id),
            caller,
            await resolve_playable_channel(interaction, allows_dm=previous.is_dm),
            post_channel_id=None if previous.is_dm else interaction.channel_id,
        )
        return await show_invitation(interaction, invitation)
    match_channel = await permissions.resolve_rematch_channel(interaction, previous)
    invitation = await services.lobby.request_rematch(
        int(match_id), caller, match_channel, notifies_guest=True
    )
    if invitation.match_id:
        return await open_new_match(interaction, invitation.match_id)
    content = "I am sending your opponent the offer of a rematch. `/games` can withdraw it."
    return Reply(Message(content), ResponseTarget.NEW_EPHEMERAL)


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "accept": _handle_accept,
    "take-seat": _handle_take_seat,
    "post-seat": _handle_post_seat,
    "decline": _handle_decline,
    "rematch": _handle_rematch,
}

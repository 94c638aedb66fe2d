"""The buttons with which a player joins, leaves or checks in to a tournament."""

from collections.abc import Mapping

import discord

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.tournaments.group import (
    build_success_reply,
)
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_identity,
)
from bot.discord_app.interactions.tournament_resolver import (
    get_visible_tournament,
)
from bot.discord_app.interactions.visibility import find_member
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.messages.home_pages import HOME_BUTTON, add_home_button
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_timestamp
from bot.presentation.tournaments import tournament_messages
from bot.services.tournaments.repository import TournamentView
from engine.competition.tournament import TournamentPhase, list_checked_in_players


def _refresh_entry_post(interaction: Interaction, tournament_view: TournamentView) -> Reply:
    post = tournament_messages.build_entry_post(tournament_view)
    if _is_private_click(interaction):
        return Reply(add_home_button(post))
    return Reply(post, ResponseTarget.SOURCE)


def _is_private_click(interaction: Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


async def record_clicked_post(interaction: Interaction, tournament_view: TournamentView) -> None:
    """Store the location of an entry post that was not recorded when it was sent."""
    message = interaction.message
    if tournament_view.post or message is None or message.flags.ephemeral:
        return
    # Other posts can have Join or Manage, but no other public one has Leave.
    if any(
        getattr(item, "custom_id", None) == build_custom_id("leave", tournament_view.id)
        for row in message.components
        for item in getattr(row, "children", ())
    ):
        await interaction.client.services.organising.record_post(
            tournament_view.id, message.channel.id, message.id
        )


async def _enter_tournament(
    interaction: Interaction, tournament_view: TournamentView
) -> TournamentView:
    user = await find_member(interaction, tournament_view.guild_id) or interaction.user
    if isinstance(
        channel := interaction.client.get_channel(tournament_view.channel_id), discord.TextChannel
    ):
        permissions.require_player_permissions(interaction, user, channel)
    role_ids = [role.id for role in user.roles] if isinstance(user, discord.Member) else []
    return await interaction.client.services.tournaments.join_tournament(
        tournament_view.id, get_identity(user), role_ids
    )


def _find_waiting_position(interaction: Interaction, tournament_view: TournamentView) -> int | None:
    for position, player in enumerate(tournament_view.state.waiting, 1):
        if tournament_view.users_by_id[player].discord_id == interaction.user.id:
            return position
    return None


def _build_entry_reply(interaction: Interaction, tournament_view: TournamentView) -> Reply:
    starts, is_unstarted = tournament_view.config.starts, not tournament_view.state.rounds
    start_text = f" It starts {format_timestamp(starts, 'f')}." if starts and is_unstarted else ""
    content = f"You are in.{start_text}"
    if position := _find_waiting_position(interaction, tournament_view):
        content = (
            f"It is full, so you are **number {position} on the waiting list**. If a place comes "
            "free it is yours, and I will ping you."
        )
    leave_button = Button("Leave", build_custom_id("leave", tournament_view.id))
    return build_success_reply(tournament_view, content, leave_button, HOME_BUTTON)


async def _handle_join(interaction: Interaction, tournament_id: str) -> Reply:
    tournament_view = await get_visible_tournament(interaction, int(tournament_id))
    await record_clicked_post(interaction, tournament_view)
    tournament_view = await _enter_tournament(interaction, tournament_view)
    if _is_private_click(interaction) or _find_waiting_position(interaction, tournament_view):
        return _build_entry_reply(interaction, tournament_view)
    return _refresh_entry_post(interaction, tournament_view)


async def accept_invitation(interaction: Interaction, tournament_id: str) -> Reply:
    """Join from an invitation's post, which must stay unchanged for the other invitees."""
    tournament_view = await get_visible_tournament(interaction, int(tournament_id))
    return _build_entry_reply(interaction, await _enter_tournament(interaction, tournament_view))


async def _show_details(interaction: Interaction, tournament_id: str) -> Reply:
    tournament_view = await get_visible_tournament(interaction, int(tournament_id))
    return Reply(tournament_messages.build_entry_post(tournament_view))


async def _handle_leave(interaction: Interaction, tournament_id: str, confirmed: str = "") -> Reply:
    tournament_view = await get_visible_tournament(interaction, int(tournament_id))
    is_waiting = _find_waiting_position(interaction, tournament_view) is not None
    if tournament_view.state.phase is TournamentPhase.RUNNING and not (confirmed or is_waiting):
        confirm_button = Button(
            "Drop out", build_custom_id("leave", tournament_id, "sure"), ButtonStyle.DANGER
        )
        content = "**Drop out?** You forfeit any game that you are playing."
        if tournament_view.state.rules.is_league:
            content += " Unless you have played them all, none of your games counts for anybody."
        return Reply(
            Message(
                content,
                [[confirm_button]],
                heading=tournament_messages.format_title(tournament_view),
            ),
            ResponseTarget.NEW_EPHEMERAL,
        )
    tournament_view = await interaction.client.services.tournaments.leave_tournament(
        tournament_view.id, get_identity(interaction.user)
    )
    return (
        build_success_reply(tournament_view, "You have dropped out.")
        if confirmed
        else _refresh_entry_post(interaction, tournament_view)
    )


async def _handle_check_in(interaction: Interaction, tournament_id: str) -> Reply:
    tournament_view = await interaction.client.services.tournaments.check_in(
        int(tournament_id), get_identity(interaction.user)
    )
    detail = (
        "If an entrant misses check-in, their place goes to the waiting list."
        if _find_waiting_position(interaction, tournament_view)
        else f"That makes {len(list_checked_in_players(tournament_view.state))}."
    )
    return build_success_reply(tournament_view, f"You are checked in. {detail}")._replace(
        target=ResponseTarget.NEW_EPHEMERAL
    )


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "join": _handle_join,
    "tournament-accept": accept_invitation,
    "tournament-info": _show_details,
    "leave": _handle_leave,
    "check-in": _handle_check_in,
}

"""`/admin`: moderation of a server's matches by members with Manage Server."""

from collections.abc import Mapping

import discord
from discord import app_commands

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import packs, server_setup
from bot.discord_app.interactions import confirmation, match_resolver
from bot.discord_app.interactions.autocomplete import Suggestions, build_completer
from bot.discord_app.interactions.match_resolver import SERVER_MATCH_HELP, MatchName
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_identity,
    sends_reply,
)
from bot.discord_app.interactions.user_lookup import resolve_user_id
from bot.models.match_metadata import MatchActionType
from bot.presentation.messages import damage_messages, status
from bot.presentation.messages.message import Message, build_custom_id
from bot.services.damage.detection import DamagedMatchError
from bot.services.damage.rulings import build_correction
from bot.services.matches.match_view import MatchView
from bot.services.moderation import ProposedAction
from engine.competition.time_controls import HOUR

command_group = app_commands.Group(
    name="admin",
    description="Moderate this server's matches",
    default_permissions=discord.Permissions(manage_guild=True),
    allowed_contexts=permissions.GUILD_ONLY_CONTEXT,
)


def _require_managed_guild(interaction: Interaction) -> int:
    """Return the guild's id, or raise a `UserError` if the user lacks Manage Server."""
    return permissions.require_manager(interaction, "`/admin` needs the Manage Server permission.")


async def _resolve_admin_match(interaction: Interaction, query: str | None) -> MatchView:
    _require_managed_guild(interaction)
    return await match_resolver.resolve_server_match(interaction, query)


@build_completer
async def _suggest_admin_matches(interaction: Interaction, query: str) -> Suggestions:
    _require_managed_guild(interaction)
    scope = await match_resolver.build_server_scope(interaction)
    return await match_resolver.suggest_in_scope(interaction, scope, query)


async def _get_confirmed_match(interaction: Interaction, match_id: str) -> MatchView:
    return await interaction.client.services.moderation.get_public_view(
        int(match_id), _require_managed_guild(interaction)
    )


async def _submit_ruling(
    interaction: Interaction, match_view: MatchView, action_request: ProposedAction
) -> Reply:
    moderation, caller = interaction.client.services.moderation, get_identity(interaction.user)
    is_applied = await moderation.submit_action(
        match_view.match_id, _require_managed_guild(interaction), caller, action_request
    )
    content = "Done, and announced." if is_applied else "I have asked those who must agree."
    return Reply(Message(content, heading=status.format_heading(match_view)))


@command_group.command(
    name="setup", description="Choose the channel, roles, games and defaults, and check permissions"
)
@sends_reply
async def show_setup(interaction: Interaction) -> Reply:
    return await server_setup.show_page(interaction)


@command_group.command(name="packs", description="Upload your own board, forces and decks")
@sends_reply
async def show_packs(interaction: Interaction) -> Reply:
    return await packs.show_packs(interaction)


@command_group.command(
    name="channel", description="Choose the channel in which match threads are opened"
)
@app_commands.describe(channel="Leave it out to open each thread where /play was used")
@sends_reply
async def set_match_channel(
    interaction: Interaction, channel: discord.TextChannel | None = None
) -> Reply:
    guild_id = _require_managed_guild(interaction)
    await server_setup.set_match_channel(interaction, guild_id, channel.id if channel else None)
    location_text = f"in {channel.mention}" if channel else "wherever `/play` is used"
    return Reply(Message(f"⚖️ New matches will be played {location_text}."), ResponseTarget.CHANNEL)


@command_group.command(name="organisers", description="Choose a role that may create tournaments")
@app_commands.describe(role="Leave it out to allow only Manage Events")
@sends_reply
async def set_organiser_role(interaction: Interaction, role: discord.Role | None = None) -> Reply:
    guild_id = _require_managed_guild(interaction)
    await server_setup.set_organiser_role(interaction, guild_id, role.id if role else None)
    allowed_text = f"{role.mention}, and Manage Events," if role else "Only Manage Events"
    return Reply(Message(f"⚖️ {allowed_text} can now create tournaments."), ResponseTarget.CHANNEL)


@command_group.command(
    name="replace", description="Replace a player who agrees, or whose time has run out"
)
@app_commands.describe(
    player="Who leaves", substitute="Who takes the seat", match=SERVER_MATCH_HELP
)
@app_commands.autocomplete(match=_suggest_admin_matches)
@sends_reply
async def replace_player(
    interaction: Interaction,
    player: discord.User,
    substitute: discord.User,
    match: MatchName | None = None,
) -> Reply:
    match_view = await _resolve_admin_match(interaction, match)
    match_resolver.require_running(match_view, player.id)
    permissions.require_able_to_play(interaction, substitute, match_view.match_channel.channel_id)
    player_text, substitute_text = map(confirmation.format_user, (player, substitute))
    return confirmation.build_question(
        status.format_heading(match_view),
        f"Replace {player_text} with {substitute_text} in this match?",
        "Replace",
        build_custom_id("confirm-replace", match_view.match_id, player.id, substitute.id),
    )


@confirmation.run_once
async def _confirm_replace(
    interaction: Interaction, match_id: str, player_id: str, substitute_id: str
) -> Reply:
    match_view = await _get_confirmed_match(interaction, match_id)
    substitute = await confirmation.fetch_member(interaction, int(substitute_id))
    permissions.require_able_to_play(interaction, substitute, match_view.match_channel.channel_id)
    action_request = ProposedAction(
        MatchActionType.REPLACE,
        await resolve_user_id(interaction, int(player_id)),
        get_identity(substitute),
    )
    return await _submit_ruling(interaction, match_view, action_request)


@command_group.command(name="grant-time", description="Add to a player's clock")
@app_commands.describe(player="Who gets the time", hours="How much", match=SERVER_MATCH_HELP)
@app_commands.autocomplete(match=_suggest_admin_matches)
@sends_reply
async def grant_time(
    interaction: Interaction,
    player: discord.User,
    hours: app_commands.Range[float, 0.05, 720.0],
    match: MatchName | None = None,
) -> Reply:
    action_request = ProposedAction(
        MatchActionType.GRANT_TIME,
        await resolve_user_id(interaction, player.id),
        seconds=round(hours * HOUR),
    )
    return await _submit_ruling(
        interaction, await _resolve_admin_match(interaction, match), action_request
    )


@command_group.command(name="end", description="End a match, for a reason that is announced")
@app_commands.describe(reason="Why", winner="Leave it out for no winner", match=SERVER_MATCH_HELP)
@app_commands.autocomplete(match=_suggest_admin_matches)
@sends_reply
async def end_match(
    interaction: Interaction,
    reason: app_commands.Range[str, 1, 200],
    winner: discord.User | None = None,
    match: MatchName | None = None,
) -> Reply:
    winner_ids = [winner.id] if winner else []
    try:
        match_view = await _resolve_admin_match(interaction, match)
        match_resolver.require_running(match_view, *winner_ids)
        match_id, heading = match_view.match_id, status.format_heading(match_view)
    except DamagedMatchError as error:
        if error.record.finished:
            raise
        build_correction(
            error.record, await resolve_user_id(interaction, winner.id) if winner else None, reason
        )  # Checks `winner`.
        match_id, heading = error.record.id, damage_messages.format_heading(error.record)
    result_text = f"as a win for {confirmation.format_user(winner)}" if winner else "with no winner"
    return confirmation.build_question(
        heading,
        f"End this match {result_text}? It cannot be undone.",
        "End the match",
        build_custom_id("confirm-end", match_id, *winner_ids),
        reason,
    )


@confirmation.run_once
async def _confirm_end(interaction: Interaction, match_id: str, winner_id: str = "") -> Reply:
    reason = confirmation.parse_reason(interaction)
    winner = await resolve_user_id(interaction, int(winner_id)) if winner_id else None
    try:
        match_view = await _get_confirmed_match(interaction, match_id)
    except DamagedMatchError as error:
        record, service = error.record, interaction.client.services.damage_rulings
        correction = build_correction(record, winner, reason)
        await service.end_match(record, get_identity(interaction.user), correction)
        heading = damage_messages.format_heading(record)
        return Reply(Message("Done, and announced.", heading=heading))
    return await _submit_ruling(
        interaction, match_view, ProposedAction(MatchActionType.END, winner, reason=reason)
    )


@command_group.command(name="rebuild-thread", description="Give a match a new thread")
@app_commands.describe(match=SERVER_MATCH_HELP)
@app_commands.autocomplete(match=_suggest_admin_matches)
@sends_reply
async def rebuild_thread(interaction: Interaction, match: MatchName | None = None) -> Reply:
    match_view = await _resolve_admin_match(interaction, match)
    match_channel, guild = match_view.match_channel, interaction.guild
    # Prefer the original channel: the players may lack access to the one where this command is
    # used.
    if guild and guild.get_channel(match_channel.channel_id) is None:
        match_channel = await permissions.resolve_match_channel(interaction)
    permissions.require_playable_channel(interaction, match_channel.channel_id)
    return await _submit_ruling(
        interaction,
        match_view,
        ProposedAction(MatchActionType.REBUILD_THREAD, channel_id=match_channel.channel_id),
    )


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    **packs.COMPONENT_HANDLERS,
    "confirm-end": _confirm_end,
    "confirm-replace": _confirm_replace,
}

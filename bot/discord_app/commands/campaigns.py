"""`/campaign`: creating and joining a team game, and its organiser's commands."""

import asyncio
from collections.abc import Mapping

import discord
from discord import app_commands

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option, invitations, match_commands, order_panel
from bot.discord_app.interactions import confirmation, match_resolver
from bot.discord_app.interactions.match_resolver import MatchName, resolve_campaign
from bot.discord_app.interactions.responses import (
    Command,
    Handler,
    Reply,
    ResponseTarget,
    get_identity,
    sends_reply,
)
from bot.discord_app.interactions.user_lookup import get_caller_id, resolve_user_id
from bot.models.match_config import MatchConfig
from bot.models.match_metadata import MatchActionType
from bot.models.user import UNKNOWN_USER_ID
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.games.registry import PRESENTERS, TEAM_GAME
from bot.presentation.messages import status
from bot.presentation.messages.error_messages import format_error
from bot.presentation.messages.escaping import strip_control_characters
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.time_parsing.dates import parse_future_time
from bot.services.errors import UnconfirmedRemovalError
from bot.services.lobby import MatchProposal
from bot.services.matches.match_view import MatchView
from bot.services.moderation import ProposedAction
from engine.competition.time_controls import TIME_CONTROLS
from engine.core.errors import AuthorizationError, InvalidInputError
from engine.core.text import to_slug

CAMPAIGN_OPTION_HELP = "Which campaign, if you are not in its thread"
ShortText = app_commands.Range[str, 1, 60]
_SIDE_CHOICES = [
    app_commands.Choice(name=name, value=key)
    for key, name in PRESENTERS[TEAM_GAME].side_names.items()
]

command_group = app_commands.Group(
    name="campaign",
    description="A club's map campaign, fought on the tabletop",
    allowed_contexts=permissions.GUILD_ONLY_CONTEXT,
)


@command_group.command(
    name="create", description=f"Have me umpire {PRESENTERS[TEAM_GAME].game.title} for two teams"
)
@app_commands.describe(
    name="What it is called",
    organiser="Who sets deadlines and settles disputes. Leave it out for yourself",
    pack="The map, if this server has others",
)
@app_commands.autocomplete(pack=game_option.build_pack_completer(TEAM_GAME))
@sends_reply
async def create_campaign(
    interaction: Interaction,
    name: ShortText,
    organiser: discord.User | None = None,
    pack: ShortText | None = None,
) -> Reply:
    services, caller = interaction.client.services, get_identity(interaction.user)
    match_channel = await invitations.resolve_playable_channel(interaction)
    if not to_slug(name):
        raise InvalidInputError("Give the campaign a name with a letter or a digit in it.")
    if organiser:
        permissions.require_able_to_play(interaction, organiser, match_channel.channel_id)
    pack_file = await game_option.resolve_pack(interaction, pack, TEAM_GAME)
    config = MatchConfig(
        game=TEAM_GAME,
        pack_name=pack_file.name,
        pace=TIME_CONTROLS["untimed"],
        adjutant=False,
        title=strip_control_characters(name),
    )
    match_id = await services.lobby.start_without_invitation(
        caller, MatchProposal(config, pack_file, match_channel)
    )
    note = "Players join from my post. `/campaign` has the organiser's commands."
    if organiser and organiser.id != caller.discord_id:
        action_request = ProposedAction(
            MatchActionType.HAND_OVER, substitute=get_identity(organiser)
        )
        await services.campaigns.submit_action(match_id, caller, action_request)
        note = "Players join from my post. You are the organiser until the one you named agrees."
    match_view = await services.gameplay.get_user_view(
        match_id, await resolve_user_id(interaction, caller.discord_id)
    )
    return order_panel.build_order_panel(match_view, note=note)._replace(
        target=ResponseTarget.NEW_EPHEMERAL
    )


async def _handle_join(interaction: Interaction, match_id: str, side: str) -> Reply:
    services = interaction.client.services
    match_channel = (await services.gameplay.get_public_view(int(match_id))).match_channel
    permissions.require_able_to_play(interaction, interaction.user, match_channel.channel_id)
    return order_panel.build_order_panel(
        await services.campaigns.join_campaign(int(match_id), get_identity(interaction.user), side)
    )


@command_group.command(name="join", description="Join a side, before the campaign begins")
@app_commands.describe(side="Your side", match=CAMPAIGN_OPTION_HELP)
@app_commands.choices(side=_SIDE_CHOICES)
@sends_reply
async def join_campaign(
    interaction: Interaction, side: str, match: MatchName | None = None
) -> Reply:
    return await _handle_join(
        interaction, str((await resolve_campaign(interaction, match)).match_id), side
    )


@command_group.command(name="leave", description="Leave a campaign for good")
@app_commands.describe(match=CAMPAIGN_OPTION_HELP)
@sends_reply
async def leave_campaign(interaction: Interaction, match: MatchName | None = None) -> Reply:
    return await match_commands.ask_resign_confirmation(
        interaction, await resolve_campaign(interaction, match)
    )


@command_group.command(
    name="deadline", description="Set when this turn's orders are due, or else the next turn's"
)
@app_commands.describe(
    when="Such as “in 5 days”, “2027-03-01 19:00 UTC” or “off”", match=CAMPAIGN_OPTION_HELP
)
@sends_reply
async def set_deadline(
    interaction: Interaction, when: ShortText, match: MatchName | None = None
) -> Reply:
    services, match_view = interaction.client.services, await resolve_campaign(interaction, match)
    time_zone = None if match_view.seat is None else match_view.players[match_view.seat].zone
    now = services.uptime.read_time().wall_time
    deadline = None
    if to_slug(when) not in ("off", "none"):
        deadline = await asyncio.to_thread(parse_future_time, when, now, time_zone, "23:59")
    match_view = await services.campaigns.set_deadline(
        match_view.match_id, await get_caller_id(interaction), deadline
    )
    content = (
        status.format_next_deadline(match_view)
        or "There is no deadline: the turn waits for every order."
    )
    return Reply(Message(content, heading=status.format_heading(match_view)))


async def _submit_ruling_for_member(
    interaction: Interaction,
    query: str | None,
    action_request: ProposedAction,
    member: discord.User,
) -> Reply:
    match_view = await resolve_campaign(interaction, query)
    permissions.require_able_to_play(interaction, member, match_view.match_channel.channel_id)
    return await _submit_ruling(
        interaction, match_view, action_request._replace(substitute=get_identity(member))
    )


async def _resolve_for_official(
    interaction: Interaction, query: str | None, *player_ids: int
) -> MatchView:
    """Return the campaign that `query` names, after the checks that a `MatchView` supports.

    A `MatchView` has no deputy field, so the service checks authority.
    """
    match_view = await resolve_campaign(interaction, query)
    if match_view.seat is None:
        raise AuthorizationError("Only the campaign's organiser or deputy can do that.")
    match_resolver.require_running(match_view, *player_ids)
    return match_view


async def _get_confirmed_campaign(interaction: Interaction, match_id: str) -> MatchView:
    return await interaction.client.services.gameplay.get_user_view(
        int(match_id), await get_caller_id(interaction)
    )


async def _submit_ruling(
    interaction: Interaction,
    match_view: MatchView,
    action_request: ProposedAction,
    *,
    confirmed: bool = False,
) -> Reply:
    campaigns, caller = interaction.client.services.campaigns, get_identity(interaction.user)
    try:
        is_applied = await campaigns.submit_action(
            match_view.match_id, caller, action_request, confirmed=confirmed
        )
    except UnconfirmedRemovalError as warning:
        discord_ids = {user.id: user.discord_id for user in match_view.players}
        discord_id = discord_ids.get(action_request.player_id or UNKNOWN_USER_ID)
        confirm_button = Button(
            "Remove and end it",
            build_custom_id("expel", match_view.match_id, discord_id),
            ButtonStyle.DANGER,
        )
        buttons = [confirm_button, status.build_play_on_button(match_view)]
        content = f"Remove <@{discord_id}>? {format_error(warning)}"
        return Reply(Message(content, [buttons], heading=status.format_heading(match_view)))
    result_text = (
        "Done, and announced." if is_applied else "I have asked in the thread for agreement."
    )
    return Reply(Message(result_text, heading=status.format_heading(match_view)))


@command_group.command(
    name="substitute", description="Give a player's place, with their force, to someone else"
)
@app_commands.describe(player="Who leaves", substitute="Who takes over", match=CAMPAIGN_OPTION_HELP)
@sends_reply
async def substitute_player(
    interaction: Interaction,
    player: discord.User,
    substitute: discord.User,
    match: MatchName | None = None,
) -> Reply:
    match_view = await _resolve_for_official(interaction, match, player.id)
    permissions.require_able_to_play(interaction, substitute, match_view.match_channel.channel_id)
    return confirmation.build_question(
        status.format_heading(match_view),
        f"Give the place and force of {confirmation.format_user(player)} "
        f"to {confirmation.format_user(substitute)}?",
        "Substitute",
        build_custom_id("confirm-substitute", match_view.match_id, player.id, substitute.id),
    )


@confirmation.run_once
async def _confirm_substitute(
    interaction: Interaction, match_id: str, player_id: str, substitute_id: str
) -> Reply:
    match_view = await _get_confirmed_campaign(interaction, match_id)
    member = await confirmation.fetch_member(interaction, int(substitute_id))
    permissions.require_able_to_play(interaction, member, match_view.match_channel.channel_id)
    return await _submit_ruling(
        interaction,
        match_view,
        ProposedAction(
            MatchActionType.REPLACE,
            await resolve_user_id(interaction, int(player_id)),
            get_identity(member),
        ),
    )


@command_group.command(
    name="admit", description="Add a player to a side, also once the campaign has begun"
)
@app_commands.describe(player="Who joins", side="Their side", match=CAMPAIGN_OPTION_HELP)
@app_commands.choices(side=_SIDE_CHOICES)
@sends_reply
async def admit_player(
    interaction: Interaction, player: discord.User, side: str, match: MatchName | None = None
) -> Reply:
    return await _submit_ruling_for_member(
        interaction, match, ProposedAction(MatchActionType.ADMIT, side=side), player
    )


@command_group.command(
    name="deputy", description="Name a deputy, who can settle the organiser's own battles"
)
@app_commands.describe(person="They need not play", match=CAMPAIGN_OPTION_HELP)
@sends_reply
async def appoint_deputy(
    interaction: Interaction, person: discord.User, match: MatchName | None = None
) -> Reply:
    return await _submit_ruling_for_member(
        interaction, match, ProposedAction(MatchActionType.APPOINT), person
    )


@command_group.command(
    name="remove", description="Take a player and their force out of the campaign"
)
@app_commands.describe(player="Who leaves", match=CAMPAIGN_OPTION_HELP)
@sends_reply
async def remove_player(
    interaction: Interaction, player: discord.User, match: MatchName | None = None
) -> Reply:
    match_view = await _resolve_for_official(interaction, match, player.id)
    return confirmation.build_question(
        status.format_heading(match_view),
        f"Remove {confirmation.format_user(player)} and their force from this campaign?",
        "Remove",
        build_custom_id("confirm-campaign-remove", match_view.match_id, player.id),
    )


@confirmation.run_once
async def _confirm_remove(interaction: Interaction, match_id: str, player_id: str) -> Reply:
    match_view = await _get_confirmed_campaign(interaction, match_id)
    return await _submit_ruling(
        interaction,
        match_view,
        ProposedAction(MatchActionType.REMOVE, await resolve_user_id(interaction, int(player_id))),
    )


@confirmation.run_once
async def _confirm_remove_and_end(interaction: Interaction, match_id: str, player_id: str) -> Reply:
    match_view = await _get_confirmed_campaign(interaction, match_id)
    return await _submit_ruling(
        interaction,
        match_view,
        ProposedAction(MatchActionType.REMOVE, await resolve_user_id(interaction, int(player_id))),
        confirmed=True,
    )


@command_group.command(
    name="cancel", description="End the campaign with no winner, for a reason that is announced"
)
@app_commands.describe(reason="Why", match=CAMPAIGN_OPTION_HELP)
@sends_reply
async def cancel_campaign(
    interaction: Interaction,
    reason: app_commands.Range[str, 1, 200],
    match: MatchName | None = None,
) -> Reply:
    match_view = await _resolve_for_official(interaction, match)
    return confirmation.build_question(
        status.format_heading(match_view),
        "End this campaign with no winner? It cannot be undone.",
        "End the campaign",
        build_custom_id("confirm-campaign-cancel", match_view.match_id),
        reason,
    )


@confirmation.run_once
async def _confirm_cancel(interaction: Interaction, match_id: str) -> Reply:
    match_view = await _get_confirmed_campaign(interaction, match_id)
    action_request = ProposedAction(
        MatchActionType.END, reason=confirmation.parse_reason(interaction)
    )
    return await _submit_ruling(interaction, match_view, action_request)


_COMMANDS_WITH_MATCH_OPTION: list[Command] = [
    join_campaign,
    leave_campaign,
    set_deadline,
    substitute_player,
    admit_player,
    appoint_deputy,
    remove_player,
    cancel_campaign,
]
for _command in _COMMANDS_WITH_MATCH_OPTION:
    _command.autocomplete("match")(match_resolver.suggest_campaign)

COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "enlist": _handle_join,
    "expel": _confirm_remove_and_end,
    "confirm-substitute": _confirm_substitute,
    "confirm-campaign-remove": _confirm_remove,
    "confirm-campaign-cancel": _confirm_cancel,
}

"""Turns the options of `/play`, or the choices of the home panel, into a match or an invitation."""

from typing import NamedTuple

import discord

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import house_defaults, match_options
from bot.discord_app.commands.invitations import (
    build_time_control,
    resolve_playable_channel,
    show_invitation,
    show_seat_request,
)
from bot.discord_app.interactions.responses import (
    Reply,
    get_identity,
)
from bot.discord_app.interactions.visibility import ChannelFilter
from bot.models.match_config import MatchChannel, MatchConfig
from bot.presentation.games.registry import (
    PRESENTERS,
    list_duel_presenters,
)
from bot.services.lobby import MatchProposal
from engine.core.errors import InvalidInputError


class MatchRequest(NamedTuple):
    """The options of `/play`. None selects the house default, or else the bot's own."""

    opponent: discord.User | discord.Member | None = None
    computer: str | None = None
    game: str | None = None
    side: str | None = None
    pace: str | None = None
    reserve_hours: int | None = None
    minutes: int | None = None
    adjutant: bool | None = None
    staff_plan: bool | None = None
    flags: house_defaults.TypedFlags = frozendict()
    rated: bool | None = None
    pack: str | None = None
    match_channel: MatchChannel | None = None
    """Replaces the interaction's channel. The caller has checked that the user may play there."""


async def submit_request(interaction: Interaction, request: MatchRequest) -> Reply:
    """Start the match, post its invitation, or offer the compatible open seats."""
    services, identity = interaction.client.services, get_identity(interaction.user)
    _check_conflicts(request)
    match_channel = request.match_channel or await resolve_playable_channel(
        interaction, allows_dm=bool(request.computer)
    )
    if request.opponent:
        permissions.require_able_to_play(interaction, request.opponent, match_channel.channel_id)
    proposal = await _build_proposal(interaction, request, match_channel)
    if request.opponent or request.computer:
        return await show_invitation(
            interaction, await services.lobby.create_invitation(identity, proposal)
        )
    can_view = ChannelFilter(interaction.user)
    return await show_seat_request(
        interaction, await services.open_seats.request_seat(identity, proposal, can_view)
    )


def _check_conflicts(request: MatchRequest) -> None:
    for option in match_options.build_flag_options(
        list_duel_presenters(), lambda it: it.is_bidding
    ):
        if request.side and request.flags.get(option.name):
            raise InvalidInputError(
                f"With bidding, the bids decide the sides. Leave out `side` or `{option.name}`."
            )
    if request.rated and request.computer:
        raise InvalidInputError("Only a match between two people can be rated. Leave out `rated`.")
    if request.opponent and request.computer:
        raise InvalidInputError(
            "Play a person or the computer. Leave out `opponent` or `computer`."
        )


async def _build_proposal(
    interaction: Interaction, request: MatchRequest, match_channel: MatchChannel
) -> MatchProposal:
    services, presenters = interaction.client.services, list_duel_presenters()
    guild_id = None if match_channel.is_dm else match_channel.guild_id
    settings = await services.server_settings.get_settings(guild_id)
    defaults, computer, side = settings.defaults, request.computer, request.side
    flag_names = [option.name for option in match_options.build_flag_options(presenters)]
    flags = {**dict.fromkeys(flag_names), **request.flags}
    game = house_defaults.resolve_game(settings, request.game, presenters, flags)
    pace = request.pace or (
        "untimed" if computer else house_defaults.resolve_pace(defaults, request.reserve_hours)
    )
    rated, staff_plan, adjutant = request.rated, request.staff_plan, request.adjutant
    if rated is None:
        rated = defaults.rated and not (computer or staff_plan)
    if staff_plan is None and not defaults.staff_plan:
        staff_plan = False
    time_control = build_time_control(pace, request.reserve_hours, request.minutes)
    pack_file = await services.server_packs.resolve_pack(guild_id, game, request.pack)
    options = match_options.resolve_option_keys(
        pack_file.game, house_defaults.resolve_flags(defaults, game, flags, has_side=bool(side))
    )
    match_options.require_supported_choices(PRESENTERS[game], side, computer)
    config = MatchConfig(
        game=pack_file.game.key,
        pack_name=pack_file.name,
        options=options,
        rated=rated,
        pace=time_control,
        adjutant=not (time_control.is_live or computer) if adjutant is None else adjutant,
        staff_plan=match_options.resolve_staff_plan(pack_file.game, staff_plan, is_rated=rated),
    )
    guest = get_identity(request.opponent) if request.opponent else None
    post_channel_id = None if computer else interaction.channel_id
    return MatchProposal(config, pack_file, match_channel, guest, side, computer, post_channel_id)

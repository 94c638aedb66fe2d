"""The pages of the home panel that start a match, against a person or the computer."""

from collections.abc import Mapping

import discord

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import house_defaults
from bot.discord_app.commands.match_requests import MatchRequest, submit_request
from bot.discord_app.interactions.responses import Handler, Reply, get_selected_values
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.models.server_settings import ServerSettings
from bot.presentation.games.registry import PRESENTERS, list_duel_presenters
from bot.presentation.messages import home_pages
from engine.core import features
from engine.core.errors import AuthorizationError, InvalidInputError


def _list_offered_games(settings: ServerSettings) -> list[str]:
    return [it.game.key for it in list_duel_presenters() if settings.offers_game(it.game.key)]


async def _show_new_match(interaction: Interaction, game: str = "", pace: str = "") -> Reply:
    """A menu's `custom_id` leaves out the one of `game` and `pace` that it selects."""
    settings = await house_defaults.get_server_settings(interaction)
    if values := get_selected_values(interaction):
        game, pace = game or values[0], pace or values[0]
    game = house_defaults.resolve_game(settings, game or None, list_duel_presenters(), {})
    if interaction.guild_id is None:
        return await _show_computer_levels(interaction, game, "0")
    pace = pace or house_defaults.resolve_pace(settings.defaults, None)
    return Reply(home_pages.build_new_match_page(_list_offered_games(settings), game, pace))


async def _play_anyone(interaction: Interaction, game: str, pace: str) -> Reply:
    return await submit_request(interaction, MatchRequest(game=game, pace=pace))


async def _challenge_member(interaction: Interaction, game: str, pace: str) -> Reply:
    assert interaction.guild is not None
    try:
        opponent = await interaction.guild.fetch_member(int(get_selected_values(interaction)[0]))
    except discord.NotFound:
        raise InvalidInputError("That person is not in this server.") from None
    return await submit_request(interaction, MatchRequest(game=game, pace=pace, opponent=opponent))


async def _show_computer_levels(interaction: Interaction, game: str, invitation_id: str) -> Reply:
    offered_games = _list_offered_games(await house_defaults.get_server_settings(interaction))
    games = [key for key in offered_games if features.get_levels(PRESENTERS[key].game)]
    game = game or get_selected_values(interaction)[0]
    return Reply(home_pages.build_computer_page(games, game, int(invitation_id)))


async def _play_computer(
    interaction: Interaction, game: str, level: str, invitation_id: str
) -> Reply:
    request = MatchRequest(game=game, computer=level)
    if interaction.guild_id is None and int(invitation_id):
        # The host may allow no matches in DMs, so use the expired invitation's server.
        invitation = await interaction.client.services.lobby.get_invitation(int(invitation_id))
        if invitation.host.id != await get_caller_id(interaction):
            raise AuthorizationError("That was not your invitation. Start a match with `/play`.")
        channel = await permissions.resolve_rematch_channel(interaction, invitation.match_channel)
        request = request._replace(match_channel=channel)
    return await submit_request(interaction, request)


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "home-new": _show_new_match,
    "home-play": _play_anyone,
    "home-challenge": _challenge_member,
    "home-computer": _show_computer_levels,
    "home-level": _play_computer,
}

"""The `game` option that several commands have, and the options that depend on it."""

from collections.abc import Iterable
from contextlib import suppress

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import house_defaults
from bot.discord_app.interactions.autocomplete import Completer, Suggestions, build_completer
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.games.presenter import Presenter
from bot.presentation.games.registry import (
    DEFAULT_GAME,
    DUEL_GAMES,
    PRESENTERS,
    list_duel_presenters,
)
from bot.services.catalogue import PackFile
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches.match_view import MatchView
from engine.core.text import suggest_names


def build_game_choices(presenters: Iterable[Presenter]) -> list[app_commands.Choice[str]]:
    return [
        app_commands.Choice(name=presenter.game.title, value=presenter.game.key)
        for presenter in presenters
    ]


ALL_GAME_CHOICES = build_game_choices(PRESENTERS.values())
DUEL_GAME_CHOICES = build_game_choices(list_duel_presenters())
"""The games for two opposing players."""
GAME_OPTION_HELP = (
    f"Which game. The default is the server's, or {PRESENTERS[DEFAULT_GAME].game.title}"
)
THREAD_GAME_OPTION_HELP = "Which game. In a match's thread, the default is that match's"


async def find_channel_match(interaction: Interaction) -> MatchView | None:
    """Return the public view of the match in the interaction's thread or DM, if any."""
    gameplay = interaction.client.services.gameplay
    if interaction.guild_id is None:
        match_id = await gameplay.find_match_in_dm(await get_caller_id(interaction))
    else:
        match_id = await gameplay.find_match_in_thread(interaction.channel_id or 0)
    with suppress(DamagedMatchError):
        return await gameplay.get_public_view(match_id) if match_id else None
    return None


async def get_channel_game(interaction: Interaction) -> str:
    match_view = await find_channel_match(interaction)
    return match_view.config.game if match_view else DEFAULT_GAME


async def get_channel_duel_game(interaction: Interaction) -> str:
    game = await get_channel_game(interaction)
    return game if game in DUEL_GAMES else DEFAULT_GAME


def get_entered_game(interaction: Interaction) -> str | None:
    """Return the value of the `game` option, if valid, while another option is autocompleted."""
    game = interaction.namespace.game
    return str(game) if game in PRESENTERS else None


async def _get_house_game(interaction: Interaction) -> str:
    settings = await house_defaults.get_server_settings(interaction)
    return house_defaults.find_default_game(settings, list_duel_presenters()) or DEFAULT_GAME


def build_pack_completer(default_game: str | None = None) -> Completer:
    """Return a completer for `pack`. If `default_game` is None, it is the server's default."""

    async def suggest_packs(interaction: Interaction, query: str) -> Suggestions:
        names = await interaction.client.services.server_packs.get_pack_names(
            interaction.guild_id,
            get_entered_game(interaction) or default_game or await _get_house_game(interaction),
        )
        return {names[key][0]: "" for key in suggest_names(query, names)}

    return build_completer(suggest_packs)


suggest_pack = build_pack_completer()


async def resolve_pack(interaction: Interaction, query: str | None, game: str) -> PackFile:
    """Return the pack named by `query` in the interaction's server, or else its default pack."""
    server_packs = interaction.client.services.server_packs
    return await server_packs.resolve_pack(interaction.guild_id, game, query)

"""`/play` and `/solitaire`."""

from collections.abc import Sequence

import discord
from discord import app_commands

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option, house_defaults, match_options
from bot.discord_app.commands.game_option import resolve_pack, suggest_pack
from bot.discord_app.commands.generated_options import SlashOption, expand_parameter
from bot.discord_app.commands.invitations import (
    OPTION_HELP,
    TIME_CONTROL_CHOICES,
    resolve_playable_channel,
    show_invitation,
)
from bot.discord_app.commands.match_requests import MatchRequest, submit_request
from bot.discord_app.interactions.responses import (
    Command,
    Reply,
    get_identity,
    sends_reply,
)
from bot.models.match_config import MatchConfig
from bot.presentation.games.features import HasSolitaire
from bot.presentation.games.presenter import Presenter
from bot.presentation.games.registry import (
    list_duel_presenters,
)
from bot.services.lobby import MatchProposal
from engine.competition.time_controls import TIME_CONTROLS
from engine.core import features
from engine.core.game import SOLITAIRE


def build_commands() -> list[Command]:
    """Return `/play` and `/solitaire`, with the options of the registered games."""
    return [_build_play_command(list_duel_presenters()), _build_solitaire_command()]


def list_solitaire_presenters() -> list[Presenter]:
    return [it for it in list_duel_presenters() if isinstance(it, HasSolitaire)]


def _build_play_command(presenters: Sequence[Presenter]) -> Command:
    @app_commands.command(
        name="play", description="Challenge someone or the computer, or post an open seat"
    )
    @app_commands.describe(
        opponent="Whom to challenge. Leave it out to play anyone",
        computer="Play the computer at once, instead of a person",
        side="The side that you want. Leave it out to draw lots",
        pace="How fast you play. The default is the server's, or a turn a day",
        adjutant="Answer attacks for you. On by default, except live or against the computer",
        staff_plan="In a hex game, let players have the computer draft moves. On unless rated",
        rated="Count it for this server's ratings",
        **OPTION_HELP,
    )
    @app_commands.choices(
        game=game_option.build_game_choices(presenters),
        computer=match_options.build_level_choices(presenters),
        side=match_options.build_side_choices(presenters),
        pace=TIME_CONTROL_CHOICES,
    )
    @app_commands.autocomplete(pack=suggest_pack)
    @sends_reply
    @expand_parameter("flags", match_options.build_flag_options(presenters))
    async def create_invitation(
        interaction: Interaction,
        *,
        opponent: discord.User | None = None,
        computer: str | None = None,
        game: str | None = None,
        side: str | None = None,
        pace: str | None = None,
        reserve_hours: app_commands.Range[int, 0, 720] | None = None,
        minutes: app_commands.Range[int, 3, 180] | None = None,
        adjutant: bool | None = None,
        staff_plan: bool | None = None,
        flags: house_defaults.TypedFlags,
        rated: bool | None = None,
        pack: app_commands.Range[str, 1, 100] | None = None,
    ) -> Reply:
        request = MatchRequest(
            opponent=opponent,
            computer=computer,
            game=game,
            side=side,
            pace=pace,
            reserve_hours=reserve_hours,
            minutes=minutes,
            adjutant=adjutant,
            staff_plan=staff_plan,
            flags=flags,
            rated=rated,
            pack=pack,
        )
        return await submit_request(interaction, request)

    return create_invitation


def build_solitaire_flag_options() -> list[SlashOption]:
    return match_options.build_flag_options(
        list_solitaire_presenters(), lambda option: option.allows_solitaire
    )


async def start_solitaire_match(
    interaction: Interaction, game: str | None, flags: house_defaults.TypedFlags, pack: str | None
) -> Reply:
    settings = await house_defaults.get_server_settings(interaction)
    game = house_defaults.resolve_game(settings, game, list_solitaire_presenters(), flags)
    resolved_flags = house_defaults.resolve_flags(settings.defaults, game, flags)
    pack_file = await resolve_pack(interaction, pack, game)
    lobby = interaction.client.services.lobby
    config = MatchConfig(
        game=pack_file.game.key,
        pack_name=pack_file.name,
        options=(SOLITAIRE, *match_options.resolve_option_keys(pack_file.game, resolved_flags)),
        pace=TIME_CONTROLS["untimed"],
        adjutant=False,
        staff_plan=isinstance(pack_file.game, features.HasStaffPlan),
    )
    proposal = MatchProposal(config, pack_file, await resolve_playable_channel(interaction))
    return await show_invitation(
        interaction, await lobby.create_invitation(get_identity(interaction.user), proposal)
    )


def _build_solitaire_command() -> Command:
    @app_commands.command(name="solitaire", description="Play both sides yourself")
    @app_commands.describe(**{name: OPTION_HELP[name] for name in ("game", "pack")})
    @app_commands.choices(game=game_option.build_game_choices(list_solitaire_presenters()))
    @app_commands.autocomplete(pack=suggest_pack)
    @permissions.guild_only
    @sends_reply
    @expand_parameter("flags", build_solitaire_flag_options())
    async def start_solitaire(
        interaction: Interaction,
        *,
        game: str | None = None,
        flags: house_defaults.TypedFlags,
        pack: app_commands.Range[str, 1, 100] | None = None,
    ) -> Reply:
        return await start_solitaire_match(interaction, game, flags, pack)

    return start_solitaire

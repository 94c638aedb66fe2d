"""One command for each single-player game, which starts it, in a thread or a DM."""

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option, invitations
from bot.discord_app.interactions.responses import (
    Command,
    Reply,
    get_identity,
    sends_reply,
)
from bot.models.match_config import MatchConfig
from bot.presentation.games.registry import SOLO_GAMES
from bot.services.lobby import MatchProposal
from engine.competition.time_controls import TIME_CONTROLS


async def start_solo_match(interaction: Interaction, game: str, pack: str | None = None) -> Reply:
    services, caller = interaction.client.services, get_identity(interaction.user)
    match_channel = await invitations.resolve_playable_channel(interaction, allows_dm=True)
    pack_file = await game_option.resolve_pack(interaction, pack, game)
    config = MatchConfig(
        game=game, pack_name=pack_file.name, pace=TIME_CONTROLS["untimed"], adjutant=False
    )
    match_id = await services.lobby.start_without_invitation(
        caller, MatchProposal(config, pack_file, match_channel)
    )
    return await invitations.open_new_match(interaction, match_id)


def _build_start_command(game: str) -> Command:
    @app_commands.command(name=game, description="Have me command the enemy on your own table")
    @app_commands.describe(pack="The forces and odds, if this server has others")
    @app_commands.autocomplete(pack=game_option.build_pack_completer(game))
    @sends_reply
    async def run_start_command(
        interaction: Interaction, pack: app_commands.Range[str, 1, 100] | None = None
    ) -> Reply:
        return await start_solo_match(interaction, game, pack)

    return run_start_command


COMMANDS: list[Command] = [_build_start_command(game) for game in SOLO_GAMES]

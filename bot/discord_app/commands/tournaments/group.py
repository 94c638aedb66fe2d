"""The `/tournament` command group, and what its subcommands share."""

import discord
from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.tournaments.creation import (
    build_create_command,
)
from bot.discord_app.commands.tournaments.validation import MAX_NAME_LENGTH
from bot.discord_app.interactions.autocomplete import build_completer
from bot.discord_app.interactions.responses import (
    Reply,
)
from bot.discord_app.interactions.tournament_resolver import (
    suggest_tournaments,
)
from bot.presentation.components import Button
from bot.presentation.messages.message import Message
from bot.presentation.tournaments import tournament_messages
from bot.services.tournaments.repository import TournamentView

TOURNAMENT_OPTION_HELP = (
    "Which tournament, if this server has several and you are not in one's thread"
)

DM_SUBCOMMANDS = frozenset({"info", "standings", "export"})

command_group = app_commands.Group(name="tournament", description="Run or follow a tournament")
command_group.add_command(build_create_command())

complete_tournament = build_completer(suggest_tournaments, MAX_NAME_LENGTH)


def needs_server(interaction: Interaction) -> bool:
    """Return whether `interaction` runs a subcommand in a DM, where only look-ups work.

    Discord enables a group in DMs as a whole.
    """
    command = interaction.command
    return (
        interaction.guild_id is None
        and interaction.type is discord.InteractionType.application_command
        and isinstance(command, app_commands.Command)
        and command.parent is command_group
        and command.name not in DM_SUBCOMMANDS
    )


def build_success_reply(tournament_view: TournamentView, content: str, *buttons: Button) -> Reply:
    return Reply(
        Message(
            content,
            [[tournament_messages.build_standings_button(tournament_view), *buttons]],
            heading=tournament_messages.format_title(tournament_view),
        )
    )

"""The commands and buttons that show a tournament's terms, standings and results."""

from collections.abc import Mapping

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.tournaments.creation import (
    TournamentName,
)
from bot.discord_app.commands.tournaments.group import (
    TOURNAMENT_OPTION_HELP,
    command_group,
    complete_tournament,
)
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    sends_reply,
)
from bot.discord_app.interactions.tournament_resolver import (
    get_visible_tournament,
    resolve_tournament,
)
from bot.presentation import tournaments
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages.home_pages import add_home_button
from bot.presentation.messages.message import Document, Message
from bot.presentation.tournaments import ReportType, tournament_messages


@command_group.command(
    name="standings", description="See the standings, the cross-table or the bracket"
)
@app_commands.describe(tournament=TOURNAMENT_OPTION_HELP)
@app_commands.autocomplete(tournament=complete_tournament)
@sends_reply
async def show_standings(
    interaction: Interaction, tournament: TournamentName | None = None
) -> Reply:
    return await _show_table(
        interaction, str((await resolve_tournament(interaction, tournament)).id)
    )


@command_group.command(name="info", description="See a tournament's terms, and join or leave it")
@app_commands.describe(tournament=TOURNAMENT_OPTION_HELP)
@app_commands.autocomplete(tournament=complete_tournament)
@sends_reply
async def show_info(interaction: Interaction, tournament: TournamentName | None = None) -> Reply:
    return Reply(
        tournament_messages.build_entry_post(await resolve_tournament(interaction, tournament))
    )


@command_group.command(name="export", description="Get every result as a spreadsheet")
@app_commands.describe(tournament=TOURNAMENT_OPTION_HELP)
@app_commands.autocomplete(tournament=complete_tournament)
@sends_reply
async def export_results(
    interaction: Interaction, tournament: TournamentName | None = None
) -> Reply:
    tournament_view = await resolve_tournament(interaction, tournament)
    sides = list(PRESENTERS[tournament_view.config.match_config.game].side_names.values())
    endings = await interaction.client.services.tournaments.get_endings(tournament_view.id)
    csv_document = Document(
        f"tournament-{tournament_view.id}.csv",
        tournaments.export_results_csv(
            tournament_view.state,
            tournament_messages.get_plain_names(tournament_view),
            sides,
            endings,
        ),
    )
    return Reply(
        Message(
            "", heading=tournament_messages.format_title(tournament_view), document=csv_document
        )
    )


async def _show_table(
    interaction: Interaction, tournament_id: str, kind: str = "", page: str = ""
) -> Reply:
    tournament_view = await get_visible_tournament(interaction, int(tournament_id))
    table_kind = (
        ReportType(kind) if kind else tournament_messages.get_default_table_kind(tournament_view)
    )
    viewer_id = next(
        (
            user_id
            for user_id, user in tournament_view.users_by_id.items()
            if user.discord_id == interaction.user.id
        ),
        0,
    )
    page_number = (
        int(page)
        if page
        else tournaments.find_player_page(tournament_view.state, table_kind, viewer_id)
    )
    message = tournament_messages.build_table_message(tournament_view, table_kind, page_number)
    return Reply(add_home_button(message))


COMPONENT_HANDLERS: Mapping[str, Handler] = {"table": _show_table}

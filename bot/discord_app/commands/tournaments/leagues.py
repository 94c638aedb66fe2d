"""The buttons that list past champions, and that keep a player in a league's next season."""

from collections.abc import Mapping

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.tournaments import entry
from bot.discord_app.interactions import name_index
from bot.discord_app.interactions.responses import Handler, Reply
from bot.presentation.tournaments.champions import CHAMPIONS_PER_PAGE, build_champions_page
from engine.core.errors import InvalidStateError


async def _show_champions(interaction: Interaction, page: str) -> Reply:
    if interaction.guild_id is None:
        raise InvalidStateError("Each server has its own champions. Use `/games` in the server.")
    leagues = interaction.client.services.leagues
    records = [
        record
        for record in await leagues.list_champions(interaction.guild_id)
        if name_index.can_view_channel(interaction, record.channel_id) is not False
    ]
    page_index = int(page) if int(page) * CHAMPIONS_PER_PAGE < len(records) else 0
    remaining = records[page_index * CHAMPIONS_PER_PAGE :]
    page_records = remaining[:CHAMPIONS_PER_PAGE]
    users_by_id = await leagues.get_labelled_users(
        interaction.guild_id, [record.champion_id for record in page_records]
    )
    return Reply(
        build_champions_page(
            page_records, users_by_id, page_index, has_next_page=len(remaining) > CHAMPIONS_PER_PAGE
        )
    )


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "champions": _show_champions,
    "stay": entry.accept_invitation,
}

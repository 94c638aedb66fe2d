"""The home panel's More page: single-player games, solitaire and campaigns."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import house_defaults, play, solo
from bot.discord_app.interactions.responses import Handler, Reply
from bot.discord_app.interactions.visibility import ChannelFilter
from bot.models.match_record import MatchRecord
from bot.presentation.games.registry import SOLO_GAMES, TEAM_GAMES
from bot.presentation.messages import more_pages
from bot.presentation.messages.home_pages import list_page_buttons
from bot.services.damage.detection import DamagedMatchError

CAMPAIGNS_PER_PAGE = 5


async def _filter_offered_games(interaction: Interaction, games: Iterable[str]) -> list[str]:
    settings = await house_defaults.get_server_settings(interaction)
    return list(filter(settings.offers_game, games))


async def _list_solitaire_games(interaction: Interaction) -> list[str]:
    games = (presenter.game.key for presenter in play.list_solitaire_presenters())
    return await _filter_offered_games(interaction, games)


async def _show_more(interaction: Interaction) -> Reply:
    is_in_server = interaction.guild_id is not None
    return Reply(
        more_pages.build_more_page(
            await _filter_offered_games(interaction, SOLO_GAMES),
            offers_solitaire=is_in_server and bool(await _list_solitaire_games(interaction)),
            offers_campaigns=is_in_server
            and bool(await _filter_offered_games(interaction, TEAM_GAMES)),
        )
    )


async def _handle_solitaire(interaction: Interaction, game: str = "") -> Reply:
    """Start `game` with the house's optional rules, or list the games if it is empty."""
    if not game:
        return Reply(more_pages.build_solitaire_page(await _list_solitaire_games(interaction)))
    flags = dict.fromkeys(option.name for option in play.build_solitaire_flag_options())
    return await play.start_solitaire_match(interaction, game, flags, None)


async def _list_open_campaigns(interaction: Interaction, max_count: int) -> list[MatchRecord]:
    """Return the newest `max_count` campaigns that the caller can view and that have not begun."""
    services, can_view = interaction.client.services, ChannelFilter(interaction.user)
    ids = await services.search.list_running_by_game(interaction.guild_id or 0, TEAM_GAMES)
    records = []
    for record in sorted(await services.search.list_records(ids), key=lambda it: -it.id):
        if record.damaged or not can_view(record.match_channel.channel_id):
            continue
        with suppress(DamagedMatchError):
            if not await services.campaigns.has_started(record.id):
                records.append(record)
        if len(records) == max_count:
            break
    return records


async def _show_campaigns(interaction: Interaction, page: str) -> Reply:
    offset = int(page) * CAMPAIGNS_PER_PAGE
    records = (await _list_open_campaigns(interaction, offset + CAMPAIGNS_PER_PAGE + 1))[offset:]
    buttons = list_page_buttons(
        "home-campaigns", int(page), has_next=len(records) > CAMPAIGNS_PER_PAGE
    )
    return Reply(more_pages.build_campaigns_page(records[:CAMPAIGNS_PER_PAGE], buttons))


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "home-more": _show_more,
    "home-solo": solo.start_solo_match,
    "home-solitaire": _handle_solitaire,
    "home-campaigns": _show_campaigns,
}

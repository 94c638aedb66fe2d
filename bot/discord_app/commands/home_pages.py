"""The pages of the home panel that list a server's seats, tournaments and matches."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import batched

import discord

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import help_commands, house_defaults, order_panel
from bot.discord_app.commands.tournaments import ratings
from bot.discord_app.interactions import match_resolver, name_index
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_selected_values,
)
from bot.discord_app.interactions.tournament_resolver import get_visible_tournament
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.discord_app.interactions.visibility import ChannelFilter
from bot.models.invitation import Invitation
from bot.models.match_record import MatchRecord
from bot.presentation.components import Button, ButtonStyle, SelectMenu, SelectOption
from bot.presentation.games.registry import (
    DEFAULT_GAME,
    DUEL_GAMES,
    PRESENTERS,
    list_duel_presenters,
)
from bot.presentation.messages import home_pages, seat_lists
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.tournaments import tournament_messages
from bot.presentation.tournaments.champions import build_champions_button
from bot.services.tournaments.repository import DamagedTournamentError, TournamentView

TOURNAMENTS_PER_PAGE = 5
WATCHABLE_MATCHES_PER_PAGE = 6


async def list_seats(interaction: Interaction) -> list[Invitation]:
    return await interaction.client.services.open_seats.list_seats(
        interaction.guild_id or 0,
        await get_caller_id(interaction),
        ChannelFilter(interaction.user),
    )


async def _show_seats(interaction: Interaction, page: str) -> Reply:
    all_seats, page_size = await list_seats(interaction), seat_lists.SEATS_PER_PAGE
    page_index = int(page) if int(page) * page_size < len(all_seats) else 0
    seats = all_seats[page_index * page_size :]
    style = ButtonStyle.SECONDARY if seats else ButtonStyle.PRIMARY
    buttons = [
        Button("Post a seat", build_custom_id("home-new"), style),
        *home_pages.list_page_buttons("home-seats", page_index, has_next=len(seats) > page_size),
    ]
    return Reply(seat_lists.build_seat_list("### Open seats", seats, buttons))


async def _load_tournaments(interaction: Interaction, ids: Sequence[int]) -> list[TournamentView]:
    views = []
    for tournament_id in ids:
        with suppress(DamagedTournamentError):
            views.append(await interaction.client.services.tournaments.get_view(tournament_id))
    return views


async def list_joinable_tournaments(
    interaction: Interaction, max_count: int
) -> list[TournamentView]:
    """Return the newest `max_count` tournaments that the caller can join."""
    _, unfinished_ids = await name_index.read_tournament_names(interaction)
    user_id = await get_caller_id(interaction)
    member = interaction.user
    role_ids = [role.id for role in member.roles] if isinstance(member, discord.Member) else []
    joinable_ids = []
    for tournament_id in unfinished_ids:
        with suppress(DamagedTournamentError):
            # A view would also read the name of every entrant.
            record, state = await interaction.client.services.tournaments.get_snapshot(
                tournament_id
            )
            if home_pages.is_joinable(state, record.config.restrictions, user_id, role_ids):
                joinable_ids.append(tournament_id)
        if len(joinable_ids) == max_count:
            break
    return await _load_tournaments(interaction, joinable_ids)


async def _show_tournaments(interaction: Interaction, page: str) -> Reply:
    names, _ = await name_index.read_tournament_names(interaction)
    ids = list(names)[int(page) * TOURNAMENTS_PER_PAGE :]
    buttons = home_pages.list_page_buttons(
        "home-tournaments", int(page), has_next=len(ids) > TOURNAMENTS_PER_PAGE
    )
    if interaction.guild_id:
        buttons.insert(0, build_champions_button())
    views = await _load_tournaments(interaction, ids[:TOURNAMENTS_PER_PAGE])
    return Reply(home_pages.build_tournaments_page(views, buttons))


async def _show_tournament(interaction: Interaction, tournament_id: str) -> Reply:
    view = await get_visible_tournament(interaction, int(tournament_id))
    return Reply(home_pages.add_home_button(tournament_messages.build_entry_post(view)))


async def list_watchable_matches(
    interaction: Interaction, offset: int, max_count: int
) -> list[MatchRecord]:
    """Return other members' running matches that the caller can view, newest first."""
    search, can_view = interaction.client.services.search, ChannelFilter(interaction.user)
    user_id, records = await get_caller_id(interaction), list[MatchRecord]()
    running_ids = await name_index.list_running_matches(interaction)
    for batch in batched(running_ids, name_index.READ_BATCH_SIZE, strict=False):
        records += (
            record
            for record in await search.list_records(batch)
            if not record.damaged
            and record.config.game in PRESENTERS
            and can_view(record.match_channel.channel_id)
            and all(seat.user.id != user_id for seat in record.seats)
        )
        if len(records) >= offset + max_count:
            break
    records = records[offset:][:max_count]
    labels = (await search.get_labels(records)).get(interaction.guild_id or 0, {})
    return [
        replace(
            record, seats=tuple(seat._replace(user=labels[seat.user.id]) for seat in record.seats)
        )
        for record in records
    ]


async def _show_watchable_matches(interaction: Interaction, page: str) -> Reply:
    page_size = WATCHABLE_MATCHES_PER_PAGE
    records = await list_watchable_matches(interaction, int(page) * page_size, page_size + 1)
    buttons = home_pages.list_page_buttons(
        "home-watch", int(page), has_next=len(records) > page_size
    )
    return Reply(home_pages.build_watch_page(records[:page_size], buttons))


async def _spectate_match(interaction: Interaction, button_match_id: str = "") -> Reply:
    match_id = int(button_match_id or get_selected_values(interaction)[0])
    await match_resolver.get_selected_match(interaction, match_id, public=True)
    return (await order_panel.open_panel(interaction, match_id))._replace(
        target=ResponseTarget.NEW_EPHEMERAL
    )


async def _choose_game(
    interaction: Interaction, route: str, games: Sequence[str]
) -> tuple[str, SelectMenu]:
    """Return the selected or default one of `games`, and the menu that selects another."""
    settings = await house_defaults.get_server_settings(interaction)
    default_game = house_defaults.find_default_game(settings, list_duel_presenters())
    game = next(iter(get_selected_values(interaction)), default_game or DEFAULT_GAME)
    options = [SelectOption(PRESENTERS[key].game.title, key, None, key == game) for key in games]
    return game, SelectMenu("Game", build_custom_id(route), options)


def _build_game_page(message: Message, game_menu: SelectMenu) -> Reply:
    *rows, navigation_row = message.rows
    return Reply(message._replace(rows=[*rows, game_menu, navigation_row]))


async def _show_rules(interaction: Interaction) -> Reply:
    game, menu = await _choose_game(interaction, "home-rules", list(PRESENTERS))
    reply = await help_commands.show_topic(interaction, game, next(iter(PRESENTERS[game].topics)))
    return _build_game_page(reply.message, menu)


async def _show_ratings(interaction: Interaction) -> Reply:
    game, menu = await _choose_game(interaction, "home-ratings", DUEL_GAMES)
    reply = await ratings.show_leaderboard_page(interaction, game, "0")
    return _build_game_page(reply.message, menu)


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "home-seats": _show_seats,
    "home-tournaments": _show_tournaments,
    "home-tournament": _show_tournament,
    "home-watch": _show_watchable_matches,
    "home-spectate": _spectate_match,
    "home-rules": _show_rules,
    "home-ratings": _show_ratings,
}

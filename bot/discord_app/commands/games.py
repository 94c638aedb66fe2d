"""`/games`: the home panel, and the list of the user's matches."""

from collections.abc import Mapping

import discord
from discord import app_commands

from bot.discord_app import seat_role
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import home_pages, more_pages
from bot.discord_app.interactions.responses import Command, Handler, Reply, sends_reply
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.messages import home_panel, match_list
from bot.presentation.messages.home_pages import list_page_buttons
from bot.presentation.messages.home_panel import MAX_OWN_MATCHES, HomeView, ServerActivity
from bot.presentation.messages.message import Message
from bot.presentation.messages.server_setup import build_setup_button

MATCHES_PER_PAGE = 8
RECENT_RESULT_COUNT = 3


@app_commands.command(
    name="games", description="Start here: your matches, open seats, tournaments and more"
)
@sends_reply
async def open_home_panel(interaction: Interaction) -> Reply:
    return await _show_home(interaction)


async def _show_home(interaction: Interaction) -> Reply:
    return Reply(home_panel.build_home_panel(await _read_home_view(interaction)))


async def _list_match_ids(interaction: Interaction) -> tuple[list[int], int]:
    """Return the caller's running and then recently finished matches, and how many are running."""
    search, user_id = interaction.client.services.search, await get_caller_id(interaction)
    running_ids = await search.list_user_matches(user_id, finished=False)
    finished_ids = await search.list_user_matches(
        user_id, finished=True, max_count=RECENT_RESULT_COUNT
    )
    return [*running_ids, *finished_ids], len(running_ids)


async def _read_home_view(interaction: Interaction) -> HomeView:
    services, user_id = interaction.client.services, await get_caller_id(interaction)
    match_ids, running_count = await _list_match_ids(interaction)
    return HomeView(
        entries=await services.gameplay.load_list_entries(match_ids[:MAX_OWN_MATCHES], user_id),
        running_count=running_count,
        awaiting_count=len(await services.search.list_awaiting_matches(user_id)),
        has_more_entries=len(match_ids) > MAX_OWN_MATCHES,
        invitation_count=len(await services.lobby.list_open_invitations(user_id)),
        server=await _read_activity(interaction, home_panel.get_section_size(running_count)),
        standings=await services.standings.list_standings(user_id),
    )


async def _read_activity(interaction: Interaction, max_count: int) -> ServerActivity | None:
    if not isinstance(member := interaction.user, discord.Member):
        return None
    role = await seat_role.find_assignable_role(interaction)
    return ServerActivity(
        seats=await home_pages.list_seats(interaction),
        joinable_tournaments=await home_pages.list_joinable_tournaments(interaction, max_count),
        watchable_matches=await home_pages.list_watchable_matches(interaction, 0, max_count),
        has_seat_role=None if role is None else member.get_role(role.id) is not None,
        manager_buttons=[build_setup_button()] if interaction.permissions.manage_guild else [],
    )


async def _show_matches_page(interaction: Interaction, page: str) -> Reply:
    services, user_id = interaction.client.services, await get_caller_id(interaction)
    match_ids, _ = await _list_match_ids(interaction)
    if not match_ids:
        return await _show_home(interaction)
    page_index = int(page) if int(page) * MATCHES_PER_PAGE < len(match_ids) else 0
    remaining_ids = match_ids[page_index * MATCHES_PER_PAGE :]
    entries = await services.gameplay.load_list_entries(remaining_ids[:MATCHES_PER_PAGE], user_id)
    rows = [
        *home_panel.build_match_rows(entries, [], 0),
        list_page_buttons("games", page_index, has_next=len(remaining_ids) > MATCHES_PER_PAGE),
    ]
    content = "\n\n".join(map(match_list.format_list_entry, entries))
    return Reply(Message(content, rows, heading="### Your matches"))


async def _handle_withdraw_all(interaction: Interaction) -> Reply:
    await interaction.client.services.lobby.withdraw_all(await get_caller_id(interaction))
    return await _show_home(interaction)


async def _handle_seat_role(interaction: Interaction, switch: str) -> Reply:
    is_enabled = switch == "on"
    await seat_role.set_membership(interaction, is_enabled=is_enabled)
    home = await _read_home_view(interaction)
    # The interaction has the member's roles from before the change.
    server = home.server and home.server._replace(has_seat_role=is_enabled)
    note = (
        "🔔 You will be pinged for new open seats, at most once an hour."
        if is_enabled
        else "🔕 You will not be pinged for open seats."
    )
    return Reply(home_panel.build_home_panel(home._replace(server=server), note))


COMMANDS: list[Command] = [open_home_panel]
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "home": _show_home,
    "home-role": _handle_seat_role,
    "games": _show_matches_page,
    "withdraw-all": _handle_withdraw_all,
    **home_pages.COMPONENT_HANDLERS,
    **more_pages.COMPONENT_HANDLERS,
}

"""The round view, and its buttons for a requested bye and the ready check."""

from collections.abc import Mapping

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.responses import Handler, Reply, get_selected_values
from bot.discord_app.interactions.tournament_resolver import get_visible_tournament
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.tournaments.round_messages import build_round_panel
from bot.services.tournaments.repository import TournamentView


async def _load_tournament(interaction: Interaction, tournament_id: str) -> TournamentView:
    """Return the tournament. An entrant or official can open it from a DM or another server."""
    tournament = await interaction.client.services.tournaments.get_view(int(tournament_id))
    user_id, config = await get_caller_id(interaction), tournament.config
    if user_id in tournament.state.entrants or user_id in (config.organiser, config.deputy):
        return tournament
    return await get_visible_tournament(interaction, tournament.id)


async def _show_round(
    interaction: Interaction, tournament_id: str, page: str = "", *, note: str = ""
) -> Reply:
    services, user_id = interaction.client.services, await get_caller_id(interaction)
    tournament = await _load_tournament(interaction, tournament_id)
    round_page = await services.rounds.get_page(tournament, user_id, int(page) if page else None)
    own_standing = await services.standings.find_standing(tournament.id, user_id)
    return Reply(build_round_panel(tournament, round_page, own_standing, note))


async def _show_division(interaction: Interaction, tournament_id: str) -> Reply:
    return await _show_round(interaction, tournament_id, *get_selected_values(interaction)[:1])


async def _handle_bye(
    interaction: Interaction, tournament_id: str, round_number: str, choice: str
) -> Reply:
    is_requested = choice == "on"
    await interaction.client.services.rounds.set_bye_request(
        int(tournament_id),
        await get_caller_id(interaction),
        int(round_number),
        is_requested=is_requested,
    )
    note = (
        f"✅ You will skip round {round_number}, unless it cannot be paired without you."
        if is_requested
        else f"✅ You will play round {round_number}."
    )
    return await _show_round(interaction, tournament_id, note=note)


async def _handle_ready(interaction: Interaction, tournament_id: str) -> Reply:
    rounds, user_id = interaction.client.services.rounds, await get_caller_id(interaction)
    was_in_break = await rounds.mark_ready(int(tournament_id), user_id)
    note = "✅ You are ready." if was_in_break else "That break is over."
    return await _show_round(interaction, tournament_id, note=note)


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "round": _show_round,
    "round-division": _show_division,
    "bye": _handle_bye,
    "ready": _handle_ready,
}

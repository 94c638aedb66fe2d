"""Routes the officials' panel, and handles its steps other than those that edit settings."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import discord

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.tournaments import editing, entry, management, rounds
from bot.discord_app.commands.tournaments.management import build_official
from bot.discord_app.interactions.modals import get_submitted_values
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_identity,
    get_selected_values,
)
from bot.discord_app.interactions.selected_members import fetch_selected_members
from bot.discord_app.interactions.tournament_resolver import get_visible_tournament
from bot.discord_app.interactions.user_lookup import resolve_user_id
from bot.models.tournament import TournamentGame
from bot.presentation.components import Modal, TextInput
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_duration
from bot.presentation.number_parsing import parse_number
from bot.presentation.tournaments import game_picker, official_panel
from bot.presentation.tournaments.formatting import get_period_name
from bot.services.tournaments.repository import TournamentView
from engine.competition.time_controls import HOUR
from engine.competition.tournament import get_fixture
from engine.core.errors import InvalidInputError, UserError


async def _route_step(
    interaction: Interaction,
    tournament_id: str,
    step: str = official_panel.HOME_STEP,
    *arguments: str,
) -> Reply:
    tournament = await get_visible_tournament(interaction, int(tournament_id))
    if interaction.guild_id != tournament.guild_id:
        # Manage Server, and the members and roles of its menus, belong to the current server.
        raise InvalidInputError("Open this panel in the tournament's server, not in a DM.")
    await entry.record_clicked_post(interaction, tournament)
    management.require_official(interaction, tournament)
    if step not in _STEPS:
        return Reply(official_panel.build_home_panel(tournament))
    run_step = partial(_STEPS[step], interaction, tournament, *arguments)
    cache = interaction.client.rejected_inputs
    if interaction.type is not discord.InteractionType.modal_submit:
        if (reply := await run_step()).modal is None:
            return reply
        cache_key = interaction.user.id, reply.modal.action
        return reply._replace(modal=cache.prefill_modal(cache_key, reply.modal))
    custom_id = build_custom_id(official_panel.ROUTE, tournament_id, step, *arguments)
    cache.discard_values(cache_key := (interaction.user.id, custom_id))
    try:
        return await run_step()
    except UserError:
        cache.store_values(cache_key, get_submitted_values(interaction))
        raise


def _create_show_handler(build_panel: Callable[[TournamentView], Message]) -> Handler:
    async def show_step(_: Interaction, tournament: TournamentView) -> Reply:
        return Reply(build_panel(tournament))

    return show_step


def _reply_with_modal(tournament: TournamentView, modal: Modal) -> Reply:
    return Reply(official_panel.build_home_panel(tournament), modal=modal)


def _ask_beside_panel(question: Reply) -> Reply:
    """A confirmation is accepted once for each message, so it must not replace the panel."""
    return question._replace(target=ResponseTarget.NEW_EPHEMERAL)


async def _get_selected_player(interaction: Interaction) -> int:
    [discord_id] = get_selected_values(interaction)
    return await resolve_user_id(interaction, int(discord_id))


async def _start_now(interaction: Interaction, tournament: TournamentView, expected: str) -> Reply:
    """`expected` is whether check-in was open, so that a repeated tap does not also start it."""
    if expected != f"{tournament.check_in_open:d}":
        return Reply(official_panel.build_home_panel(tournament))
    service = interaction.client.services.tournaments

    async def open_games() -> Reply:
        return Reply(
            official_panel.build_home_panel(await service.advance_and_get_view(tournament.id))
        )

    await service.store_start(tournament.id, build_official(interaction))
    message = official_panel.build_home_panel(await service.get_view(tournament.id))
    return Reply(message, continuation=open_games)


async def _show_round(interaction: Interaction, tournament: TournamentView) -> Reply:
    """The round view has no way back to the panel, so it is a new message."""
    reply = await rounds.COMPONENT_HANDLERS["round"](interaction, str(tournament.id))
    return reply._replace(target=ResponseTarget.NEW_EPHEMERAL)


async def _invite_members(interaction: Interaction, tournament: TournamentView) -> Reply:
    members = await fetch_selected_members(interaction)
    channel = permissions.require_playable_channel(interaction, tournament.channel_id)
    for member in members:
        if member.bot:
            raise InvalidInputError(f"Nobody was invited, because {member.mention} is a bot.")
        try:
            permissions.require_player_permissions(interaction, member, channel)
        except UserError as error:
            raise InvalidInputError(f"Nobody was invited. {member.mention}: {error}") from None
    tournament = await interaction.client.services.organising.invite_members(
        tournament.id, build_official(interaction), list(map(get_identity, members))
    )
    return Reply(official_panel.build_invite_panel(tournament))


async def _revoke_invitation(interaction: Interaction, tournament: TournamentView) -> Reply:
    tournament = await interaction.client.services.organising.revoke_invitation(
        tournament.id, build_official(interaction), await _get_selected_player(interaction)
    )
    return Reply(official_panel.build_invite_panel(tournament))


async def _edit_seeds(
    interaction: Interaction, tournament: TournamentView, edit: Callable[[list[int]], list[int]]
) -> Reply:
    tournament = await interaction.client.services.organising.edit_seeds(
        tournament.id, build_official(interaction), edit
    )
    return Reply(official_panel.build_seed_panel(tournament))


async def _add_seed(interaction: Interaction, tournament: TournamentView) -> Reply:
    player = await _get_selected_player(interaction)
    return await _edit_seeds(interaction, tournament, lambda seeds: [*seeds, player])


async def _ask_removal_reason(interaction: Interaction, tournament: TournamentView) -> Reply:
    [discord_id] = get_selected_values(interaction)
    management.find_entrant(tournament, int(discord_id))
    step = build_custom_id("remove-ask", discord_id)
    modal = official_panel.build_reason_modal(tournament, "Remove a player", step)
    return _reply_with_modal(tournament, modal)


async def _ask_removal(
    interaction: Interaction, tournament: TournamentView, discord_id: str
) -> Reply:
    [reason] = get_submitted_values(interaction)
    return _ask_beside_panel(management.build_remove_question(tournament, int(discord_id), reason))


async def _ask_cancel_reason(_: Interaction, tournament: TournamentView) -> Reply:
    modal = official_panel.build_reason_modal(tournament, "Cancel the tournament", "cancel-ask")
    return _reply_with_modal(tournament, modal)


async def _ask_cancel(interaction: Interaction, tournament: TournamentView) -> Reply:
    [reason] = get_submitted_values(interaction)
    return _ask_beside_panel(management.build_cancel_question(tournament, reason))


def _create_picker_handler(
    build_panel: Callable[[TournamentView, Sequence[TournamentGame], int, int], Message],
) -> Handler:
    async def show_games(
        interaction: Interaction, tournament: TournamentView, page: str = "0", discord_id: str = "0"
    ) -> Reply:
        games = await interaction.client.services.organising.list_games(tournament)
        [discord_id] = get_selected_values(interaction) or [discord_id]
        return Reply(build_panel(tournament, games, int(page), int(discord_id)))

    return show_games


async def _find_game(
    interaction: Interaction, tournament: TournamentView, match_id: str
) -> TournamentGame:
    for game in await interaction.client.services.organising.list_games(tournament):
        if game.match_id == int(match_id):
            return game
    raise InvalidInputError(f"Match {int(match_id)} is not a game of this tournament.")


async def _ask_hours(interaction: Interaction, tournament: TournamentView) -> Reply:
    match_ids = get_selected_values(interaction)
    title = (
        "Extend one table" if match_ids else f"Extend the whole {get_period_name(tournament.state)}"
    )
    hours_input = TextInput("Hours to add to each clock", "Such as 24, or 0.5", max_length=12)
    step = build_custom_id("extend-save", *match_ids)
    modal = official_panel.build_modal(tournament, title, step, hours_input)
    return _reply_with_modal(tournament, modal)


async def _extend_clocks(
    interaction: Interaction, tournament: TournamentView, match_id: str = ""
) -> Reply:
    [raw_hours] = get_submitted_values(interaction)
    limits = management.MIN_EXTENSION_HOURS, management.MAX_EXTENSION_HOURS
    seconds = round(parse_number(raw_hours, "The hours", *limits) * HOUR)
    service, official = interaction.client.services.tournaments, build_official(interaction)
    tournament = await (
        service.extend_table(tournament.id, official, int(match_id), seconds)
        if match_id
        else service.extend_round(tournament.id, official, seconds)
    )
    panel = official_panel.build_home_panel(tournament)
    target = "that table" if match_id else f"the {get_period_name(tournament.state)}"
    note = f"**Added {format_duration(seconds)}** to {target}."
    return Reply(panel._replace(text=f"{note}\n{panel.text}"))


async def _ask_winner(interaction: Interaction, tournament: TournamentView) -> Reply:
    game = await _find_game(interaction, tournament, *get_selected_values(interaction))
    return Reply(game_picker.build_winner_panel(tournament, game))


async def _ask_correction_reason(
    _: Interaction, tournament: TournamentView, match_id: str, winner_index: str
) -> Reply:
    step = build_custom_id("correct-ask", match_id, winner_index)
    modal = official_panel.build_reason_modal(tournament, "Correct the result", step)
    return _reply_with_modal(tournament, modal)


async def _ask_correction(
    interaction: Interaction, tournament: TournamentView, match_id: str, winner_index: str
) -> Reply:
    game = await _find_game(interaction, tournament, match_id)
    fixture = get_fixture(tournament.state, game.fixture)
    players = [tournament.users_by_id[player] for player in fixture.players]
    winner = None if int(winner_index) == game_picker.NO_WINNER else players[int(winner_index)]
    if winner and winner.is_forgotten:
        raise InvalidInputError("That player has erased their data, so they cannot be the winner.")
    [reason] = get_submitted_values(interaction)
    question = management.build_correct_question(
        tournament,
        game.match_id,
        game_picker.format_game(tournament, game),
        winner,
        reason,
        is_finished=game.finished,
    )
    return _ask_beside_panel(question)


_STEPS: Mapping[str, Handler] = {
    **editing.STEPS,
    "start": _create_show_handler(official_panel.build_start_panel),
    "start-now": _start_now,
    "invite": _create_show_handler(official_panel.build_invite_panel),
    "invite-add": _invite_members,
    "invite-revoke": _revoke_invitation,
    "seed": _create_show_handler(official_panel.build_seed_panel),
    "seed-add": _add_seed,
    "seed-undo": partial(_edit_seeds, edit=lambda seeds: seeds[:-1]),
    "seed-clear": partial(_edit_seeds, edit=lambda _: []),
    "waiting": _create_show_handler(official_panel.build_waiting_panel),
    "remove": _create_show_handler(official_panel.build_remove_panel),
    "remove-reason": _ask_removal_reason,
    "remove-ask": _ask_removal,
    "cancel": _ask_cancel_reason,
    "cancel-ask": _ask_cancel,
    "round": _show_round,
    "extend": _create_picker_handler(game_picker.build_extend_panel),
    "extend-hours": _ask_hours,
    "extend-game": _ask_hours,
    "extend-save": _extend_clocks,
    "correct": _create_picker_handler(game_picker.build_correct_panel),
    "correct-game": _ask_winner,
    "correct-reason": _ask_correction_reason,
    "correct-ask": _ask_correction,
}
COMPONENT_HANDLERS: Mapping[str, Handler] = {official_panel.ROUTE: _route_step}

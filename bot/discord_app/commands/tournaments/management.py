"""The commands with which a tournament's officials run it."""

from collections.abc import Mapping

import discord
from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.tournaments.creation import (
    TournamentName,
)
from bot.discord_app.commands.tournaments.group import (
    TOURNAMENT_OPTION_HELP,
    build_success_reply,
    command_group,
    complete_tournament,
)
from bot.discord_app.interactions import confirmation, match_resolver, name_index
from bot.discord_app.interactions.autocomplete import Suggestions, build_completer
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    get_identity,
    sends_reply,
)
from bot.discord_app.interactions.tournament_resolver import (
    get_visible_tournament,
    resolve_tournament,
)
from bot.discord_app.interactions.user_lookup import resolve_user_id
from bot.models.user import User
from bot.presentation.messages import damage_messages, escaping, status, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.tournaments import tournament_messages
from bot.presentation.tournaments.official_panel import MAX_REASON_LENGTH
from bot.services.damage.detection import DamagedMatchError
from bot.services.damage.rulings import build_correction
from bot.services.tournaments.officials import TournamentOfficial
from bot.services.tournaments.repository import DamagedTournamentError, TournamentView
from engine.competition.time_controls import HOUR
from engine.competition.tournament import TournamentPhase
from engine.core.bidi import isolate_text
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError

MIN_EXTENSION_HOURS, MAX_EXTENSION_HOURS = 0.05, 720.0
ReasonText = app_commands.Range[str, 1, MAX_REASON_LENGTH]


@build_completer
async def _suggest_games(interaction: Interaction, query: str) -> Suggestions:
    scope = await match_resolver.build_tournament_scope(interaction)
    # Anyone can use this option, so a number must not reveal the players of an unlisted match.
    scope = scope._replace(is_allowed=lambda record: record.id in scope.names)
    return await match_resolver.suggest_in_scope(interaction, scope, query)


def require_official(interaction: Interaction, tournament_view: TournamentView) -> None:
    official_ids = [
        tournament_view.users_by_id[user_id].discord_id
        for user_id in (tournament_view.config.organiser, tournament_view.config.deputy)
        if user_id
    ]
    if not (interaction.permissions.manage_guild or interaction.user.id in official_ids):
        raise AuthorizationError("Only its organiser, their deputy or Manage Server can do that.")


def _format_heading(tournament_view: TournamentView) -> str:
    return f"{tournament_messages.format_title(tournament_view)} (tournament {tournament_view.id})"


def build_official(interaction: Interaction) -> TournamentOfficial:
    return TournamentOfficial(get_identity(interaction.user), interaction.permissions.manage_guild)


def _build_done_reply(
    tournament_view: TournamentView, content: str = "Done, and announced."
) -> Reply:
    manage_button = tournament_messages.build_manage_button(tournament_view)
    return build_success_reply(tournament_view, content, manage_button)


def _format_user(user: User) -> str:
    """Return the name with a mention, which disambiguates it and pings nobody."""
    return f"{text.format_name(user)} ({text.format_mention(user)})"


def find_entrant(tournament_view: TournamentView, discord_id: int) -> User:
    """Return the entrant or waiting player with `discord_id`, or raise `InvalidInputError`."""
    for user_id in (*tournament_view.state.entrants, *tournament_view.state.waiting):
        if tournament_view.users_by_id[user_id].discord_id == discord_id:
            return tournament_view.users_by_id[user_id]
    raise InvalidInputError(f"That person has not joined {_format_heading(tournament_view)}.")


@command_group.command(name="start", description="Start a tournament now, or open its check-in")
@app_commands.describe(tournament=TOURNAMENT_OPTION_HELP)
@app_commands.autocomplete(tournament=complete_tournament)
@sends_reply
async def start_tournament(
    interaction: Interaction, tournament: TournamentName | None = None
) -> Reply:
    tournament_view = await resolve_tournament(interaction, tournament)
    tournament_view = await interaction.client.services.tournaments.start_tournament(
        tournament_view.id, build_official(interaction)
    )
    check_in_text = "Check-in is open. Use this command again to start."
    return _build_done_reply(
        tournament_view,
        check_in_text
        if tournament_view.state.phase is TournamentPhase.ENTRY
        else "It has started.",
    )


@command_group.command(
    name="extend", description="Add time to the current round and to all its clocks"
)
@app_commands.describe(hours="How much", tournament=TOURNAMENT_OPTION_HELP)
@app_commands.autocomplete(tournament=complete_tournament)
@sends_reply
async def extend_round(
    interaction: Interaction,
    hours: app_commands.Range[float, MIN_EXTENSION_HOURS, MAX_EXTENSION_HOURS],
    tournament: TournamentName | None = None,
) -> Reply:
    tournament_view, tournament_service = (
        await resolve_tournament(interaction, tournament),
        interaction.client.services.tournaments,
    )
    return _build_done_reply(
        await tournament_service.extend_round(
            tournament_view.id, build_official(interaction), round(hours * HOUR)
        )
    )


@command_group.command(
    name="remove", description="Remove a player, who forfeits any game being played"
)
@app_commands.describe(player="Who", reason="Why", tournament=TOURNAMENT_OPTION_HELP)
@app_commands.autocomplete(tournament=complete_tournament)
@sends_reply
async def remove_player(
    interaction: Interaction,
    player: discord.User,
    reason: ReasonText,
    tournament: TournamentName | None = None,
) -> Reply:
    tournament_view = await resolve_tournament(interaction, tournament)
    require_official(interaction, tournament_view)
    return build_remove_question(tournament_view, player.id, reason)


def build_remove_question(tournament_view: TournamentView, discord_id: int, reason: str) -> Reply:
    player = find_entrant(tournament_view, discord_id)
    return confirmation.build_question(
        _format_heading(tournament_view),
        f"Remove {_format_user(player)}? They forfeit any game being played.",
        "Remove",
        build_custom_id("confirm-tournament-remove", tournament_view.id, discord_id),
        reason,
    )


@confirmation.run_once
async def _confirm_remove(interaction: Interaction, tournament_id: str, player_id: str) -> Reply:
    tournament_view = await get_visible_tournament(interaction, int(tournament_id))
    tournament_service, reason = (
        interaction.client.services.tournaments,
        confirmation.parse_reason(interaction),
    )
    return _build_done_reply(
        await tournament_service.remove_entrant(
            tournament_view.id,
            build_official(interaction),
            await resolve_user_id(interaction, int(player_id)),
            reason,
        )
    )


@command_group.command(
    name="correct", description="Change a game's result. Rounds already paired stand"
)
@app_commands.describe(
    reason="Why",
    winner="Leave it out if both should lose",
    match=match_resolver.SERVER_MATCH_HELP,
)
@app_commands.autocomplete(match=_suggest_games)
@sends_reply
async def correct_result(
    interaction: Interaction,
    reason: ReasonText,
    winner: discord.User | None = None,
    match: match_resolver.MatchName | None = None,
) -> Reply:
    try:
        match_view = await match_resolver.resolve_server_match(
            interaction, match, match_resolver.build_tournament_scope
        )
        match_id, config, players = match_view.match_id, match_view.config, match_view.players
        heading, is_finished = status.format_heading(match_view), match_view.outcome is not None
    except DamagedMatchError as error:
        record = error.record
        match_id, config = record.id, record.config
        players = tuple(seat.user for seat in record.seats)
        heading, is_finished = damage_messages.format_heading(record), record.finished
    if config.tournament is None:
        raise InvalidInputError("That match is not part of a tournament.")
    tournament_view = await interaction.client.services.tournaments.get_view(config.tournament)
    require_official(interaction, tournament_view)
    player = next((user for user in players if winner and user.discord_id == winner.id), None)
    if winner and player is None:
        raise InvalidInputError("The winner must be one of that match's two players.")
    return build_correct_question(
        tournament_view, match_id, heading, player, reason, is_finished=is_finished
    )


def build_correct_question(
    tournament_view: TournamentView,
    match_id: int,
    heading: str,
    winner: User | None,
    reason: str,
    *,
    is_finished: bool,
) -> Reply:
    result_text = f"a win for {_format_user(winner)}" if winner else "a loss for both"
    running_note = "" if is_finished else " It is still being played, and will end."
    return confirmation.build_question(
        f"{_format_heading(tournament_view)}\n{heading}",
        f"Record this game as {result_text}?{running_note}",
        "Correct the result",
        build_custom_id(
            "confirm-correct", tournament_view.id, match_id, winner.discord_id if winner else ""
        ),
        reason,
    )


@confirmation.run_once
async def _confirm_correct(
    interaction: Interaction, tournament_id: str, match_id: str, winner_id: str
) -> Reply:
    services = interaction.client.services
    reason = confirmation.parse_reason(interaction)
    winner = await resolve_user_id(interaction, int(winner_id)) if winner_id else None
    official = build_official(interaction)
    try:
        # Manage Server counts only in the match's own server.
        await services.moderation.get_public_view(int(match_id), interaction.guild_id or 0)
    except DamagedMatchError as error:
        correction = build_correction(error.record, winner, reason)
        await services.damage_rulings.correct_game(error.record, official, correction)
        return _build_done_reply(await services.tournaments.get_view(int(tournament_id)))
    tournament_view = await services.tournaments.correct_result(
        int(tournament_id), official, int(match_id), winner, reason
    )
    return _build_done_reply(tournament_view)


@command_group.command(
    name="cancel", description="Cancel a tournament, and end its games with no winner"
)
@app_commands.describe(reason="Why", tournament=TOURNAMENT_OPTION_HELP)
@app_commands.autocomplete(tournament=complete_tournament)
@sends_reply
async def cancel_tournament(
    interaction: Interaction, reason: ReasonText, tournament: TournamentName | None = None
) -> Reply:
    try:
        tournament_view = await resolve_tournament(interaction, tournament)
    except DamagedTournamentError as error:
        await _require_visible_and_unfinished(interaction, error)
        await interaction.client.services.damage_rulings.require_can_cancel(
            error.tournament_id, build_official(interaction)
        )
        heading = await _format_damaged_heading(interaction, error.tournament_id)
        return _ask_to_cancel(heading, error.tournament_id, reason)
    require_official(interaction, tournament_view)
    return build_cancel_question(tournament_view, reason)


def build_cancel_question(tournament_view: TournamentView, reason: str) -> Reply:
    if tournament_view.state.phase not in (TournamentPhase.ENTRY, TournamentPhase.RUNNING):
        raise InvalidStateError(f"{_format_heading(tournament_view)} is already over.")
    return _ask_to_cancel(_format_heading(tournament_view), tournament_view.id, reason)


def _ask_to_cancel(heading: str, tournament_id: int, reason: str) -> Reply:
    return confirmation.build_question(
        heading,
        "Cancel this tournament? Its games end with no winner, and it cannot be undone.",
        "Cancel the tournament",
        build_custom_id("confirm-tournament-cancel", tournament_id),
        reason,
    )


async def _require_visible_and_unfinished(
    interaction: Interaction, error: DamagedTournamentError
) -> None:
    _, unfinished_ids = await name_index.read_tournament_names(interaction)
    if error.tournament_id not in unfinished_ids:
        raise error


async def _format_damaged_heading(interaction: Interaction, tournament_id: int) -> str:
    names, _ = await name_index.read_tournament_names(interaction)
    name = escaping.escape_text(isolate_text(names[tournament_id][0]))
    return f"**{name}** (tournament {tournament_id}), damaged"


@confirmation.run_once
async def _confirm_cancel(interaction: Interaction, tournament_id: str) -> Reply:
    try:
        tournament_view = await get_visible_tournament(interaction, int(tournament_id))
    except DamagedTournamentError as error:
        await _require_visible_and_unfinished(interaction, error)
        await interaction.client.services.damage_rulings.cancel_tournament(
            error.tournament_id, build_official(interaction)
        )
        content = "Cancelled, and its games have ended. I cannot announce that in its channel."
        heading = await _format_damaged_heading(interaction, error.tournament_id)
        return Reply(Message(content, heading=heading))
    tournament_service, reason = (
        interaction.client.services.tournaments,
        confirmation.parse_reason(interaction),
    )
    return _build_done_reply(
        await tournament_service.cancel_tournament(
            tournament_view.id, build_official(interaction), reason
        )
    )


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "confirm-tournament-remove": _confirm_remove,
    "confirm-tournament-cancel": _confirm_cancel,
    "confirm-correct": _confirm_correct,
}

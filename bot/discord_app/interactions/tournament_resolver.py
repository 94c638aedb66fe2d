"""Resolves which tournament a command refers to."""

import re

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions import name_index
from bot.discord_app.interactions.autocomplete import MAX_CHOICE_COUNT, Suggestions, strip_notes
from bot.discord_app.interactions.name_index import NamesById
from bot.discord_app.interactions.visibility import can_view_tournament
from bot.presentation.messages import escaping
from bot.services.tournaments.repository import TournamentView
from engine.core.bidi import isolate_text
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError
from engine.core.text import build_references, quote_input, resolve_name, suggest_names

MAX_LISTED_TOURNAMENTS = 10


def _find_by_number(query: str, names: NamesById) -> list[int] | None:
    """Return the tournament that "#2" refers to, if any. None means no number was typed."""
    if not (parsed := re.fullmatch(r"#\s*(\d+)", strip_notes(query).strip())):
        return None
    return [tournament_id for tournament_id in names if tournament_id == int(parsed[1])]


async def suggest_tournaments(interaction: Interaction, query: str) -> Suggestions:
    names, _ = await name_index.read_tournament_names(interaction)
    ids = suggest_names(query, names, _find_by_number(query, names))[:MAX_CHOICE_COUNT]
    references = build_references("#", ids, names)
    return {
        value: isolate_text(names[tournament_id][0]) for tournament_id, value in references.items()
    }


async def resolve_tournament(interaction: Interaction, query: str | None) -> TournamentView:
    """Return the tournament that `query` names, else this thread's, else the only
    (unfinished) one.
    """
    if query is None:
        match_id = await interaction.client.services.gameplay.find_match_in_thread(
            interaction.channel_id or 0
        )
        record = await name_index.get_match_record(interaction, match_id)
        if record and record.config.tournament is not None:
            return await get_visible_tournament(interaction, record.config.tournament)
    names, unfinished = await name_index.read_tournament_names(interaction)
    if not names and interaction.guild_id is None:
        raise InvalidStateError(
            "You are in no tournament. `/games` in a server lists those to join."
        )
    if not names:
        raise InvalidStateError(
            "This server has no tournament in a channel that you can see. "
            "`/tournament create` makes one."
        )
    if query is None:
        ids = unfinished or list(names)
    elif not (ids := resolve_name(query, names, by_id=_find_by_number(query, names))):
        choices = _format_choices(list(names), names)
        raise InvalidInputError(f"There is no tournament called {quote_input(query)}. {choices}")
    if len(ids) > 1:
        raise InvalidInputError(f"Which tournament? {_format_choices(ids, names)}")
    return await get_visible_tournament(interaction, ids[0])


def _format_choices(ids: list[int], names: NamesById) -> str:
    references = build_references("#", ids[:MAX_LISTED_TOURNAMENTS], names)
    lines = [
        f"- `{value}` {escaping.escape_text(names[tournament_id][0])}"
        for tournament_id, value in references.items()
    ]
    ellipsis = ["- …"] if len(ids) > len(lines) else []
    return "\n".join(["Fill in `tournament` with one of these numbers:", *lines, *ellipsis])


async def get_visible_tournament(interaction: Interaction, tournament_id: int) -> TournamentView:
    tournament = await interaction.client.services.tournaments.get_view(tournament_id)
    if not await can_view_tournament(interaction, tournament.guild_id, tournament.channel_id):
        raise AuthorizationError("That tournament is not in a channel that you can see.")
    return tournament

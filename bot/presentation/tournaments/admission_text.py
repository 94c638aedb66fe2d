"""The text of a tournament's entry restrictions, manual seeds and waiting list."""

from collections.abc import Sequence

from bot.models.admission import EntryRestrictions
from bot.presentation.messages import text
from bot.services.tournaments.repository import TournamentView
from engine.competition import tournament as rules
from engine.competition.tournament.registration import list_reserved_players
from engine.core.text import format_count

MAX_NAMES_LENGTH = 500


def format_restrictions(restrictions: EntryRestrictions) -> str:
    if restrictions.invitation_only:
        return "Entry is by invitation only"
    conditions = []
    if restrictions.role_id is not None:
        conditions.append(f"the <@&{restrictions.role_id}> role")
    match restrictions.min_rating, restrictions.max_rating:
        case int(minimum), int(maximum):
            conditions.append(f"a rating from {minimum} to {maximum}")
        case int(minimum), None:
            conditions.append(f"a rating of at least {minimum}")
        case None, int(maximum):
            conditions.append(f"a rating of at most {maximum}")
    if not conditions:
        return "Anyone can enter"
    return f"Entry needs {' and '.join(conditions)}, or an invitation"


def format_names(
    tournament: TournamentView,
    players: Sequence[int],
    max_length: int = MAX_NAMES_LENGTH,
    *,
    is_numbered: bool = True,
) -> str:
    """Return as many names as fit `max_length`, followed by the count of the others."""
    names: list[str] = []
    for number, player in enumerate(players, 1):
        name = text.format_name(tournament.users_by_id[player])
        entry = f"{number}.\N{NO-BREAK SPACE}{name}" if is_numbered else name
        if names and text.count_utf16_units(", ".join([*names, entry])) > max_length:
            return f"{', '.join(names)}, and {len(players) - len(names)} more"
        names.append(entry)
    return ", ".join(names)


def format_seeds(tournament: TournamentView, max_length: int = MAX_NAMES_LENGTH) -> str:
    if not (seeds := rules.list_manual_seeds(tournament.state)):
        return "Seeds follow the ratings"
    names = format_names(tournament, seeds, max_length)
    suffix = ". The others follow by rating" * (len(seeds) < len(tournament.state.entrants))
    return f"Seeded by hand: {names}{suffix}"


def list_entry_lines(tournament: TournamentView) -> list[str]:
    """Return the entry post's lines for its restrictions, seeds, reservations and waiting list."""
    state, restrictions = tournament.state, tournament.config.restrictions
    lines = []
    if restrictions != EntryRestrictions():
        lines.append(f"{format_restrictions(restrictions)}.")
    if rules.list_manual_seeds(state):
        lines.append(f"{format_seeds(tournament, 170)}.")
    if reserved := list_reserved_players(state):
        lines.append(f"Reserved for last season's players: {format_count(len(reserved), 'place')}.")
    if state.waiting:
        lines.append(f"Waiting list: {format_names(tournament, list(state.waiting), 120)}.")
    return lines

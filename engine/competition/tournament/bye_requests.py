"""A player's request to miss the next Swiss round. It scores 0, so it can protect no lead."""

from engine.competition.tournament import swiss
from engine.competition.tournament.events import ByeRequested
from engine.competition.tournament.lifecycle import (
    TournamentTransition,
    build_transition,
    require_unfinished,
)
from engine.competition.tournament.rules import TournamentFormat
from engine.competition.tournament.state import (
    Player,
    Tournament,
    TournamentPhase,
    is_active,
    list_active_players,
)
from engine.core.errors import InvalidStateError

MAX_REQUESTED_BYES = 2


def find_bye_refusal(tournament: Tournament, player: Player) -> str | None:
    """Return why `player` cannot request a bye for the next round, or None if they can."""
    if not is_active(tournament, player):
        return "You are not in this tournament."
    if tournament.rules.format != TournamentFormat.SWISS:
        return "Only a Swiss has requested byes."
    if tournament.phase != TournamentPhase.ENTRY and not swiss.count_remaining_rounds(tournament):
        return "The last Swiss round has been paired, so it is too late for a bye."
    if sum(player in it.requested_byes for it in tournament.rounds) >= MAX_REQUESTED_BYES:
        return f"You have had {MAX_REQUESTED_BYES} requested byes, which is the limit."
    others = set(list_active_players(tournament)) - tournament.bye_requests - {player}
    return "The next round would have fewer than two players." if len(others) < 2 else None


def set_bye_request(
    tournament: Tournament, player: Player, *, is_requested: bool
) -> TournamentTransition:
    require_unfinished(tournament)
    if is_requested == (player in tournament.bye_requests):
        if is_requested:
            return build_transition(tournament)
        raise InvalidStateError("You have no request to withdraw. The round may be paired by now.")
    if is_requested and (refusal := find_bye_refusal(tournament, player)):
        raise InvalidStateError(refusal)
    return build_transition(tournament, ByeRequested(player, is_requested))

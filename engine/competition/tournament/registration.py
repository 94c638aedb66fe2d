"""Joining, checking in, withdrawing and removal, of entrants and of waiting players."""

from engine.competition.tournament import swiss
from engine.competition.tournament.admission_events import Uninvited, Unlisted, Waitlisted
from engine.competition.tournament.events import CheckedIn, Departed, Joined
from engine.competition.tournament.knockout import is_knocked_out
from engine.competition.tournament.lifecycle import (
    TournamentTransition,
    build_transition,
    require_unfinished,
)
from engine.competition.tournament.rules import TournamentFormat
from engine.competition.tournament.state import (
    DepartureReason,
    Player,
    Tournament,
    TournamentPhase,
    is_active,
    list_active_players,
)
from engine.core.errors import AuthorizationError, InvalidStateError

MAX_WAITING_PLAYERS = 100


def is_accepting_entries(tournament: Tournament) -> bool:
    """Return whether the tournament has not started, or has a Swiss round left to pair."""
    return tournament.phase == TournamentPhase.ENTRY or (
        tournament.phase == TournamentPhase.RUNNING and swiss.count_remaining_rounds(tournament) > 0
    )


def list_reserved_players(tournament: Tournament) -> list[Player]:
    """Return the players of a league's previous season who have yet to stay in or leave.

    Each has a seat reserved until the start, for as long as they are invited.
    """
    if tournament.phase != TournamentPhase.ENTRY or not tournament.earned_divisions:
        return []
    pending = set(tournament.invited).difference(
        tournament.entrants, tournament.waiting, tournament.barred
    )
    return [
        player for group in tournament.earned_divisions for player in group if player in pending
    ]


def count_free_seats(tournament: Tournament) -> int:
    taken_count = len(list_active_players(tournament)) + len(list_reserved_players(tournament))
    return max(0, tournament.rules.cap - taken_count)


def is_full(tournament: Tournament) -> bool:
    """Return whether a newcomer must wait. A free seat is reserved for the waiting list."""
    return count_free_seats(tournament) <= len(tournament.waiting)


def add_player(tournament: Tournament, player: Player, rating: float) -> TournamentTransition:
    """Enter `player`, or append them to the waiting list if the tournament is full.

    A player who has dropped out can re-enter. Missed rounds score no points.
    """
    require_unfinished(tournament)
    if player in tournament.barred:
        raise AuthorizationError(
            "You were removed from this tournament, so you cannot join it again."
        )
    if is_active(tournament, player):
        raise InvalidStateError("You are already in this tournament.")
    if not is_accepting_entries(tournament):
        if tournament.rules.format == TournamentFormat.SWISS:
            raise InvalidStateError(
                "The last Swiss round has been paired, so it is too late to join."
            )
        raise InvalidStateError("This tournament has started, and only a Swiss takes late entries.")
    if player in tournament.waiting:
        position = list(tournament.waiting).index(player) + 1
        raise InvalidStateError(f"You are already number {position} on the waiting list.")
    # A player who is invited again after their seat was given away must not exceed the cap.
    has_reserved_seat = (
        player in list_reserved_players(tournament)
        and len(tournament.entrants) < tournament.rules.cap
    )
    if has_reserved_seat or not is_full(tournament):
        return build_transition(tournament, Joined(player, rating))
    if len(tournament.waiting) >= MAX_WAITING_PLAYERS:
        raise InvalidStateError(
            f"All {tournament.rules.cap:,} places are taken, and so are the "
            f"{MAX_WAITING_PLAYERS} on the waiting list. Try again if someone leaves."
        )
    return build_transition(tournament, Waitlisted(player))


def check_in_player(tournament: Tournament, player: Player) -> TournamentTransition:
    require_unfinished(tournament)
    if not tournament.rules.check_in:
        raise InvalidStateError("This tournament has no check-in. Joining is enough.")
    if tournament.phase != TournamentPhase.ENTRY:
        raise InvalidStateError("Check-in closed when the tournament started.")
    is_waiting = player in tournament.waiting
    if not is_waiting and player not in tournament.entrants:
        raise InvalidStateError("Join the tournament first, and then check in.")
    if tournament.waiting[player] if is_waiting else tournament.entrants[player].checked_in:
        raise InvalidStateError("You have already checked in.")
    event = Waitlisted(player, checked_in=True) if is_waiting else CheckedIn(player)
    return build_transition(tournament, event)


def withdraw_player(tournament: Tournament, player: Player) -> TournamentTransition:
    """Withdraw `player`. Games that are already paired stay open until they are reported."""
    require_unfinished(tournament)
    if player in tournament.waiting:
        return build_transition(tournament, Unlisted(player))
    if player in list_reserved_players(tournament):
        return build_transition(tournament, Uninvited(player))
    if not is_active(tournament, player):
        raise InvalidStateError("You are not in this tournament.")
    if is_knocked_out(tournament, player):
        raise InvalidStateError(
            "You have no more games in this tournament, so there is no need to leave."
        )
    departure = build_transition(tournament, Departed(player, DepartureReason.LEFT))
    if player in list_reserved_players(departure.state):
        return build_transition(tournament, *departure.events, Uninvited(player))
    return departure


def remove_player(tournament: Tournament, player: Player) -> TournamentTransition:
    """Withdraw `player`, who then cannot rejoin and is ranked last."""
    require_unfinished(tournament)
    if player in tournament.barred:
        raise InvalidStateError("That player has already been removed.")
    if player in tournament.waiting:
        return build_transition(tournament, Unlisted(player, barred=True))
    if player not in tournament.entrants:
        raise InvalidStateError("That player is not in this tournament.")
    return build_transition(tournament, Departed(player, DepartureReason.REMOVED))

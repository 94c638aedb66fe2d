"""Invitations, the waiting list's promotions, and manual seeds."""

from collections.abc import Iterable, Mapping, Sequence

from engine.competition.tournament.admission_events import Invited, Seeded, Uninvited, Unlisted
from engine.competition.tournament.events import CheckedIn, Departed, Event, Joined
from engine.competition.tournament.lifecycle import (
    TournamentTransition,
    build_transition,
    require_unfinished,
)
from engine.competition.tournament.registration import (
    count_free_seats,
    is_accepting_entries,
    list_reserved_players,
)
from engine.competition.tournament.rules import MAX_ENTRANTS
from engine.competition.tournament.state import (
    DepartureReason,
    Player,
    Tournament,
    TournamentPhase,
    is_active,
)
from engine.core.errors import InvalidInputError, InvalidStateError

MAX_INVITATIONS = MAX_ENTRANTS
MAX_MANUAL_SEEDS = 32


def require_unstarted(tournament: Tournament) -> None:
    require_unfinished(tournament)
    if tournament.phase != TournamentPhase.ENTRY:
        raise InvalidStateError("That can be changed only before the tournament starts.")


def list_pending_invitees(tournament: Tournament) -> list[Player]:
    return [player for player in tournament.invited if _can_enter(tournament, player)]


def _can_enter(tournament: Tournament, player: Player) -> bool:
    return not (
        is_active(tournament, player) or player in tournament.waiting or player in tournament.barred
    )


def invite_players(tournament: Tournament, players: Iterable[Player]) -> TournamentTransition:
    """Invite each of `players` who is not yet invited, entered, waiting or removed."""
    require_unfinished(tournament)
    if not is_accepting_entries(tournament):
        raise InvalidStateError("This tournament takes no more entries.")
    invitees = [
        player
        for player in dict.fromkeys(players)
        if player not in tournament.invited and _can_enter(tournament, player)
    ]
    if not invitees:
        raise InvalidStateError(
            "Everyone you chose is already invited, has joined, or was removed."
        )
    if len(tournament.invited) + len(invitees) > MAX_INVITATIONS:
        raise InvalidStateError(f"A tournament can have {MAX_INVITATIONS:,} invitations at most.")
    return build_transition(tournament, *map(Invited, invitees))


def revoke_invitation(tournament: Tournament, player: Player) -> TournamentTransition:
    require_unfinished(tournament)
    if player not in list_pending_invitees(tournament):
        raise InvalidStateError("That person has no unused invitation.")
    return build_transition(tournament, Uninvited(player))


def release_reserved_seats(tournament: Tournament) -> TournamentTransition:
    return build_transition(tournament, *map(Uninvited, list_reserved_players(tournament)))


def set_manual_seeds(tournament: Tournament, seeds: Sequence[Player]) -> TournamentTransition:
    """Make `seeds` the top seeds, in order. The other entrants follow by rating."""
    require_unstarted(tournament)
    if not tournament.entrants.keys() >= set(seeds):
        raise InvalidInputError("Only someone who has joined can be seeded.")
    if len(set(seeds)) < len(seeds):
        raise InvalidInputError("That player is already seeded.")
    if len(seeds) > MAX_MANUAL_SEEDS:
        raise InvalidInputError(f"At most {MAX_MANUAL_SEEDS} players can be seeded by hand.")
    return build_transition(tournament, Seeded(tuple(seeds)))


def list_promotions(tournament: Tournament) -> list[Player]:
    """Return the waiting players for whom there is a free seat."""
    if not is_accepting_entries(tournament):
        return []
    return list(tournament.waiting)[: count_free_seats(tournament)]


def list_check_in_promotions(tournament: Tournament) -> list[Player]:
    """Return the checked-in waiting players who, at the start, replace absent entrants."""
    if not tournament.rules.check_in:
        return []
    present_count = sum(entrant.checked_in for entrant in tournament.entrants.values())
    candidates = [player for player, checked_in in tournament.waiting.items() if checked_in]
    return candidates[: tournament.rules.cap - present_count]


def promote_players(
    tournament: Tournament, ratings: Mapping[Player, float]
) -> TournamentTransition:
    """Enter the waiting players in `ratings`.

    Where no seat is free, the last entrant who has not checked in is displaced.
    """
    absent = [player for player, entrant in tournament.entrants.items() if not entrant.checked_in]
    displaced = absent[::-1][: max(0, len(ratings) - count_free_seats(tournament))]
    events: list[Event] = [Departed(player, DepartureReason.NO_SHOW) for player in displaced]
    for player, rating in ratings.items():
        events += [Unlisted(player), Joined(player, rating)]
        if tournament.waiting[player] and tournament.phase == TournamentPhase.ENTRY:
            events.append(CheckedIn(player))
    return build_transition(tournament, *events)


def unlist_players(tournament: Tournament, players: Iterable[Player]) -> TournamentTransition:
    return build_transition(tournament, *map(Unlisted, players))

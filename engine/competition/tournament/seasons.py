"""Carries a finished league's ranks over to its next season."""

from engine.competition.tournament.attendance import Attendance
from engine.competition.tournament.divisions import Zone
from engine.competition.tournament.events import DivisionsEarned
from engine.competition.tournament.lifecycle import TournamentTransition, build_transition
from engine.competition.tournament.ranking import compute_standings
from engine.competition.tournament.state import Divisions, Player, Tournament


def compute_earned_divisions(finished: Tournament) -> Divisions:
    """Return the members of each division after promotion and relegation, the strongest first.

    A player who dropped out is omitted, and so would return as a newcomer.
    """
    offsets = {Zone.PROMOTION: -1, None: 0, Zone.RELEGATION: 1}
    earned: list[list[Player]] = [[] for _ in finished.divisions]
    for standing in compute_standings(finished):
        if not standing.dropped and standing.attendance is not Attendance.ABSENT:
            earned[standing.division - 1 + offsets[standing.zone]].append(standing.player)
    return tuple(map(tuple, earned))


def carry_over_divisions(upcoming: Tournament, finished: Tournament) -> TournamentTransition:
    """Record in `upcoming` the outcome of `finished`, unless it has it or has started."""
    earned = compute_earned_divisions(finished)
    if upcoming.rounds or upcoming.earned_divisions == earned:
        return build_transition(upcoming)
    return build_transition(upcoming, DivisionsEarned(earned))

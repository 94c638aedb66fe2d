"""A league: one round that holds a complete round robin for each division.

Its games end in any order, so each rule here depends only on the set of results.
"""

from collections import Counter

from engine.competition.tournament.attendance import Attendance, get_attendance, has_forfeited
from engine.competition.tournament.divisions import form_divisions
from engine.competition.tournament.events import Departed, DivisionsFormed, Event, RoundPaired
from engine.competition.tournament.round_robin import build_round
from engine.competition.tournament.rules import count_round_robin_rounds
from engine.competition.tournament.state import DepartureReason, Player, Tournament, is_active


def pair_season(tournament: Tournament) -> list[Event]:
    """Form the divisions, and pair every table. Those of one division are consecutive."""
    divisions = form_divisions(
        list(tournament.entrants), tournament.rules.max_division_size, tournament.earned_divisions
    )
    pairs = (
        pair
        for division in divisions
        for round_index in range(count_round_robin_rounds(len(division)))
        for pair in build_round(division, round_index).pairs
    )
    return [DivisionsFormed(divisions), RoundPaired(1, tuple(pairs))]


def list_no_show_drops(tournament: Tournament) -> list[Departed]:
    """Return a drop for each player who is absent, or has forfeited over half of their tables."""
    forfeit_counts = Counter(
        player
        for paired_round in tournament.rounds
        for table in paired_round.tables
        for player in table.players
        if has_forfeited(tournament, table, player)
    )
    attendance = get_attendance(tournament, tournament.fixtures)
    return [
        Departed(player, DepartureReason.NO_SHOW)
        for division in tournament.divisions
        for player in division
        if is_active(tournament, player)
        and (
            attendance[player] is Attendance.ABSENT
            or 2 * forfeit_counts[player] > len(division) - 1
        )
    ]


def find_annulled_players(tournament: Tournament) -> set[Player]:
    """Return the players who dropped out with any game unfinished or forfeited.

    Otherwise the opponents whose games were still running would get a point that the others had to
    play for.
    """
    return {
        player
        for game in tournament.fixtures
        for player in game.players
        if not is_active(tournament, player)
        and (
            (result := tournament.results.get(game.number)) is None
            or (result.forfeit and result.winner != player)
        )
    }

"""The round scores that count towards points and tie-breaks."""

from collections import Counter
from collections.abc import Mapping

from engine.competition.tournament.attendance import Attendance, has_forfeited
from engine.competition.tournament.league import find_annulled_players
from engine.competition.tournament.rules import TournamentFormat
from engine.competition.tournament.scoring import get_table_result
from engine.competition.tournament.state import (
    LEGACY_SCORING_VERSION,
    Player,
    Table,
    Tournament,
    is_active,
)
from engine.competition.tournament.tiebreaks import Crosstable, RoundScore, RoundType


def find_early_withdrawals(tournament: Tournament) -> set[Player]:
    """Return who left a round robin with under half of their tables completed (FIDE C.05, 6.6)."""
    if tournament.rules.is_league:
        return find_annulled_players(tournament)
    if (
        tournament.rules.format != TournamentFormat.ROUND_ROBIN
        or tournament.scoring_version == LEGACY_SCORING_VERSION
    ):
        return set()
    completed = Counter(
        player
        for paired_round in tournament.rounds
        for table in paired_round.tables
        for player in table.players
        if get_table_result(tournament, table) and not has_forfeited(tournament, table, player)
    )
    table_count = len(tournament.entrants) - 1
    return {
        entrant
        for entrant in tournament.entrants
        if not is_active(tournament, entrant) and 2 * completed[entrant] < table_count
    }


def build_crosstable(
    tournament: Tournament, attendance: Mapping[Player, Attendance], annulled: set[Player]
) -> Crosstable:
    """Return each entrant's score in each round before any cut.

    Tables of `annulled` players count for neither side, and absent players score nothing.
    """
    if tournament.rules.is_league:
        return _build_league_crosstable(tournament, attendance, annulled)
    is_swiss = tournament.rules.format == TournamentFormat.SWISS
    crosstable: dict[Player, list[RoundScore]] = {player: [] for player in tournament.entrants}
    unpaired = RoundScore(RoundType.UNPAIRED)
    for paired_round in tournament.rounds:
        if is_swiss and paired_round.is_knockout:
            break
        scores = dict.fromkeys(paired_round.byes, RoundScore(RoundType.BYE, float(is_swiss)))
        for table in paired_round.tables:
            if annulled.isdisjoint(table.players):
                scores |= _score_table(tournament, table)
        for player, row in crosstable.items():
            score = scores.get(player, unpaired)
            is_absent = attendance[player] is Attendance.ABSENT
            row.append(score._replace(points=0.0) if is_absent else score)
    return crosstable


def _build_league_crosstable(
    tournament: Tournament, attendance: Mapping[Player, Attendance], annulled: set[Player]
) -> Crosstable:
    """Return each entrant's score at each of their tables."""
    crosstable: dict[Player, list[RoundScore]] = {player: [] for player in tournament.entrants}
    for table in tournament.rounds[0].tables if tournament.rounds else ():
        if annulled.isdisjoint(table.players):
            for player, score in _score_table(tournament, table).items():
                is_absent = attendance[player] is Attendance.ABSENT
                crosstable[player].append(score._replace(points=0.0) if is_absent else score)
    return crosstable


def _score_table(tournament: Tournament, table: Table) -> dict[Player, RoundScore]:
    table_result = get_table_result(tournament, table)
    forfeited = [player for player in table.players if has_forfeited(tournament, table, player)]
    scores = {}
    for player in table.players:
        if table_result is None:
            round_type = RoundType.PENDING
        elif forfeited:
            round_type = RoundType.FORFEIT_LOSS if player in forfeited else RoundType.FORFEIT_WIN
        else:
            round_type = RoundType.PLAYED
        points = table_result.get_points(player) if table_result else 0.0
        scores[player] = RoundScore(round_type, points, table.get_opponent(player))
    return scores

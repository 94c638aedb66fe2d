"""The standings: points, then Buchholz, Sonneborn-Berger, head to head and seed."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from engine.competition.tournament.attendance import Attendance, get_attendance
from engine.competition.tournament.crosstable import build_crosstable, find_early_withdrawals
from engine.competition.tournament.divisions import Zone, get_division_numbers, get_zone
from engine.competition.tournament.rules import TournamentFormat
from engine.competition.tournament.scoring import get_table_result, get_table_winner
from engine.competition.tournament.state import (
    LEGACY_SCORING_VERSION,
    Player,
    Tournament,
    TournamentPhase,
    is_active,
)
from engine.competition.tournament.tiebreaks import (
    Crosstable,
    RoundType,
    compute_plain_tiebreaks,
    compute_swiss_tiebreaks,
    sum_points,
)


class Standing(NamedTuple):
    """One player's row. Wins, losses and ties count tables, including those after a cut."""

    rank: int
    player: Player
    seed: int
    """Before the start, the seed that the player would get now."""
    points: float
    wins: int
    losses: int
    ties: int
    byes: int
    buchholz: float
    sonneborn_berger: float
    dropped: bool
    attendance: Attendance
    annulled: bool
    """Whether the player left a round robin so early that their tables count for nobody."""
    division: int = 0
    """Numbered from 1 in a league that has started, where `rank` is within the division."""
    zone: Zone | None = None


def compute_standings(tournament: Tournament) -> list[Standing]:
    """Return every entrant's standing in rank order, with the champion first.

    Equal ratings share a rank before the start, and ranks are unique after it.

    A table is worth 1 point, or half each if tied, and a Swiss bye 1. No points are scored after a
    cut.
    """
    standings = _sort_by_results(tournament, is_final=tournament.phase == TournamentPhase.FINISHED)
    if tournament.phase == TournamentPhase.ENTRY:
        ratings = [tournament.entrants[standing.player].rating for standing in standings]
        return [
            standing._replace(rank=ratings.index(rating) + 1)
            for standing, rating in zip(standings, ratings, strict=True)
        ]
    standings.sort(key=lambda standing: standing.player != tournament.champion)
    return [
        _assign_rank(tournament, standing, rank)
        for _, group in groupby(standings, key=lambda standing: standing.division)
        for rank, standing in enumerate(group, 1)
    ]


def _assign_rank(tournament: Tournament, standing: Standing, rank: int) -> Standing:
    zone = get_zone(tournament, standing.division, rank) if standing.division else None
    if zone is Zone.PROMOTION and (standing.dropped or standing.attendance is Attendance.ABSENT):
        zone = None
    return standing._replace(rank=rank, zone=zone)


def find_leader(tournament: Tournament) -> Player | None:
    """Return the highest-ranked player who attended a game and has not dropped out.

    Return None if there is none, or if a player who had no game to attend advanced further in the
    bracket.
    """
    remaining = [
        standing
        for standing in _sort_by_results(tournament, is_final=True)
        if not standing.dropped and standing.division <= 1
    ]
    best = next(
        (standing.player for standing in remaining if standing.attendance is Attendance.PRESENT),
        None,
    )
    progress = _count_knockout_progress(tournament)
    unplayed = (
        standing.player for standing in remaining if standing.attendance is Attendance.UNKNOWN
    )
    return None if any(progress[player] > progress[best] for player in unplayed) else best


def _sort_by_results(tournament: Tournament, *, is_final: bool) -> list[Standing]:
    attendance, annulled = (
        get_attendance(tournament, tournament.fixtures),
        find_early_withdrawals(tournament),
    )
    crosstable = build_crosstable(tournament, attendance, annulled)
    standings, progress = (
        _build_standings(tournament, crosstable, attendance, annulled),
        _count_knockout_progress(tournament),
    )
    uses_buchholz = (
        tournament.rules.format not in (TournamentFormat.ROUND_ROBIN, TournamentFormat.LEAGUE)
        or tournament.scoring_version == LEGACY_SCORING_VERSION
    )

    def get_sort_key(standing: Standing) -> tuple[float, ...]:
        key_prefix = (
            standing.division,
            standing.player in tournament.barred,
            # A dropout must not cost a rival promotion, or cause their relegation.
            tournament.rules.is_league and standing.dropped,
            standing.attendance is Attendance.ABSENT,
            is_final and standing.attendance is Attendance.UNKNOWN,
            standing.annulled,
            -progress[standing.player],
        )
        if standing.player in tournament.bracket_seeds:
            return (*key_prefix, tournament.bracket_seeds[standing.player])
        return (
            *key_prefix,
            -standing.points,
            -standing.buchholz * uses_buchholz,
            -standing.sonneborn_berger,
        )

    counts_forfeits, ordered = not _uses_swiss_tiebreaks(tournament), []
    for _, group in groupby(sorted(standings, key=get_sort_key), key=get_sort_key):
        tied = {standing.player: standing for standing in group}
        head_to_head = {
            player: sum(
                score.points
                for score in crosstable[player]
                if score.opponent in tied and (counts_forfeits or score.type is RoundType.PLAYED)
            )
            for player in tied
        }
        ordered += sorted(
            tied.values(), key=lambda standing: (-head_to_head[standing.player], standing.seed)
        )
    return ordered


def _uses_swiss_tiebreaks(tournament: Tournament) -> bool:
    return (
        tournament.rules.format == TournamentFormat.SWISS
        and tournament.scoring_version != LEGACY_SCORING_VERSION
    )


def _count_table_results(
    tournament: Tournament, annulled: set[Player]
) -> Counter[tuple[Player, float]]:
    """Count the decided tables by player and points scored. A league omits those of `annulled`."""
    omitted = annulled if tournament.rules.is_league else set()
    return Counter(
        (player, table_result.get_points(player))
        for paired_round in tournament.rounds
        for table in paired_round.tables
        if omitted.isdisjoint(table.players)
        and (table_result := get_table_result(tournament, table))
        for player in table.players
    )


def _build_standings(
    tournament: Tournament,
    crosstable: Crosstable,
    attendance: Mapping[Player, Attendance],
    annulled: set[Player],
) -> list[Standing]:
    compute_tiebreaks = (
        compute_swiss_tiebreaks if _uses_swiss_tiebreaks(tournament) else compute_plain_tiebreaks
    )
    tiebreaks, result_counts = (
        compute_tiebreaks(crosstable),
        _count_table_results(tournament, annulled),
    )
    division_numbers = get_division_numbers(tournament)
    byes = Counter(player for paired_round in tournament.rounds for player in paired_round.byes)
    return [
        Standing(
            rank=0,
            player=player,
            seed=seed,
            points=sum_points(crosstable[player]),
            wins=0 if attendance[player] is Attendance.ABSENT else result_counts[player, 1],
            losses=result_counts[player, 0],
            ties=result_counts[player, 0.5],
            byes=byes[player],
            buchholz=tiebreaks[player].buchholz,
            sonneborn_berger=tiebreaks[player].sonneborn_berger,
            dropped=not is_active(tournament, player),
            attendance=attendance[player],
            annulled=player in annulled,
            division=division_numbers.get(player, 0),
        )
        for seed, player in enumerate(_sort_by_seed(tournament), 1)
    ]


def _sort_by_seed(tournament: Tournament) -> list[Player]:
    return sorted(
        tournament.entrants,
        key=lambda player: (tournament.entrants[player].seed, -tournament.entrants[player].rating),
    )


def _count_knockout_progress(tournament: Tournament) -> Counter[Player | None]:
    """Return the number of knockout rounds that each player has reached or qualified for."""
    progress = Counter(
        player for paired_round in tournament.rounds for player in paired_round.bracket
    )
    if tournament.rounds and (latest_round := tournament.rounds[-1]).is_knockout:
        progress.update(latest_round.byes)
        progress.update(get_table_winner(tournament, table) for table in latest_round.tables)
    return progress

"""Determines the winner of a table, and the reason."""

from enum import StrEnum
from typing import NamedTuple

from engine.competition.tournament.attendance import Attendance, get_attendance
from engine.competition.tournament.state import GameResult, Player, Table, Tournament


class TableResultReason(StrEnum):
    WINS = "wins"
    LEVEL = "level"
    MARGIN = "margin"
    SEED = "seed"
    """A knockout table whose games were tied."""
    WALKOVER = "walkover"
    """A knockout table whose games were tied, and whose loser had dropped out or was absent."""
    TIE = "tie"
    DOUBLE_FORFEIT = "double-forfeit"


class TableResult(NamedTuple):
    winner: Player | None
    reason: TableResultReason

    def get_points(self, player: Player) -> float:
        return 0.5 if self.reason == TableResultReason.TIE else float(player == self.winner)


def get_table_result(tournament: Tournament, table: Table) -> TableResult | None:
    """Return the result of `table`, or None until each of its games has one.

    A knockout table has a winner unless both of its players have attended no game.
    """
    results = [tournament.results[game] for game in table.games if game in tournament.results]
    if len(results) < len(table.games):
        return None
    result_by_games = _compare_results(results)
    if result_by_games.winner is None and tournament.rounds[table.round - 1].is_knockout:
        return _break_knockout_tie(tournament, table)
    return result_by_games


def get_table_winner(tournament: Tournament, table: Table) -> Player | None:
    table_result = get_table_result(tournament, table)
    return table_result.winner if table_result else None


def is_no_show(tournament: Tournament, table: Table, player: Player) -> bool:
    """Return whether `player` forfeited every game at `table`."""
    return all(
        result is not None
        and result.winner != player
        and (result.forfeit or (result.winner is None and not result.drawn))
        for result in map(tournament.results.get, table.games)
    )


def _compare_results(results: list[GameResult]) -> TableResult:
    victories = [result for result in results if result.winner is not None]
    if not victories:
        drawn = any(result.drawn for result in results)
        return TableResult(
            None, TableResultReason.TIE if drawn else TableResultReason.DOUBLE_FORFEIT
        )
    first, last = victories[0], victories[-1]
    if first.winner == last.winner:
        return TableResult(first.winner, TableResultReason.WINS)
    if first.level != last.level:
        return TableResult(
            (first if first.level > last.level else last).winner, TableResultReason.LEVEL
        )
    if first.margin != last.margin:
        return TableResult(
            (first if first.margin > last.margin else last).winner, TableResultReason.MARGIN
        )
    return TableResult(None, TableResultReason.TIE)


def _break_knockout_tie(tournament: Tournament, table: Table) -> TableResult:
    # Attendance or a withdrawal in a later round must not change this round's winner.
    games = (
        game
        for paired_round in tournament.rounds[: table.round]
        for earlier_table in paired_round.tables
        if earlier_table.players[0] in table.players or earlier_table.players[1] in table.players
        for game in earlier_table.games
    )
    attendance = get_attendance(tournament, (tournament.fixtures[game - 1] for game in games))
    # A round that is already paired is final, even if an absent player advanced into it.
    next_bracket = (
        tournament.rounds[table.round].bracket if table.round < len(tournament.rounds) else ()
    )
    for player in table.players:
        if attendance[player] is Attendance.ABSENT and player in next_bracket:
            return TableResult(player, TableResultReason.SEED)
    eligible = [
        candidate for candidate in table.players if attendance[candidate] is not Attendance.ABSENT
    ]
    if not eligible:
        return TableResult(None, TableResultReason.DOUBLE_FORFEIT)
    remaining = [
        player
        for player in eligible
        if (dropped_in := tournament.entrants[player].dropped_in) is None
        or dropped_in > table.round
    ] or eligible
    if len(remaining) == 1:
        return TableResult(remaining[0], TableResultReason.WALKOVER)
    return TableResult(
        min(remaining, key=tournament.bracket_seeds.__getitem__), TableResultReason.SEED
    )

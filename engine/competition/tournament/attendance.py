"""Which entrants have attended a game, according to the reported results."""

from collections.abc import Iterable
from enum import StrEnum

from engine.competition.tournament.state import (
    LEGACY_SCORING_VERSION,
    Fixture,
    GameResult,
    Player,
    Table,
    Tournament,
    is_active,
)

WALKOVER = "walkover"
"""The `GameResult.ending` of a game that was forfeited before it opened."""


class Attendance(StrEnum):
    PRESENT = "present"
    """Played a game, or attended one that the opponent forfeited."""
    ABSENT = "absent"
    """Forfeited a game, and attended none."""
    UNKNOWN = "unknown"
    """Has had only byes, walkovers and void games."""


def get_attendance(tournament: Tournament, games: Iterable[Fixture]) -> dict[Player, Attendance]:
    """Return each entrant's attendance, judged by the results of `games`."""
    if tournament.scoring_version == LEGACY_SCORING_VERSION:
        return dict.fromkeys(tournament.entrants, Attendance.PRESENT)
    present: set[Player] = set()
    forfeited: set[Player] = set()
    winners: set[Player] = set()
    undecided: set[Player] = set()
    for game in games:
        if result := tournament.results.get(game.number):
            present.update(_get_attendees(tournament, game, result))
            forfeited.update(player for player in game.players if _is_forfeit_by(result, player))
            # An opponent's resignation, or a ruling, can end a game before its winner is due.
            if result.winner is not None and result.attendees is not None:
                winners.add(result.winner)
        elif tournament.rules.is_league:
            # A player who has forfeited one game may be playing this one.
            undecided.update(player for player in game.players if is_active(tournament, player))
    return (
        dict.fromkeys(tournament.entrants, Attendance.UNKNOWN)
        | dict.fromkeys(winners, Attendance.PRESENT)
        | dict.fromkeys(forfeited - undecided, Attendance.ABSENT)
        | dict.fromkeys(present, Attendance.PRESENT)
    )


def has_forfeited(tournament: Tournament, table: Table, player: Player) -> bool:
    """Return whether `player` lost every game at `table` by forfeit."""
    results = map(tournament.results.get, table.games)
    return all(result and _is_forfeit_by(result, player) for result in results)


def has_forfeited_any_game(tournament: Tournament, table: Table, player: Player) -> bool:
    results = map(tournament.results.get, table.games)
    return any(result and _is_forfeit_by(result, player) for result in results)


def _is_forfeit_by(result: GameResult, player: Player) -> bool:
    is_missing = result.attendees is not None and player not in result.attendees
    return result.winner != player and not result.drawn and (result.forfeit or is_missing)


def _get_attendees(tournament: Tournament, game: Fixture, result: GameResult) -> tuple[Player, ...]:
    if result.attendees is not None:
        return result.attendees
    if not result.forfeit:
        return game.players if result.winner is not None or result.drawn else ()
    # Older logs have no ending. A game is never opened for a player who left in an earlier round.
    departures = (tournament.entrants[player].dropped_in for player in game.players)
    is_unopened = any(number is not None and number < game.round for number in departures)
    is_walkover = is_unopened or result.ending == WALKOVER
    return () if result.winner is None or is_walkover else (result.winner,)

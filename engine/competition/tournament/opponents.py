"""Whom each player faces now, and next where the schedule already determines it."""

from engine.competition.tournament import knockout, round_robin
from engine.competition.tournament.rules import TournamentFormat
from engine.competition.tournament.state import (
    Player,
    Tournament,
    TournamentPhase,
    is_active,
    list_open_fixtures,
)


def get_current_opponents(tournament: Tournament) -> dict[Player, Player]:
    """Return the opponent of each player who has an open game against exactly one."""
    opponents: dict[Player, set[Player]] = {}
    for fixture in list_open_fixtures(tournament):
        for player, opponent in (fixture.players, fixture.players[::-1]):
            opponents.setdefault(player, set()).add(opponent)
    return {player: min(others) for player, others in opponents.items() if len(others) == 1}


def get_next_opponents(tournament: Tournament) -> dict[Player, Player]:
    """Return the pairs of the next round that are certain. A Swiss has none."""
    if tournament.phase != TournamentPhase.RUNNING or not tournament.rounds:
        return {}
    pairs: list[tuple[Player | None, Player | None]] = []
    if (latest_round := tournament.rounds[-1]).is_knockout and len(latest_round.bracket) > 2:
        advancing = knockout.list_advancing_players(tournament, latest_round)
        pairs += knockout.pair_adjacent_slots(advancing)
    elif tournament.rules.format == TournamentFormat.ROUND_ROBIN and (
        next_round := round_robin.pair_round(tournament)
    ):
        pairs += next_round.pairs
    return {
        player: opponent
        for pair in pairs
        for player, opponent in (pair, pair[::-1])
        if player is not None
        and opponent is not None
        and is_active(tournament, player)
        and is_active(tournament, opponent)
    }

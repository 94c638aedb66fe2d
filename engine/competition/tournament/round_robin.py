"""Round-robin pairing, on a schedule that the initial seeds determine."""

from collections.abc import Sequence

from engine.competition.tournament.attendance import WALKOVER
from engine.competition.tournament.events import Reported, RoundPaired
from engine.competition.tournament.rules import count_round_robin_rounds
from engine.competition.tournament.state import (
    GameResult,
    Player,
    Tournament,
    is_active,
    list_open_fixtures,
)


def pair_round(tournament: Tournament) -> RoundPaired | None:
    """Return the next round by the circle method, or None after the last."""
    players, round_index = list(tournament.entrants), len(tournament.rounds)
    if round_index == count_round_robin_rounds(len(players)):
        return None
    return build_round(players, round_index)


def build_round(players: Sequence[Player], round_index: int) -> RoundPaired:
    round_count = count_round_robin_rounds(len(players))
    pairs = []
    for offset in range(1, round_count // 2 + 1):
        ahead, behind = (
            players[(round_index + offset) % round_count],
            players[(round_index - offset) % round_count],
        )
        # Each player is once ahead and once behind at every offset, which balances the seats.
        pairs.append((ahead, behind) if offset % 2 else (behind, ahead))
    if len(players) % 2:
        return RoundPaired(round_index + 1, tuple(pairs), byes=(players[round_index],))
    fixed_player_pair = (
        (players[-1], players[round_index])
        if round_index % 2
        else (players[round_index], players[-1])
    )
    return RoundPaired(round_index + 1, (fixed_player_pair, *pairs))


def list_walkovers(tournament: Tournament) -> list[Reported]:
    """Return a forfeit for each open game that has a player who has dropped out."""
    forfeits = []
    for game in list_open_fixtures(tournament):
        active_players = [player for player in game.players if is_active(tournament, player)]
        if len(active_players) < 2:
            winner = active_players[0] if active_players else None
            result = GameResult(winner, forfeit=True, ending=WALKOVER)
            forfeits.append(Reported(game.number, result))
    return forfeits

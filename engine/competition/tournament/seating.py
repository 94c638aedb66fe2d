"""Assigns seats so that each player takes each side about equally often."""

from collections import Counter

from engine.competition.tournament.state import Player, Tournament
from engine.core.random_source import RandomSource


class SeatBalancer:
    """Tracks the seats taken so far, and assigns the next round's seats to balance them."""

    def __init__(self, tournament: Tournament) -> None:
        self._round_number = len(tournament.rounds) + 1
        self._latest_delta: Counter[Player] = Counter()
        self.imbalance: Counter[Player] = Counter()
        """Each player's count of tables in seat 0, minus the count in seat 1."""
        for paired_round in tournament.rounds:
            for table in paired_round.tables:
                for player, delta in zip(table.players, (1, -1), strict=True):
                    self.imbalance[player] += delta
                    self._latest_delta[player] = delta

    def assign_seats(
        self, first: Player, second: Player, random_source: RandomSource
    ) -> tuple[Player, Player]:
        """Return the players in seat order.

        Seat 0 goes to the one who has had it less often, then less recently, then at random.
        """
        first_key, second_key = (
            (self.imbalance[player], self._latest_delta[player]) for player in (first, second)
        )
        keep_order = (
            random_source.draw_index(f"seats:{self._round_number}", first, 2) == 0
            if first_key == second_key
            else first_key < second_key
        )
        return (first, second) if keep_order else (second, first)

"""Swiss pairing, as a minimum-cost perfect matching of the active players."""

from collections.abc import Collection, Iterator
from itertools import chain, groupby

from engine.competition.tournament.events import RoundPaired
from engine.competition.tournament.ranking import Standing, compute_standings
from engine.competition.tournament.rules import SideAssignment, count_round_robin_rounds
from engine.competition.tournament.seating import SeatBalancer
from engine.competition.tournament.state import Player, Tournament, list_active_players
from engine.core.random_source import RandomSource

# Pairing costs. Each index of distance in the pairing order costs 1.
SAME_SIDE_DUE_COST = 1_000
SCORE_GAP_COST = 40_000
"""Multiplied by the square of the difference in points."""
NEWCOMER_BYE_COST = 100_000
SAME_SIDE_OVERDUE_COST = 200_000
BYE_HALF_POINT_COST = 10**10
"""For each half point by which the bye is above the lowest eligible score.

It exceeds the sum of all the costs above in the largest round.
"""
REMATCH_COST = 10**12
"""It exceeds the sum of every other cost in the largest round."""

ZERO_COST_WEIGHT = 2 * REMATCH_COST
"""The edge weight of a pairing whose cost is 0."""

INITIAL_MAX_DISTANCE = 16
"""The initial `max_distance` of the search for a matching."""

PairingEdge = tuple[int, int, int]
"""Two indexes in the pairing order, and a weight that is higher for a better pairing."""


class PairingPool:
    """The players to pair, ordered so that ideal opponents are adjacent.

    With an odd player count, one extra node after the last player represents the bye.
    """

    def __init__(self, tournament: Tournament, excluded: Collection[Player] = ()) -> None:
        self.standings = _sort_for_pairing(
            [
                standing
                for standing in compute_standings(tournament)
                if not standing.dropped and standing.player not in excluded
            ]
        )
        self.node_count = len(self.standings) + len(self.standings) % 2
        self.seating = SeatBalancer(tournament)
        self.previous_pairs = frozenset(
            frozenset(table.players)
            for paired_round in tournament.rounds
            for table in paired_round.tables
        )
        min_byes = min((standing.byes for standing in self.standings), default=0)
        self._bye_indices = [
            index for index, standing in enumerate(self.standings) if standing.byes == min_byes
        ]
        self._balances_sides = tournament.rules.sides == SideAssignment.ONE_GAME

    def iter_edges(self, max_distance: int) -> Iterator[PairingEdge]:
        """Yield the pairings of players up to `max_distance` indexes apart, and the
        eligible byes.
        """
        player_count = len(self.standings)
        for first in range(player_count):
            for second in range(first + 1, min(player_count, first + max_distance + 1)):
                cost = (
                    second
                    - first
                    + self._get_pairing_cost(self.standings[first], self.standings[second])
                )
                yield first, second, ZERO_COST_WEIGHT - cost
        if player_count % 2:
            for index in self._bye_indices[-max_distance:]:
                cost = player_count - index + self._get_bye_cost(self.standings[index])
                yield index, player_count, ZERO_COST_WEIGHT - cost

    def count_rematches(self, pairs: list[tuple[Player, Player]]) -> int:
        return sum(frozenset(pair) in self.previous_pairs for pair in pairs)

    def _get_pairing_cost(self, first: Standing, second: Standing) -> int:
        cost = round(SCORE_GAP_COST * (first.points - second.points) ** 2)
        if frozenset((first.player, second.player)) in self.previous_pairs:
            cost += REMATCH_COST
        first_imbalance, second_imbalance = (
            self.seating.imbalance[first.player],
            self.seating.imbalance[second.player],
        )
        if self._balances_sides and first_imbalance * second_imbalance > 0:
            cost += (
                SAME_SIDE_DUE_COST
                if min(abs(first_imbalance), abs(second_imbalance)) == 1
                else SAME_SIDE_OVERDUE_COST
            )
        return cost

    def _get_bye_cost(self, standing: Standing) -> int:
        # A late entrant should get a game, not a free point for entering late.
        is_new = standing.wins + standing.losses + standing.ties == 0
        excess_points = standing.points - self.standings[self._bye_indices[-1]].points
        return round(2 * excess_points) * BYE_HALF_POINT_COST + is_new * NEWCOMER_BYE_COST


def count_remaining_rounds(tournament: Tournament) -> int:
    """Return the number of Swiss rounds that are planned and not yet paired."""
    if tournament.bracket_seeds:
        return 0
    return max(
        0,
        min(tournament.swiss_rounds, count_round_robin_rounds(len(tournament.entrants)))
        - len(tournament.rounds),
    )


def pair_round(tournament: Tournament, random_source: RandomSource) -> RoundPaired | None:
    """Return the next round, or None if no round remains or every pairing would be a rematch."""
    if not count_remaining_rounds(tournament):
        return None
    requested_byes = tuple(
        player for player in list_active_players(tournament) if player in tournament.bye_requests
    )
    # Requests lapse if the others cannot be paired, so that no leader can end the Swiss with one.
    if requested_byes and (paired := _pair_players(tournament, random_source, requested_byes)):
        return paired
    return _pair_players(tournament, random_source, ())


def _pair_players(
    tournament: Tournament, random_source: RandomSource, requested_byes: tuple[Player, ...]
) -> RoundPaired | None:
    pool = PairingPool(tournament, frozenset(requested_byes))
    players = [standing.player for standing in pool.standings]
    matched = find_best_matching(pool)
    pairs = [
        (players[first], players[second]) for first, second in matched if second < len(players)
    ]
    if pool.count_rematches(pairs) == len(pairs):
        return None
    return RoundPaired(
        len(tournament.rounds) + 1,
        tuple(pool.seating.assign_seats(first, second, random_source) for first, second in pairs),
        tuple(players[first] for first, second in matched if second == len(players)),
        requested_byes=requested_byes,
    )


def find_best_matching(pool: PairingPool) -> list[tuple[int, int]]:
    """Return pairs of indexes, top table first. A sparse graph is tried first, for speed.

    A rematch, or a bye above the lowest eligible score, is accepted only from the complete graph,
    which proves that it cannot be avoided.
    """
    # Imported lazily, so that commands that compute no pairing start faster.
    import rustworkx

    max_distance = INITIAL_MAX_DISTANCE
    while True:
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(range(pool.node_count))
        graph.add_edges_from(list(pool.iter_edges(max_distance)))
        matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        acceptable_count = sum(
            graph.get_edge_data(*pair) > ZERO_COST_WEIGHT - BYE_HALF_POINT_COST for pair in matched
        )
        if 2 * acceptable_count == pool.node_count or max_distance >= pool.node_count:
            return sorted((min(pair), max(pair)) for pair in matched)
        max_distance *= 4


def _sort_for_pairing(standings: list[Standing]) -> list[Standing]:
    """Sort by points. Within a score, the top half of the seeds alternates with the bottom half."""
    ordered: list[Standing] = []
    floater: list[Standing] = []
    by_score = sorted(standings, key=lambda standing: (-standing.points, standing.seed))
    for _, same_score in groupby(by_score, key=lambda standing: standing.points):
        group = list(same_score)
        if floater:
            ordered += [*floater, group.pop(0)]
        half = len(group) // 2
        ordered += chain.from_iterable(zip(group[:half], group[half : 2 * half], strict=True))
        floater = group[2 * half :]
    return ordered + floater

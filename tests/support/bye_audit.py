"""Checks Swiss byes against an exhaustive search that shares no code with the engine."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations

import rustworkx

from engine.competition.tournament import Player, TournamentRound

MAX_EXHAUSTIVE_PLAYER_COUNT = 12

type Pairs = frozenset[frozenset[Player]]


def check_bye(
    earlier_rounds: tuple[TournamentRound, ...],
    new_round: TournamentRound,
    points: Mapping[Player, float],
) -> Iterator[str]:
    """Yield an error if a lower eligible score could take the bye with no more repeats.

    `points` are the scores at the time of pairing.
    """
    if not new_round.byes:
        return
    bye = new_round.byes[0]
    players = frozenset({bye}.union(*(table.players for table in new_round.tables)))
    past_pairs = frozenset(
        frozenset(table.players) for past_round in earlier_rounds for table in past_round.tables
    )
    bye_counts = Counter(player for past_round in earlier_rounds for player in past_round.byes)
    min_bye_count = min(bye_counts[player] for player in players)
    repeat_count = sum(frozenset(table.players) in past_pairs for table in new_round.tables)
    for player in sorted(players):
        has_priority = bye_counts[player] == min_bye_count and points[player] < points[bye]
        if has_priority and _count_min_repeats(players - {player}, past_pairs) <= repeat_count:
            yield (
                f"Round {new_round.number} gives the bye to {bye}, though {player} has fewer "
                "points."
            )
            return


def _count_min_repeats(players: frozenset[Player], past_pairs: Pairs) -> int:
    @cache
    def search_pairings(unpaired: frozenset[Player]) -> int:
        if not unpaired:
            return 0
        first = min(unpaired)
        pairs = (frozenset((first, other)) for other in unpaired - {first})
        return min((pair in past_pairs) + search_pairings(unpaired - pair) for pair in pairs)

    if len(players) <= MAX_EXHAUSTIVE_PLAYER_COUNT:
        return search_pairings(players)
    graph: rustworkx.PyGraph[Player, None] = rustworkx.PyGraph()
    nodes = {player: graph.add_node(player) for player in players}
    new_pairs = (pair for pair in combinations(players, 2) if frozenset(pair) not in past_pairs)
    graph.add_edges_from_no_data([(nodes[one], nodes[other]) for one, other in new_pairs])
    return len(players) // 2 - len(rustworkx.max_weight_matching(graph, max_cardinality=True))

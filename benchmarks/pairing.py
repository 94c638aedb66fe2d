"""Time to pair a Swiss round, versus networkx's matching of the complete graph with the same
weights.
"""

from random import Random
from statistics import median
from time import perf_counter

import networkx  # type: ignore[import-untyped]

from engine.competition import tournament
from engine.competition.tournament import GameResult, Tournament, TournamentRules, swiss
from engine.core.random_source import SeededRandomSource

RANDOM_SOURCE = SeededRandomSource(b"pairing")
ROUNDS_PLAYED = 4
RUN_COUNT = 5
NO_SHOW_PROBABILITY = 0.04
"""Without no-shows, every score group has an even size, and pairing is trivial."""


def compare_pairing_times() -> dict[str, float]:
    """Print and return the seconds taken, and the speedup over networkx at 256 players."""
    small, large = _build_running_tournament(256), _build_running_tournament(1024)
    small_seconds, large_seconds = _time_pairing(small), _time_pairing(large)
    field = swiss.PairingPool(small)
    graph = networkx.Graph()
    graph.add_weighted_edges_from(field.iter_edges(max_distance=field.node_count))
    start_time = perf_counter()
    optimal_matching = networkx.max_weight_matching(graph, maxcardinality=True)
    baseline_seconds = perf_counter() - start_time
    actual_cost, optimal_cost = (
        sum(swiss.ZERO_COST_WEIGHT - graph.edges[pair]["weight"] for pair in matching)
        for matching in (swiss.find_best_matching(field), optimal_matching)
    )
    print(f"Pairing round {ROUNDS_PLAYED + 1} of a Swiss")
    print(f"{'players':>8}{'Sandtable':>12}{'networkx':>12}{'ratio':>8}")
    print(
        f"{256:>8}{small_seconds * 1000:>9.0f} ms{baseline_seconds * 1000:>9.0f} "
        f"ms{baseline_seconds / small_seconds:>7.0f}x"
    )
    print(f"{1024:>8}{large_seconds * 1000:>9.0f} ms{'not run':>12}")
    print(
        f"Ours is the median of {RUN_COUNT}, standings and weights included, near neighbours first."
    )
    print("networkx is one run of the matching alone. At 1,024 it would overrun this benchmark.")
    print(
        f"Cost of the pairing at 256, lower is better: ours {actual_cost:,}, best {optimal_cost:,}."
    )
    return {
        "seconds_256": small_seconds,
        "seconds_1024": large_seconds,
        "networkx_seconds_256": baseline_seconds,
        "speedup_256": baseline_seconds / small_seconds,
        "excess_cost_256": actual_cost - optimal_cost,
    }


def _build_running_tournament(player_count: int) -> Tournament:
    rng, state = Random(player_count), tournament.create_tournament(TournamentRules())
    for player in range(player_count):
        state = tournament.add_player(state, player, rng.gauss(1000, 200)).state
    state = tournament.start_tournament(state, RANDOM_SOURCE).state
    for _ in range(ROUNDS_PLAYED):
        state = tournament.advance_rounds(state, RANDOM_SOURCE).state
        for game in tournament.list_open_fixtures(state):
            winner = None if rng.random() < NO_SHOW_PROBABILITY else rng.choice(game.players)
            state = tournament.report_result(state, game.number, GameResult(winner)).state
    for player in set(state.entrants).difference(tournament.list_active_players(state)):
        state = tournament.add_player(state, player, 0).state
    return state


def _time_pairing(state: Tournament) -> float:
    durations = []
    for _ in range(RUN_COUNT):
        start_time = perf_counter()
        swiss.pair_round(state, RANDOM_SOURCE)
        durations.append(perf_counter() - start_time)
    return median(durations)

"""Microseconds to find a stack's reachable hexes, versus a plain networkx search.

Each search is timed from the public state to a list of the hexes that a march can reach, with no
cache. The baseline searches a prebuilt graph of (hex, road bonus used), and must give the same
result.
"""

from itertools import islice
from statistics import median, quantiles
from time import perf_counter

import networkx  # type: ignore[import-untyped]

from benchmarks.seeding import create_rng
from engine.games.desert_war.grid import ROAD_BONUS, get_movement_grid
from engine.games.desert_war.rules.zones import get_occupied_region
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Unit
from engine.hexgrid.coordinates import Hex, list_neighbours
from engine.hexgrid.terrain import GRID, Terrain
from tests.support.desert_positions import generate_positions

POSITION_COUNT = 240
SearchNode = tuple[Hex, int]


def run_benchmark() -> float:
    """Return Sandtable's median time in microseconds."""
    rng = create_rng("desert-reach")
    public_states = [view.public_state for view in islice(generate_positions(rng), POSITION_COUNT)]
    graph = _build_graph(public_states[0].scenario.terrain)
    sandtable_times, baseline_times = [], []
    for public_state in public_states:
        stack = public_state.get_stack(
            public_state.positions[
                rng.choice(public_state.list_counters(public_state.active_side)).id
            ]
        )
        start_time = perf_counter()
        actual = _search_with_engine(public_state, stack)
        split_time = perf_counter()
        expected = _search_with_networkx(graph, public_state, stack)
        baseline_times.append((perf_counter() - split_time) * 1e6)
        sandtable_times.append((split_time - start_time) * 1e6)
        if actual != expected:
            raise RuntimeError(f"The searches disagree about {set(actual) ^ set(expected)}")
    print(f"{'':12}{'median µs':>10}{'95% µs':>10}")
    for name, times in (("Sandtable", sandtable_times), ("networkx", baseline_times)):
        print(f"{name:12}{median(times):10,.0f}{quantiles(times, n=20)[-1]:10,.0f}")
    return median(sandtable_times)


def _search_with_engine(public_state: PublicState, stack: list[Unit]) -> list[Hex]:
    start, allowance = public_state.positions[stack[0].id], min(unit.move_factor for unit in stack)
    enemy_hexes = get_occupied_region(public_state, stack[0].side.enemy)
    return GRID.list_hexes(
        get_movement_grid(public_state.scenario.terrain).compute_reach(
            start, allowance, enemy_hexes, GRID.compute_zone(enemy_hexes)
        )
    )


def _build_graph(terrain: Terrain) -> networkx.DiGraph:
    """Return a graph without escarpment crossings, where road steps are free during the bonus."""
    graph = networkx.DiGraph()
    for origin in terrain.land:
        for target in terrain.list_land_neighbours(origin):
            if not _is_climb(terrain, origin, target):
                for bonus_used in range(ROAD_BONUS + 1):
                    cost = _get_step_cost(terrain, origin, target, bonus_used)
                    graph.add_edge(
                        (origin, bonus_used), (target, bonus_used + 1 - cost), weight=cost
                    )
    return graph


def _is_climb(terrain: Terrain, origin: Hex, target: Hex) -> bool:
    return terrain.has_escarpment_between(origin, target) and (origin, target) not in terrain.passes


def _get_step_cost(terrain: Terrain, origin: Hex, target: Hex, bonus_used: int) -> int:
    return (
        0 if bonus_used < ROAD_BONUS and origin in terrain.roads and target in terrain.roads else 1
    )


def _search_with_networkx(
    graph: networkx.DiGraph, public_state: PublicState, stack: list[Unit]
) -> list[Hex]:
    terrain, side, start = (
        public_state.scenario.terrain,
        stack[0].side,
        public_state.positions[stack[0].id],
    )
    allowance = min(unit.move_factor for unit in stack)
    enemy_hexes = {
        public_state.positions[unit.id] for unit in public_state.list_formations(side.enemy)
    }
    zones = {neighbour for location in enemy_hexes for neighbour in list_neighbours(location)}

    def get_weight(_: SearchNode, target_node: SearchNode, edge: dict[str, int]) -> int | None:
        return None if target_node[0] in zones or target_node[0] in enemy_hexes else edge["weight"]

    costs = networkx.single_source_dijkstra_path_length(graph, (start, 0), allowance, get_weight)
    destinations = {location for location, _ in costs}
    # The steps that end a move: into a zone, or over an escarpment.
    for (origin, bonus_used), cost in costs.items():
        for target in terrain.list_land_neighbours(origin):
            is_allowed = target not in destinations and not (origin in zones and target in zones)
            if (
                is_allowed
                and cost + _get_step_cost(terrain, origin, target, bonus_used) <= allowance
            ):
                destinations.add(target)
    return sorted(destinations - enemy_hexes - {start})

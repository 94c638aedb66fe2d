from itertools import pairwise
from random import Random

from engine.hexgrid.coordinates import list_neighbours
from engine.hexgrid.pathfinding import MovementGrid
from engine.hexgrid.regions import HexGrid

GRID = HexGrid(16, 40)
GRID_HEXES = [column * 100 + row for column in range(1, 17) for row in range(1, 7)]
COLUMN_HEXES = [100 + row for row in range(1, 31)]


def test_road_bonus_applies_only_on_roads():
    column = GRID.to_region(COLUMN_HEXES)
    for roads, expected_hex in [(0, 105), (column, 115)]:
        reach = MovementGrid(GRID, column, roads, [], road_bonus=10).compute_reach(101, 4)
        assert GRID.list_hexes(reach)[-1] == expected_hex


def compute_reference_reach(start, move_factor, road_bonus, land, roads, stops, zones):
    """Return the reachable hexes by breadth-first search, as a reference implementation."""
    destinations, queue, visited = set(), [(start, move_factor, road_bonus)], set()
    for current, moves_left, bonus_left in queue:
        for neighbour in land.intersection(list_neighbours(current)):
            by_road = bonus_left > 0 and {current, neighbour} <= roads
            if {current, neighbour} <= zones or not (by_road or moves_left):
                continue
            destinations.add(neighbour)
            next_node = (neighbour, moves_left - (not by_road), bonus_left - by_road)
            if (
                neighbour not in zones
                and {current, neighbour} not in stops
                and next_node not in visited
            ):
                visited.add(next_node)
                queue.append(next_node)
    return sorted(destinations - {start})


def test_reach_matches_reference_implementation_and_has_legal_routes():
    rng = Random(7)
    for _ in range(150):
        land = set(rng.sample(GRID_HEXES, 85))
        start, *enemies = rng.sample(sorted(land), 4)
        roads = set(rng.sample(sorted(land), 40))
        stops = [
            (hex_id, rng.choice(list_neighbours(hex_id))) for hex_id in rng.sample(GRID_HEXES, 50)
        ]
        zones = {neighbour for hex_id in enemies for neighbour in list_neighbours(hex_id)}
        move_factor, road_bonus = rng.randrange(6), rng.choice((0, 1, 3, 10))
        movement_grid = MovementGrid(
            GRID, GRID.to_region(land), GRID.to_region(roads), stops, road_bonus
        )
        actual = movement_grid.compute_reach(
            start, move_factor, GRID.to_region(enemies), GRID.to_region(zones)
        )
        stop_hexsides = list(map(set, stops))
        assert GRID.list_hexes(actual) == compute_reference_reach(
            start, move_factor, road_bonus, land - {*enemies}, roads, stop_hexsides, zones
        )
        for end in rng.sample(GRID_HEXES, 5):
            route = movement_grid.find_route(
                start, end, move_factor, GRID.to_region(enemies), GRID.to_region(zones)
            )
            assert bool(route) == bool(GRID.to_mask(end) & actual)
            if route:
                steps = [{*step} for step in pairwise(route)]
                road_step_count = sum(step <= roads for step in steps)
                assert (route[0], route[-1]) == (start, end)
                assert all(second in list_neighbours(first) for first, second in pairwise(route))
                assert len(steps) <= move_factor + min(road_bonus, road_step_count)
                assert {*route[1:-1]} <= land - zones - {*enemies}
                assert not any(step in stop_hexsides for step in steps[:-1])
                assert not steps[-1] <= zones

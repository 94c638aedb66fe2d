"""The shared terrain with Afrika's movement costs and its two off-map boxes.

Every cost is an integer count of quarter movement points.
"""

from functools import lru_cache
from itertools import pairwise

from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import Terrain
from engine.hexgrid.weighted_paths import PathTree, compute_path_tree

MP = 4
"""The cost of one movement point."""
ROAD_COST = 1
OFF_MAP_COST = 5 * MP
ZONE_COST = 2 * MP

TRIPOLI, APPROACH = 1, 2
"""Locations that are used like hexes. No hex has a number below 101."""
OFF_MAP_NAMES = {TRIPOLI: "Tripoli", APPROACH: "Tripoli Approach"}
OFF_MAP = frozenset(OFF_MAP_NAMES)


class Board:
    """An immutable graph of the locations. It is compared by identity."""

    def __init__(self, terrain: Terrain, entry_hex: Hex) -> None:
        self.terrain, self.entry_hex = terrain, entry_hex
        self.neighbours = {
            hex_id: tuple(
                neighbour
                for neighbour in terrain.list_land_neighbours(hex_id)
                if (hex_id, neighbour) in terrain.passes
                or not terrain.has_escarpment_between(hex_id, neighbour)
            )
            for hex_id in sorted(terrain.land)
        } | dict.fromkeys(OFF_MAP_NAMES, ())
        """The hexes that zones, attacks and retreats reach from each location."""
        self.step_costs = {
            hex_id: dict.fromkeys(neighbours, MP) for hex_id, neighbours in self.neighbours.items()
        }
        for road in terrain.config.roads.values():
            for first, second in pairwise(road):
                if second in self.neighbours[first]:
                    self.step_costs[first][second] = self.step_costs[second][first] = ROAD_COST
        for first, second in pairwise((TRIPOLI, APPROACH, entry_hex)):
            self.step_costs[first][second] = self.step_costs[second][first] = OFF_MAP_COST

    def __reduce__(self) -> tuple[object, tuple[Terrain, Hex]]:
        """Equal boards unpickle as one object, so that a worker's caches outlive each view."""
        return get_board, (self.terrain, self.entry_hex)

    def get_name(self, location: Hex) -> str:
        return OFF_MAP_NAMES.get(location) or self.terrain.get_hex_name(location)


@lru_cache(maxsize=8)
def get_board(terrain: Terrain, entry_hex: Hex) -> Board:
    return Board(terrain, entry_hex)


@lru_cache(maxsize=256)
def find_paths(
    board: Board,
    start: Hex,
    budget: int,
    blocked: frozenset[Hex] = frozenset(),
    terminal: frozenset[Hex] = frozenset(),
    zones: frozenset[Hex] = frozenset(),
) -> PathTree:
    """Return the cached result of `compute_path_tree` on `board`. Do not mutate it."""
    return compute_path_tree(board.step_costs, start, budget, blocked, terminal, zones, ZONE_COST)


def format_movement_points(cost: int) -> str:
    """Return `cost` in movement points, such as "2¾"."""
    whole, quarters = divmod(cost, MP)
    return f"{whole or ''}{('', '¼', '½', '¾')[quarters]}" or "0"

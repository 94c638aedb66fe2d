"""Pathfinding: the destinations that a group can reach at its speed."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from engine.games.rommels_war.blocks import SPEED_BY_KIND, BlockKind
from engine.games.rommels_war.board import Board, compute_distances

ROAD_BONUS = 4
AIR_RANGE = SPEED_BY_KIND[BlockKind.AIR]

LocationPath = tuple[str, ...]
"""Consecutive linked locations, from the origin to the destination."""

Routes = Mapping[str, tuple[str, ...]]
"""Maps each destination to its possible `via` locations, which are empty unless the enemy occupies
it.
"""


class _Path(NamedTuple):
    """A path on an empty board. It is open if the enemy is in none of `traversed`."""

    to: str
    via: str
    traversed: frozenset[str]


class _PathIndex:
    """The paths from one origin at one speed. A set of paths is a mask with a bit for each."""

    def __init__(self, board: Board, paths: Iterable[_Path]) -> None:
        self.traversing = dict.fromkeys(board.locations, 0)
        self.ending = dict.fromkeys(board.locations, 0)
        self.by_via: dict[str, dict[str, int]] = {location: {} for location in board.locations}
        """Maps each destination and `via` to the paths that end with that link."""
        for index, (destination, via, traversed) in enumerate(paths):
            bit, masks = 1 << index, self.by_via[destination]
            self.ending[destination] |= bit
            masks[via] = masks.get(via, 0) | bit
            for location in traversed:
                self.traversing[location] |= bit


@lru_cache(maxsize=16384)
def find_land_routes(
    board: Board, origin: str, speed: int, road_bonus: int, enemy: frozenset[str]
) -> Routes:
    """Return the routes from `origin` that stop at `enemy` or when `speed` is used up."""
    path_index = _index_paths(board, origin, speed, road_bonus)
    blocked_mask = attack_mask = 0
    for location in enemy:
        blocked_mask |= path_index.traversing[location]
        attack_mask |= path_index.ending[location]
    # Enemy locations that no open path reaches affect neither mask, so many positions share a key.
    return _build_routes(path_index, blocked_mask, attack_mask & ~blocked_mask)


@lru_cache(maxsize=2048)
def _index_paths(board: Board, origin: str, speed: int, road_bonus: int) -> _PathIndex:
    return _PathIndex(board, _list_paths(board, origin, speed, road_bonus))


@lru_cache(maxsize=8192)
def _build_routes(path_index: _PathIndex, blocked_mask: int, attack_mask: int) -> Routes:
    routes: dict[str, tuple[str, ...]] = {}
    for destination, mask in path_index.ending.items():
        if mask & attack_mask:
            via_masks = path_index.by_via[destination]
            routes[destination] = tuple([via for via in via_masks if via_masks[via] & attack_mask])
        elif mask & ~blocked_mask:
            routes[destination] = ()
    return routes


def list_open_paths(
    board: Board, origin: str, speed: int, road_bonus: int, enemy: frozenset[str]
) -> list[LocationPath]:
    """Return the paths of the routes that `find_land_routes` returns."""
    return [
        locations
        for path, locations in _list_paths(board, origin, speed, road_bonus).items()
        if path.traversed.isdisjoint(enemy)
    ]


@lru_cache(maxsize=2048)
def _list_paths(
    board: Board, origin: str, speed: int, road_bonus: int
) -> Mapping[_Path, LocationPath]:
    """Return every path within `speed`, in board order, except dominated detours."""
    paths: dict[_Path, LocationPath] = {}
    queue: list[tuple[LocationPath, int, int]] = [((origin,), speed, road_bonus)]
    arrivals: dict[str, list[tuple[int, int, frozenset[str]]]] = {
        location: [] for location in board.links
    }
    for locations, speed_left, bonus_left in queue:
        current, traversed = locations[-1], frozenset(locations[1:])
        for neighbour in board.links[current]:
            if neighbour == origin or neighbour in traversed:
                continue
            paths.setdefault(_Path(neighbour, current, traversed), (*locations, neighbour))
            uses_bonus = bonus_left > 0 and neighbour in board.roads[current]
            next_speed, next_bonus = speed_left - (not uses_bonus), bonus_left - uses_bonus
            is_dominated = any(
                other_speed >= next_speed
                and other_bonus >= next_bonus
                and other_traversed <= traversed
                for other_speed, other_bonus, other_traversed in arrivals[neighbour]
            )
            if next_speed > 0 and not is_dominated:
                arrivals[neighbour].append((next_speed, next_bonus, traversed))
                queue.append(((*locations, neighbour), next_speed, next_bonus))
    index_by_location = {location: index for index, location in enumerate(board.locations)}
    sorted_paths = sorted(
        paths, key=lambda path: (index_by_location[path.to], index_by_location[path.via])
    )
    return {path: paths[path] for path in sorted_paths}


def find_air_routes(
    board: Board, origin: str, friendly: frozenset[str], enemy: frozenset[str]
) -> Routes:
    """Return the routes for aircraft alone: direct, with the road bonus, or by overflight."""
    direct_routes = find_land_routes(board, origin, AIR_RANGE, 0, enemy)
    return {
        destination: vias
        for destination, vias in _find_candidate_flights(board, origin, enemy).items()
        if vias or destination in direct_routes or destination in friendly
    }


@lru_cache(maxsize=4096)
def _find_candidate_flights(board: Board, origin: str, enemy: frozenset[str]) -> Routes:
    """Return the air routes, assuming that every location outside `enemy` is friendly."""
    # A direct flight is in `overflights` if it attacks, and otherwise in `bonus_routes`.
    overflights = _find_overflights(
        board, origin, enemy & find_locations_in_range(board, origin, AIR_RANGE)
    )
    bonus_routes = find_land_routes(board, origin, AIR_RANGE, ROAD_BONUS, enemy)
    return {
        destination: overflights.get(destination, ())
        for destination in board.locations
        if destination in overflights or (destination in bonus_routes and destination not in enemy)
    }


@lru_cache(maxsize=4096)
def _find_overflights(board: Board, origin: str, enemy: frozenset[str]) -> Routes:
    """Return the routes that enter or cross `enemy`. A `via` precedes the first enemy met."""
    vias: dict[str, set[str]] = {}
    frontier = {origin}
    for remaining_range in reversed(range(AIR_RANGE)):
        next_frontier = set()
        for current in frontier:
            for neighbour in board.links[current]:
                if neighbour not in enemy:
                    next_frontier.add(neighbour)
                    continue
                for destination in find_locations_in_range(board, neighbour, remaining_range):
                    vias.setdefault(destination, set()).add(current)
        frontier = next_frontier
    return {
        destination: tuple(board.sort_locations(vias[destination])) if destination in enemy else ()
        for destination in vias
        if destination != origin
    }


@lru_cache(maxsize=1024)
def find_locations_in_range(board: Board, location: str, link_count: int) -> frozenset[str]:
    """Return the locations at most `link_count` links from `location`, on an empty board."""
    return frozenset(
        destination
        for destination, distance in compute_distances(board.links, location).items()
        if distance <= link_count
    )


def is_overflight(board: Board, via: str, destination: str) -> bool:
    # From an adjacent `via` the aircraft could have flown directly, so that is assumed.
    return via not in board.links[destination]

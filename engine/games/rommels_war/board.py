"""The map: locations, the roads and tracks between them, the bases and the port."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from engine.core.text import join_words
from engine.games.rommels_war.blocks import Side

Links = Mapping[str, tuple[str, ...]]
OFF_ROAD_DISTANCE = 999


class Location(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    map_position: tuple[int, int]
    """The pack's `at`. No rule reads it."""


class Board:
    """An immutable map. It is compared by identity, which makes it a cheap cache key."""

    def __init__(
        self,
        locations: Mapping[str, Location],
        roads: Iterable[tuple[str, str]],
        tracks: Iterable[tuple[str, str]],
        bases: Mapping[Side, str],
        port: str,
    ) -> None:
        self.locations = locations
        self.roads = _build_adjacency(locations, roads)
        self.tracks = _build_adjacency(locations, tracks)
        self.links: Links = {
            location: self.roads[location] + self.tracks[location] for location in locations
        }
        self.bases = bases
        self.port = port
        self.port_area = frozenset((port, *self.links[port]))
        """The port and its neighbours."""
        self.distance = {side: compute_distances(self.links, base) for side, base in bases.items()}
        """The number of links to each side's base, on an empty board."""
        self.road_distance = {
            side: compute_distances(self.roads, base) for side, base in bases.items()
        }
        """The number of road links to each side's base. Off-road locations are absent."""

    def __reduce__(self) -> tuple[Callable[..., Board], tuple[object, ...]]:
        """Unpickle equal boards as one object, so that a worker's caches stay valid
        across views.
        """
        location_ids, bases = tuple(self.locations.items()), tuple(self.bases.items())
        return _intern_board, (
            location_ids,
            _list_link_pairs(self.roads),
            _list_link_pairs(self.tracks),
            bases,
            self.port,
        )

    def get_name(self, location: str) -> str:
        return self.locations[location].name

    def sort_locations(self, location_ids: Iterable[str]) -> list[str]:
        """Return `location_ids` in the pack's order, west to east."""
        selected = set(location_ids)
        return [location for location in self.locations if location in selected]

    def format_names(self, location_ids: Iterable[str], conjunction: str = "or") -> str:
        return join_words(map(self.get_name, self.sort_locations(location_ids)), conjunction)

    def get_base_distances(self, side: Side, location: str) -> tuple[int, int]:
        """Return the distance from `location` to the base of `side`: by any link, then by road."""
        return self.distance[side][location], self.road_distance[side].get(
            location, OFF_ROAD_DISTANCE
        )


@lru_cache(maxsize=64)
def _intern_board(
    locations: tuple[tuple[str, Location], ...],
    roads: tuple[tuple[str, str], ...],
    tracks: tuple[tuple[str, str], ...],
    bases: tuple[tuple[Side, str], ...],
    port: str,
) -> Board:
    return Board(dict(locations), roads, tracks, dict(bases), port)


def _list_link_pairs(links: Links) -> tuple[tuple[str, str], ...]:
    return tuple(
        (current, neighbour)
        for current, adjacent in links.items()
        for neighbour in adjacent
        if current < neighbour
    )


def compute_distances(
    links: Links, origin: str, blocked: frozenset[str] = frozenset()
) -> dict[str, int]:
    """Return the link count from `origin` to each location reachable without entering `blocked`."""
    distances = {origin: 0}
    queue = [origin]
    for current in queue:
        for neighbour in links[current]:
            if neighbour not in distances and neighbour not in blocked:
                distances[neighbour] = distances[current] + 1
                queue.append(neighbour)
    return distances


def _build_adjacency(locations: Iterable[str], pairs: Iterable[tuple[str, str]]) -> Links:
    neighbours: dict[str, set[str]] = {location: set() for location in locations}
    for first, second in pairs:
        neighbours[first].add(second)
        neighbours[second].add(first)
    return {location: tuple(sorted(adjacent)) for location, adjacent in neighbours.items()}

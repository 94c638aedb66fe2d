"""The pixel positions of a board's locations, and the curves that link them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from bot.presentation.games.rommels_war.rendering.coast import is_at_sea
from bot.presentation.games.rommels_war.rendering.dimensions import (
    LOCATION_ANCHOR,
    LOCATION_SIZE,
    MAP_PANELS,
)
from bot.presentation.rendering.geometry import (
    Box,
    Curve,
    Point,
    compute_direction,
    resample_curve,
    sample_bezier,
)
from bot.services.packs.cache import cache_by_pack
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board

POINT_SPACING = 6
"""The distance between the points of a link's curve."""

Link = tuple[str, str]


class MapSpec(NamedTuple):
    """A board's geometry as a hashable value, so that equal boards share one `MapGeometry`."""

    centres: tuple[tuple[str, Point], ...]
    roads: tuple[Link, ...]
    tracks: tuple[Link, ...]
    sea_link: Link


class MapGeometry:
    """A board's positions and curves. It is compared by identity, so it is a cheap cache key."""

    def __init__(self, spec: MapSpec) -> None:
        self.centres: Mapping[str, Point] = dict(spec.centres)
        self.roads, self.tracks, self.sea_link = spec.roads, spec.tracks, spec.sea_link
        self._is_road: dict[str, dict[str, bool]] = {location: {} for location in self.centres}
        for links, is_road in ((spec.roads, True), (spec.tracks, False)):
            for first, second in links:
                self._is_road[first][second] = self._is_road[second][first] = is_road
        self.curves: dict[Link, Curve] = {}
        for first, second in spec.roads + spec.tracks:
            curve = self._build_link_curve(first, second)
            self.curves[first, second], self.curves[second, first] = curve, curve[::-1]
        self.sea_lane = self._build_sea_lane()
        """From the port to the Allied base."""

    def _build_link_curve(self, first: str, second: str) -> Curve:
        start, end = self.centres[first], self.centres[second]
        control_distance = abs(end - start) / 3
        start_tangent, end_tangent = (
            self._compute_tangent(first, second),
            self._compute_tangent(second, first),
        )
        return resample_curve(
            sample_bezier(
                start,
                start + start_tangent * control_distance,
                end + end_tangent * control_distance,
                end,
            ),
            POINT_SPACING,
        )

    def _compute_tangent(self, origin: str, destination: str) -> Point:
        """Return the link's direction at `origin`, bent to continue an incoming link of the same
        type.
        """
        centre, is_road = self.centres[origin], self._is_road[origin]
        direct = compute_direction(centre, self.centres[destination])
        incoming = [
            compute_direction(self.centres[location], centre)
            for location in is_road
            if is_road[location] == is_road[destination]
        ]
        closest = min(incoming, key=lambda direction: abs(direction - direct))
        return compute_direction(0, direct * 2 + closest) if abs(closest - direct) < 1.5 else direct

    def _build_sea_lane(self) -> Curve:
        """Return the lowest of the arcs between the ports with the fewest points on land or
        covered.
        """
        start, end = (self.centres[location] for location in self.sea_link)
        obstacles = [
            get_location_box(centre)
            for location, centre in self.centres.items()
            if location not in self.sea_link
        ]
        header_box = Box(*MAP_PANELS["header"]).expand_by(20)

        def count_collisions(arc: Curve) -> int:
            return sum(
                not is_at_sea(point)
                or any(box.contains_point(point) for box in (header_box, *obstacles))
                for point in arc[3:-3]
            )

        third = (end - start) / 3
        arcs = [
            sample_bezier(start, start + third - height * 1j, end - third / 4 - height * 1.6j, end)
            for height in range(80, 320, 20)
        ]
        return resample_curve(min(arcs, key=count_collisions), POINT_SPACING)


def get_location_box(centre: Point) -> Box:
    """Return the box that a location at `centre` may cover. In a valid pack, none overlap."""
    left, top = int(centre.real) - LOCATION_ANCHOR[0], int(centre.imag) - LOCATION_ANCHOR[1]
    return Box(left, top, left + LOCATION_SIZE[0], top + LOCATION_SIZE[1])


@cache_by_pack(max_size=64)
def get_map_geometry(board: Board) -> MapGeometry:
    centres = tuple(
        (key, Point(*location.map_position)) for key, location in board.locations.items()
    )
    roads, tracks = (
        tuple(
            (first, second)
            for first, neighbours in links.items()
            for second in neighbours
            if first < second
        )
        for links in (board.roads, board.tracks)
    )
    return _get_cached_geometry(
        MapSpec(centres, roads, tracks, (board.port, board.bases[Side.ALLIED]))
    )


_get_cached_geometry = lru_cache(maxsize=16)(MapGeometry)

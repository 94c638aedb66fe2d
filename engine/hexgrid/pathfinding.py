"""Computes the hexes that a move can reach, and a route to one of them."""

from collections.abc import Iterable
from functools import cache

from engine.hexgrid.coordinates import DIRECTIONS, Hex, Hexside, compute_distance, list_neighbours
from engine.hexgrid.regions import HexGrid, Region
from engine.hexgrid.sectors import to_cartesian

_ExitMasks = tuple[Region, ...]
"""For each of `DIRECTIONS`, the hexes that can be exited in that direction."""


def _compute_exit_masks(
    grid: HexGrid, area: Region, blocked_hexsides: frozenset[Hexside]
) -> _ExitMasks:
    hexes = grid.list_hexes(area)
    hex_set = set(hexes)
    return tuple(
        grid.to_region(
            hex_id
            for hex_id in hexes
            if (destination := list_neighbours(hex_id)[direction]) in hex_set
            and (hex_id, destination) not in blocked_hexsides
        )
        for direction in range(len(DIRECTIONS))
    )


def _expand_one_step(hexes: Region, exits: _ExitMasks, stride: int) -> Region:
    north, north_east, south_east, south, south_west, north_west = exits
    return (
        (hexes & north) >> 1
        | (hexes & north_east) << stride - 1
        | (hexes & south_east) << stride
        | (hexes & south) << 1
        | (hexes & south_west) >> stride - 1
        | (hexes & north_west) >> stride
    )


class MovementGrid:
    """The passable hexes and roads.

    Crossing a hexside in `stops`, in either direction, ends a move. A move may take `road_bonus`
    extra steps, each between two road hexes.
    """

    def __init__(
        self,
        grid: HexGrid,
        land: Region,
        roads: Region,
        stops: Iterable[Hexside],
        road_bonus: int = 0,
    ) -> None:
        blocked_hexsides = frozenset(
            hexside for first, second in stops for hexside in ((first, second), (second, first))
        )
        self._grid = grid
        self._road_bonus = road_bonus
        self.land = land
        self.roads = roads
        self._land_exits = _compute_exit_masks(grid, land, blocked_hexsides)
        self._road_exits = _compute_exit_masks(grid, roads, blocked_hexsides)

    def compute_reach(
        self, start: Hex, move_factor: int, blocked: Region = 0, zones: Region = 0
    ) -> Region:
        """Return the hexes in which a move from `start` can end, excluding `start`.

        The move never enters `blocked`, stops on entering `zones` or crossing a hexside in `stops`,
        and never steps from zone to zone.
        """
        grid, stride, road_bonus = self._grid, self._grid.stride, self._road_bonus
        origin, passable = grid.to_mask(start), self.land & ~(blocked | zones)
        # `reached[n]` holds the hexes reached without stopping, using at most `n` bonus steps.
        reached = [origin]
        for _ in range(road_bonus):
            reached.append(
                reached[-1] | _expand_one_step(reached[-1], self._road_exits, stride) & passable
            )
        with_a_step_left = 0
        for _ in range(move_factor):
            with_a_step_left, reached_with_less_bonus = reached[-1], 0
            for bonus_used, hexes in enumerate(reached):
                next_hexes = _expand_one_step(hexes, self._land_exits, stride) | _expand_one_step(
                    reached_with_less_bonus, self._road_exits, stride
                )
                reached[bonus_used] = reached_with_less_bonus = hexes | next_hexes & passable
        with_bonus_left = reached[-2] & self.roads if road_bonus else 0

        def take_last_step(area: Region) -> Region:
            return (
                grid.compute_zone(with_a_step_left & area)
                | grid.compute_zone(with_bonus_left & area) & self.roads
            )

        destinations = reached[-1] | take_last_step(~zones) | take_last_step(zones) & ~zones
        return destinations & self.land & ~(blocked | origin)

    def find_route(
        self, start: Hex, end: Hex, move_factor: int, blocked: Region = 0, zones: Region = 0
    ) -> tuple[Hex, ...]:
        """Return the hexes of a shortest legal move from `start` to `end`, including both.

        The rules are those of `compute_reach`. The result is empty if `end` is not reachable.
        """
        grid, stride, passable = self._grid, self._grid.stride, self.land & ~(blocked | zones)
        end_mask = grid.to_mask(end) & self.land & ~blocked
        if start == end or not end_mask:
            return ()

        @cache
        def compute_layer(step_count: int, bonus_count: int) -> Region:
            """Return the hexes `step_count` steps away, of which `bonus_count` are by road."""
            if not 0 <= bonus_count <= step_count:
                return 0
            if step_count == 0:
                return grid.to_mask(start)
            return passable & (
                _expand_one_step(
                    compute_layer(step_count - 1, bonus_count), self._land_exits, stride
                )
                | _expand_one_step(
                    compute_layer(step_count - 1, bonus_count - 1), self._road_exits, stride
                )
            )

        # Only the last step may cross a hexside in `stops`, so it has its own predecessors.
        last_by_land = grid.compute_zone(end_mask) & ~(zones if end_mask & zones else 0)
        last_by_road = last_by_land & self.roads if end_mask & self.roads else 0
        for length in range(compute_distance(start, end), move_factor + self._road_bonus + 1):
            route, bonus_count = [end], max(0, length - move_factor)
            by_land, by_road = last_by_land, last_by_road
            for step_count in reversed(range(length)):
                by_land &= compute_layer(step_count, bonus_count)
                by_road &= compute_layer(step_count, bonus_count - 1)
                if not by_land | by_road:
                    break
                mask = grid.to_mask(
                    hex_id := _choose_straightest(grid, by_land | by_road, start, route[-1])
                )
                route.append(hex_id)
                bonus_count -= bool(mask & by_road)
                by_land = _expand_one_step(mask, self._land_exits, stride)
                by_road = _expand_one_step(mask, self._road_exits, stride)
            else:
                return tuple(reversed(route))
        return ()


def _choose_straightest(grid: HexGrid, candidates: Region, start: Hex, current: Hex) -> Hex:
    """Return the neighbour of `current` in `candidates` that is nearest to `start`."""
    return min(
        (hex_id for hex_id in list_neighbours(current) if grid.to_mask(hex_id) & candidates),
        key=lambda hex_id: abs(to_cartesian(hex_id) - to_cartesian(start)),
    )

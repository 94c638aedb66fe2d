"""Cheapest paths over hexes whose steps have different costs."""

from collections.abc import Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from engine.hexgrid.coordinates import Hex

StepCosts = Mapping[Hex, Mapping[Hex, int]]
"""The cost of each legal step, by its start and then its end."""


class PathTree(NamedTuple):
    """The cheapest paths from one hex."""

    costs: Mapping[Hex, int]
    """By destination. The start costs 0."""
    predecessors: Mapping[Hex, Hex]

    def get_path(self, end: Hex) -> tuple[Hex, ...]:
        """Return the hexes from the start to `end`, including both."""
        path = [end]
        while path[-1] in self.predecessors:
            path.append(self.predecessors[path[-1]])
        return tuple(reversed(path))


def compute_path_tree(
    step_costs: StepCosts,
    start: Hex,
    budget: int,
    blocked: frozenset[Hex] = frozenset(),
    terminal: frozenset[Hex] = frozenset(),
    zones: frozenset[Hex] = frozenset(),
    zone_cost: int = 0,
) -> PathTree:
    """Return the paths from `start` that cost at most `budget`, by Dijkstra's algorithm.

    A path never enters `blocked`, ends on entering `terminal`, and pays `zone_cost` more for each
    hex of `zones` that it enters.
    """
    costs, predecessors, queue = {start: 0}, dict[Hex, Hex](), [(0, start)]
    while queue:
        cost, hex_id = heappop(queue)
        if cost > costs[hex_id] or (hex_id in terminal and hex_id != start):
            continue
        for neighbour, step_cost in step_costs[hex_id].items():
            total = cost + step_cost + (zone_cost if neighbour in zones else 0)
            if total < costs.get(neighbour, budget + 1) and neighbour not in blocked:
                costs[neighbour], predecessors[neighbour] = total, hex_id
                heappush(queue, (total, neighbour))
    return PathTree(costs, predecessors)

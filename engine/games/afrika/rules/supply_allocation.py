"""Allocates supply points to units: as many units as possible, for the fewest points."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil

from engine.games.afrika.events import Feeding
from engine.games.afrika.units import Unit
from engine.hexgrid.coordinates import Hex

UNITS_PER_SUPPLY_POINT = 14

_MAX_NODE_COUNT = 100
"""Bounds the search when many dumps overlap. Its first, greedy branch always completes."""

_Request = tuple[Unit, Sequence[Hex]]
"""A unit, and the dumps that reach it."""


def allocate_supply(requests: Sequence[_Request], stocks: Mapping[Hex, int]) -> tuple[Feeding, ...]:
    """Return the use of each supply point. It is a heuristic, so rarely one could be saved."""
    feedings = _search_allocations(requests, stocks)
    fed_ids = {unit for feeding in feedings for unit in feeding.units}
    fed = [it for it in requests if it[0].id in fed_ids]
    if len(feedings) > _count_min_points(fed):
        # Counting only the points in use as sources changes which units are served first.
        used = Counter(feeding.dump for feeding in feedings)
        for dump in used:
            fewer = _search_allocations(fed, used - Counter([dump]))
            if sum(len(feeding.units) for feeding in fewer) == len(fed):
                return fewer
    return feedings


def _count_min_points(requests: Sequence[_Request]) -> int:
    return ceil(sum(unit.supply_demand for unit, _ in requests) / UNITS_PER_SUPPLY_POINT)


def _search_allocations(
    requests: Sequence[_Request], stocks: Mapping[Hex, int]
) -> tuple[Feeding, ...]:
    """Return the best feedings that a branch-and-bound search over each point's dump finds."""
    best: tuple[Feeding, ...] = ()
    best_rank, node_count = (len(requests), 0), 0

    def search_feedings(
        unfed: Sequence[_Request], stocks: Mapping[Hex, int], feedings: tuple[Feeding, ...]
    ) -> None:
        nonlocal best, best_rank, node_count
        node_count += 1
        queue = _build_queue(unfed, stocks)
        # The lower bound of (unfed units, points spent), which is exact when `queue` is empty.
        rank = len(unfed) - len(queue), len(feedings) + _count_min_points(queue)
        if rank >= best_rank:
            return
        if not queue:
            best, best_rank = feedings, rank
            return
        for feeding in _list_feedings(queue, stocks):
            search_feedings(
                [it for it in unfed if it[0].id not in feeding.units],
                {**stocks, feeding.dump: stocks[feeding.dump] - 1},
                (*feedings, feeding),
            )
            if rank >= best_rank or node_count > _MAX_NODE_COUNT:
                return

    search_feedings(requests, stocks, ())
    return best


def _build_queue(requests: Sequence[_Request], stocks: Mapping[Hex, int]) -> list[_Request]:
    """Return the requests that `stocks` can serve, those with the fewest sources first."""
    queue: list[_Request] = [
        (unit, sources)
        for unit, dumps in requests
        if (sources := [dump for dump in dumps if stocks.get(dump)])
    ]
    # In a shortage, single demands first keeps the most units, and the mobile ones, fed.
    queue.sort(key=lambda it: (len(it[1]), it[0].supply_demand, -it[0].attack - it[0].defence))
    return queue


def _list_feedings(queue: Sequence[_Request], stocks: Mapping[Hex, int]) -> list[Feeding]:
    """Return a point's use from each source of the first request, the largest load first."""
    ranked = []
    for dump in queue[0][1]:
        load, served = 0, []
        for unit, sources in queue:
            if dump in sources and load + unit.supply_demand <= UNITS_PER_SUPPLY_POINT:
                load += unit.supply_demand
                served.append(unit.id)
        ranked.append(((load, stocks[dump]), Feeding(dump, tuple(served))))
    return [feeding for _, feeding in sorted(ranked, key=lambda it: it[0], reverse=True)]

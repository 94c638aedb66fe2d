"""Partitions a set of hexes into compact sectors, and finds the boundary of a set."""

from collections.abc import Collection, Iterable, Iterator
from math import ceil, sqrt

from engine.hexgrid.coordinates import Hex, list_neighbours

Sector = tuple[Hex, ...]
"""Hexes in reading order: by row, and then by column."""

_COLUMN_SPACING = sqrt(3) / 2


def to_cartesian(hex_id: Hex) -> complex:
    """Return the centre of `hex_id`, with x to the east, y to the south and neighbours 1 apart."""
    column, row = divmod(hex_id, 100)
    return complex(column * _COLUMN_SPACING, row + (1 - column % 2) / 2)


def compute_centroid(hexes: Collection[Hex]) -> complex:
    return sum(map(to_cartesian, hexes)) / len(hexes)


def split_into_sectors(hexes: Collection[Hex], max_size: int) -> list[Sector]:
    """Return the fewest sectors of at most `max_size` that partition `hexes`.

    They are the leaves of a k-d tree, so consecutive sectors are usually adjacent.
    """
    if len(hexes) <= max_size:
        return [tuple(sorted(hexes, key=lambda hex_id: (hex_id % 100, hex_id)))] if hexes else []
    width = len({hex_id // 100 for hex_id in hexes}) * _COLUMN_SPACING
    height = len({hex_id % 100 for hex_id in hexes})
    ordered = sorted(hexes, key=lambda hex_id: (0 if width > height else hex_id % 100, hex_id))
    sector_count = ceil(len(hexes) / max_size)
    split_index = len(hexes) * (sector_count // 2) // sector_count
    return [
        *split_into_sectors(ordered[:split_index], max_size),
        *split_into_sectors(ordered[split_index:], max_size),
    ]


def iterate_boundary(hexes: Iterable[Hex]) -> Iterator[tuple[Hex, int]]:
    """Yield each hexside that leads out of `hexes`, as a hex and an index into `DIRECTIONS`."""
    members = dict.fromkeys(hexes)
    for hex_id in members:
        for direction, neighbour in enumerate(list_neighbours(hex_id)):
            if neighbour not in members:
                yield hex_id, direction

"""Hex numbers, adjacency and distance.

A hex is `column * 100 + row`, counted from 0101 in the north-west. Hexes are flat-topped, and even
columns lie half a hex further south.
"""

from functools import cache

Hex = int
Hexside = tuple[Hex, Hex]

DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")


def format_hex(hex_id: Hex) -> str:
    return f"{hex_id:04}"


@cache
def to_axial(hex_id: Hex) -> tuple[int, int]:
    """Return the axial coordinates of `hex_id`: its column, and its skewed row."""
    column, row = divmod(hex_id, 100)
    return column, row - (column + 1) // 2


@cache
def list_neighbours(hex_id: Hex) -> tuple[Hex, ...]:
    """Return all six neighbours in the order of `DIRECTIONS`, including any off the map."""
    row_offset = 1 - hex_id // 100 % 2
    return (
        hex_id - 1,
        hex_id + 99 + row_offset,
        hex_id + 100 + row_offset,
        hex_id + 1,
        hex_id - 100 + row_offset,
        hex_id - 101 + row_offset,
    )


def compute_distance(start: Hex, end: Hex) -> int:
    (column, axial_row), (end_column, end_axial_row) = to_axial(start), to_axial(end)
    column_delta, row_delta = column - end_column, axial_row - end_axial_row
    return max(abs(column_delta), abs(row_delta), abs(column_delta + row_delta))


def is_east_of(hex_id: Hex, other: Hex) -> bool:
    return hex_id // 100 > other // 100

"""One side's routes and supply as boolean arrays, for each set of locations that the enemy holds.

Such a set is a bit mask in board order. The arrays are derived from the rules' own functions.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.games.rommels_war.ai.marshal.encoding import get_location_indexes
from engine.games.rommels_war.blocks import SPEED_BY_KIND, BlockKind, Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.rules import routes, supply

type BoolArray = NDArray[np.bool_]

_SPEEDS = SPEED_BY_KIND[BlockKind.INFANTRY], SPEED_BY_KIND[BlockKind.TANK]


class Topology(NamedTuple):
    """The last axis of each array is the position's index in a batch."""

    slow_reach: BoolArray
    """By origin and destination."""
    fast_reach: BoolArray
    dependence: BoolArray
    """By location and pivot: whether its land line changes if the enemy enters or leaves there."""
    land_line: BoolArray
    supply: BoolArray
    """The land line and port supply."""


def get_topology(board: Board, side: Side, enemy_occupancy: BoolArray) -> Topology:
    """Return the topology of `side` for `enemy_occupancy`, whose shape is (location, position)."""
    size = len(board.locations)
    masks = (1 << np.arange(size)) @ enemy_occupancy
    masks |= 1 << get_location_indexes(board)[board.bases[side.enemy]]
    packed = b"".join([_pack_topology(board, side, mask) for mask in masks.tolist()])
    rows = np.frombuffer(packed, np.bool_).reshape(len(masks), -1).T.copy()
    slow_reach, fast_reach, dependence = rows[: 3 * size * size].reshape(3, size, size, -1)
    return Topology(slow_reach, fast_reach, dependence, rows[-2 * size : -size], rows[-size:])


@lru_cache(maxsize=8192)
def _pack_topology(board: Board, side: Side, enemy_mask: int) -> bytes:
    size, bits = len(board.locations), 1 << np.arange(len(board.locations))
    traversed_masks, cells = _list_paths(board)
    reach = np.zeros(len(_SPEEDS) * size * size, np.bool_)
    reach[cells[traversed_masks & enemy_mask == 0]] = True
    line_mask = _compute_line_mask(board, side, enemy_mask)
    changes = np.array(
        [_compute_line_mask(board, side, enemy_mask ^ bit) ^ line_mask for bit in bits.tolist()]
    )
    port_supply = supply.compute_port_supply(board, side, _decode_mask(board, enemy_mask))
    supply_mask = line_mask | _encode_mask(board, port_supply)
    flags = (bits[:, None] & changes, bits & line_mask, bits & supply_mask)
    return b"".join([reach.tobytes(), *((flag != 0).tobytes() for flag in flags)])


@lru_cache(maxsize=16)
def _list_paths(board: Board) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the locations that each path crosses, and its flat index by speed, origin and end."""
    indexes, size = get_location_indexes(board), len(board.locations)
    paths = [
        (
            _encode_mask(board, frozenset(path[1:-1])),
            (rank * size + index) * size + indexes[path[-1]],
        )
        for rank, speed in enumerate(_SPEEDS)
        for origin, index in indexes.items()
        for path in routes.list_open_paths(board, origin, speed, routes.ROAD_BONUS, frozenset())
    ]
    traversed_masks, cells = np.array(paths).T.copy()
    return traversed_masks, cells


@lru_cache(maxsize=32768)
def _compute_line_mask(board: Board, side: Side, enemy_mask: int) -> int:
    line = supply.compute_land_line(board, side, _decode_mask(board, enemy_mask))
    return _encode_mask(board, line)


def _encode_mask(board: Board, locations: frozenset[str]) -> int:
    indexes = get_location_indexes(board)
    return sum([1 << indexes[location] for location in locations])


def _decode_mask(board: Board, mask: int) -> frozenset[str]:
    return frozenset([name for index, name in enumerate(board.locations) if mask >> index & 1])

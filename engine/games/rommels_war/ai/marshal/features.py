"""The network's inputs for a batch of positions in which one side's turn is about to end.

No feature names a location, so the same weights apply to any board. In each array the last axis is
the position's index, and an axis of length 2 has the mover first.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.games.rommels_war.ai.marshal import encoding as e
from engine.games.rommels_war.ai.marshal.encoding import Array
from engine.games.rommels_war.ai.marshal.topology import Topology, get_topology
from engine.games.rommels_war.ai.threats import MAX_SORTIE_STRENGTH, REINFORCEMENT_STRENGTH
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board, compute_distances
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE

# Typical magnitudes of the columns of a stack's row.
_COLUMN_SCALES = np.array([3, 10, 8, 3, 6, 4, 6, 1, 1, 2, 1, 1, 3], np.float32)[:, None, None]
# A large stack's best group is a little stronger than its average blocks.
_GROUP_SIZE_EQUIVALENT = MAX_GROUP_SIZE + 0.5
_MAX_LOCATION_DISTANCE = 8


class Geometry(NamedTuple):
    """What the board alone determines, from one side's perspective."""

    bases: Array
    """One-hot, with the shape (2, location)."""
    port: int
    ring: list[int]
    """The port's neighbours."""
    constants: Array
    """By feature and location."""
    adjacency: Array
    pooling: Array
    """The weights of each summary of the board, by location."""


class Features(NamedTuple):
    by_location: Array
    """By feature, location and position."""
    overall: Array
    """By feature and position."""
    final_value: Array
    """Nearly 1 where the mover would win if the game ended now, and nearly 0 elsewhere."""


@lru_cache(maxsize=32)
def get_geometry(board: Board, side: Side) -> Geometry:
    names, indexes = list(board.locations), e.get_location_indexes(board)
    sides = side, side.enemy
    bases = np.array([[name == board.bases[each] for name in names] for each in sides], np.float32)
    adjacency = np.array([[b in board.links[a] for b in names] for a in names], np.float32)
    port = indexes[board.port]
    is_port, in_ring = np.eye(len(names))[port], adjacency[port]
    distances = np.array(
        [
            [by_name[name] for name in names]
            for by_name in (
                compute_distances(board.links, board.port),
                *(board.distance[each] for each in sides),
            )
        ]
    ).clip(max=_MAX_LOCATION_DISTANCE)
    is_on_road = [bool(board.roads[name]) for name in names]
    constants = [*bases, is_port, in_ring, is_on_road, *distances / 4, adjacency.sum(axis=0) / 3]
    pooling = [np.full(len(names), 0.25), is_port, in_ring / in_ring.sum(), *bases]
    return Geometry(
        bases,
        port,
        in_ring.nonzero()[0].tolist(),
        np.array(constants, np.float32),
        adjacency / 2,
        np.array(pooling, np.float32),
    )


def compute_features(board: Board, side: Side, positions: Array, contexts: Array) -> Features:
    """Return the features of `positions`, with the shape (position, 2, location, column).

    `contexts` has a row for each position, or one row for all.
    """
    geometry = get_geometry(board, side)
    stacks = positions.transpose(1, 3, 2, 0).copy()
    context = np.broadcast_to(contexts.T, (contexts.shape[1], len(positions)))
    own_topology = get_topology(board, side, stacks[1, e.SIZE] > 0.5)
    # The mover's unsupplied blocks are eliminated as its turn ends.
    stacks[0] *= own_topology.supply
    enemy_topology = get_topology(board, side.enemy, stacks[0, e.SIZE] > 0.5)
    side_features = [
        feature
        for index, topology in enumerate((own_topology, enemy_topology))
        for feature in _compute_side_features(geometry, stacks, context, index, topology)
    ]
    shape = stacks.shape[2:]
    by_location = np.concatenate(
        [
            (stacks / _COLUMN_SCALES).reshape(-1, *shape),
            np.array(side_features, np.float32),
            np.broadcast_to(geometry.constants[:, :, None], (len(geometry.constants), *shape)),
        ]
    )
    return Features(by_location, *_compute_overall_features(geometry, stacks, context))


def _compute_side_features(
    geometry: Geometry, stacks: Array, context: Array, index: int, topology: Topology
) -> list[Array]:
    """Return the supply and the threats of the side at `index`, by location and position."""
    own, enemy = stacks[index], stacks[1 - index]
    arrivals = geometry.bases[index][:, None] * context[e.NEXT_ARRIVALS][index]
    troops = own[e.TROOP_STRENGTH] + REINFORCEMENT_STRENGTH * arrivals
    troop_count = own[e.TROOP_COUNT] + arrivals
    best_group = troops * (_GROUP_SIZE_EQUIVALENT / np.maximum(troop_count, _GROUP_SIZE_EQUIVALENT))
    # Without a land line, only port supply allows a sortie.
    limit = np.where(
        topology.land_line, np.float32(99), topology.supply * np.float32(MAX_SORTIE_STRENGTH)
    )
    support = np.maximum(troops - best_group, own[e.AIR_STRENGTH]) * topology.land_line
    best_group = np.minimum(best_group, limit)
    fast_group = np.minimum(own[e.FAST_STRENGTH] + arrivals, best_group) * topology.land_line
    groups = np.maximum(
        topology.slow_reach * best_group[:, None], topology.fast_reach * fast_group[:, None]
    )
    first = groups.max(axis=0)
    total = groups.sum(axis=0)
    second = np.maximum(
        np.minimum(total - first, first), (topology.slow_reach * support[:, None]).max(axis=0)
    )
    defence = (
        enemy[e.DEFENCE] + geometry.bases[1 - index][:, None] * context[e.BASE_FORTS][1 - index]
    )
    margin, is_reachable = first + context[e.MEAN_CARDS][index] - defence - 0.5, first > 0
    dependent_count = (topology.dependence * own[e.SIZE][:, None]).sum(axis=0) - own[e.SIZE]
    is_occupied = np.minimum(own[e.SIZE], 1)
    return [
        is_occupied,
        topology.land_line.astype(np.float32),
        own[e.SIZE] * ~topology.supply / 2,
        own[e.SIZE] * ~topology.land_line / 3,
        np.tanh(own[e.DEFENCE] / 6),
        np.sqrt(np.maximum(dependent_count, 0)) / 2,
        first / 10,
        second / 10,
        is_reachable.astype(np.float32),
        (0.5 + 0.5 * np.tanh(margin / 3)) * is_reachable,
        (0.5 + 0.5 * np.tanh((margin + second) / 4)) * is_reachable,
    ]


def _compute_overall_features(
    geometry: Geometry, stacks: Array, context: Array
) -> tuple[Array, Array]:
    """Return `Features.overall` and `Features.final_value`."""
    sizes, totals = stacks[:, e.SIZE], stacks.sum(axis=2)
    is_occupied = sizes + geometry.bases[:, :, None] > 0.5
    holds_port = is_occupied[:, geometry.port]
    ring_shares = is_occupied[:, geometry.ring].mean(axis=1, dtype=np.float32)
    has_open_port = holds_port & (ring_shares[::-1] < 1)
    turns_left, is_axis = context[e.TURNS_LEFT], context[e.IS_AXIS]
    future = context[e.FUTURE_ARRIVALS]
    # The Axis wins a tied count.
    block_lead = totals[0, e.SIZE] - totals[1, e.SIZE] + future[0] - future[1] + is_axis - 0.5
    is_leading = has_open_port[0] | (~has_open_port[1] & (block_lead > 0))
    overall = [
        2 * is_axis - 1,
        np.minimum(turns_left, 20) / 10 - 1,
        2 / (1 + turns_left),
        np.maximum(4 - turns_left, 0) / 3,
        block_lead / 4,
        np.tanh(block_lead / (1 + 0.2 * turns_left)),
        (totals[0, e.DEFENCE] - totals[1, e.DEFENCE]) / 12,
        2 * is_leading - 1,
        *holds_port,
        *has_open_port,
        *ring_shares,
        *totals[:, e.TROOP_STRENGTH] / 20,
        *context[e.NEXT_ARRIVALS] / 2,
        *future / 10,
        *context[e.CARD_PROBABILITIES],
    ]
    # The block count breaks ties, which leads a search towards a win that takes several attacks.
    final_value = 0.99 * is_leading + 0.005 * (1 + np.tanh(block_lead / 4))
    return np.array(overall, np.float32), final_value.astype(np.float32)

"""Reconstructs the path of a logged move or retreat, since an event records only its ends.

The group's speed is secret, so the path is one for the lowest speed that allows the march.
"""

from itertools import pairwise

from engine.games.rommels_war.blocks import SPEED_BY_KIND
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.rules.retreat import find_retreat_paths
from engine.games.rommels_war.rules.routes import (
    AIR_RANGE,
    ROAD_BONUS,
    LocationPath,
    list_open_paths,
)
from engine.games.rommels_war.state import MarchContext, PublicState

_SPEEDS = sorted(set(SPEED_BY_KIND.values()))


def find_march_path(public_state: PublicState, context: MarchContext) -> LocationPath:
    """Return a path that was legal when the march of `context` was made, by land or air."""
    board, march = public_state.board, context.march
    enemy = context.occupied[march.side.enemy]
    if not context.is_retreat:
        return _find_open_path(board, context) or _find_flight_path(
            board, march.origin, march.to, march.via, enemy
        )
    if march.side is not context.mover:
        return _find_retreat_path(public_state, context)
    # Attackers fall back one link, except aircraft, which fly back over the enemy.
    return _find_flight_path(board, march.to, march.origin, march.to, enemy)[::-1]


def _find_open_path(board: Board, context: MarchContext) -> LocationPath | None:
    """Return the shortest path that crosses no enemy, with as few tracks as possible."""
    march = context.march
    enemy = context.occupied[march.side.enemy]
    allowances = [(speed, ROAD_BONUS if speed < AIR_RANGE else 0) for speed in _SPEEDS]
    if march.to in context.occupied[march.side] - enemy:
        allowances.append((AIR_RANGE, ROAD_BONUS))

    def get_cost(path: LocationPath) -> tuple[int, int]:
        return len(path), sum(end not in board.roads[start] for start, end in pairwise(path))

    for speed, road_bonus in allowances:
        if paths := [
            path
            for path in list_open_paths(board, march.origin, speed, road_bonus, enemy)
            if path[-1] == march.to and march.via in (None, path[-2])
        ]:
            return min(paths, key=get_cost)
    return None


def _find_flight_path(
    board: Board, origin: str, destination: str, via: str | None, enemy: frozenset[str]
) -> LocationPath:
    """Return the shortest flight, preferring one that first meets `enemy` just after `via`."""

    def get_cost(path: LocationPath) -> tuple[bool, int]:
        entry = next((start for start, end in pairwise(path) if end in enemy), via)
        return via not in (None, entry), len(path)

    paths: list[LocationPath] = [(origin,)]
    for path in paths:
        if len(path) <= AIR_RANGE:
            paths += [(*path, neighbour) for neighbour in board.links[path[-1]]]
    return min((path for path in paths if path[-1] == destination), key=get_cost)


def _find_retreat_path(public_state: PublicState, context: MarchContext) -> LocationPath:
    march = context.march
    earlier_state = public_state._replace(
        mover=context.mover, occupied=context.occupied, assaults=context.assaults
    )
    paths_by_speed = (find_retreat_paths(earlier_state, march.origin, speed) for speed in _SPEEDS)
    return next(paths[march.to] for paths in paths_by_speed if march.to in paths)

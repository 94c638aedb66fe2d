"""Movement costs across the empty board, in quarter movement points."""

from collections.abc import Mapping
from functools import lru_cache

from engine.games.afrika.board import Board
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.weighted_paths import compute_path_tree

UNREACHABLE = 1000


@lru_cache(maxsize=256)
def get_distances(board: Board, origin: Hex) -> Mapping[Hex, int]:
    """Return the cost from `origin` to each location that is connected to it."""
    return compute_path_tree(board.step_costs, origin, UNREACHABLE).costs


def get_distance(board: Board, origin: Hex, destination: Hex) -> int:
    """Return the cost between two locations. The paths from `origin` are cached."""
    return get_distances(board, origin).get(destination, UNREACHABLE)

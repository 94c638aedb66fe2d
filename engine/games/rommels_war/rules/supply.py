"""Supply lines by land, and port supply around Tobruk. Both depend only on the public state."""

from functools import lru_cache

from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.board import Board, compute_distances
from engine.games.rommels_war.state import PublicState


def get_land_line(public_state: PublicState, side: Side) -> frozenset[str]:
    """Return the locations from which `side` can trace a path to its base."""
    return compute_land_line(public_state.scenario.board, side, public_state.occupied[side.enemy])


@lru_cache(maxsize=8192)
def compute_land_line(board: Board, side: Side, enemy: frozenset[str]) -> frozenset[str]:
    """Return the land line of `side` if the enemy occupies the locations in `enemy`."""
    return frozenset(compute_distances(board.links, board.bases[side], blocked=enemy))


def has_port_supply(public_state: PublicState, side: Side, location: str) -> bool:
    return location in compute_port_supply(
        public_state.board, side, public_state.occupied[side.enemy]
    )


def compute_port_supply(board: Board, side: Side, enemy: frozenset[str]) -> frozenset[str]:
    """Return where `side` has port supply if the enemy occupies the locations in `enemy`."""
    if side is not Side.ALLIED or board.port in enemy:
        return frozenset()
    return board.port_area


def is_supplied(public_state: PublicState, side: Side, location: str) -> bool:
    return location in get_land_line(public_state, side) or has_port_supply(
        public_state, side, location
    )


def list_cut_off_locations(public_state: PublicState, side: Side) -> list[str]:
    """Return the locations of the stacks of `side` that cannot trace a path to its base."""
    land_line = get_land_line(public_state, side)
    if public_state.occupied[side] <= land_line:
        return []
    enemy = public_state.occupied[side.enemy]
    # A stack in a battle is not cut off by the blocks that it is fighting.
    return [
        location
        for location in public_state.stacks[side]
        if location not in land_line
        and not (location in enemy and land_line.intersection(public_state.board.links[location]))
    ]


def list_unsupplied_locations(public_state: PublicState, side: Side) -> list[str]:
    """Return the locations of the stacks that `side` would lose if its turn ended now."""
    return [
        location
        for location in list_cut_off_locations(public_state, side)
        if not has_port_supply(public_state, side, location)
    ]


def is_isolated(public_state: PublicState, location: str) -> bool:
    """Return whether the mover has no land line in `location`, now and at the turn's start."""
    return location in public_state.isolated and location not in get_land_line(
        public_state, public_state.mover
    )


def list_immobile_locations(public_state: PublicState) -> list[str]:
    """Return the mover's isolated locations that have no port supply, and so allow no move."""
    return [
        location
        for location in public_state.isolated
        if is_isolated(public_state, location)
        and not has_port_supply(public_state, public_state.mover, location)
    ]

"""The hexes that each side occupies, and its zones of control."""

from engine.core.sides import Side
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.state import PublicState
from engine.hexgrid.coordinates import Hex


def get_occupied_hexes(state: PublicState, side: Side) -> frozenset[Hex]:
    units = state.scenario.units
    return frozenset(at for unit, at in state.positions.items() if units[unit].side is side)


def get_zones(state: PublicState, side: Side) -> frozenset[Hex]:
    """Return the hexes in a zone of control of `side`."""
    units, neighbours = state.scenario.units, state.scenario.board.neighbours
    return frozenset(
        neighbour
        for unit, at in state.positions.items()
        if units[unit].side is side and units[unit].attack and unit not in state.unsupplied_ids
        for neighbour in neighbours[at]
    )


def get_impassable_locations(state: PublicState, side: Side) -> frozenset[Hex]:
    """Return the locations that the units of `side` cannot enter."""
    enemy_hexes = get_occupied_hexes(state, side.enemy)
    return enemy_hexes if side is Side.AXIS else enemy_hexes | OFF_MAP


def get_supply_barriers(state: PublicState, side: Side) -> frozenset[Hex]:
    """Return the locations that block the supply traces and trucks of `side`."""
    open_zones = get_zones(state, side.enemy) - get_occupied_hexes(state, side)
    return get_impassable_locations(state, side) | open_zones

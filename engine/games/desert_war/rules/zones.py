"""The hexes that each side's formations occupy and control, as regions."""

from collections import Counter

from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID


def get_occupied_region(public_state: PublicState, side: Side) -> Region:
    return GRID.to_region(
        [public_state.positions[unit.id] for unit in public_state.list_formations(side)]
    )


def get_uncontrolled_region(public_state: PublicState, side: Side) -> Region:
    """Return the land that is free of the enemy's formations and zones of control."""
    enemy = get_occupied_region(public_state, side.enemy)
    return public_state.scenario.terrain.land_region & ~(enemy | GRID.compute_zone(enemy))


def count_formations_by_hex(public_state: PublicState, side: Side) -> Counter[Hex]:

    return Counter([public_state.positions[unit.id] for unit in public_state.list_formations(side)])

"""The stacks that have not moved, and the order in which the panel walks through them."""

from bot.presentation.hexmap import stack_walk
from engine.games.desert_war.rules import movement
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds
from engine.hexgrid.coordinates import Hex


def get_unmoved_stacks(public_state: PublicState) -> dict[Hex, UnitIds]:
    """Return the counters that have not moved, by hex, from the front to the rear."""
    stacks: dict[Hex, UnitIds] = {}
    for unit in movement.list_movable_units(public_state):
        hex_id = public_state.positions[unit.id]
        stacks[hex_id] = (*stacks.get(hex_id, ()), unit.id)
    hexes = stack_walk.sort_front_to_rear(stacks, _list_enemy_hexes(public_state))
    return {hex_id: stacks[hex_id] for hex_id in hexes}


def find_stack_after(public_state: PublicState, hex_id: Hex, walk_start: Hex) -> UnitIds:
    """Return the unmoved stack that follows `hex_id` in the walk. It is empty if there is none."""
    stacks = get_unmoved_stacks(public_state)
    next_hex = stack_walk.find_next_hex(stacks, _list_enemy_hexes(public_state), hex_id, walk_start)
    return () if next_hex is None else stacks[next_hex]


def _list_enemy_hexes(public_state: PublicState) -> list[Hex]:
    enemy = public_state.list_formations(public_state.active_side.enemy)
    return [public_state.positions[unit.id] for unit in enemy]

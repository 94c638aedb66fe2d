"""The one-line rules that the order panel shows where they apply."""

from bot.presentation.games.desert_war.formatting import format_labels
from engine.games.desert_war.rules import movement
from engine.games.desert_war.rules.zones import count_formations_by_hex, get_occupied_region
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds
from engine.hexgrid.terrain import GRID

INTRODUCTORY_TURN_COUNT = 2
"""After these turns, a move's hints are limited to the rules that are restricting it."""

ODDS_HINT = "-# Odds are attack ÷ defence, rounded down. Aim for 3-1 or better."
_ZONE_HINT = (
    "-# Hexes next to the enemy are a zone of control: it stops moves, supply and retreats."
)
_LEAVING_ZONE_HINT = (
    "-# It starts in an enemy zone of control, so its first step must be out of every such zone."
)
_SUPPORT_HINT = (
    "-# Dumps supply the formations near them, and headquarters pass supply on. Left without a "
    "formation, either can be overrun."
)


def format_supply_hint(public_state: PublicState) -> str:
    return (
        f"-# Supply reaches {public_state.scenario.supply_range[public_state.active_side]} hexes "
        "from your base, a dump or a supplied HQ. Two turns running without it destroy a formation."
    )


def list_move_hints(public_state: PublicState, group: UnitIds) -> list[str]:
    """Return the rules that bear on moving `group`."""
    side, hex_id = public_state.active_side, public_state.positions[group[0]]
    formation_count = sum(public_state.scenario.units[unit].is_formation for unit in group)
    enemy_zone = GRID.compute_zone(get_occupied_region(public_state, side.enemy))
    reach = movement.compute_destinations(public_state, group)
    is_introduction = public_state.turn <= INTRODUCTORY_TURN_COUNT
    hints = []
    if is_introduction and not public_state.turn_log.moves:
        hints.append(format_supply_hint(public_state))
    if is_introduction and not formation_count:
        hints.append(_SUPPORT_HINT)
    if GRID.to_mask(hex_id) & enemy_zone:
        hints.append(_LEAVING_ZONE_HINT)
    elif is_introduction and reach & enemy_zone:
        hints.append(_ZONE_HINT)
    full_hexes = [
        other_hex
        for other_hex, count in count_formations_by_hex(public_state, side).items()
        if other_hex != hex_id
        and formation_count
        and count + formation_count > STACKING_LIMIT
        and GRID.to_mask(other_hex) & GRID.compute_zone(reach)
    ]
    if full_hexes:
        formations = [
            unit.id for unit in public_state.get_stack(full_hexes[0]) if unit.is_formation
        ]
        hints.append(
            f"-# A hex holds {STACKING_LIMIT} formations, so there is no room with "
            f"{format_labels(public_state, formations)}."
        )
    return hints

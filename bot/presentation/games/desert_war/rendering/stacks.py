"""The contents and status of each hex, as the renderer needs them."""

from bot.presentation.games.desert_war.rendering.counters import StackDisplay, SupplyStatus
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.symbols import CounterBadge
from bot.presentation.identity_cache import cache_by_identity
from engine.games.desert_war.rules import supply
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitKind
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID


@cache_by_identity
def build_stack_displays(public_state: PublicState) -> dict[Hex, StackDisplay]:
    """Return the stacks from west to east, each with its strongest counter first and dumps last."""
    stack_by_hex, moved = {}, public_state.moved_ids
    for side in Side:
        unsupplied_ids = set(supply.list_unsupplied(public_state, side))
        for hex_id, units in public_state.get_stacks(side).items():
            units.sort(key=lambda unit: (-unit.attack - unit.defence, unit.kind is UnitKind.DUMP))
            unsupplied_in_stack = {unit.id for unit in units} & unsupplied_ids
            status = SupplyStatus.SUPPLIED
            if unsupplied_in_stack:
                status = (
                    SupplyStatus.UNSUPPLIED
                    if unsupplied_in_stack.isdisjoint(public_state.unsupplied_last_turn)
                    else SupplyStatus.CRITICAL
                )
            has_moved = side is public_state.active_side and all(unit.id in moved for unit in units)
            stack_by_hex[hex_id] = StackDisplay(
                units, status, CounterBadge.MOVED if has_moved else None
            )
    return dict(sorted(stack_by_hex.items()))


def list_supply_hexes(public_state: PublicState, highlights: Highlights) -> list[Hex]:
    """Return the hexes of the supply net that `highlights` selects, if any."""
    return (
        GRID.list_hexes(supply.compute_supply_net(public_state, Side(highlights.supply_side)))
        if highlights.supply_side
        else []
    )


def list_selected_hexes(public_state: PublicState, highlights: Highlights) -> list[Hex]:
    return sorted(
        {
            public_state.positions[unit]
            for unit in highlights.selected_ids
            if unit in public_state.positions
        }
    )

"""Warnings about overstacked hexes, and about hexes that an order would leave empty."""

from collections.abc import Collection

from bot.presentation.games.afrika.phrases import format_group
from engine.core.sides import Side
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.rules import movement, victory
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState


def format_stacking_warnings(state: PublicState, side: Side) -> list[str]:
    return [
        f"☠️ **{state.scenario.board.get_name(location)} has over {STACKING_LIMIT} units.** Move "
        f"{len(unit_ids)} out, or ending the phase eliminates {format_group(state, unit_ids)}."
        for location, unit_ids in movement.list_excess_units(state, side).items()
    ]


def format_departure_warnings(state: PublicState, unit_ids: Collection[str]) -> list[str]:
    """Return a line for each hex with a box, dump or victory place that only `unit_ids` occupy."""
    lines = []
    for origin, group in state.group_by_location(unit_ids).items():
        if origin in OFF_MAP or len(group) < len(state.get_stack(origin)):
            continue
        stakes = {
            "its box vanishes": origin in state.boxes,
            "the enemy could enter its dump": origin in state.dumps,
            "it is a victory place": origin in victory.get_holders(state),
        }
        if reasons := [reason for reason, applies in stakes.items() if applies]:
            name = state.scenario.board.get_name(origin)
            lines.append(f"🚨 Moving empties {name}: {'; '.join(reasons)}.")
    return lines

"""Validates the units and locations that an order names."""

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.sides import Side
from engine.core.text import join_words, quote_input
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import Unit, UnitIds
from engine.hexgrid.coordinates import Hex


def format_unit_names(state: PublicState, unit_ids: UnitIds) -> str:
    return join_words(state.scenario.units[unit].name for unit in unit_ids)


def require_own_unit(state: PublicState, side: Side, unit_id: str) -> Unit:
    """Return the unit of `side` with `unit_id`, whether or not it is in play."""
    unit = state.scenario.units.get(unit_id)
    if unit is None or unit.side is not side:
        raise InvalidInputError(f"You have no unit {quote_input(unit_id)}.")
    return unit


def require_units_in_play(state: PublicState, side: Side, unit_ids: UnitIds) -> None:
    if not unit_ids or len(set(unit_ids)) < len(unit_ids):
        raise InvalidInputError("Name at least one unit, and each only once.")
    for unit_id in unit_ids:
        unit = require_own_unit(state, side, unit_id)
        if unit_id not in state.positions:
            raise IllegalOrderError(f"{unit.name} is not on the map.")


def require_stack(state: PublicState, side: Side, unit_ids: UnitIds) -> Hex:
    """Return the location that `unit_ids` of `side` share, or raise a `UserError`."""
    require_units_in_play(state, side, unit_ids)
    if len(state.group_by_location(unit_ids)) > 1:
        raise IllegalOrderError(f"{format_unit_names(state, unit_ids)} are not in one hex.")
    return state.positions[unit_ids[0]]


def require_location(state: PublicState, location: Hex) -> str:
    """Return the name of `location`, or raise an `InvalidInputError` if it is not land."""
    if location not in state.scenario.board.neighbours:
        raise InvalidInputError(f"Hex {location:04} is not on land that can be entered.")
    return state.scenario.board.get_name(location)

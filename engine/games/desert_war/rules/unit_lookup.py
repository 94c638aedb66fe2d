"""Validates the unit ids in an order, and formats their names."""

from collections.abc import Iterable

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.text import join_words, quote_input
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Unit, UnitIds


def format_unit_names(
    public_state: PublicState, unit_ids: Iterable[str], conjunction: str = "and"
) -> str:
    return join_words(
        (public_state.scenario.units[unit_id].name for unit_id in unit_ids), conjunction
    )


def require_own_units(public_state: PublicState, unit_ids: UnitIds) -> list[Unit]:
    """Return the units for `unit_ids`, which must be the active side's, on the map and distinct."""
    if not unit_ids:
        raise InvalidInputError("Choose at least one counter.")
    units = []
    for unit_id in unit_ids:
        unit = public_state.scenario.units.get(unit_id)
        if unit is None or unit.side is not public_state.active_side:
            raise InvalidInputError(
                f"You have no counter called {quote_input(unit_id)}. Choose one of your own."
            )
        if unit_id not in public_state.positions:
            raise IllegalOrderError(f"{unit.name} is not on the map. Choose a counter that is.")
        if unit_ids.count(unit_id) > 1:
            raise InvalidInputError(f"{unit.name} is named twice. Name each counter once.")
        units.append(unit)
    return units

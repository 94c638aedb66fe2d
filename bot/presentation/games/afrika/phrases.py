"""Names Afrika's locations, units and combat results in accounts, summaries and `/rules`."""

from collections.abc import Iterable

from bot.presentation.hexmap import locations
from engine.core.text import join_words
from engine.games.afrika.board import OFF_MAP_NAMES
from engine.games.afrika.scenario import VictoryCondition
from engine.games.afrika.state import PublicState
from engine.hexgrid.coordinates import Hex


def format_location(state: PublicState, location: Hex) -> str:
    """Return `location` in a form that needs no map: "Msus", or "1610 (1 SE of Msus)"."""
    return OFF_MAP_NAMES.get(location) or locations.format_location(
        state.scenario.terrain, location
    )


def format_group(state: PublicState, unit_ids: Iterable[str]) -> str:
    """Return the name of a single unit, or the labels of several."""
    units = [state.scenario.units[unit] for unit in dict.fromkeys(unit_ids)]
    return units[0].name if len(units) == 1 else ", ".join(unit.label for unit in units)


def format_condition(state: PublicState, condition: VictoryCondition) -> str:
    """Return the places that `condition` needs, such as "2 of Bardia, Tobruk and Benghazi"."""
    names = join_words(map(state.scenario.board.get_name, condition.places))
    is_partial = condition.required_count < len(condition.places)
    return f"{condition.required_count} of {names}" if is_partial else names

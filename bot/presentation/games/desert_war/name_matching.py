"""Matches typed tokens to the names of counters and places."""

from collections.abc import Mapping, Sequence

from bot.presentation.games.desert_war.tokenising import Tokens, tokenise_text
from bot.presentation.hexmap.hex_parsing import parse_hex_number
from engine.core.text import find_candidates, to_slug
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Unit
from engine.hexgrid.coordinates import Hex

MAX_NAME_TOKENS = 6


def get_own_unit_names(public_state: PublicState) -> dict[str, list[str]]:
    return {
        unit.id: _list_normalised_names(unit)
        for unit in public_state.scenario.forces[public_state.active_side]
    }


def _match_counters(name: str, own_names: Mapping[str, Sequence[str]]) -> list[str]:
    """Return the counters that `name` matches. Unless it is a full name, every word ranks equally.

    For example, "panzer" matches both Panzergruppe and 5th Panzer.
    """
    if is_full_name(name, own_names):
        return find_candidates(name, own_names)
    return [unit for unit in own_names if find_candidates(name, {unit: own_names[unit]})]


def match_leading_name(public_state: PublicState, tokens: Tokens) -> tuple[int, list[str] | Hex]:
    """Return the token count of the leading name, and the counters or the hex that it matches.

    The count is 0 if `tokens` do not begin with a name.
    """
    own_names = get_own_unit_names(public_state)
    place_names = public_state.scenario.terrain.place_names
    for length in range(min(len(tokens), MAX_NAME_TOKENS), 0, -1):
        name = " ".join(tokens[:length])
        units, hexes = _match_counters(name, own_names), find_candidates(name, place_names)
        if not (units or hexes) and name.endswith("s") and len(name) > 3:
            units = _match_counters(name[:-1], own_names)
        if units and (is_full_name(name, own_names) or not is_full_name(name, place_names)):
            return length, units
        if len(hexes) == 1:
            return length, int(hexes[0])
        if (hex_id := parse_hex_number(tokens[:length])) is not None and length == 1:
            return length, hex_id
    return 0, []


def _list_normalised_names(unit: Unit) -> list[str]:
    """Return the names of `unit` without ordinal suffixes, so that "5 Panzer" matches
    "5th Panzer".
    """
    return [" ".join(tokenise_text(name)) for name in (unit.name, unit.label, *unit.aliases)]


def is_full_name(name: str, spellings: Mapping[str, Sequence[str]]) -> bool:
    known_names = (
        to_slug(alias).replace("-", "") for aliases in spellings.values() for alias in aliases
    )
    return name.replace(" ", "") in known_names

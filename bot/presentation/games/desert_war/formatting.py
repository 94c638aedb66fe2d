"""Formats hexes, counters and results as text."""

from collections.abc import Iterable, Mapping

from bot.presentation.hexmap.locations import describe_location as describe_location
from bot.presentation.hexmap.locations import format_location as format_location
from bot.presentation.hexmap.locations import format_numbered_location as format_numbered_location
from engine.core.game import DRAW, Outcome
from engine.games.desert_war.rules.odds import CombatResult
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, Unit

SIDE_NAMES: Mapping[Side, str] = {Side.AXIS: "Axis", Side.ALLIED: "Allies"}
SIDE_ADJECTIVES: Mapping[Side, str] = {Side.AXIS: "Axis", Side.ALLIED: "Allied"}
RESULT_DESCRIPTIONS: Mapping[CombatResult, str] = {
    CombatResult.DEFENDER_ELIMINATED: "defender eliminated",
    CombatResult.DEFENDER_BACK: "defender back two hexes",
    CombatResult.EXCHANGE: "exchange",
    CombatResult.ATTACKER_BACK: "attacker back two hexes",
    CombatResult.ATTACKER_ELIMINATED: "attacker eliminated",
}


def format_labels(public_state: PublicState, group: Iterable[str]) -> str:
    """Return the labels printed on the counters of `group`."""
    return ", ".join(public_state.scenario.units[unit].label for unit in group)


def format_group(public_state: PublicState, group: Iterable[str]) -> str:
    """Return the name of a single counter, or the labels of several."""
    unit_ids = list(group)
    return (
        public_state.scenario.units[unit_ids[0]].name
        if len(unit_ids) == 1
        else format_labels(public_state, unit_ids)
    )


def format_unit_factors(unit: Unit) -> str:
    return f"{unit.label} {unit.factors}" if unit.is_formation else unit.label


def format_outcome(outcome: Outcome) -> str:
    """Return `outcome` as a phrase, such as "a narrow Allied win"."""
    if outcome.winner is None:
        return f"a {DRAW}"
    return f"a {outcome.level} {SIDE_ADJECTIVES[list(Side)[outcome.winner]]} win"

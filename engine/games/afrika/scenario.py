"""Everything that is fixed for a match: its pack, resolved for its options."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.core.sides import Side
from engine.games.afrika.board import Board
from engine.games.afrika.combat_table import CombatTable
from engine.games.afrika.options import CounterattackRule, LengthRule
from engine.games.afrika.units import Leader, Unit
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import Terrain

STACKING_LIMIT = 4

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


class VictoryLevel(StrEnum):
    """In ascending order. A condition's `title` is the scenario's own name for its level."""

    MARGINAL = "marginal"
    MAJOR = "major"
    SMASHING = "smashing"


class VictoryCondition(NamedTuple):
    title: str
    side: Side
    level: VictoryLevel
    places: tuple[Hex, ...]
    required_count: int


class Deployment(NamedTuple):
    """Where and when a unit or a leader enters play."""

    location: Hex
    turn: int
    """0 for the set-up."""
    steps: int = 0
    """0 for a leader."""
    may_come_early: bool = False


class Allowances(NamedTuple):
    """What a side has in one turn."""

    supply: int
    air: int
    trucks: int
    shipping: int | None
    """None if only port capacity limits it."""
    replacements: int
    supply_range: int
    """In movement points."""


class Dump(NamedTuple):
    side: Side
    points: int


@dataclass(frozen=True, repr=False)
class Scenario:
    title: str
    board: Board
    combat_table: CombatTable
    first_turn: int
    standard_last_turn: int
    length_rule: LengthRule
    counterattack_rule: CounterattackRule
    is_interactive: bool
    has_malta: bool
    units: Mapping[str, Unit]
    leaders: Mapping[str, Leader]
    deployments: Mapping[str, Deployment]
    """By the id of a unit or a leader."""
    bases: Mapping[Side, Hex]
    ports: Mapping[Hex, int | None]
    """Each port's capacity, or None if it is unlimited."""
    city_multipliers: Mapping[Hex, int]
    allowances: Mapping[Side, Mapping[int, Allowances]]
    """By side and turn."""
    initial_dumps: Mapping[Hex, Dump]
    initial_boxes: Mapping[Hex, Side]
    initial_control: Mapping[Hex, Side]
    victory_conditions: tuple[VictoryCondition, ...]
    """Highest level first."""

    @property
    def terrain(self) -> Terrain:
        return self.board.terrain

    @property
    def min_last_turn(self) -> int:
        offsets = {LengthRule.STANDARD: 0, LengthRule.LONGER: 1}
        return self.standard_last_turn + offsets.get(self.length_rule, -1)

    @property
    def max_last_turn(self) -> int:
        offsets = {LengthRule.STANDARD: 0, LengthRule.SHORTER: -1}
        return self.standard_last_turn + offsets.get(self.length_rule, 1)


def format_turn_date(turn: int) -> str:
    """Return the month of `turn`. Turn 1 is September 1940."""
    year_offset, month_index = divmod(turn + 7, 12)
    return f"{_MONTHS[month_index]} {1940 + year_offset}"

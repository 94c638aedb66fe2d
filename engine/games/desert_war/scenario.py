"""The constants and configuration that are fixed before a game starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from engine.core.game import Outcome
from engine.games.desert_war.rules.odds import CombatResult, Odds
from engine.games.desert_war.units import Side, Unit
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import Terrain

SHORT_OPTION = "short"
"""The option that plays 1941 only."""

MAX_TURNS = 38
STACKING_LIMIT = 3
"""The maximum number of formations in one hex. Headquarters and dumps do not count."""
MAX_FORMATIONS = 12
"""The maximum number of formations that one side has on the map."""

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def format_turn_date(turn: int) -> str:
    """Return the date of `turn`, such as "early April 1941" for turn 1."""
    months, is_late = divmod(turn - 1, 2)
    years, month = divmod(_MONTHS.index("April") + months, 12)
    return f"{'late' if is_late else 'early'} {_MONTHS[month]} {1941 + years}"


class VictoryLevel(StrEnum):
    NARROW = "narrow"
    CLEAR = "clear"
    DECISIVE = "decisive"


class VictoryLine(NamedTuple):
    hex_id: Hex
    outcome: Outcome
    """How the game ends if this is the furthest of the lines that counts for the Axis."""


class ConvoyRisk(NamedTuple):
    first_turn: int
    max_sinking_roll: int


@dataclass(frozen=True, repr=False)
class Scenario:
    terrain: Terrain
    options: frozenset[str]
    turn_count: int
    units: Mapping[str, Unit]
    """Every counter, by id."""
    initial_positions: Mapping[str, Hex]
    bases: Mapping[Side, Hex]
    initial_control: Mapping[Hex, Side]
    """The side that initially controls each base, fortress and victory-line hex."""
    supply_range: Mapping[Side, int]
    convoys: tuple[ConvoyRisk, ...]
    combat_table: Mapping[Odds, tuple[CombatResult, ...]]
    """Each column's results, for a roll of 1 to 6."""
    victory_lines: tuple[VictoryLine, ...]
    """The best for the Axis first. If it controls none, the Allies win a clear victory."""

    def __repr__(self) -> str:
        return f"<Scenario of {self.turn_count} turns>"

    @cached_property
    def forces(self) -> Mapping[Side, tuple[Unit, ...]]:
        return {side: tuple(u for u in self.units.values() if u.side is side) for side in Side}

    @cached_property
    def formations(self) -> Mapping[Side, tuple[Unit, ...]]:
        return {
            side: tuple(unit for unit in self.forces[side] if unit.is_formation) for side in Side
        }

    def get_max_sinking_roll(self, turn: int) -> int:
        """Return the highest roll that sinks the Axis convoy on `turn`."""
        return next(
            convoy.max_sinking_roll
            for convoy in reversed(self.convoys)
            if convoy.first_turn <= turn
        )

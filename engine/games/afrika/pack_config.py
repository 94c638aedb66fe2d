"""The models of a pack's fields. The standard pack explains each field."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictInt

from engine.core.sides import Side
from engine.core.stored_pack import PackModel, PackName
from engine.core.validation import Key, KeyNormaliser, StrictModel
from engine.games.afrika.board import Board, get_board
from engine.games.afrika.combat_table import COLUMN_NAMES, ROLLS, parse_result
from engine.games.afrika.options import ScenarioKey
from engine.games.afrika.scenario import Allowances, VictoryLevel
from engine.games.afrika.units import Nation, UnitKind
from engine.hexgrid.terrain import FeatureName, MapConfig

MAX_COUNTER_COUNT = 60

Location = Annotated[str, Field(min_length=1, max_length=40)]
Title = Annotated[str, Field(min_length=1, max_length=40, pattern=r"^\w[\w .'/-]*$")]
Count = Annotated[StrictInt, Field(ge=0, le=20)]
PositiveCount = Annotated[StrictInt, Field(ge=1, le=20)]
TurnNumber = Annotated[StrictInt, Field(ge=1, le=30)]
SideKey = Annotated[Side, KeyNormaliser]
NationKey = Annotated[Nation, KeyNormaliser]
CounterKeys = Annotated[tuple[Key, ...], Field(max_length=MAX_COUNTER_COUNT)]


def _validate_combat_row(row: str) -> str:
    if len([parse_result(text) for text in row.split()]) != len(COLUMN_NAMES):
        raise ValueError(f"give {len(COLUMN_NAMES)} results, one for each column")
    return row


def _validate_schedule(schedule: dict[int, int]) -> dict[int, int]:
    if min(schedule, default=0) != 1:
        raise ValueError("start at turn 1, like { 1 = 2, 7 = 3 }")
    return schedule


Schedule = Annotated[dict[int, Count], Field(max_length=30), AfterValidator(_validate_schedule)]
"""A value from each turn on."""


class UnitConfig(StrictModel):
    name: Title
    label: Annotated[str, Field(pattern=r"^[\w/]{1,5}$")]
    kind: Annotated[UnitKind, KeyNormaliser] = UnitKind.INFANTRY
    nation: NationKey
    factors: tuple[Count, PositiveCount, Count]
    steps: Annotated[StrictInt, Field(ge=1, le=4)] = 2
    division: FeatureName | None = None
    eats: Annotated[StrictInt, Field(ge=0, le=2)] = 1


class LeaderConfig(StrictModel):
    name: Title
    accompanies: NationKey | None = None
    absent_on: Annotated[StrictInt, Field(ge=0, le=12)]
    returns: bool


class ForceConfig(StrictModel):
    base: Location
    supply: Schedule
    air: Schedule
    trucks: Schedule
    shipping: Count | None = None
    replacements: Schedule
    supply_range: Schedule
    leaders: Annotated[dict[Key, LeaderConfig], Field(max_length=3, default_factory=dict)]
    units: Annotated[dict[Key, UnitConfig], Field(min_length=1, max_length=MAX_COUNTER_COUNT)]

    def get_allowances(self, turn: int) -> Allowances:
        def get_value(schedule: Mapping[int, int]) -> int:
            return schedule[max(start for start in schedule if start <= turn)]

        return Allowances(
            get_value(self.supply),
            get_value(self.air),
            get_value(self.trucks),
            self.shipping,
            get_value(self.replacements),
            get_value(self.supply_range),
        )


class SetUpConfig(StrictModel):
    at: Location
    units: CounterKeys = ()
    reduced: CounterKeys = ()
    supply: Count = 0
    box: bool = False


class ArrivalConfig(StrictModel):
    turn: TurnNumber
    units: CounterKeys
    early: bool = False


class DeploymentConfig(StrictModel):
    set_up: Annotated[tuple[SetUpConfig, ...], Field(min_length=1, max_length=40)]
    arrivals: Annotated[tuple[ArrivalConfig, ...], Field(max_length=40)] = ()


class VictoryConfig(StrictModel):
    title: Title
    side: SideKey
    level: Annotated[VictoryLevel, KeyNormaliser]
    places: Annotated[tuple[Location, ...], Field(min_length=1, max_length=8)]
    needs: PositiveCount | None = None


class ScenarioConfig(StrictModel):
    title: Title
    turns: tuple[TurnNumber, TurnNumber]
    axis_frontier: Location
    victory: Annotated[tuple[VictoryConfig, ...], Field(min_length=1, max_length=12)]
    axis: DeploymentConfig
    allied: DeploymentConfig


class PackConfig(PackModel):
    game: Key
    name: PackName
    entry: Location
    combat: Annotated[
        tuple[Annotated[str, AfterValidator(_validate_combat_row)], ...],
        Field(min_length=len(ROLLS), max_length=len(ROLLS)),
    ]
    ports: Annotated[dict[Location, Count | Literal["unlimited"]], Field(max_length=12)]
    cities: Annotated[dict[Location, PositiveCount], Field(max_length=12)]
    axis: ForceConfig
    allied: ForceConfig
    scenarios: dict[ScenarioKey, ScenarioConfig] = Field(min_length=len(ScenarioKey))
    map: MapConfig

    @cached_property
    def board(self) -> Board:
        terrain = self.map.terrain
        return get_board(terrain, terrain.resolve_location(self.entry, "entry"))

    @property
    def forces(self) -> Mapping[Side, ForceConfig]:
        return {Side.AXIS: self.axis, Side.ALLIED: self.allied}

"""The pack models that validate the map, forces, tables and scenarios."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    StrictInt,
    field_validator,
    model_validator,
)

from engine.core.game import DRAW, Outcome
from engine.core.stored_pack import PackModel, PackName
from engine.core.text import join_words, quote_input
from engine.core.validation import Key, KeyNormaliser, StrictModel
from engine.games.desert_war.order_of_battle import ForceConfig, LocationName, TurnNumber
from engine.games.desert_war.rules.odds import ODDS_COLUMNS, CombatResult
from engine.games.desert_war.scenario import (
    MAX_FORMATIONS,
    SHORT_OPTION,
    STACKING_LIMIT,
    ConvoyRisk,
    Scenario,
    VictoryLevel,
    VictoryLine,
)
from engine.games.desert_war.units import Side
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import MapConfig, Terrain

_LINE_OUTCOMES = {
    "axis": Outcome(Side.AXIS.seat, VictoryLevel.CLEAR),
    "narrow-axis": Outcome(Side.AXIS.seat, VictoryLevel.NARROW),
    "draw": Outcome(None, DRAW),
    "narrow-allied": Outcome(Side.ALLIED.seat, VictoryLevel.NARROW),
}


def _parse_results(value: object) -> object:
    if not isinstance(value, str) or len(value.split()) != 6:
        raise ValueError('give six results, one for each roll, like "DE EX DB AB AE AE"')
    return value.upper().split()


CombatColumn = Annotated[tuple[CombatResult, ...], BeforeValidator(_parse_results)]


class ConvoyConfig(StrictModel):
    turn: TurnNumber
    sunk: Annotated[StrictInt, Field(ge=0, le=6)]


class VictoryLineConfig(StrictModel):
    at: LocationName
    result: Annotated[Literal["axis", "narrow-axis", "draw", "narrow-allied"], KeyNormaliser]


class ScenarioConfig(StrictModel):
    turns: TurnNumber
    lines: Annotated[tuple[VictoryLineConfig, ...], Field(min_length=1, max_length=8)]


class Pack(PackModel):
    game: Key
    name: PackName
    convoys: Annotated[tuple[ConvoyConfig, ...], Field(min_length=1)]
    combat: dict[str, CombatColumn]
    campaign: ScenarioConfig
    short: ScenarioConfig
    axis: ForceConfig
    allied: ForceConfig
    map: MapConfig

    @field_validator("convoys")
    @classmethod
    def _validate_convoy_turns(cls, convoys: tuple[ConvoyConfig, ...]) -> tuple[ConvoyConfig, ...]:
        turns = [convoy.turn for convoy in convoys]
        if turns[0] != 1 or turns != sorted(set(turns)):
            raise ValueError("start at turn 1, and give each a later turn than the one before")
        return convoys

    @field_validator("combat")
    @classmethod
    def _validate_combat_columns(cls, combat: dict[str, CombatColumn]) -> dict[str, CombatColumn]:
        expected = list(map(str, ODDS_COLUMNS))
        if missing := [column for column in expected if column not in combat]:
            raise ValueError(f"there is no column for {join_words(missing)}")
        if unexpected := [column for column in combat if column not in expected]:
            raise ValueError(
                f"{quote_input(unexpected[0])} is not a column; they run from 1-7 to 6-1"
            )
        return combat

    @model_validator(mode="after")
    def _validate_scenarios(self) -> Self:
        self.build_scenario(frozenset({SHORT_OPTION}))
        _validate_set_up(self.build_scenario(frozenset()))
        return self

    @cached_property
    def terrain(self) -> Terrain:
        return self.map.terrain

    def build_scenario(self, options: frozenset[str]) -> Scenario:
        forces = {Side.AXIS: self.axis, Side.ALLIED: self.allied}
        key, config = (
            ("short", self.short) if SHORT_OPTION in options else ("campaign", self.campaign)
        )
        counters = [counter for side in Side for counter in forces[side].build_counters(side)]
        units = {unit.id: unit for unit, _, _ in counters}
        initial_positions = {
            unit.id: self.terrain.resolve_location(location, f"{unit.side}.{field}")
            for unit, location, field in counters
            if location is not None
        }
        bases = {
            side: self.terrain.resolve_location(forces[side].base, f"{side}.base") for side in Side
        }
        lines = tuple(
            VictoryLine(
                self.terrain.resolve_location(line.at, f"{key}.lines[{ordinal}].at"),
                _LINE_OUTCOMES[line.result],
            )
            for ordinal, line in enumerate(config.lines, 1)
        )
        # The Axis initially controls its base and its occupied hexes. The Allies control the rest.
        axis_hexes = {
            hex_id for unit, hex_id in initial_positions.items() if units[unit].side is Side.AXIS
        }
        axis_hexes.add(bases[Side.AXIS])
        objective_hexes = sorted(
            {*bases.values(), *self.terrain.fortresses, *(line.hex_id for line in lines)}
        )
        return Scenario(
            terrain=self.terrain,
            options=options,
            turn_count=config.turns,
            units=units,
            initial_positions=initial_positions,
            bases=bases,
            initial_control={
                hex_id: Side.AXIS if hex_id in axis_hexes else Side.ALLIED
                for hex_id in objective_hexes
            },
            supply_range={side: forces[side].supply_range for side in Side},
            convoys=tuple(ConvoyRisk(convoy.turn, convoy.sunk) for convoy in self.convoys),
            combat_table={column: self.combat[str(column)] for column in ODDS_COLUMNS},
            victory_lines=lines,
        )


def _validate_set_up(scenario: Scenario) -> None:
    get_name, occupied_hexes = scenario.terrain.get_hex_name, set[Hex]()
    for side in Side:
        placed = [unit for unit in scenario.forces[side] if unit.id in scenario.initial_positions]
        formation_counts = Counter(
            scenario.initial_positions[unit.id] for unit in placed if unit.is_formation
        )
        if not 1 <= formation_counts.total() <= MAX_FORMATIONS:
            raise ValueError(f"{side}.units: set up 1 to {MAX_FORMATIONS} formations")
        if overstacked := [
            hex_id for hex_id, count in formation_counts.items() if count > STACKING_LIMIT
        ]:
            raise ValueError(
                f"{side}.units: over {STACKING_LIMIT} formations are at {get_name(overstacked[0])}"
            )
        hexes = {scenario.bases[side], *(scenario.initial_positions[unit.id] for unit in placed)}
        if shared := hexes & occupied_hexes:
            raise ValueError(
                f"{side}: both sides have a base or a counter at {get_name(min(shared))}"
            )
        occupied_hexes |= hexes

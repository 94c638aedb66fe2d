"""A pack, and the scenario that it gives for a match's options."""

from collections import Counter
from collections.abc import Iterator
from typing import Self

from pydantic import model_validator

from engine.core.sides import Side
from engine.core.text import quote_input, to_slug
from engine.games.afrika.board import OFF_MAP, OFF_MAP_NAMES
from engine.games.afrika.combat_table import parse_result
from engine.games.afrika.options import (
    INTERACTIVE_OPTION,
    MALTA_OPTION,
    CounterattackRule,
    LengthRule,
    ScenarioKey,
    get_choice,
)
from engine.games.afrika.pack_config import DeploymentConfig, PackConfig, VictoryConfig
from engine.games.afrika.scenario import (
    STACKING_LIMIT,
    Deployment,
    Dump,
    Scenario,
    VictoryCondition,
    VictoryLevel,
)
from engine.games.afrika.units import Leader, Unit
from engine.hexgrid.coordinates import Hex, is_east_of

_OFF_MAP_BY_SLUG = {to_slug(name): location for location, name in OFF_MAP_NAMES.items()}


class Pack(PackConfig):
    @model_validator(mode="after")
    def _validate_scenarios(self) -> Self:
        counter_ids = Counter(
            key for force in self.forces.values() for key in (*force.units, *force.leaders)
        )
        if repeated := [key for key, count in counter_ids.items() if count > 1]:
            raise ValueError(f"units: two counters have the key {quote_input(repeated[0])}")
        for key in ScenarioKey:
            _validate_scenario(self.build_scenario(frozenset({key})), f"scenarios.{key}")
        return self

    def build_scenario(self, options: frozenset[str]) -> Scenario:
        key = get_choice(ScenarioKey, options)
        config, field, forces = self.scenarios[key], f"scenarios.{key}", self.forces
        sections = {Side.AXIS: config.axis, Side.ALLIED: config.allied}
        deployments: dict[str, Deployment] = {}
        for side, section in sections.items():
            for counter_id, deployment in self._iter_deployments(side, section, f"{field}.{side}"):
                if deployments.setdefault(counter_id, deployment) is not deployment:
                    raise ValueError(f"{field}.{side}: {quote_input(counter_id)} is listed twice")
        set_ups = [
            (side, self._resolve_location(set_up.at, field), set_up)
            for side, section in sections.items()
            for set_up in section.set_up
        ]
        frontier = self._resolve_place(config.axis_frontier, f"{field}.axis_frontier")
        conditions = [self._build_condition(it, f"{field}.victory") for it in config.victory]
        return Scenario(
            title=config.title,
            board=self.board,
            combat_table=[[parse_result(text) for text in row.split()] for row in self.combat],
            first_turn=config.turns[0],
            standard_last_turn=config.turns[1],
            length_rule=get_choice(LengthRule, options),
            counterattack_rule=get_choice(CounterattackRule, options),
            is_interactive=INTERACTIVE_OPTION in options,
            has_malta=MALTA_OPTION in options,
            units={unit.id: unit for unit in self.list_units() if unit.id in deployments},
            leaders={
                key: Leader(key, it.name, side, it.accompanies, it.absent_on, not it.returns)
                for side, force in forces.items()
                for key, it in force.leaders.items()
                if key in deployments
            },
            deployments=deployments,
            bases={side: self._resolve_place(forces[side].base, f"{side}.base") for side in Side},
            ports={
                self._resolve_place(name, "ports"): None if capacity == "unlimited" else capacity
                for name, capacity in self.ports.items()
            },
            city_multipliers={
                self._resolve_place(name, "cities"): factor for name, factor in self.cities.items()
            },
            allowances={
                side: {turn: force.get_allowances(turn) for turn in range(1, config.turns[1] + 2)}
                for side, force in forces.items()
            },
            initial_dumps={at: Dump(side, it.supply) for side, at, it in set_ups if it.supply},
            initial_boxes={at: side for side, at, it in set_ups if it.box},
            initial_control={
                place: Side.ALLIED if is_east_of(place, frontier) else Side.AXIS
                for place in (*OFF_MAP_NAMES, *self.board.terrain.places)
            },
            victory_conditions=tuple(
                sorted(conditions, key=lambda it: -list(VictoryLevel).index(it.level))
            ),
        )

    def list_units(self) -> list[Unit]:
        """Return the units of both scenarios."""
        return [
            Unit(
                key,
                it.name,
                it.label,
                side,
                it.kind,
                it.nation,
                *it.factors,
                it.steps,
                it.division,
                it.eats,
            )
            for side, force in self.forces.items()
            for key, it in force.units.items()
        ]

    def _iter_deployments(
        self, side: Side, section: DeploymentConfig, field: str
    ) -> Iterator[tuple[str, Deployment]]:
        force = self.forces[side]

        def get_steps(key: str, lost_steps: int = 0) -> int:
            if key in force.leaders:
                return 0
            if key not in force.units:
                raise ValueError(f"{field}: {quote_input(key)} is not in {side}.units")
            if force.units[key].steps <= lost_steps:
                raise ValueError(f"{field}: {quote_input(key)} has no step to spare")
            return force.units[key].steps - lost_steps

        for set_up in section.set_up:
            location = self._resolve_location(set_up.at, field)
            for keys, lost_steps in ((set_up.units, 0), (set_up.reduced, 1)):
                for key in keys:
                    yield key, Deployment(location, 0, get_steps(key, lost_steps))
        base = self._resolve_place(force.base, f"{side}.base")
        for arrival in section.arrivals:
            for key in arrival.units:
                may_come_early = arrival.early and get_steps(key, 1) > 0
                yield key, Deployment(base, arrival.turn, get_steps(key), may_come_early)

    def _build_condition(self, config: VictoryConfig, field: str) -> VictoryCondition:
        places = tuple(self._resolve_place(name, field) for name in config.places)
        required_count = config.needs or len(places)
        return VictoryCondition(config.title, config.side, config.level, places, required_count)

    def _resolve_location(self, name: str, field: str) -> Hex:
        terrain = self.board.terrain
        return _OFF_MAP_BY_SLUG.get(to_slug(name)) or terrain.resolve_location(name, field)

    def _resolve_place(self, name: str, field: str) -> Hex:
        location = self._resolve_location(name, field)
        if location not in OFF_MAP and location not in self.board.terrain.places:
            raise ValueError(f"{field}: {quote_input(name)} is not one of map.places")
        return location


def _validate_scenario(scenario: Scenario, field: str) -> None:
    if scenario.first_turn >= scenario.standard_last_turn:
        raise ValueError(f"{field}.turns: the last turn must be after the first")
    for condition in scenario.victory_conditions:
        if condition.required_count > len(set(condition.places)):
            raise ValueError(f"{field}.victory: {condition.title} needs more places than it has")
    placed = [
        (deployment.location, scenario.units[key].side)
        for key, deployment in scenario.deployments.items()
        if key in scenario.units and not deployment.turn
    ]
    for (location, _), count in Counter(placed).items():
        if count > STACKING_LIMIT and location not in OFF_MAP:
            name = scenario.board.get_name(location)
            raise ValueError(f"{field}: over {STACKING_LIMIT} units are at {name}")
    owners = dict(scenario.initial_control)
    for location, side in (
        *placed,
        *((location, dump.side) for location, dump in scenario.initial_dumps.items()),
        *scenario.initial_boxes.items(),
        *((location, side) for side, location in scenario.bases.items()),
    ):
        if owners.setdefault(location, side) is not side:
            name = scenario.board.get_name(location)
            raise ValueError(f"{field}.{side}: {name} belongs to the other side at the start")

"""The destinations of a group's move: which to suggest, and what each costs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from bot.presentation.action_codec import encode_action
from bot.presentation.components import ActionResult, Navigate, SubmitOrder
from bot.presentation.games.afrika.panels import supply_forecast
from bot.presentation.games.afrika.panels.common import (
    encode_group,
    format_labels,
    format_short_labels,
)
from bot.presentation.games.afrika.panels.picker import (
    MAX_SUGGESTION_COUNT,
    HexPicker,
    Suggestion,
    measure_distance,
)
from bot.presentation.hexmap.destination_picker import Risk
from bot.presentation.hexmap.highlights import Highlights
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.combat_table import COLUMN_NAMES
from engine.games.afrika.events import Phase
from engine.games.afrika.rules import attacks, movement, odds, victory
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

MIN_SUGGESTION_SPACING = 2
MAX_WITHDRAWAL_DISTANCE = 6
"""A longer withdrawal is rarely useful, and its letter would shrink the map's scale."""


def encode_move_step(state: PublicState, group: UnitIds) -> str:
    return encode_action("move", encode_group(state, group))


class MovePicker(HexPicker):
    allows_typing = True

    def __init__(self, view: View, group: UnitIds) -> None:
        super().__init__(view, encode_move_step(view.public_state, group))
        self.group, self.side = group, view.side or self.state.moving_side
        self._unfed_by_location: dict[Hex, UnitIds] = {}

    @property
    def origin(self) -> Hex:
        return self.state.positions[self.group[0]]

    @cached_property
    def costs(self) -> Mapping[Hex, int]:
        return movement.compute_reach(self.state, self.group).costs

    @cached_property
    def covered(self) -> set[Hex]:
        return supply_forecast.compute_covered_locations(self.state, self.side)

    @cached_property
    def own_stacks(self) -> dict[Hex, UnitIds]:
        return self.state.get_stacks(self.side)

    def format_title(self) -> str:
        return f"**Move {format_labels(self.state, self.group)}.**"

    def list_hexes(self) -> list[Hex]:
        return [location for location in self.costs if location != self.origin]

    def build_highlights(self) -> Highlights:
        reach = tuple(self.list_hexes())
        uncovered = tuple(location for location in reach if location not in self.covered)
        return Highlights(selected_ids=self.group, reachable=reach, unsupplied=uncovered)

    def select_hex(self, location: Hex) -> ActionResult:
        order = movement.build_move(self.state, self.group, location)
        if not order.enters_dump:
            return SubmitOrder(order)
        movement.require_path(self.state, self.group, location)
        return Navigate(encode_action("raid", location, encode_group(self.state, self.group)))

    def predict_unfed(self, location: Hex) -> UnitIds:
        """Return the units that would be unfed with the group at `location`."""
        if location not in self._unfed_by_location:
            unfed_ids = supply_forecast.list_unfed(self._relocate_group(location), self.side)
            self._unfed_by_location[location] = unfed_ids
        return self._unfed_by_location[location]

    def list_starved(self, location: Hex) -> UnitIds:
        """Return the group's unfed units at `location`, and the others that the move cuts off."""
        unfed_before = self.predict_unfed(self.origin)
        unfed_ids = self.predict_unfed(location)
        return tuple(unit for unit in unfed_ids if unit in self.group or unit not in unfed_before)

    def assess_risk(self, location: Hex) -> Risk:
        starved_ids = self.list_starved(location)
        if self._is_overstacked(location) or any(self.state.steps[it] == 1 for it in starved_ids):
            return Risk.FATAL
        return Risk.HARMFUL if starved_ids else Risk.NONE

    def list_notes(self, location: Hex) -> Sequence[str]:
        state, notes = self.state, []
        if starved_ids := self.list_starved(location):
            doomed_ids = tuple(unit for unit in starved_ids if state.steps[unit] == 1)
            notes.append(
                f"{'☠️' if doomed_ids else '⚠️'} {format_labels(state, starved_ids)} would be unfed"
                f"{' unless trucks bring supply' if state.phase is Phase.MOVEMENT else ''}, and "
                "lose a step."
                + (f" That eliminates {format_labels(state, doomed_ids)}." if doomed_ids else "")
            )
        if self._is_overstacked(location):
            notes.append(f"☠️ Over {STACKING_LIMIT} units: the excess dies as the phase ends.")
        if location in state.get_dumps(self.side.enemy):
            notes.append("🎲 An enemy dump: you destroy it or capture half.")
        return notes

    def iterate_suggestions(self) -> Iterator[Suggestion]:
        hexes = sorted(self.list_hexes(), key=self._rank_location)
        if len(hexes) <= MAX_SUGGESTION_COUNT:
            yield from ((location, self.get_name(location)) for location in hexes)
        hexes = [location for location in hexes if not self._is_overstacked(location)]
        chosen: list[Hex] = []
        for location, title in self._iterate_objectives(hexes):
            chosen.append(location)
            yield location, title
        for location, title in self._iterate_journeys(hexes):
            distances = (measure_distance(self.state, location, other) for other in chosen)
            if location in OFF_MAP or all(it >= MIN_SUGGESTION_SPACING for it in distances):
                chosen.append(location)
                yield location, title

    def _iterate_objectives(self, hexes: Sequence[Hex]) -> Iterator[Suggestion]:
        state = self.state
        holders, enemy_dumps = victory.get_holders(state), state.get_dumps(self.side.enemy)
        if self.origin not in self.covered:
            in_range = (location for location in hexes if location in self.covered)
            yield from self._title_first(in_range, "Into supply")
        prizes = [at for at in hexes if holders.get(at, self.side) is not self.side]
        yield from ((location, f"Take {self.get_name(location)}") for location in prizes[:2])
        yield from self._title_first(filter(enemy_dumps.__contains__, hexes), "Enemy dump")
        if state.phase is Phase.MOVEMENT and attacks.has_attack_strength(state, self.group):
            yield from self._suggest_contact(hexes)

    def _suggest_contact(self, hexes: Sequence[Hex]) -> Iterator[Suggestion]:
        """Yield the hex next to the enemy with the best odds, counting friends already there."""
        state, neighbours = self.state, self.state.scenario.board.neighbours
        reach, others, contacts = set(hexes), attacks.list_attacks(state), []
        for target in state.get_stacks(self.side.enemy):
            if approaches := reach.intersection(neighbours[target]):
                location = min(approaches, key=lambda at: (at not in self.covered, self.costs[at]))
                attackers = tuple(dict.fromkeys((*self.group, *others.get(target, ()))))
                column = odds.compute_odds(self._relocate_group(location), target, attackers).column
                contacts.append((location in self.covered, column, -self.costs[location], location))
        if contacts:
            _, column, _, location = max(contacts)
            yield location, f"Next to enemy, {COLUMN_NAMES[column]}"

    def _iterate_journeys(self, hexes: Sequence[Hex]) -> Iterator[Suggestion]:
        state, remaining = self.state, self._measure_remaining(self.origin)
        neighbours = state.scenario.board.neighbours
        contacts = {at for enemy in state.get_stacks(self.side.enemy) for at in neighbours[enemy]}
        quiet = [location for location in hexes if location not in contacts]
        ahead = [location for location in quiet if self._measure_remaining(location) < remaining]
        behind = [
            location
            for location in quiet
            if self._measure_remaining(location) > remaining
            and measure_distance(state, location, self.origin) <= MAX_WITHDRAWAL_DISTANCE
        ]
        behind.sort(key=lambda at: (at not in self.covered, -self._measure_remaining(at)))
        joins = [
            (location, f"Join {format_short_labels(state, self.own_stacks[location])}")
            for location in hexes
            if location in self.own_stacks and location not in state.control
        ]
        towns = [(at, self.get_name(at)) for at in hexes if at in state.control]
        yield from self._title_first(ahead, "Forward")
        yield from joins[:1]
        yield from towns[:1]
        yield from self._title_first(behind, "Fall back")
        yield from self._title_first(sorted(ahead, key=self._measure_remaining), "Far forward")
        yield from towns[1:]
        yield from ((location, self.get_name(location)) for location in hexes[:1])

    def _title_first(self, hexes: Iterable[Hex], title: str) -> Iterator[Suggestion]:
        if (location := next(iter(hexes), None)) is not None:
            is_named = location in self.state.control
            yield location, f"{title}: {self.get_name(location)}" if is_named else title

    def _rank_location(self, location: Hex) -> tuple[bool, int, int]:
        return location not in self.covered, self._measure_remaining(location), self.costs[location]

    def _measure_remaining(self, location: Hex) -> int:
        return measure_distance(self.state, location, self.state.scenario.bases[self.side.enemy])

    def _is_overstacked(self, location: Hex) -> bool:
        unit_count = len({*self.own_stacks.get(location, ()), *self.group})
        return location not in OFF_MAP and unit_count > STACKING_LIMIT

    def _relocate_group(self, location: Hex) -> PublicState:
        positions = {**self.state.positions, **dict.fromkeys(self.group, location)}
        return self.state._replace(positions=positions)

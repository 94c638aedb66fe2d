"""Sends supply points from one dump, by truck or by sea."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    ActionResult,
    Button,
    DraftOrders,
    Panel,
    build_radio_button,
)
from bot.presentation.games.afrika.panels.common import (
    build_choice_rows,
    format_labels,
    format_short_labels,
)
from bot.presentation.games.afrika.panels.picker import HexPicker, Suggestion, measure_distance
from bot.presentation.games.afrika.panels.supply_forecast import list_unfed
from bot.presentation.games.afrika.phrases import format_location
from bot.presentation.hexmap.destination_picker import Risk
from bot.presentation.hexmap.highlights import Highlights
from engine.games.afrika.board import format_movement_points
from engine.games.afrika.events import Trucked
from engine.games.afrika.orders import Truck
from engine.games.afrika.reducer import apply_event
from engine.games.afrika.rules import transport
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

SUPPLY_STEP = "supply"
MAX_SHIP_BUTTONS = 3


def encode_truck_step(origin: Hex, points: int) -> str:
    return encode_action("truck", origin, points)


def format_shipping_rule(state: PublicState, origin: Hex) -> str | None:
    limits = transport.list_ship_destinations(state, origin)
    room = ", ".join(
        f"{state.scenario.board.get_name(port)} {'any number' if limit is None else limit}"
        for port, limit in limits.items()
    )
    return f"-# Ships use no MP. Units and SP that can still land: {room}." if room else None


class TruckPicker(HexPicker):
    allows_typing = True

    def __init__(self, view: View, origin: Hex, points: int) -> None:
        super().__init__(view, encode_truck_step(origin, points))
        self.origin, self.points, self.side = origin, points, self.state.active_side
        self._unfed_by_location: dict[Hex, UnitIds] = {}

    @cached_property
    def costs(self) -> Mapping[Hex, int]:
        return transport.compute_truck_reach(self.state, self.origin, self.points).costs

    def format_title(self) -> str:
        return f"**Send {self.points} SP** from {format_location(self.state, self.origin)}."

    def list_hexes(self) -> list[Hex]:
        return [location for location in self.costs if location != self.origin]

    def build_highlights(self) -> Highlights:
        return Highlights(reachable=tuple(self.list_hexes()), selected_dumps=(self.origin,))

    def select_hex(self, location: Hex) -> ActionResult:
        return DraftOrders([Truck(self.origin, location, self.points)], SUPPLY_STEP)

    def predict_unfed(self, location: Hex) -> UnitIds:
        """Return the units that would be unfed with the load at `location`."""
        if location not in self._unfed_by_location:
            delivery = Trucked(self.side, (self.origin, location), self.points, 0)
            unfed_ids = list_unfed(apply_event(self.state, delivery), self.side)
            self._unfed_by_location[location] = unfed_ids
        return self._unfed_by_location[location]

    def _list_newly_unfed(self, before: Hex, after: Hex) -> UnitIds:
        return tuple(it for it in self.predict_unfed(after) if it not in self.predict_unfed(before))

    def assess_risk(self, location: Hex) -> Risk:
        return Risk.HARMFUL if self._list_newly_unfed(self.origin, location) else Risk.NONE

    def list_notes(self, location: Hex) -> Sequence[str]:
        notes = []
        if fed_ids := self._list_newly_unfed(location, self.origin):
            notes.append(f"⛽ Feeds {format_labels(self.state, fed_ids)}.")
        if unfed_ids := self._list_newly_unfed(self.origin, location):
            notes.append(f"⚠️ Leaves {format_labels(self.state, unfed_ids)} unfed.")
        if not self.state.get_stack(location):
            notes.append("No unit guards it there.")
        return notes

    def iterate_suggestions(self) -> Iterator[Suggestion]:
        state, stacks = self.state, self.state.get_stacks(self.side)
        enemy_base = state.scenario.bases[self.side.enemy]
        hexes = sorted(self.list_hexes(), key=lambda at: measure_distance(state, at, enemy_base))
        if not hexes:
            return

        def format_title(location: Hex, name: str) -> Suggestion:
            cost = format_movement_points(self.costs[location] * self.points)
            return location, f"{name}, {cost} MP"

        unfed_stacks = state.group_by_location(self.predict_unfed(self.origin))
        for stack_location, unit_ids in list(unfed_stacks.items())[:2]:
            nearest = min(hexes, key=lambda at: measure_distance(state, at, stack_location))
            yield format_title(nearest, f"Towards {format_short_labels(state, unit_ids)}")
        for location in [at for at in hexes if at in stacks][:3]:
            is_named = location in state.control
            labels = format_short_labels(state, stacks[location])
            yield format_title(location, self.get_name(location) if is_named else f"To {labels}")
        depots = [at for at in hexes if at in state.dumps]
        towns = [at for at in hexes if at in state.control]
        for location in (*depots[:1], *(towns or hexes)[:1]):
            yield format_title(location, self.get_name(location))


def build_panel(picker: TruckPicker) -> Panel:
    state, origin, points = picker.state, picker.origin, picker.points
    stock = state.dumps[origin].points
    ports = [
        port
        for port, limit in transport.list_ship_destinations(state, origin).items()
        if limit is None or limit >= points
    ]
    ship_buttons = [
        Button(f"Ship to {picker.get_name(port)}", encode_action("ship", origin, port, points))
        for port in ports
    ]
    load_buttons = [
        build_radio_button(f"{it} SP", encode_truck_step(origin, it), is_selected=it == points)
        for it in range(1, min(stock, MAX_MENU_OPTIONS) + 1)
    ]
    prompt = "Tap a letter to truck it." if picker.list_hexes() else "No truck can take it."
    footnotes = [
        f"-# Trucks have {format_movement_points(state.turn_log.trucks)} MP left. Each SP pays for "
        "each hex, and cannot cross an enemy zone.",
        format_shipping_rule(state, origin),
    ]
    rows = [
        *build_choice_rows("Ship to…", ship_buttons, MAX_SHIP_BUTTONS),
        *build_choice_rows("How many SP…", load_buttons if stock > 1 else []),
        [Button("Back", SUPPLY_STEP)],
    ]
    return picker.build_panel([f"{picker.format_title()} {prompt}"], footnotes, rows)

"""Builds test positions on the map in `frozen.toml`.

A stack is a string of unit specs: "4-4-7" for a formation, "hq" or "dump". Under `OFF_MAP`,
"4-4-7@2" arrives on turn 2, and a dump is available to be shipped.
"""

import tomllib
from dataclasses import replace
from pathlib import Path

from engine.games.desert_war.events import Asked, DecisionType
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Advance, Attack, EndTurn, Lose, Move, Retreat
from engine.games.desert_war.rules import attacks, movement, supply
from engine.games.desert_war.state import create_initial_state
from engine.games.desert_war.units import Nation, Side, Unit, UnitKind
from engine.hexgrid.terrain import GRID

PACK_SOURCE = Path(__file__).with_name("frozen.toml").read_text()
PACK = DESERT_WAR.parse_pack(tomllib.loads(PACK_SOURCE))
AXIS, ALLIED = Side
AGHEILA, BENGASI, TOBRUCH, MATRUH, ALAMEIN, ALEXANDRIA = 102, 602, 1402, 2002, 2502, 3002
CITADEL = 2204
OFF_MAP = 0
_SUPPORT_UNITS = {"hq": (UnitKind.HEADQUARTERS, 0, 0, 12), "dump": (UnitKind.DUMP, 0, 0, 10)}


class FixedDie:
    """A random source that always rolls `face`, or fails on any roll if `face` is None."""

    def __init__(self, face):
        self.face = face

    def draw_index(self, stream, counter, option_count):
        assert self.face, f"unexpected die roll on stream {stream}"
        return self.face - 1


class DesertWarDriver:
    """Drives a game, selecting counters by hex and optionally by unit spec."""

    def __init__(self, public_state):
        self.public_state, self.events = public_state, []

    def submit_order(self, order, die=None):
        [(seat, _)] = DESERT_WAR.get_pending_decisions(self.public_state)
        self.events, self.public_state = DESERT_WAR.execute_order(
            self.public_state, seat, order, FixedDie(die)
        )

    def get_unit_ids(self, hex_id, specs=None):
        stack = self.public_state.get_stack(hex_id)
        return tuple(unit.id for unit in stack if specs is None or unit.name in specs.split())

    def get_formation_ids(self, *hexes):
        return tuple(
            unit.id
            for hex_id in hexes
            for unit in self.public_state.get_stack(hex_id)
            if unit.is_formation
        )

    def describe_stack(self, hex_id):
        return " ".join(unit.name for unit in self.public_state.get_stack(hex_id))

    def list_destinations(self, hex_id, specs=None):
        return GRID.list_hexes(
            movement.compute_destinations(self.public_state, self.get_unit_ids(hex_id, specs))
        )

    def is_supplied(self, hex_id):
        unit = self.public_state.get_stack(hex_id)[0]
        return unit.id not in supply.list_unsupplied(self.public_state, unit.side)

    def preview_attack(self, hex_id, *origins):
        return attacks.preview_attack(self.public_state, hex_id, self.get_formation_ids(*origins))

    def move_units(self, hex_id, destination, specs=None):
        self.submit_order(Move(self.get_unit_ids(hex_id, specs), destination))

    def attack_hex(self, hex_id, *origins, die=None, dump=None):
        dump_id = self.get_unit_ids(dump, "dump")[0] if dump else None
        self.submit_order(Attack(hex_id, self.get_formation_ids(*origins), dump_id), die)

    def lose_units(self, hex_id, specs):
        self.submit_order(Lose(self.get_unit_ids(hex_id, specs)))

    def retreat_to(self, destination):
        self.submit_order(Retreat(destination))

    def advance_from(self, *origins):
        self.submit_order(Advance(self.get_formation_ids(*origins)))

    def end_turn(self, times=1, die=6):
        for _ in range(times):
            self.submit_order(EndTurn(), die)

    def filter_events(self, event_type):
        return [event for event in self.events if isinstance(event, event_type)]

    @property
    def view(self):
        """The view of the awaited side."""
        return DESERT_WAR.get_view(self.public_state, self.public_state.pending_decision.side.seat)


def build_position(
    axis=(),
    allied=(),
    *,
    turn=1,
    active_side=AXIS,
    axis_controlled=(),
    options=(),
    unlimited_supply=True,
    empty_bases=False,
):
    """Return a driver for a position with the stacks `axis` and `allied`.

    Unless `empty_bases`, a "1-1-1" occupies each base that has no stack. `axis_controlled` lists
    the hexes that the Axis controls in addition to those that it occupies.
    """
    scenario, units, unit_positions = PACK.build_scenario(frozenset(options)), {}, {}
    for side, stacks in {AXIS: axis, ALLIED: allied}.items():
        garrison = {} if empty_bases else {scenario.bases[side]: "1-1-1"}
        for hex_id, specs in (garrison | dict(stacks)).items():
            for spec in specs.split():
                unit = _build_unit(f"{side}-{len(units)}", side, spec)
                units[unit.id] = unit
                if hex_id != OFF_MAP:
                    unit_positions[unit.id] = hex_id
    captured = {*axis_controlled, *dict(axis)} & scenario.initial_control.keys()
    scenario = replace(
        scenario,
        units=units,
        initial_control={**scenario.initial_control, **dict.fromkeys(sorted(captured), AXIS)},
        supply_range=dict.fromkeys(Side, 40) if unlimited_supply else scenario.supply_range,
    )
    pending = Asked(active_side, DecisionType.TURN)
    return DesertWarDriver(
        create_initial_state(scenario)._replace(
            positions=unit_positions, turn=turn, active_side=active_side, pending_decision=pending
        )
    )


def _build_unit(unit_id, side, spec):
    name, _, arrival_turn = spec.partition("@")
    if name in _SUPPORT_UNITS:
        kind, *factors = _SUPPORT_UNITS[name]
    else:
        factors = [int(factor) for factor in name.split("-")]
        kind = UnitKind.ARMOUR if factors[2] >= 7 else UnitKind.INFANTRY
    return Unit(
        unit_id, name, name, (), side, kind, Nation.BRITISH, *factors, int(arrival_turn or 0)
    )

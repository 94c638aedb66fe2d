"""Supply traces, and the plan by which the supply phase feeds the army and builds boxes."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.board import MP, OFF_MAP, TRIPOLI, find_paths
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.orders import PlanSupply
from engine.games.afrika.reducer import apply_event
from engine.games.afrika.rules import supply_allocation
from engine.games.afrika.rules.unit_lookup import require_location, require_units_in_play
from engine.games.afrika.rules.zones import get_supply_barriers, get_zones
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex

UNITS_PER_SUPPLY_POINT = supply_allocation.UNITS_PER_SUPPLY_POINT


class SupplyPlan(NamedTuple):
    """What the supply phase of a side would do if it began now."""

    boxes: tuple[e.BoxBuilt, ...]
    feedings: tuple[e.Feeding, ...]
    free_ids: UnitIds
    """Garrisons, and the units in Tripoli."""
    out_of_range_ids: UnitIds
    """The unfed units that no dump reaches."""
    unfed_ids: UnitIds
    """Every unit that loses a step: out of range, short of supply points, or withheld."""

    @property
    def cost(self) -> int:
        """In supply points."""
        return len(self.boxes) + len(self.feedings)


def compute_supply_area(state: PublicState, side: Side, source: Hex) -> Mapping[Hex, int]:
    """Return each location that a dump of `side` at `source` reaches, with the trace's cost."""
    return _trace_supply(state, side, source, get_supply_barriers(state, side))


def _trace_supply(
    state: PublicState, side: Side, source: Hex, barriers: frozenset[Hex]
) -> Mapping[Hex, int]:
    if source in barriers:
        return {}
    budget = state.get_allowances(side).supply_range * MP
    return find_paths(state.scenario.board, source, budget, barriers).costs


def compute_supply_plan(state: PublicState, side: Side) -> SupplyPlan:
    """Return the plan of `side`, under its instructions if it is the active side."""
    is_active = side is state.active_side
    instructions = state.turn_log.supply_instructions if is_active else e.SupplyPlanned()
    stocks, barriers = state.get_dumps(side), get_supply_barriers(state, side)
    areas = {dump: _trace_supply(state, side, dump, barriers) for dump in stocks}
    stocks = {at: points for at, points in stocks.items() if at not in instructions.spared_dumps}

    def list_sources(location: Hex) -> list[Hex]:
        return [dump for dump, points in stocks.items() if points and location in areas[dump]]

    boxes = []
    for site in instructions.boxes:
        if site in list_box_sites(state) and (sources := list_sources(site)):
            dump = max(sources, key=stocks.__getitem__)
            stocks[dump] -= 1
            boxes.append(e.BoxBuilt(side, site, dump))

    units = state.list_units(side)
    consumers = {
        unit.id: unit
        for unit in units
        if unit.supply_demand and state.positions[unit.id] != TRIPOLI
    }
    requests = [
        (unit, list_sources(state.positions[unit.id]))
        for unit in consumers.values()
        if unit.id not in instructions.unfed
    ]
    feedings = supply_allocation.allocate_supply(requests, stocks)
    fed_ids = {unit for feeding in feedings for unit in feeding.units}
    unfed_ids = tuple(unit for unit in consumers if unit not in fed_ids)
    return SupplyPlan(
        tuple(boxes),
        feedings,
        tuple(unit.id for unit in units if unit.id not in consumers),
        tuple(
            unit
            for unit in unfed_ids
            if not any(state.positions[unit] in area for area in areas.values())
        ),
        unfed_ids,
    )


def list_box_sites(state: PublicState) -> list[Hex]:
    """Return the hexes in which the active side could build a box, given a supply point."""
    side = state.active_side
    moved_ids = {unit for move in state.turn_log.moves for unit in move.units}
    excluded = {*get_zones(state, side.enemy), *state.scenario.terrain.fortresses, *state.boxes}
    return [
        location
        for location, stack in state.get_stacks(side).items()
        if location not in excluded
        and location not in OFF_MAP
        and not moved_ids.union(state.unsupplied_ids).issuperset(stack)
    ]


def with_instructions(state: PublicState, order: PlanSupply) -> PublicState:
    """Return `state` as if `order` were given, without validating it, to preview its plan."""
    return apply_event(state, _to_event(order))


def _to_event(order: PlanSupply) -> e.SupplyPlanned:
    return e.SupplyPlanned(tuple(dict.fromkeys(order.boxes)), order.unfed, order.spared_dumps)


def execute_supply_instructions(recorder: AfrikaRecorder, order: PlanSupply) -> None:
    """Record `order`. What it keeps of the earlier instructions may have become void."""
    state, side = recorder.state, recorder.state.active_side
    earlier = state.turn_log.supply_instructions
    if new_ids := tuple(unit for unit in order.unfed if unit not in earlier.unfed):
        require_units_in_play(state, side, new_ids)
    for dump in order.spared_dumps:
        if dump not in (*earlier.spared_dumps, *state.get_dumps(side)):
            raise IllegalOrderError(f"You have no dump at {require_location(state, dump)}.")
    recorder.record_event(_to_event(order))
    built = [box.location for box in compute_supply_plan(recorder.state, side).boxes]
    for site in order.boxes:
        if site not in (*earlier.boxes, *built):
            raise IllegalOrderError(
                f"No box can be built at {require_location(state, site)}. It needs a supplied, "
                "unmoved unit outside forts and enemy zones, and a supply point in range."
            )


def run_supply_phase(recorder: AfrikaRecorder) -> None:
    side = recorder.state.active_side
    plan = compute_supply_plan(recorder.state, side)
    for box in plan.boxes:
        recorder.record_event(box)
    recorder.record_event(e.Fed(side, plan.feedings, plan.out_of_range_ids, plan.unfed_ids))
    recorder.remove_steps(plan.unfed_ids, "attrition")

"""The supply net, and the effects on formations outside it."""

from collections.abc import Callable, Sequence

from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.events import SupplyJudged
from engine.games.desert_war.rules.zones import get_occupied_region, get_uncontrolled_region
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, Unit, UnitIds, UnitKind
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID


class _SupplyTracer:
    """Traces the supply net of `side` from its base and from `counters`."""

    def __init__(self, public_state: PublicState, side: Side, counters: Sequence[Unit]) -> None:
        scenario = public_state.scenario
        self._uncontrolled, self._range = (
            get_uncontrolled_region(public_state, side),
            scenario.supply_range[side],
        )
        self._unoccupied_by_enemy = scenario.terrain.land_region & ~get_occupied_region(
            public_state, side.enemy
        )
        self._relays = GRID.to_region(
            [public_state.positions[u.id] for u in counters if u.kind is UnitKind.HEADQUARTERS]
        )
        dumps = [public_state.positions[unit.id] for unit in counters if unit.kind is UnitKind.DUMP]
        self.net = self.extend_net(0, GRID.to_region([*dumps, scenario.bases[side]]))

    def extend_net(self, supplied: Region, sources: Region) -> Region:
        """Return `supplied` extended from `sources`.

        Only intermediate hexes must be uncontrolled.
        """
        sources, relays = sources & self._unoccupied_by_enemy, self._relays & ~supplied
        while sources:
            paths = GRID.flood_fill(sources, self._uncontrolled, self._range - 1)
            supplied |= paths | GRID.compute_zone(paths) & self._unoccupied_by_enemy
            sources, relays = relays & supplied, relays & ~supplied
        return supplied


def compute_supply_net(public_state: PublicState, side: Side) -> Region:
    """Return the region in which a formation of `side` would be in supply."""
    return _SupplyTracer(public_state, side, public_state.list_counters(side)).net


def list_unsupplied(public_state: PublicState, side: Side) -> UnitIds:
    """Return the formations of `side` that are out of supply, and so fight at half strength."""
    supplied = compute_supply_net(public_state, side)
    return tuple(
        u.id
        for u in public_state.list_formations(side)
        if not GRID.to_mask(public_state.positions[u.id]) & supplied
    )


def build_supply_predictor(public_state: PublicState, group: UnitIds) -> Callable[[Hex], UnitIds]:
    """Return a function that gives `list_unsupplied` with `group` moved to a given hex.

    The other counters' supply is traced only once.
    """
    units = [public_state.scenario.units[unit] for unit in group]
    side, kinds = units[0].side, {unit.kind for unit in units}
    tracer = _SupplyTracer(
        public_state,
        side,
        [unit for unit in public_state.list_counters(side) if unit.id not in group],
    )
    at_risk = [
        (unit.id, GRID.to_mask(public_state.positions[unit.id]))
        for unit in public_state.list_formations(side)
        if unit.id in group or not GRID.to_mask(public_state.positions[unit.id]) & tracer.net
    ]

    def predict_unsupplied(hex_id: Hex) -> UnitIds:
        mask = GRID.to_mask(hex_id)
        extends_net = UnitKind.DUMP in kinds or (
            UnitKind.HEADQUARTERS in kinds and mask & tracer.net
        )
        supplied = tracer.extend_net(tracer.net, mask) if extends_net and at_risk else tracer.net
        return tuple(
            unit
            for unit, current_mask in at_risk
            if not (mask if unit in group else current_mask) & supplied
        )

    return predict_unsupplied


def list_supply_eliminations(public_state: PublicState, side: Side) -> UnitIds:
    """Return the formations that would be eliminated if the turn of `side` ended now."""
    return tuple(
        unit
        for unit in list_unsupplied(public_state, side)
        if unit in public_state.unsupplied_last_turn
    )


def resolve_supply(recorder: DesertWarRecorder) -> None:
    side, unsupplied_last_turn = (
        recorder.public_state.active_side,
        recorder.public_state.unsupplied_last_turn,
    )
    unsupplied_ids = list_unsupplied(recorder.public_state, side)
    recorder.eliminate_units(
        side, tuple(unit for unit in unsupplied_ids if unit in unsupplied_last_turn), "supply"
    )
    recorder.record_event(
        SupplyJudged(
            side, tuple(unit for unit in unsupplied_ids if unit not in unsupplied_last_turn)
        )
    )

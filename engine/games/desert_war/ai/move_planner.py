"""The working state of a turn's plan: its moves, unassigned counters and supply."""

from collections.abc import Iterable

from engine.core.random_source import SeededRandomSource
from engine.games.desert_war.ai.evaluation import compute_hex_values
from engine.games.desert_war.ai.strategy_parameters import StrategyParameters
from engine.games.desert_war.ai.threats import ThreatMap
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.orders import Move
from engine.games.desert_war.rules import movement, supply
from engine.games.desert_war.rules.zones import count_formations_by_hex
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Unit, UnitKind
from engine.hexgrid.coordinates import Hex, compute_distance
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID

_UNUSED_RANDOM_SOURCE = SeededRandomSource(b"")


class MovePlanner:
    def __init__(self, public_state: PublicState, strategy: StrategyParameters) -> None:
        self.public_state, self.strategy, self.side = (
            public_state,
            strategy,
            public_state.active_side,
        )
        self.moves: list[Move] = []
        self.unassigned = {unit.id: unit for unit in movement.list_movable_units(public_state)}
        self.threats = ThreatMap(public_state, self.side)
        self.hex_values = compute_hex_values(public_state)
        self.assigned: dict[Hex, list[Unit]] = {}
        """The counters whose final hex is decided, by hex."""
        self._reach_by_unit = {
            unit: movement.compute_destinations(public_state, (unit,)) for unit in self.unassigned
        }
        self._net_by_dump_hex: dict[Hex, Region] = {}
        self.supplied = self.compute_net_from(public_state.scenario.bases[self.side])
        """The region that the base and the assigned dumps supply."""
        for unit in public_state.list_counters(self.side):
            if unit.id not in self.unassigned:
                self._record_assignment(unit, public_state.positions[unit.id])

    def list_unassigned_formations(self) -> list[Unit]:
        return [unit for unit in self.unassigned.values() if unit.is_formation]

    def list_unassigned_dumps(self) -> list[Unit]:
        return [unit for unit in self.unassigned.values() if unit.kind is UnitKind.DUMP]

    def get_reach(self, unit: Unit) -> Region:
        """Return the region in which the unassigned `unit` could end the turn, including its own
        hex.
        """
        return self._reach_by_unit[unit.id] | GRID.to_mask(self.public_state.positions[unit.id])

    def compute_full_hexes(self, group: list[Unit]) -> Region:
        formation_counts = count_formations_by_hex(self.public_state, self.side)
        formation_counts.subtract(self.public_state.positions[unit.id] for unit in group)
        return GRID.to_region(
            hex_id
            for hex_id, count in formation_counts.items()
            if count + len(group) > STACKING_LIMIT
        )

    def compute_suppliable_region(self) -> Region:
        suppliable = self.supplied
        for dump in self.list_unassigned_dumps():
            suppliable |= self.get_reach(dump)
        return suppliable

    def find_nearest_dump(self, hex_id: Hex, excluded: Iterable[Unit] = ()) -> Unit | None:
        candidates = [
            dump
            for dump in self.list_unassigned_dumps()
            if self.get_reach(dump) & GRID.to_mask(hex_id) and dump not in excluded
        ]
        return min(
            candidates,
            key=lambda dump: compute_distance(self.public_state.positions[dump.id], hex_id),
            default=None,
        )

    def compute_net_from(self, hex_id: Hex) -> Region:
        """Return the supply net of the base and one dump in `hex_id`, without headquarters."""
        if hex_id not in self._net_by_dump_hex:
            public_state, forces = self.public_state, self.public_state.scenario.forces[self.side]
            dump = next(unit for unit in forces if unit.kind is UnitKind.DUMP)
            enemy = {
                unit.id: public_state.positions[unit.id]
                for unit in public_state.list_formations(self.side.enemy)
            }
            self._net_by_dump_hex[hex_id] = supply.compute_supply_net(
                public_state._replace(positions={**enemy, dump.id: hex_id}), self.side
            )
        return self._net_by_dump_hex[hex_id]

    def assign_unit(self, unit: Unit, hex_id: Hex) -> None:
        """Assign `unit` to `hex_id`, with a dump if it is a formation that would be unsupplied."""
        if hex_id != self.public_state.positions[unit.id]:
            recorder, order = (
                DesertWarRecorder(self.public_state, _UNUSED_RANDOM_SOURCE),
                Move((unit.id,), hex_id),
            )
            movement.execute_move(recorder, order)
            self.public_state = recorder.public_state
            self.moves.append(order)
        del self.unassigned[unit.id]
        self._record_assignment(unit, hex_id)
        if (
            unit.is_formation
            and not GRID.to_mask(hex_id) & self.supplied
            and (dump := self.find_nearest_dump(hex_id))
        ):
            self.assign_unit(dump, hex_id)

    def _record_assignment(self, unit: Unit, hex_id: Hex) -> None:
        self.assigned.setdefault(hex_id, []).append(unit)
        if unit.kind is UnitKind.DUMP:
            self.supplied |= self.compute_net_from(hex_id)

"""The state of a game. Nothing is hidden, so the whole state is a `PublicState`."""

from collections.abc import Mapping

from engine.core.game import Outcome
from engine.core.record import Record
from engine.games.desert_war.events import Asked, EndReason, Fought, Moved
from engine.games.desert_war.scenario import Scenario
from engine.games.desert_war.units import Side, Unit, UnitIds


class TurnLog(Record, frozen=True):
    """The moves and battles of one side's turn, including retreats and advances."""

    moves: tuple[Moved, ...] = ()
    battles: tuple[Fought, ...] = ()


class PublicState(Record, frozen=True):
    scenario: Scenario
    positions: Mapping[str, int]
    """The hex of every counter on the map."""
    control: Mapping[int, Side]
    """The side that controls each base, fortress and victory-line hex."""
    pending_arrivals: UnitIds
    """Reinforcements yet to arrive, earliest first."""
    eliminated: UnitIds = ()
    """Formations and headquarters. An eliminated dump can arrive again."""
    unsupplied_last_turn: UnitIds = ()
    """Formations that ended their side's last turn out of supply."""
    turn: int = 0
    active_side: Side = Side.AXIS
    new_arrivals: UnitIds = ()
    """The counters that arrived this turn."""
    turn_log: TurnLog = TurnLog()
    previous_turn_log: TurnLog = TurnLog()
    """The other side's turn, just before this one."""
    battle: Fought | None = None
    """The battle whose losses, retreats or advance are unresolved."""
    roll_counts: tuple[int, int] = (0, 0)
    """How many battle dice each seat has rolled."""
    pending_decision: Asked | None = None
    outcome: Outcome | None = None
    end_reason: EndReason | None = None

    @property
    def moved_ids(self) -> set[str]:
        """The counters that have changed hex this turn."""
        return {unit for move in self.turn_log.moves for unit in move.units}

    @property
    def attacks(self) -> list[Fought]:
        """This turn's attacks. The first one ends movement."""
        return [battle for battle in self.turn_log.battles if battle.counts_as_attack]

    def get_next_turn(self, side: Side) -> int | None:
        """Return the next turn that `side` will begin, or None if the scenario ends first."""
        turn = self.turn if side.seat > self.active_side.seat else self.turn + 1
        return turn if turn <= self.scenario.turn_count else None

    def list_counters(self, side: Side) -> list[Unit]:
        """Return the counters of `side` on the map, in the pack's order."""
        return [unit for unit in self.scenario.forces[side] if unit.id in self.positions]

    def list_formations(self, side: Side) -> list[Unit]:
        return [unit for unit in self.scenario.formations[side] if unit.id in self.positions]

    def get_stack(self, hex_id: int) -> list[Unit]:
        """Return the counters in `hex_id`, which all belong to one side."""
        units = self.scenario.units
        return [
            units[unit_id] for unit_id, position in self.positions.items() if position == hex_id
        ]

    def get_stacks(self, side: Side) -> dict[int, list[Unit]]:
        stacks: dict[int, list[Unit]] = {}
        for unit in self.list_counters(side):
            stacks.setdefault(self.positions[unit.id], []).append(unit)
        return stacks


def create_initial_state(scenario: Scenario) -> PublicState:
    """Return the state before the set-up, which is recorded as events so that a replay shows it."""
    reinforcements = [unit for unit in scenario.units.values() if unit.arrival_turn]
    pending_arrivals = tuple(
        unit.id for unit in sorted(reinforcements, key=lambda unit: unit.arrival_turn)
    )
    return PublicState(
        scenario, positions={}, control=scenario.initial_control, pending_arrivals=pending_arrivals
    )

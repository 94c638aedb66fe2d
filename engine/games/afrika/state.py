"""The state of a game. Nothing is hidden, so the whole state is a `PublicState`."""

from collections.abc import Iterable, Mapping

from engine.core.game import Outcome
from engine.core.record import Record
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.scenario import Allowances, Dump, Scenario
from engine.games.afrika.units import Unit, UnitIds
from engine.hexgrid.coordinates import Hex


class OwedLoss(Record, frozen=True):
    """Steps that `units` have yet to lose."""

    side: Side
    units: UnitIds
    steps: int
    cause: e.LossCause


class Battle(Record, frozen=True):
    declaration: e.BattleBegan
    defender_air: int | None = None
    attacker_air: int | None = None
    roll: e.Fought | None = None
    owed_losses: tuple[OwedLoss, ...] = ()
    lost_steps: UnitIds = ()
    """A unit for each step lost so far."""
    retreated_ids: UnitIds = ()
    """The units whose retreat has been answered."""


class PhaseLog(Record, frozen=True):
    """What has happened in this phase. Counterattacks continue the combat phase's log."""

    origins: Mapping[str, Hex] = {}
    """Where each unit that has changed location started the phase."""
    spent: Mapping[str, int] = {}
    """The quarter movement points that each unit has used."""
    engaged_ids: UnitIds = ()
    finished_ids: UnitIds = ()
    """The units that have attacked, counterattacked, overrun or fired a barrage."""
    jumped_leaders: UnitIds = ()
    battles: tuple[e.BattleBegan, ...] = ()
    commitments: tuple[e.CounterattackCommitted, ...] = ()
    is_counterattack_offered: bool = False
    is_over: bool = False


class TurnLog(Record, frozen=True):
    """What the active side has left, and has done, in its turn."""

    trucks: int = 0
    """The quarter movement points left, for one supply point."""
    shipping: int | None = 0
    """None if it is unlimited."""
    replacements: int = 0
    port_capacities: Mapping[Hex, int | None] = {}
    """The arrivals that each open port can still take, or None if they are unlimited."""
    moves: tuple[e.Moved | e.Shipped, ...] = ()
    truck_runs: tuple[e.Trucked, ...] = ()
    rolls: tuple[e.Fought, ...] = ()
    supply_instructions: e.SupplyPlanned = e.SupplyPlanned()
    is_passing: bool = False
    """Whether the side passes in its remaining phases."""
    extension_refusals: tuple[Side, ...] = ()


class PublicState(Record, frozen=True):
    scenario: Scenario
    turn: int
    positions: Mapping[str, Hex]
    """The location of every unit in play."""
    steps: Mapping[str, int]
    """The steps of every unit that has arrived. An eliminated one has 0."""
    dumps: Mapping[Hex, Dump]
    boxes: Mapping[Hex, Side]
    control: Mapping[Hex, Side]
    """The last side through each place."""
    air: Mapping[Side, int]
    escorts: Mapping[str, str | None] = {}
    """The unit that each leader who has arrived accompanies."""
    absent_leaders: UnitIds = ()
    unsupplied_ids: UnitIds = ()
    """The units that were not fed in their side's last supply phase."""
    port_damage: Mapping[Hex, int] = {}
    """The capacity that each port loses in its owner's next turn."""
    has_half_point: bool = False
    """Whether half a supply point from Malta is held at the Axis base."""
    active_side: Side = Side.AXIS
    phase: e.Phase = e.Phase.MOVEMENT
    phase_log: PhaseLog = PhaseLog()
    turn_log: TurnLog = TurnLog()
    previous_turn_log: TurnLog = TurnLog()
    battle: Battle | None = None
    roll_count: int = 0
    """The rolls made for battles, barrages and dumps."""
    extenders: tuple[Side, ...] = ()
    """The sides that have extended the game."""
    pending_decision: e.Asked | None = None
    ending: e.Ended | None = None

    @property
    def outcome(self) -> Outcome | None:
        return self.ending.outcome if self.ending else None

    @property
    def moving_side(self) -> Side:
        """The side whose units may move in this phase."""
        return self.active_side.enemy if self.phase is e.Phase.REACTION else self.active_side

    def get_allowances(self, side: Side) -> Allowances:
        return self.scenario.allowances[side][self.turn]

    def list_units(self, side: Side) -> list[Unit]:
        """Return the units of `side` that are in play, in the pack's order."""
        units = self.scenario.units.values()
        return [unit for unit in units if unit.side is side and unit.id in self.positions]

    def get_stack(self, location: Hex) -> UnitIds:
        return tuple(unit for unit, position in self.positions.items() if position == location)

    def get_stacks(self, side: Side) -> dict[Hex, UnitIds]:
        return self.group_by_location(unit.id for unit in self.list_units(side))

    def group_by_location(self, unit_ids: Iterable[str]) -> dict[Hex, UnitIds]:
        """Return those of `unit_ids` that are in play, by location."""
        stacks: dict[Hex, UnitIds] = {}
        for unit_id in unit_ids:
            if location := self.positions.get(unit_id):
                stacks[location] = (*stacks.get(location, ()), unit_id)
        return stacks

    def list_survivors(self, unit_ids: UnitIds) -> UnitIds:
        return tuple(unit for unit in unit_ids if unit in self.positions)

    def get_dumps(self, side: Side) -> dict[Hex, int]:
        """Return the supply points of `side`, by location."""
        return {at: dump.points for at, dump in self.dumps.items() if dump.side is side}

    def list_leaders(self, unit_ids: UnitIds) -> UnitIds:
        """Return the leaders who are present with `unit_ids`."""
        return tuple(
            leader
            for leader, escort in self.escorts.items()
            if escort in unit_ids and leader not in self.absent_leaders
        )


def create_initial_state(scenario: Scenario) -> PublicState:
    """Return the state before the units are set up, which events record so a replay shows it."""
    return PublicState(
        scenario,
        scenario.first_turn,
        positions={},
        steps={},
        dumps=scenario.initial_dumps,
        boxes=scenario.initial_boxes,
        control=scenario.initial_control,
        air={side: scenario.allowances[side][scenario.first_turn].air for side in Side},
    )

"""The state of a battle: its public state, and the tokens that are hidden from everyone."""

from enum import StrEnum

from engine.core.game import Outcome
from engine.core.record import Record
from engine.games.solo_chq import events as e
from engine.games.solo_chq.pack import Pack
from engine.games.solo_chq.value_types import (
    GERMAN_DICE_COUNT,
    INITIAL_STAFF_ORDERS,
    LOST_POINTS,
    CommandGroup,
    CommandRoll,
    DiceChain,
    RangeBand,
    Sector,
    Side,
)


class BattlePhase(StrEnum):
    SET_UP = "set-up"
    ROLL = "roll"
    """Between turns, and before the first."""
    TURN = "turn"
    OVER = "over"


class Blind(Record, frozen=True):
    """One of the nine markers. A revealed group keeps its blind's number."""

    number: int
    sector: Sector
    band: RangeBand = RangeBand.OUT
    activated: bool = False
    hidden: bool = True
    group: CommandGroup | None = None
    """None while it is hidden, and for a dummy."""
    points: tuple[int, ...] = ()
    """The disruption points of each of the group's units."""

    @property
    def is_dummy(self) -> bool:
        """Whether the blind has been revealed as a dummy."""
        return not self.hidden and self.group is None

    @property
    def surviving_units(self) -> tuple[int, ...]:
        return tuple(unit for unit, points in enumerate(self.points) if points < LOST_POINTS)

    @property
    def is_on_table(self) -> bool:
        return self.hidden or bool(self.surviving_units)

    @property
    def disruption(self) -> int:
        """The highest disruption points of any surviving unit."""
        return max((self.points[unit] for unit in self.surviving_units), default=0)


class ArmyStatus(Record, frozen=True):
    units: int
    """The unit count at the start of the battle."""
    dice_count: int
    lost_count: int = 0
    loss_costs: tuple[int, ...] = ()
    """The D3 morale cost of each loss, in order. A retracted loss keeps its roll."""

    @property
    def initial_morale(self) -> int:
        return (self.units + 1) // 2 + self.dice_count

    @property
    def morale(self) -> int:
        """The current morale, which is 0 once every unit is lost."""
        remaining = self.initial_morale - sum(self.loss_costs[: self.lost_count])
        return max(remaining, 0) if self.lost_count < self.units else 0

    def add_loss(self, cost: int) -> ArmyStatus:
        """Return a copy with one more unit lost, at a morale cost of `cost`."""
        costs = (*self.loss_costs[: self.lost_count], cost, *self.loss_costs[self.lost_count + 1 :])
        return self._replace(lost_count=self.lost_count + 1, loss_costs=costs)

    def retract_loss(self) -> ArmyStatus:
        """Return a copy with one fewer unit lost."""
        return self._replace(lost_count=self.lost_count - 1)


class CommandDice(Record, frozen=True):
    """This turn's command dice."""

    german_roll: CommandRoll
    chains: tuple[DiceChain, ...]
    """The chains that the Germans have not yet played."""
    initiative: e.InitiativeSettled | None = None
    played_count: int = 0
    wild_spent: int = 0
    fire_call_count: int = 0
    """The number of fire missions called this turn."""

    @property
    def wild_count(self) -> int:
        """The number of unspent German wild dice."""
        gained = self.initiative.to_germans if self.initiative else 0
        return max(self.german_roll.sixes + gained - self.wild_spent, 0)

    @property
    def dice_left(self) -> int:
        if self.initiative is None or self.initiative.first is None:
            return 0
        return self.wild_count + sum(chain.length for chain in self.chains)


class PublicState(Record, frozen=True):
    pack: Pack
    force: tuple[CommandGroup, ...]
    fire_missions: int
    germans: ArmyStatus
    own: ArmyStatus
    """The player's army: the Commonwealth."""
    phase: BattlePhase = BattlePhase.SET_UP
    turn: int = 0
    """The turn in progress, or else the last one played."""
    blinds: tuple[Blind, ...] = ()
    """All nine once they are deployed, whether or not they are still on the table."""
    staff: int = INITIAL_STAFF_ORDERS
    command: CommandDice | None = None
    """None except during a turn."""
    chronicle: tuple[e.Event, ...] = ()
    """The events since the latest turn began."""
    outcome: Outcome | None = None
    broken_sides: tuple[Side, ...] = ()

    def get_army(self, side: Side) -> ArmyStatus:
        return self.germans if side is Side.AXIS else self.own

    def get_blind(self, number: int) -> Blind:
        return self.blinds[number - 1]

    @property
    def blinds_on_table(self) -> tuple[Blind, ...]:
        return tuple(blind for blind in self.blinds if blind.is_on_table)

    @property
    def unactivated_blinds(self) -> tuple[Blind, ...]:
        return tuple(blind for blind in self.blinds_on_table if not blind.activated)

    @property
    def zero_morale_sides(self) -> tuple[Side, ...]:
        """The sides that would lose if the turn ended now."""
        return tuple(side for side in Side if self.get_army(side).morale == 0)

    @property
    def broke_last_turn(self) -> bool:
        """Whether morale is 0 between turns. A loss reported then belongs to the previous turn."""
        return self.phase is BattlePhase.ROLL and self.turn > 0 and bool(self.zero_morale_sides)

    @property
    def max_reserves(self) -> int:
        """The number of Commonwealth units that may start off the table."""
        return self.own.units // 2


class State(Record, frozen=True):
    public_state: PublicState
    tokens: tuple[int, ...] = ()
    """The hidden token of each blind."""


def create_german_army(force: tuple[CommandGroup, ...]) -> ArmyStatus:
    return ArmyStatus(sum(len(group.units) for group in force), GERMAN_DICE_COUNT)


def create_initial_state(pack: Pack) -> State:
    force = tuple(CommandGroup(group.name, group.units) for group in pack.germans.groups)
    player_army = ArmyStatus(pack.commonwealth.units, pack.commonwealth.command_dice)
    return State(
        PublicState(pack, force, pack.germans.fire_missions, create_german_army(force), player_army)
    )

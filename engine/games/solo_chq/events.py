"""The events. They record every roll and result, so applying them needs no rule.

A roll is None where there was only one option, and so no die was rolled.
"""

from typing import Literal

from engine.core.codec import Codec
from engine.core.game import Outcome
from engine.core.record import Record
from engine.games.solo_chq.value_types import (
    ActivationPriority,
    CommandGroup,
    CommandRoll,
    DiceChain,
    DieRoll,
    GermanAction,
    Provocation,
    RangeBand,
    Sector,
    Side,
)

RevealCause = Literal["spotted", "fired"]
OpportunityFireReason = Literal["close", "activated", "not-activated", "blind", "out-of-range"]
"""Why opportunity fire occurs (the first two values) or does not."""


class Opened(Record, frozen=True):
    """Set-up begins, with the pack's forces."""


class Mustered(Record, frozen=True):
    force: tuple[CommandGroup, ...]
    fire_missions: int


class Counted(Record, frozen=True):
    units: int
    dice: int


class Shuffled(Record, frozen=True):
    tokens: tuple[int, ...]
    """The token of each blind. It is redacted to an empty tuple for every audience."""


class Deployed(Record, frozen=True):
    rolls: tuple[DieRoll, ...]
    sectors: tuple[Sector, ...]
    """Like `rolls`, it has one item for each blind."""


class TurnBegan(Record, frozen=True):
    turn: int
    german: CommandRoll
    chains: tuple[DiceChain, ...]


class InitiativeSettled(Record, frozen=True):
    own: CommandRoll
    first: Side | None
    """None if both commands failed, so that the turn can only be ended."""
    to_germans: int
    to_player: int
    """The wild dice that each side gains from the other's command failure."""
    corrected: bool = False


class ChainDrawn(Record, frozen=True):
    chain: DiceChain
    """Its face is 6 if it consists of the remaining wild dice."""
    roll: DieRoll | None


class StaffBought(Record, frozen=True):
    roll: DieRoll | None
    """None if the dice had nothing to activate."""
    orders: int
    """0 if the roll failed."""
    dice: int


class WildWeighed(Record, frozen=True):
    """The roll for whether a wild die is added to the chain."""

    roll: DieRoll
    used: bool


class StaffWeighed(Record, frozen=True):
    """The roll for whether a staff order is added to the chain, as a wild die."""

    roll: DieRoll
    used: bool


class SectorChosen(Record, frozen=True):
    sector: Sector
    among: tuple[Sector, ...]
    roll: DieRoll | None
    spilled: bool
    """Whether the dice remain from a sector that has nothing left to activate."""


class Ordered(Record, frozen=True):
    """One die activates a blind or group. `hidden`, `band` and `disruption` give the reason."""

    blind: int
    priority: ActivationPriority
    tie: DieRoll | None
    """The tie-break roll among blinds of equal priority."""
    hidden: bool
    band: RangeBand
    disruption: int
    action: GermanAction
    roll: DieRoll | None
    """The roll that chose the action."""
    no_call: DieRoll | None = None
    """The preceding roll for a call for fire, if it failed."""


class DiceLapsed(Record, frozen=True):
    """Dice are discarded because nothing was left to activate."""

    dice: int


class Revealed(Record, frozen=True):
    """A blind is revealed. A dummy that was to fire is removed instead of firing."""

    blind: int
    token: int
    group: CommandGroup | None
    """None for a dummy."""
    cause: RevealCause


class RangeReported(Record, frozen=True):
    blind: int
    band: RangeBand


class SectorReported(Record, frozen=True):
    blind: int
    sector: Sector


class Disrupted(Record, frozen=True):
    blind: int
    unit: int
    points: int
    before: int


class Provoked(Record, frozen=True):
    blind: int
    by: Provocation
    band: RangeBand
    fires: bool
    reason: OpportunityFireReason


class UnitLost(Record, frozen=True):
    side: Side
    cost: int
    """The morale cost: a D3 roll."""
    morale: int
    """The remaining morale."""


class LossTakenBack(Record, frozen=True):
    side: Side
    cost: int
    morale: int


class TurnEnded(Record, frozen=True):
    turn: int
    german_morale: int
    own_morale: int


class Ended(Record, frozen=True):
    outcome: Outcome
    broken: tuple[Side, ...]
    """Empty if the battle was terminated outside its rules."""


Event = (
    Opened
    | Mustered
    | Counted
    | Shuffled
    | Deployed
    | TurnBegan
    | InitiativeSettled
    | ChainDrawn
    | StaffBought
    | WildWeighed
    | StaffWeighed
    | SectorChosen
    | Ordered
    | DiceLapsed
    | Revealed
    | RangeReported
    | SectorReported
    | Disrupted
    | Provoked
    | UnitLost
    | LossTakenBack
    | TurnEnded
    | Ended
)

EVENTS: Codec[Event] = Codec(
    {
        "opened/1": Opened,
        "mustered/1": Mustered,
        "counted/1": Counted,
        "shuffled/1": Shuffled,
        "deployed/1": Deployed,
        "turn-began/1": TurnBegan,
        "initiative-settled/1": InitiativeSettled,
        "chain-drawn/1": ChainDrawn,
        "staff-bought/1": StaffBought,
        "wild-weighed/1": WildWeighed,
        "staff-weighed/1": StaffWeighed,
        "sector-chosen/1": SectorChosen,
        "ordered/1": Ordered,
        "dice-lapsed/1": DiceLapsed,
        "revealed/1": Revealed,
        "range-reported/1": RangeReported,
        "sector-reported/1": SectorReported,
        "disrupted/1": Disrupted,
        "provoked/1": Provoked,
        "unit-lost/1": UnitLost,
        "loss-taken-back/1": LossTakenBack,
        "turn-ended/1": TurnEnded,
        "ended/1": Ended,
    }
)

"""The orders that a seat can submit. A location is a hex or an off-map box."""

from engine.core.codec import Codec
from engine.core.record import Record
from engine.games.afrika.units import UnitIds


class Move(Record, frozen=True):
    """Moves units of one hex by the cheapest path. They may move again with what they have left."""

    units: UnitIds
    to: int
    enters_dump: bool = False
    """Must be true if `to` holds an enemy dump, whose die commits the draft."""


class Truck(Record, frozen=True):
    origin: int
    to: int
    points: int


class Ship(Record, frozen=True):
    origin: int
    to: int
    points: int = 0
    units: UnitIds = ()


class AssignLeader(Record, frozen=True):
    leader: str
    escort: str


class Replace(Record, frozen=True):
    """Restores one step, or returns an eliminated unit to its base."""

    unit: str


class CallUp(Record, frozen=True):
    """Brings a reinforcement early, one step down."""

    unit: str


class RaidMalta(Record, frozen=True):
    air: int


class PlanSupply(Record, frozen=True):
    """Replaces the instructions for this turn's supply phase. By default everyone is fed."""

    boxes: tuple[int, ...] = ()
    """The hexes in which to build boxes."""
    unfed: UnitIds = ()
    """The units on which no supply is to be spent."""
    spared_dumps: tuple[int, ...] = ()


class Overrun(Record, frozen=True):
    at: int
    units: UnitIds
    via: int
    """The hex to which `units` move first, which may be their own."""
    air: int | None = None
    """As for `Attack`."""


class Attack(Record, frozen=True):
    """An attack, a counterattack or a commitment to one, according to the pending decision."""

    at: int
    units: UnitIds
    air: int | None = None
    """The air points to use, or None to choose them after the defender. A commitment has None."""


class Barrage(Record, frozen=True):
    port: int
    artillery: str | None = None
    """None to use an air point."""


class EndPhase(Record, frozen=True):
    """Ends a phase, or declines to make any more counterattacks for now."""


class EndTurn(Record, frozen=True):
    """Ends this phase and passes in the rest of the side's own phases."""


class CommitAir(Record, frozen=True):
    air: int


class Lose(Record, frozen=True):
    units: UnitIds
    """A unit for each step, so one may be repeated."""


class Retreat(Record, frozen=True):
    to: int
    """The stack's own hex to stand and lose steps instead."""


class Advance(Record, frozen=True):
    destinations: tuple[tuple[str, int], ...] = ()
    """Each advancing unit with its hex. Empty to decline."""


class Extend(Record, frozen=True):
    is_accepted: bool


Order = (
    Move
    | Truck
    | Ship
    | AssignLeader
    | Replace
    | CallUp
    | RaidMalta
    | PlanSupply
    | Overrun
    | Attack
    | Barrage
    | EndPhase
    | EndTurn
    | CommitAir
    | Lose
    | Retreat
    | Advance
    | Extend
)

ORDERS: Codec[Order] = Codec(
    {
        "move/1": Move,
        "truck/1": Truck,
        "ship/1": Ship,
        "assign-leader/1": AssignLeader,
        "replace/1": Replace,
        "call-up/1": CallUp,
        "raid-malta/1": RaidMalta,
        "plan-supply/1": PlanSupply,
        "overrun/1": Overrun,
        "attack/1": Attack,
        "barrage/1": Barrage,
        "end-phase/1": EndPhase,
        "end-turn/1": EndTurn,
        "commit-air/1": CommitAir,
        "lose/1": Lose,
        "retreat/1": Retreat,
        "advance/1": Advance,
        "extend/1": Extend,
    }
)

"""The events of a game. Each carries the facts that an account needs to explain it."""

from enum import StrEnum
from typing import Literal

from engine.core.codec import Codec
from engine.core.game import Outcome
from engine.core.record import Record
from engine.core.sides import Side
from engine.games.afrika.combat_table import CombatResult
from engine.games.afrika.units import UnitIds


class Phase(StrEnum):
    MOVEMENT = "movement"
    COMBAT = "combat"
    COUNTERATTACK = "counterattack"
    REACTION = "reaction"
    EXPLOITATION = "exploitation"
    SUPPLY = "supply"


class DecisionType(StrEnum):
    MOVE = "move"
    COMBAT = "combat"
    EXPLOIT = "exploit"
    REACT = "react"
    COUNTERATTACK = "counterattack"
    COMMIT = "commit"
    AIR = "air"
    LOSE = "lose"
    RETREAT = "retreat"
    ADVANCE = "advance"
    EXTEND = "extend"


class BattleType(StrEnum):
    ATTACK = "attack"
    OVERRUN = "overrun"
    COUNTERATTACK = "counterattack"


ShiftReason = Literal["leader", "artillery", "air", "division", "combined-arms", "hills"]
MultiplierReason = Literal["fort", "box", "city"]
LossCause = Literal["combat", "retreat", "garrison", "stacking", "attrition"]
ArrivalCause = Literal["set-up", "scheduled", "early", "rebuilt"]


class Shift(Record, frozen=True):
    reason: ShiftReason
    columns: int
    """Positive in the attacker's favour."""


class Odds(Record, frozen=True):
    """How a battle's column is derived. A column is an index into `COLUMN_NAMES`."""

    attack: float
    """After losses, supply and passes."""
    defence: float
    """After losses, supply and `multipliers`."""
    multipliers: tuple[tuple[MultiplierReason, int], ...]
    uphill_ids: UnitIds
    downhill_ids: UnitIds
    """The attackers that cross a pass."""
    base_column: int
    shifts: tuple[Shift, ...]
    net_shift: int
    """The sum of `shifts`, within the limit."""
    column: int


class Feeding(Record, frozen=True):
    """One supply point from `dump`, and the units that it feeds."""

    dump: int
    units: UnitIds


class Asked(Record, frozen=True):
    side: Side
    question: DecisionType


class TurnBegan(Record, frozen=True):
    turn: int
    side: Side


class PhaseBegan(Record, frozen=True):
    phase: Phase
    engaged_ids: UnitIds = ()
    """The moving side's units that start the phase in an enemy zone."""


class PhaseEnded(Record, frozen=True):
    ends_turn: bool = False
    """Whether the side also passes in its remaining phases."""


class Arrived(Record, frozen=True):
    side: Side
    location: int
    steps: tuple[tuple[str, int], ...]
    """Each unit, with its steps."""
    cause: ArrivalCause


class SupplyArrived(Record, frozen=True):
    side: Side
    location: int
    points: int


class BaseBlocked(Record, frozen=True):
    """The enemy holds the base, so no supply arrives and `units` wait."""

    side: Side
    units: UnitIds


class MaltaRaided(Record, frozen=True):
    air: int
    points: int
    has_half_point: bool
    """Whether half a supply point is held over."""


class Replaced(Record, frozen=True):
    side: Side
    unit: str


class LeaderAssigned(Record, frozen=True):
    leader: str
    escort: str | None
    """None if he has no unit left to join."""
    cause: Literal["arrived", "changed", "jumped", "stranded"]


class LeaderRolled(Record, frozen=True):
    leader: str
    dice: tuple[int, int]
    is_absent: bool


class Moved(Record, frozen=True):
    side: Side
    units: UnitIds
    path: tuple[int, ...]
    """Includes the origin."""
    move_type: Literal["march", "retreat", "advance"]
    cost: int = 0
    """In quarter movement points."""


class Trucked(Record, frozen=True):
    side: Side
    path: tuple[int, ...]
    points: int
    cost: int
    """In quarter movement points, for all of `points`."""


class Shipped(Record, frozen=True):
    side: Side
    origin: int
    to: int
    points: int
    units: UnitIds


class Took(Record, frozen=True):
    side: Side
    location: int


class DumpEntered(Record, frozen=True):
    side: Side
    location: int
    die: int
    points: int
    captured_points: int


class Barraged(Record, frozen=True):
    side: Side
    port: int
    artillery: str | None
    die: int
    is_hit: bool


class BattleBegan(Record, frozen=True):
    side: Side
    battle_type: BattleType
    at: int
    attackers: UnitIds
    defenders: UnitIds
    planned_air: int | None = None
    """The attacker's air points, if they were chosen with the attack."""


class AirCommitted(Record, frozen=True):
    side: Side
    air: int


class Fought(Record, frozen=True):
    side: Side
    at: int
    odds: Odds
    dice: tuple[int, int]
    result: CombatResult


class StepsLost(Record, frozen=True):
    side: Side
    units: UnitIds
    """A unit for each step."""
    eliminated_ids: UnitIds
    cause: LossCause


class RetreatChosen(Record, frozen=True):
    """A stack's answer to a retreat result. If it moves, `Moved` follows."""

    side: Side
    units: UnitIds
    unretreated_count: int
    zone_count: int
    """The hexes not retreated, and the enemy-zone hexes entered. Each costs a step."""


class BattleEnded(Record, frozen=True):
    pass


class CounterattackCommitted(Record, frozen=True):
    side: Side
    at: int
    units: UnitIds


class CommitmentLapsed(Record, frozen=True):
    side: Side
    at: int


class CounterattacksDeclined(Record, frozen=True):
    side: Side


class SupplyPlanned(Record, frozen=True):
    boxes: tuple[int, ...] = ()
    unfed: UnitIds = ()
    spared_dumps: tuple[int, ...] = ()


class BoxBuilt(Record, frozen=True):
    side: Side
    location: int
    dump: int


class BoxAbandoned(Record, frozen=True):
    side: Side
    location: int


class Fed(Record, frozen=True):
    side: Side
    feedings: tuple[Feeding, ...]
    out_of_range_ids: UnitIds
    """The unfed units that no dump reaches."""
    unfed_ids: UnitIds


class LengthRolled(Record, frozen=True):
    die: int
    is_extended: bool


class ExtensionAnswered(Record, frozen=True):
    side: Side
    is_accepted: bool


class Advised(Record, frozen=True):
    """The adjutant's note. `reason` is the value of the policy that it applied."""

    side: Side
    question: DecisionType
    reason: str


class Ended(Record, frozen=True):
    outcome: Outcome
    title: str | None = None
    """The title of the victory condition, if one was met."""
    holders: tuple[tuple[int, Side | None], ...] = ()
    """For whom each victory place counts. Empty if the game was terminated."""


Event = (
    Asked
    | TurnBegan
    | PhaseBegan
    | PhaseEnded
    | Arrived
    | SupplyArrived
    | BaseBlocked
    | MaltaRaided
    | Replaced
    | LeaderAssigned
    | LeaderRolled
    | Moved
    | Trucked
    | Shipped
    | Took
    | DumpEntered
    | Barraged
    | BattleBegan
    | AirCommitted
    | Fought
    | StepsLost
    | RetreatChosen
    | BattleEnded
    | CounterattackCommitted
    | CommitmentLapsed
    | CounterattacksDeclined
    | SupplyPlanned
    | BoxBuilt
    | BoxAbandoned
    | Fed
    | LengthRolled
    | ExtensionAnswered
    | Advised
    | Ended
)

EVENTS: Codec[Event] = Codec(
    {
        "asked/1": Asked,
        "turn-began/1": TurnBegan,
        "phase-began/1": PhaseBegan,
        "phase-ended/1": PhaseEnded,
        "arrived/1": Arrived,
        "supply-arrived/1": SupplyArrived,
        "base-blocked/1": BaseBlocked,
        "malta-raided/1": MaltaRaided,
        "replaced/1": Replaced,
        "leader-assigned/1": LeaderAssigned,
        "leader-rolled/1": LeaderRolled,
        "moved/1": Moved,
        "trucked/1": Trucked,
        "shipped/1": Shipped,
        "took/1": Took,
        "dump-entered/1": DumpEntered,
        "barraged/1": Barraged,
        "battle-began/1": BattleBegan,
        "air-committed/1": AirCommitted,
        "fought/1": Fought,
        "steps-lost/1": StepsLost,
        "retreat-chosen/1": RetreatChosen,
        "battle-ended/1": BattleEnded,
        "counterattack-committed/1": CounterattackCommitted,
        "commitment-lapsed/1": CommitmentLapsed,
        "counterattacks-declined/1": CounterattacksDeclined,
        "supply-planned/1": SupplyPlanned,
        "box-built/1": BoxBuilt,
        "box-abandoned/1": BoxAbandoned,
        "fed/1": Fed,
        "length-rolled/1": LengthRolled,
        "extension-answered/1": ExtensionAnswered,
        "advised/1": Advised,
        "ended/1": Ended,
    }
)

"""The campaign's events. Only `Drafted` and `Ordered` are secret."""

from dataclasses import dataclass

from engine.core.codec import Codec
from engine.core.game import Outcome, Seat
from engine.games.gazala.battles import (
    Battle,
    BattleResult,
    ChartShift,
    SettlementMethod,
    SettlementRoll,
)
from engine.games.gazala.forces import Company, MarchPlan, Side
from engine.games.gazala.state import Aftermath, TurnRecord, Verdict


@dataclass(frozen=True, slots=True)
class Opened:
    """The muster has begun."""

    limit: int


@dataclass(frozen=True, slots=True)
class Enlisted:
    seat: Seat
    side: Side


@dataclass(frozen=True, slots=True)
class Appointed:
    deputy: Seat


@dataclass(frozen=True, slots=True)
class Retired:
    seat: Seat


@dataclass(frozen=True, slots=True)
class Succeeded:
    """The seat `organiser` has replaced the previous organiser."""

    organiser: Seat


@dataclass(frozen=True, slots=True)
class LimitSet:
    points: int


@dataclass(frozen=True, slots=True)
class Linked:
    mission: str
    url: str


@dataclass(frozen=True, slots=True)
class Registered:
    seat: Seat
    company: Company


@dataclass(frozen=True, slots=True)
class Withdrew:
    seat: Seat
    name: str


@dataclass(frozen=True, slots=True)
class Deployed:
    """A `zone` of None means that a change of companies has returned the force to reserve."""

    seat: Seat
    zone: str | None


@dataclass(frozen=True, slots=True)
class TurnBegan:
    turn: int


@dataclass(frozen=True, slots=True)
class Drafted:
    seat: Seat
    plan: MarchPlan


@dataclass(frozen=True, slots=True)
class Ordered:
    seat: Seat
    side: Side
    plan: MarchPlan


@dataclass(frozen=True, slots=True)
class Readied:
    """The seat has sent its first orders of the turn."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Reorganized:
    seat: Seat
    side: Side
    company: Company
    cost: int


@dataclass(frozen=True, slots=True)
class Resolved:
    """All of the turn's orders have been executed."""

    record: TurnRecord


@dataclass(frozen=True, slots=True)
class Clashed:
    """A battle has been created, with its initial briefing."""

    battle: Battle


@dataclass(frozen=True, slots=True)
class Adjusted:
    """`seat` is None if the side had no choice, or an official passed for it."""

    battle: int
    side: Side
    seat: Seat | None
    shift: ChartShift
    row: int
    column: int
    cost: int


@dataclass(frozen=True, slots=True)
class ElectionOffered:
    battle: int
    mission: str


@dataclass(frozen=True, slots=True)
class Hurried:
    battle: int
    official: Seat


@dataclass(frozen=True, slots=True)
class Briefed:
    """The briefing is final."""

    battle: int
    mission: str


@dataclass(frozen=True, slots=True)
class Substituted:
    """`seat` plays the battle in place of a retired teammate."""

    battle: int
    side: Side
    seat: Seat
    company: Company


@dataclass(frozen=True, slots=True)
class Reported:
    battle: int
    side: Side
    result: BattleResult


@dataclass(frozen=True, slots=True)
class Disputed:
    battle: int
    side: Side


@dataclass(frozen=True, slots=True)
class DieOffered:
    battle: int
    side: Side
    willing: bool


@dataclass(frozen=True, slots=True)
class Settled:
    """A result is final, or replaces an earlier one. `vp` is (Axis, Commonwealth)."""

    battle: int
    seat: Seat
    manner: SettlementMethod
    result: BattleResult
    vp: tuple[int, int]
    rolls: tuple[SettlementRoll, ...] = ()


@dataclass(frozen=True, slots=True)
class Reopened:
    """A correction has changed the winner: `turn` ends again, and later orders are discarded."""

    turn: int


@dataclass(frozen=True, slots=True)
class TurnEnded:
    turn: int
    aftermath: Aftermath


@dataclass(frozen=True, slots=True)
class VerdictReached:
    """The campaign is decided, unless a result is corrected before it is closed."""

    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Accepted:
    side: Side


@dataclass(frozen=True, slots=True)
class Ended:
    verdict: Verdict
    outcome: Outcome


Event = (
    Opened
    | Enlisted
    | Appointed
    | Retired
    | Succeeded
    | LimitSet
    | Linked
    | Registered
    | Withdrew
    | Deployed
    | TurnBegan
    | Drafted
    | Ordered
    | Readied
    | Reorganized
    | Resolved
    | Clashed
    | Adjusted
    | ElectionOffered
    | Hurried
    | Briefed
    | Substituted
    | Reported
    | Disputed
    | DieOffered
    | Settled
    | Reopened
    | TurnEnded
    | VerdictReached
    | Accepted
    | Ended
)


EVENTS: Codec[Event] = Codec(
    {
        "opened/1": Opened,
        "enlisted/1": Enlisted,
        "appointed/1": Appointed,
        "retired/1": Retired,
        "succeeded/1": Succeeded,
        "limit-set/1": LimitSet,
        "linked/1": Linked,
        "registered/1": Registered,
        "withdrew/1": Withdrew,
        "deployed/1": Deployed,
        "turn-began/1": TurnBegan,
        "drafted/1": Drafted,
        "ordered/1": Ordered,
        "readied/1": Readied,
        "reorganized/1": Reorganized,
        "resolved/1": Resolved,
        "clashed/1": Clashed,
        "adjusted/1": Adjusted,
        "election-offered/1": ElectionOffered,
        "hurried/1": Hurried,
        "briefed/1": Briefed,
        "substituted/1": Substituted,
        "reported/1": Reported,
        "disputed/1": Disputed,
        "die-offered/1": DieOffered,
        "settled/1": Settled,
        "reopened/1": Reopened,
        "turn-ended/1": TurnEnded,
        "verdict-reached/1": VerdictReached,
        "accepted/1": Accepted,
        "ended/1": Ended,
    }
)

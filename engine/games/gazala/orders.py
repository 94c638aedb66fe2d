"""The campaign's orders. Zones, types, nationalities and missions may be raw user input."""

from dataclasses import dataclass

from engine.core.codec import Codec
from engine.core.game import Seat
from engine.games.gazala.battles import BattleResult, ChartShift


@dataclass(frozen=True, slots=True)
class Enlist:
    side: str


@dataclass(frozen=True, slots=True)
class Appoint:
    deputy: Seat


@dataclass(frozen=True, slots=True)
class HandOver:
    successor: Seat


@dataclass(frozen=True, slots=True)
class Retire:
    pass


@dataclass(frozen=True, slots=True)
class SetLimit:
    points: int


@dataclass(frozen=True, slots=True)
class Link:
    """Set the URL of `mission`, or remove it if `url` is empty."""

    mission: str
    url: str


@dataclass(frozen=True, slots=True)
class Register:
    """Add a company. Before the start, it replaces one of the same name."""

    name: str
    arm: str
    points: int
    nationality: str


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Remove a company, before the start."""

    name: str


@dataclass(frozen=True, slots=True)
class Deploy:
    zone: str


@dataclass(frozen=True, slots=True)
class Start:
    pass


@dataclass(frozen=True, slots=True)
class March:
    """Draft a march. If `start` is None, the force's own zone is preferred as the start."""

    turn: int
    to: str
    start: str | None = None


@dataclass(frozen=True, slots=True)
class Hold:
    """Draft a hold."""

    turn: int


@dataclass(frozen=True, slots=True)
class Send:
    """Send the draft. With no draft and nothing sent yet, it sends a hold."""

    turn: int


@dataclass(frozen=True, slots=True)
class TimeUp:
    pass


@dataclass(frozen=True, slots=True)
class Reorganize:
    """Spend 5 VP to change the type and points of a registered company."""

    turn: int
    name: str
    arm: str
    points: int


@dataclass(frozen=True, slots=True)
class Adjust:
    battle: int
    shift: ChartShift


@dataclass(frozen=True, slots=True)
class Elect:
    """Accept or decline the Scout or Recon mission that is offered to a recon attacker."""

    battle: int
    accept: bool


@dataclass(frozen=True, slots=True)
class Report:
    battle: int
    result: BattleResult


@dataclass(frozen=True, slots=True)
class Confirm:
    """Confirm a report. `result` repeats it, so a report that has since changed is rejected."""

    battle: int
    result: BattleResult


@dataclass(frozen=True, slots=True)
class Dispute:
    battle: int


@dataclass(frozen=True, slots=True)
class OfferDie:
    """Offer or agree to settle by a die roll, or retract the offer if `willing` is False."""

    battle: int
    willing: bool = True


@dataclass(frozen=True, slots=True)
class Hurry:
    """An official passes for each player whose briefing decision is pending."""

    battle: int


@dataclass(frozen=True, slots=True)
class Settle:
    """An official sets the result. If `result` is None, it is decided by dice."""

    battle: int
    result: BattleResult | None


@dataclass(frozen=True, slots=True)
class Correct:
    battle: int
    result: BattleResult


@dataclass(frozen=True, slots=True)
class Close:
    """Accept the verdict. Closing requires an official, or a player of each side."""

    turn: int


Order = (
    Enlist
    | Appoint
    | HandOver
    | Retire
    | SetLimit
    | Link
    | Register
    | Withdraw
    | Deploy
    | Start
    | March
    | Hold
    | Send
    | TimeUp
    | Reorganize
    | Adjust
    | Elect
    | Report
    | Confirm
    | Dispute
    | OfferDie
    | Hurry
    | Settle
    | Correct
    | Close
)


ORDERS: Codec[Order] = Codec(
    {
        "enlist/1": Enlist,
        "appoint/1": Appoint,
        "hand-over/1": HandOver,
        "retire/1": Retire,
        "set-limit/1": SetLimit,
        "link/1": Link,
        "register/1": Register,
        "withdraw/1": Withdraw,
        "deploy/1": Deploy,
        "start/1": Start,
        "march/1": March,
        "hold/1": Hold,
        "send/1": Send,
        "time-up/1": TimeUp,
        "reorganize/1": Reorganize,
        "adjust/1": Adjust,
        "elect/1": Elect,
        "report/1": Report,
        "confirm/1": Confirm,
        "dispute/1": Dispute,
        "offer-die/1": OfferDie,
        "hurry/1": Hurry,
        "settle/1": Settle,
        "correct/1": Correct,
        "close/1": Close,
    }
)

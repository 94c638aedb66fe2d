"""The game's events. They record every roll and result, so applying them needs no rule."""

from enum import StrEnum
from typing import Literal

from engine.core.codec import Codec
from engine.core.game import Outcome
from engine.core.record import Record
from engine.games.desert_war.rules.odds import CombatResult, Odds
from engine.games.desert_war.units import Side, UnitIds

MoveType = Literal["march", "sea", "retreat", "advance"]
EliminationCause = Literal["battle", "trapped", "supply", "overrun", "spent"]
DefenceDoubling = Literal["fortress", "escarpment"]
EndReason = Literal["base", "army", "front", "halted"]


class DecisionType(StrEnum):
    TURN = "turn"
    LOSE = "lose"
    RETREAT = "retreat"
    ADVANCE = "advance"


class Asked(Record, frozen=True):
    side: Side
    question: DecisionType


class TurnBegan(Record, frozen=True):
    turn: int
    side: Side


class ConvoySailed(Record, frozen=True):
    side: Side
    die: int
    sunk: bool


class Arrived(Record, frozen=True):
    side: Side
    units: UnitIds
    at: int


class Moved(Record, frozen=True):
    side: Side
    units: UnitIds
    origin: int
    to: int
    manner: MoveType = "march"


class Took(Record, frozen=True):
    """Control of a base, a fortress or a victory-line hex passed to `side`."""

    side: Side
    at: int


class Fought(Record, frozen=True):
    """An attack and its result. Factors include supply and terrain modifiers."""

    side: Side
    at: int
    origins: tuple[int, ...]
    attackers: dict[str, float]
    defenders: dict[str, float]
    doubling: DefenceDoubling | None
    odds: Odds
    die: int | None
    """None for an automatic defeat, and when a dump was spent."""
    dump: str | None
    result: CombatResult

    @property
    def attack(self) -> float:
        return sum(self.attackers.values())

    @property
    def defence(self) -> float:
        return sum(self.defenders.values())

    @property
    def counts_as_attack(self) -> bool:
        """False for an automatic defeat, which is not counted as an attack."""
        return self.die is not None or self.dump is not None


class Eliminated(Record, frozen=True):
    side: Side
    units: UnitIds
    cause: EliminationCause


class BattleEnded(Record, frozen=True):
    pass


class SupplyJudged(Record, frozen=True):
    """The formations that ended their first consecutive turn out of supply."""

    side: Side
    unsupplied: UnitIds


class Advised(Record, frozen=True):
    """The adjutant's note, which is visible only to `side`."""

    side: Side
    reason: str
    """The value of the `RetreatPolicy` or `LossPolicy` that was applied."""


class Ended(Record, frozen=True):
    outcome: Outcome
    ground: EndReason


Event = (
    Asked
    | TurnBegan
    | ConvoySailed
    | Arrived
    | Moved
    | Took
    | Fought
    | Eliminated
    | BattleEnded
    | SupplyJudged
    | Advised
    | Ended
)

EVENTS: Codec[Event] = Codec(
    {
        "asked/1": Asked,
        "turn-began/1": TurnBegan,
        "convoy-sailed/1": ConvoySailed,
        "arrived/1": Arrived,
        "moved/1": Moved,
        "took/1": Took,
        "fought/1": Fought,
        "eliminated/1": Eliminated,
        "battle-ended/1": BattleEnded,
        "supply-judged/1": SupplyJudged,
        "advised/1": Advised,
        "ended/1": Ended,
    }
)

"""The player's orders. Blinds are numbered from 1, and a group's units are indexed from 0."""

from dataclasses import dataclass

from engine.core.codec import Codec
from engine.games.solo_chq.value_types import CommandGroup, Provocation, RangeBand, Sector


@dataclass(frozen=True, slots=True)
class Muster:
    """In set-up, replace the German force."""

    force: tuple[CommandGroup, ...]
    fire_missions: int | None = None
    """The number that the Germans may call each turn. None keeps the current value."""


@dataclass(frozen=True, slots=True)
class Count:
    """Set or correct the initial size of the Commonwealth force. It is legal until the end."""

    units: int
    dice: int


@dataclass(frozen=True, slots=True)
class Deploy:
    """Accept both forces and place the blinds, once the Commonwealth is deployed."""


@dataclass(frozen=True, slots=True)
class RollForMe:
    """Begin a turn, with the Commonwealth's command dice rolled by the bot."""


@dataclass(frozen=True, slots=True)
class ReportDice:
    """Begin a turn, with the Commonwealth's command dice rolled on the table."""

    ones: int
    sixes: int


@dataclass(frozen=True, slots=True)
class CorrectDice:
    ones: int
    sixes: int


@dataclass(frozen=True, slots=True)
class NextChain:
    """Play the next German chain, after the player has played one or has none left."""


@dataclass(frozen=True, slots=True)
class EndTurn:
    """End the turn. Between turns, end the previous one again if a late report broke a side."""


@dataclass(frozen=True, slots=True)
class ReportRange:
    blind: int
    band: RangeBand


@dataclass(frozen=True, slots=True)
class ReportSector:
    blind: int
    sector: Sector


@dataclass(frozen=True, slots=True)
class Spot:
    blind: int


@dataclass(frozen=True, slots=True)
class Disrupt:
    """Set a German unit's disruption points. At 3 it is lost, and a lower value restores it."""

    blind: int
    unit: int
    points: int


@dataclass(frozen=True, slots=True)
class LoseOwn:
    """Report the loss of a Commonwealth unit."""


@dataclass(frozen=True, slots=True)
class RestoreOwn:
    """Retract the latest Commonwealth loss."""


@dataclass(frozen=True, slots=True)
class Provoke:
    """Report that a Commonwealth unit moved in line of sight of `blind`, or fired on it."""

    blind: int
    by: Provocation


Order = (
    Muster
    | Count
    | Deploy
    | RollForMe
    | ReportDice
    | CorrectDice
    | NextChain
    | EndTurn
    | ReportRange
    | ReportSector
    | Spot
    | Disrupt
    | LoseOwn
    | RestoreOwn
    | Provoke
)

ORDERS: Codec[Order] = Codec(
    {
        "muster/1": Muster,
        "count/1": Count,
        "deploy/1": Deploy,
        "roll-for-me/1": RollForMe,
        "report-dice/1": ReportDice,
        "correct-dice/1": CorrectDice,
        "next-chain/1": NextChain,
        "end-turn/1": EndTurn,
        "report-range/1": ReportRange,
        "report-sector/1": ReportSector,
        "spot/1": Spot,
        "disrupt/1": Disrupt,
        "lose-own/1": LoseOwn,
        "restore-own/1": RestoreOwn,
        "provoke/1": Provoke,
    }
)

"""The orders that a seat can submit."""

from dataclasses import dataclass

from engine.core.codec import Codec
from engine.games.desert_war.units import UnitIds


@dataclass(frozen=True, slots=True)
class Move:
    units: UnitIds
    """Counters in one hex, which move with the lowest of their move factors."""
    to: int


@dataclass(frozen=True, slots=True)
class Attack:
    at: int
    units: UnitIds
    dump: str | None = None
    """A dump to spend, to take the hex without a die."""


@dataclass(frozen=True, slots=True)
class EndTurn:
    pass


@dataclass(frozen=True, slots=True)
class Lose:
    units: UnitIds


@dataclass(frozen=True, slots=True)
class Retreat:
    to: int


@dataclass(frozen=True, slots=True)
class Advance:
    units: UnitIds
    """Empty to decline the advance."""


Order = Move | Attack | EndTurn | Lose | Retreat | Advance

ORDERS: Codec[Order] = Codec(
    {
        "move/1": Move,
        "attack/1": Attack,
        "end-turn/1": EndTurn,
        "lose/1": Lose,
        "retreat/1": Retreat,
        "advance/1": Advance,
    }
)

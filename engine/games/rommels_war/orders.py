"""The orders that a seat can give."""

from engine.core.codec import Codec
from engine.core.record import Record
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.standing_orders import BattlePlan


class Bid(Record, frozen=True):
    side: Side
    blocks: int


class Mulligan(Record, frozen=True):
    accept: bool


class Place(Record, frozen=True):
    blocks: tuple[str, ...]
    """One block for each of the side's starting locations, in their order."""


class Move(Record, frozen=True):
    blocks: tuple[str, ...]
    to: str
    via: str | None = None


class Ship(Record, frozen=True):
    block: str


class Attack(Record, frozen=True):
    at: str
    reveal: tuple[str, ...]
    card: bool = False


class EndTurn(Record, frozen=True):
    pass


class Defend(Record, frozen=True):
    reveal: tuple[str, ...]
    plan: BattlePlan | None = None


class Intercept(Record, frozen=True):
    accept: bool
    plan: BattlePlan | None = None


class Withdraw(Record, frozen=True):
    accept: bool
    plan: BattlePlan | None = None


class Lose(Record, frozen=True):
    block: str
    plan: BattlePlan | None = None


class Retreat(Record, frozen=True):
    to: str


Order = (
    Bid
    | Mulligan
    | Place
    | Move
    | Ship
    | Attack
    | EndTurn
    | Defend
    | Intercept
    | Withdraw
    | Lose
    | Retreat
)

ORDER_CODEC: Codec[Order] = Codec(
    {
        "bid/1": Bid,
        "mulligan/1": Mulligan,
        "place/1": Place,
        "move/1": Move,
        "ship/1": Ship,
        "attack/1": Attack,
        "end/1": EndTurn,
        "defend/1": Defend,
        "intercept/1": Intercept,
        "withdraw/1": Withdraw,
        "lose/1": Lose,
        "retreat/1": Retreat,
    }
)

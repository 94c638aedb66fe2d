"""The policies by which the adjutant answers for a player. Each value is its note's `reason`."""

from enum import StrEnum

from engine.core.codec import Codec
from engine.core.record import Record


class AirPolicy(StrEnum):
    ONE = "one-point"
    NONE = "no-air"
    ALL = "all-air"
    """As many points as can change the column."""


class LossPolicy(StrEnum):
    PRESERVE_UNITS = "preserve-units"
    """Lose as few units, and then as little strength, as possible."""
    SPARE_ARMOUR = "spare-armour"


class RetreatPolicy(StrEnum):
    HOLD_FORTIFIED = "hold-fortified"
    """Give up a fort, box or city only to avoid elimination. Retreats prefer supplied hexes."""
    WITHDRAW = "withdraw"
    """Always lose as few steps as possible."""
    HOLD_GROUND = "hold-ground"
    """Give up as few hexes as possible while a step survives."""


class CounterattackPolicy(StrEnum):
    ASK = "ask"
    NEVER = "never"
    FAVOURABLE = "favourable"
    """On the 3:1 column or better."""


class ReactionPolicy(StrEnum):
    ASK = "ask"
    HOLD = "hold"


class StandingOrder(Record, frozen=True):
    """The policies for the whole army. Of several orders, the last applies."""

    air: AirPolicy = AirPolicy.ONE
    losses: LossPolicy = LossPolicy.PRESERVE_UNITS
    retreat: RetreatPolicy = RetreatPolicy.HOLD_FORTIFIED
    counterattack: CounterattackPolicy = CounterattackPolicy.ASK
    reaction: ReactionPolicy = ReactionPolicy.ASK


STANDING_ORDERS: Codec[StandingOrder] = Codec({"standing/1": StandingOrder})


def get_active_standing_order(orders: tuple[StandingOrder, ...]) -> StandingOrder:
    return orders[-1] if orders else StandingOrder()

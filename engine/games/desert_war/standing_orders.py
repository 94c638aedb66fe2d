"""The policies by which the adjutant chooses a player's retreats and losses."""

from dataclasses import dataclass
from enum import StrEnum

from engine.core.codec import Codec


class RetreatPolicy(StrEnum):
    """Where to retreat. The value is also the `reason` of the adjutant's note."""

    SUPPLY = "supply"
    """Into supply if possible, and then towards the base."""
    BASE = "base"
    FORTRESS = "fortress"
    """Towards the nearest fortress that the side holds."""


class LossPolicy(StrEnum):
    """What to lose in an exchange. The value is also the `reason` of the adjutant's note."""

    CHEAPEST = "cheapest"
    SPARE_ARMOUR = "spare-armour"
    SPARE_INFANTRY = "spare-infantry"


@dataclass(frozen=True, slots=True)
class StandingOrder:
    """The policies for the whole army. Of several orders, the last applies."""

    line: RetreatPolicy = RetreatPolicy.SUPPLY
    sacrifice: LossPolicy = LossPolicy.CHEAPEST


STANDING_ORDERS: Codec[StandingOrder] = Codec({"standing/1": StandingOrder})


def get_active_standing_order(orders: tuple[StandingOrder, ...]) -> StandingOrder:
    return orders[-1] if orders else StandingOrder()

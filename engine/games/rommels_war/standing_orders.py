"""Standing orders and battle plans: how a player's blocks defend in the player's absence."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.core.codec import Codec


class Stance(StrEnum):
    JUDGE = "judge"
    HOLD = "hold"
    DELAY = "delay"
    CONCEAL = "conceal"


class RetreatLine(StrEnum):
    """A preferred line of retreat."""

    SAFEST = "safest"
    BASE = "base"
    PORT = "port"
    ROAD = "road"
    DESERT = "desert"


@dataclass(frozen=True, slots=True)
class StandingOrder:
    at: str | None = None
    """A location, or None for the whole army."""
    stance: Stance = Stance.JUDGE
    line: RetreatLine = RetreatLine.SAFEST


STANDING_ORDER_CODEC: Codec[StandingOrder] = Codec({"standing/1": StandingOrder})


def get_standing_order(orders: tuple[StandingOrder, ...], location: str | None) -> StandingOrder:
    """Return the order for `location`, else the order for the whole army, else the default."""
    by_location = {order.at: order for order in orders}
    return by_location.get(location) or by_location.get(None) or StandingOrder()


class WithdrawalPolicy(StrEnum):
    IF_LOSING = "if-losing"
    ALWAYS = "always"
    NEVER = "never"


class BattlePlan(NamedTuple):
    """A defender's answers to the rest of one battle's questions, given before they are asked."""

    withdraw: WithdrawalPolicy = WithdrawalPolicy.IF_LOSING
    lose: str | None = None
    """The id of the block to lose, or None for the cheapest."""
    towards: str | None = None
    """The retreat ends as near this location as possible. None selects the safest."""


class AdviceReason(StrEnum):
    """The reason for the adjutant's order."""

    ORDERED_TO_HOLD = "ordered-to-hold"
    ORDERED_TO_CONCEAL = "ordered-to-conceal"
    ORDERED_TO_DELAY = "ordered-to-delay"
    VITAL_GROUND = "vital-ground"
    NO_WAY_OUT = "no-way-out"
    FORT_NOT_NEEDED = "fort-not-needed"
    FAIR_CHANCE = "fair-chance"
    OUTMATCHED = "outmatched"
    FAST_ENOUGH = "fast-enough"
    WOULD_WIN = "would-win"
    WOULD_LOSE = "would-lose"
    CHEAPEST = "cheapest"
    NO_AIRCRAFT = "no-aircraft"
    ONLY_AIRCRAFT = "only-aircraft"
    AIR_SUPERIORITY = "air-superiority"
    AIRCRAFT_TOO_WEAK = "aircraft-too-weak"
    SAFEST_PLACE = "safest-place"
    PREFERRED_LINE = "preferred-line"
    NOTHING_TO_CONCEAL = "nothing-to-conceal"
    NO_DEFENDERS = "no-defenders"
    FIGHT_OR_WITHDRAW = "fight-or-withdraw"
    INTERCEPTED_TO_CONCEAL = "intercepted-to-conceal"
    ONLY_RETREAT = "only-retreat"

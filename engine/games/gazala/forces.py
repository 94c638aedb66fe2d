"""The sides, the companies that players field, and the force that each player commands."""

from enum import StrEnum

from engine.core.record import Record

MAX_PLAYERS_PER_SIDE = 8
MAX_COMPANIES_PER_PLAYER = 6
MAX_POINTS_LIMIT = 10_000
REORGANIZATION_COST = 5


class Side(StrEnum):
    AXIS = "axis"
    ALLIED = "allied"

    @property
    def enemy(self) -> Side:
        return Side.ALLIED if self is Side.AXIS else Side.AXIS

    @property
    def label(self) -> str:
        return "Axis" if self is Side.AXIS else "Commonwealth"


class CompanyType(StrEnum):
    ARMOURED = "armoured"
    MECHANISED = "mechanised"
    INFANTRY = "infantry"
    RECON = "recon"
    AIRBORNE = "airborne"


class UnitLoss(StrEnum):
    """The type of a unit that is lost to attrition."""

    SUPPORT = "support"
    WEAPONS = "weapons"
    COMBAT = "combat"


class Fortification(StrEnum):
    NONE = "none"
    LIMITED = "limited"
    BASIC = "basic"
    ADDITIONAL = "additional"
    """Basic and additional together."""


class Company(Record, frozen=True):
    name: str
    """As the player typed it."""
    arm: CompanyType
    points: int
    nationality: str
    """As the pack spells it."""


class Participant(Record, frozen=True):
    side: Side | None = None
    companies: tuple[Company, ...] = ()
    retired: bool = False


class Force(Record, frozen=True):
    at: str | None = None
    """The key of its zone, or None while it is in reserve."""
    losses: tuple[UnitLoss, ...] = ()
    """The units lost to attrition since it last refitted."""
    worn: bool = False
    """Whether it has fought since it last refitted, so its casualties are not replaced."""


class MarchPlan(Record, frozen=True):
    """A force's order for one turn. If `start` and `to` are None, it holds."""

    start: str | None = None
    to: str | None = None


HOLD_PLAN = MarchPlan()

"""The fixed attributes of the counters."""

from enum import StrEnum

from engine.core.record import Record
from engine.core.sides import Side

UnitIds = tuple[str, ...]

MIN_EXPLOITATION_MOVEMENT = 8


class UnitKind(StrEnum):
    ARMOUR = "armour"
    INFANTRY = "infantry"
    ARTILLERY = "artillery"
    GARRISON = "garrison"


class Nation(StrEnum):
    GERMAN = "german"
    ITALIAN = "italian"
    BRITISH = "british"
    AUSTRALIAN = "australian"
    INDIAN = "indian"
    POLISH = "polish"


class Unit(Record, frozen=True):
    """A combat unit. Its factors are those at full strength."""

    id: str
    name: str
    label: str
    side: Side
    kind: UnitKind
    nation: Nation
    attack: int
    defence: int
    movement: int
    max_steps: int
    division: str | None = None
    supply_demand: int = 1
    """How many units it counts as when it is fed."""

    @property
    def is_exploit_capable(self) -> bool:
        return self.kind is UnitKind.ARMOUR or self.movement >= MIN_EXPLOITATION_MOVEMENT


class Leader(Record, frozen=True):
    """A leader has no hex of his own. He is wherever his escort, a unit, is."""

    id: str
    name: str
    side: Side
    escort_nation: Nation | None
    """The only nation whose units he accompanies, if he is restricted."""
    max_absence_roll: int
    """The highest total of two dice that removes him."""
    is_absence_permanent: bool

    def can_accompany(self, unit: Unit) -> bool:
        return unit.side is self.side and self.escort_nation in (None, unit.nation)

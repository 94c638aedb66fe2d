"""The counters: fighting formations, headquarters and dumps."""

from enum import StrEnum

from engine.core.record import Record
from engine.core.sides import SIDES as SIDES
from engine.core.sides import Side as Side

UnitIds = tuple[str, ...]


class UnitKind(StrEnum):
    ARMOUR = "armour"
    RECON = "recon"
    MOTORISED = "motorised"
    INFANTRY = "infantry"
    HEADQUARTERS = "headquarters"
    DUMP = "dump"


class Nation(StrEnum):
    GERMAN = "german"
    ITALIAN = "italian"
    BRITISH = "british"
    AUSTRALIAN = "australian"
    NEW_ZEALAND = "new-zealand"
    SOUTH_AFRICAN = "south-african"
    INDIAN = "indian"
    FRENCH = "french"
    POLISH = "polish"


class Unit(Record, frozen=True):
    """The fixed attributes of a counter."""

    id: str
    name: str
    label: str
    aliases: tuple[str, ...]
    side: Side
    kind: UnitKind
    nation: Nation
    attack: int
    defence: int
    move_factor: int
    arrival_turn: int = 0
    """0 for a unit in the initial set-up, and for every dump."""

    @property
    def is_formation(self) -> bool:
        """False for headquarters and dumps, which have no combat factors and no zone."""
        return self.defence > 0

    @property
    def factors(self) -> str:
        return f"{self.attack}-{self.defence}-{self.move_factor}"

"""The constants, enums and small value types that the rules share."""

from enum import IntEnum, StrEnum

from engine.core.game import Seat
from engine.core.record import Record

PLAYER_SEAT: Seat = 1
GROUP_COUNT = 5
BLIND_COUNT = 9
"""Tokens 1 to 5 are the command groups, and the rest are dummies."""
GERMAN_DICE_COUNT = GROUP_COUNT
INITIAL_STAFF_ORDERS = BLIND_COUNT - GROUP_COUNT
WILD_FACE = 6
SHAKEN_POINTS = 2
"""The disruption points at which a group disengages or rallies."""
LOST_POINTS = 3
"""The disruption points that remove a unit."""
DEPLOYMENT_INCHES = 18

MAX_GROUP_UNITS = 5
MAX_PLAYER_UNITS = 60
MAX_PLAYER_DICE = 8
MAX_FIRE_MISSIONS = 5
MAX_NAME_LENGTH = 30


class Side(StrEnum):
    AXIS = "axis"
    ALLIED = "allied"

    @property
    def seat(self) -> Seat:
        return list(Side).index(self)


class Sector(StrEnum):
    """A third of the table, as the player sees it. Members are in the order of the D3 faces."""

    RIGHT = "right"
    CENTRE = "centre"
    LEFT = "left"


class RangeBand(StrEnum):
    """The range from a blind or group to the nearest Commonwealth unit, in ascending order."""

    SHORT = "short"
    MEDIUM = "medium"
    LONG = "long"
    OUT = "out-of-range"

    @property
    def is_close(self) -> bool:
        return self in (RangeBand.SHORT, RangeBand.MEDIUM)


class ActivationPriority(IntEnum):
    SHORT_RANGE = 1
    TWO_DISRUPTION = 2
    MEDIUM_RANGE = 3
    BLIND = 4
    LONG_RANGE = 5
    OUT_OF_RANGE = 6


class GermanAction(StrEnum):
    MOVE = "move"
    DOUBLE_MOVE = "double-move"
    FIRE = "fire"
    MOVE_AND_FIRE = "move-and-fire"
    DOUBLE_MOVE_AND_FIRE = "double-move-and-fire"
    RALLY = "rally"
    DISENGAGE = "disengage"
    CALL_FOR_FIRE = "call-for-fire"

    @property
    def includes_fire(self) -> bool:
        return self in (
            GermanAction.FIRE,
            GermanAction.MOVE_AND_FIRE,
            GermanAction.DOUBLE_MOVE_AND_FIRE,
        )


class Provocation(StrEnum):
    """The action of a Commonwealth unit that may trigger opportunity fire."""

    MOVED = "moved"
    FIRED = "fired"


class CommandGroup(Record, frozen=True):
    """A German command group. `name` and `units` may be unescaped user input."""

    name: str
    units: tuple[str, ...]


class DieRoll(Record, frozen=True):
    die: int
    sides: int = 6


class DiceChain(Record, frozen=True):
    """Command dice that show the same face. A single die is a chain of length 1."""

    face: int
    length: int


class CommandRoll(Record, frozen=True):
    """One side's command dice. Only the counts of 1s and 6s decide the initiative."""

    ones: int
    sixes: int
    dice: tuple[int, ...] = ()
    """Every face, or empty if the player rolled physical dice."""

    @property
    def is_failure(self) -> bool:
        return self.ones > self.sixes

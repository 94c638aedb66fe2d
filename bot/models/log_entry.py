"""The origin of a log entry."""

from enum import StrEnum


class EntrySource(StrEnum):
    PLAYER = "player"
    COMPUTER = "computer"
    FORCED = "forced"
    """The only legal answer, or one that the player gave in advance."""
    ADJUTANT = "adjutant"
    """An answer under standing orders. Its first event says why."""
    UMPIRE = "umpire"
    """The start of a match, or its end for a reason outside the rules."""

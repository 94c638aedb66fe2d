"""The turns and battles to which a replay can jump."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable


class TurnMarker(NamedTuple):
    turn: int
    side_name: str | None = None
    """The side that moves, if the sides alternate."""
    date: str | None = None


class BattleMarker(NamedTuple):
    title: str
    """Follows the turn's number, as in "Turn 4, Axis attack Tobruk"."""
    result: str | None = None


ReplayMarker = TurnMarker | BattleMarker


@runtime_checkable
class HasReplayMarkers(Protocol):
    def find_replay_markers(self, view: Any, events: Sequence[Any]) -> Iterable[ReplayMarker]:
        """Return the turns that begin and the battles in one frame's public `events`, in order.

        `view` is a public view of the same frame or a later one.
        """

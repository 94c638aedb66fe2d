"""Who fought each battle and gave each order, when seats have changed holders."""

from collections.abc import Iterable, Mapping, Sequence

from engine.core.record import Record
from engine.games.gazala import events as e

Names = tuple[str, ...]
"""By seat."""


class Credits(Record, frozen=True):
    """The holders' names at each past action. An action without an entry has the view's names."""

    battles: Mapping[int, Names] = {}
    """By battle number."""
    movements: Mapping[int, Names] = {}
    """By turn."""
    reorganizations: tuple[Names, ...] = ()
    """In order of occurrence."""
    holders: tuple[Names, ...] = ()
    """Every set of holders, oldest first."""


def build_credits(periods: Iterable[tuple[Sequence[str], Iterable[e.Event]]]) -> Credits:
    """Attribute the public events of each period to that period's names."""
    battles: dict[int, Names] = {}
    movements: dict[int, Names] = {}
    reorganizations, holders = [], []
    for seat_names, events in periods:
        holders.append(names := tuple(seat_names))
        for event in events:
            match event:
                # A battle was fought before its first report, whoever confirms or corrects it.
                case e.Reported(battle) | e.Settled(battle):
                    battles.setdefault(battle, names)
                case e.Substituted(battle):
                    battles.pop(battle, None)
                case e.Resolved(record):
                    movements[record.turn] = names
                case e.Reorganized():
                    reorganizations.append(names)
    return Credits(battles, movements, tuple(reorganizations), tuple(holders))

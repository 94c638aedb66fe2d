"""Queries over a sequence of redacted events, for facts that one event does not record."""

from collections.abc import Sequence

from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Side


def list_earlier_events(history: Sequence[e.Event], events: Sequence[e.Event]) -> list[e.Event]:
    """Return `history` before the last occurrence of `events`, or nothing if there is none."""
    for start in range(len(history) - len(events), -1, -1):
        if all(history[start + offset] == event for offset, event in enumerate(events)):
            return list(history[:start])
    return []


def list_battle_events(events: Sequence[e.Event]) -> Sequence[e.Event]:
    """Return the events of the battle that is open after `events`, or nothing if none is."""
    for index in reversed(range(len(events))):
        if isinstance(events[index], e.Attacked):
            return events[index:]
        if isinstance(events[index], e.BattleEnded | e.TurnBegan):
            break
    return ()


def count_participants(events: Sequence[e.Event], side: Side, location: str) -> int | None:
    """Return how many blocks of `side` can fight in `location` after `events`.

    Returns None if `events` do not begin with the set-up.
    """
    if not any(isinstance(event, e.SidesTaken) for event in events):
        return None
    block_count = fled_count = 0
    for event in events:
        match event:
            case e.Moved(march) | e.Retreated(march) if march.side is side:
                block_count += march.size * ((march.to == location) - (march.origin == location))
                if isinstance(event, e.Retreated) and event.into_battle and march.to == location:
                    fled_count += march.size
            case e.Arrived() if event.side is side:
                block_count += event.places.count(location)
            case e.Eliminated() if event.side is side and event.at == location:
                block_count -= len(event.faces)
            case e.BattleEnded() if event.at == location:
                fled_count = 0
    return block_count - fled_count

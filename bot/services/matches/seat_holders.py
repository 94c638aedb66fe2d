"""Who held each seat at each index of a match's log."""

from collections.abc import Mapping
from itertools import pairwise

from bot.models.user import User
from bot.services.matches.match import Match
from bot.store import names


def label_participants(match: Match) -> Mapping[int, User]:
    """Return the present and former holders by id, with unique names."""
    present = (seat.user for seat in match.record.seats)
    return names.label_people([*match.former_holders, *present], match.namesakes)


class HolderTimeline:
    def __init__(self, match: Match) -> None:
        self._people = label_participants(match)
        self.present = tuple(self._people[seat.user.id] for seat in match.record.seats)
        self._replacements = match.record.metadata.replacements
        self._boundaries = {replacement.log_index for replacement in self._replacements}
        self._earliest_index = 0
        if any(replacement.is_upper_bound for replacement in self._replacements):
            self._earliest_index = _count_opening_entries(match)
            self._boundaries.add(self._earliest_index)

    @property
    def has_replacements(self) -> bool:
        return bool(self._replacements)

    def get_holders(self, log_index: int) -> tuple[User, ...]:
        """Return each seat's holder when entry `log_index` was written.

        If a replacement's index is unknown, the name lists every candidate: "Ann or Cat".
        """
        return tuple(self._get_holder(seat, log_index) for seat in range(len(self.present)))

    def get_names(self, log_index: int) -> tuple[str, ...]:
        return tuple(user.name for user in self.get_holders(log_index))

    def split_range(self, start: int, stop: int) -> list[tuple[int, int]]:
        """Split the log range into ranges within which no holder changes."""
        inner = sorted(index for index in self._boundaries if start < index < stop)
        return list(pairwise([start, *inner, stop]))

    def _get_holder(self, seat: int, log_index: int) -> User:
        candidates = []
        for replacement in self._replacements:
            if replacement.seat == seat and log_index < replacement.log_index:
                candidates.append(self._people[replacement.former])
                if not replacement.is_upper_bound or log_index < self._earliest_index:
                    break
        else:
            candidates.append(self.present[seat])
        name = " or ".join(dict.fromkeys(user.name for user in candidates))
        return candidates[-1]._replace(name=name)


def _count_opening_entries(match: Match) -> int:
    """Return the log length at which play began. Format 1 recorded no earlier replacement."""
    state = match.history.initial_state
    for length, entry in enumerate(match.history.entries, 1):
        for event in entry.events:
            state = match.game.apply_event(state, event)
        if match.mode.has_started(state):
            return length
    return len(match.history.entries)

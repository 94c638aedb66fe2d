"""Orders the matches that await a user, from their public records and without loading a log."""

from collections.abc import Sequence
from math import inf

from bot.models.match_record import MatchRecord
from bot.store import damage, matches
from bot.store.transaction import Transaction


async def sort_by_urgency(tx: Transaction, match_ids: Sequence[int], user_id: int) -> list[int]:
    """Return `match_ids`, which all await the user, most urgent first."""
    records = await damage.read_partial_records(tx, match_ids)
    return [record.id for record in sorted(records, key=lambda it: _get_sort_key(it, user_id))]


async def list_user_matches(
    tx: Transaction, user_id: int, *, finished: bool, limit: int = -1
) -> list[int]:
    """Return the ids of the matches that await the user by urgency, then others newest first."""
    match_ids = await matches.list_by_player(tx, user_id, finished=finished, limit=limit)
    if finished or len(match_ids) < 2:
        return match_ids
    awaiting_ids = set(await matches.list_awaiting_user(tx, user_id)).intersection(match_ids)
    urgent_ids = await sort_by_urgency(tx, list(awaiting_ids), user_id)
    return list(dict.fromkeys([*urgent_ids, *match_ids]))


def _get_sort_key(record: MatchRecord, user_id: int) -> tuple[float, bool, int]:
    """Sort by the earliest deadline, then by whether another person waits, then by age."""
    # `metadata.active_at` must not be used: in a campaign, a secret order changes it.
    deadlines = [
        record.metadata.deadline,
        record.metadata.round_timer.deadline,
        *(seat.clock.timer.deadline for seat in record.seats if seat.user.id == user_id),
    ]
    earliest = min((deadline for deadline in deadlines if deadline is not None), default=inf)
    return earliest, record.has_single_player, record.id

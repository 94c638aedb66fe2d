"""Looks up the matches that were started from a position of another match."""

from bot.models.match_metadata import MatchOrigin
from bot.store.transaction import Transaction


async def find_running_fork(
    tx: Transaction, origin: MatchOrigin, user_id: int, seat: int, computer_id: int
) -> int | None:
    """Return the id of the user's running match from `origin`, in `seat` against `computer_id`."""
    match_id = await tx.fetch_value(
        "SELECT max(own.match) FROM seats AS own CROSS JOIN matches ON matches.id = own.match "
        "WHERE own.person = ? AND own.finished = 0 AND own.seat = ? AND NOT damaged "
        "AND iif(json_valid(conduct), json_extract(conduct, '$.origin.match_id') = ? "
        "AND json_extract(conduct, '$.origin.frame_index') = ?, 0) "
        "AND EXISTS (SELECT 1 FROM seats WHERE match = own.match AND +person = ?)",
        (user_id, seat, origin.match_id, origin.frame_index, computer_id),
    )
    return None if match_id is None else int(match_id)

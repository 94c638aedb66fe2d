"""The append-only event log. `match_snapshots` reads it."""

from collections.abc import Sequence

from msgspec import Struct

from bot.models.entity_ref import EntityRef
from bot.models.log_entry import EntrySource
from bot.store.transaction import Transaction


class LogRow(Struct, frozen=True, gc=False):
    """Orders that one seat sent together, and the events that they caused, as JSON."""

    sequence: int
    seat: int | None
    source: EntrySource
    orders: str
    events: str


async def append_entries(
    tx: Transaction, match_id: int, log_rows: Sequence[LogRow], timestamp: int
) -> None:
    """Append `log_rows`. The primary key rejects a concurrent writer."""
    await tx.execute_deferred(
        EntityRef.for_match(match_id),
        "INSERT INTO log (match, sequence, at, seat, source, orders, events) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (match_id, row.sequence, timestamp, row.seat, str(row.source), row.orders, row.events)
            for row in log_rows
        ],
    )

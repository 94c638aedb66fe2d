"""Pending messages. A row holds a message's subject and recipient, and never its text."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import DecodeError

from bot.models.entity_ref import EntityRef, EntityType
from bot.models.match_metadata import Notification
from bot.models.outbox_message import Delivery, MessageKind, OutboxMessage
from bot.store.transaction import Transaction


class Backlog(NamedTuple):
    guild_id: int
    post_count: int
    oldest_created_at: float


class _Statements(NamedTuple):
    """The SQL for one owner type. Each type has its own table, and all have one shape."""

    select_server: str
    select_pending: str
    select_one: str
    select_backlogs: str
    insert: str
    advance_counter: str
    delete: str


def _build_statements(
    table: str, column: str, owner_table: str, condition: str, key: str = "id"
) -> _Statements:
    return _Statements(
        select_server=f"SELECT guild FROM {owner_table} WHERE {key} = ?",
        select_pending="SELECT number, created, CAST(kind AS BLOB) AS kind, seat, since, until, "
        f"in_thread, CAST(notice AS BLOB) AS notice, dm_throttled FROM {table} "
        f"WHERE {column} = ?1 AND ({condition}) ORDER BY number",
        select_one=f"SELECT 1 FROM {table} WHERE {column} = ? AND number = ?",
        select_backlogs=f"SELECT guild, count(*), min({table}.created) FROM {table} "
        f"CROSS JOIN {owner_table} ON {owner_table}.{key} = {table}.{column} GROUP BY guild",
        insert=f"INSERT INTO {table} ({column}, number, created, kind, seat, since, until, "
        "in_thread, notice, dm_throttled) VALUES "
        f"(?1, (SELECT deliveries FROM {owner_table} WHERE {key} = ?1) + ?2, "
        "?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
        advance_counter=f"UPDATE {owner_table} SET deliveries = deliveries + ? WHERE {key} = ?",
        delete=f"DELETE FROM {table} WHERE {column} = ? AND number = ?",
    )


_STATEMENTS = {
    EntityType.MATCH: _build_statements(
        "outbox",
        "match",
        "matches",
        "kind = 'damage' OR NOT EXISTS (SELECT 1 FROM matches WHERE id = ?1 AND damaged)",
    ),
    EntityType.TOURNAMENT: _build_statements(
        "tournament_outbox", "tournament", "tournaments", "TRUE"
    ),
    EntityType.INVITATION: _build_statements(
        "invitation_outbox", "invitation", "invitations", "TRUE"
    ),
    EntityType.SERVER: _build_statements("server_outbox", "server", "servers", "TRUE", "guild"),
}


async def get_server(tx: Transaction, owner: EntityRef) -> int:
    return int(await tx.fetch_value(_STATEMENTS[owner.type].select_server, (owner.id,)))


async def add_messages(
    tx: Transaction, owner: EntityRef, messages: Sequence[OutboxMessage], now: float
) -> None:
    if messages:
        await insert_messages(tx, owner, messages, now)
        sql = _STATEMENTS[owner.type].advance_counter
        await tx.execute_deferred(owner, sql, [(len(messages), owner.id)])


async def insert_messages(
    tx: Transaction, owner: EntityRef, messages: Sequence[OutboxMessage], now: float
) -> None:
    """Like `add_messages`, but the caller must add `len(messages)` to the owner's `deliveries`."""
    # sqlite3 binds plain strings and integers several times as fast as their subclasses.
    rows = [
        (
            owner.id,
            offset,
            now,
            str(message.kind),
            message.seat,
            message.since,
            message.until,
            int(message.in_thread),
            message.notification and message.notification.to_json(),
            int(message.dm_throttled),
        )
        for offset, message in enumerate(messages, 1)
    ]
    await tx.execute_deferred(owner, _STATEMENTS[owner.type].insert, rows)


def _build_message(row: sqlite3.Row) -> OutboxMessage:
    notice = row["notice"]
    return OutboxMessage(
        kind=MessageKind(row["kind"].decode()),
        seat=None if row["seat"] is None else int(row["seat"]),
        since=int(row["since"]),
        until=int(row["until"]),
        in_thread=bool(row["in_thread"]),
        notification=None if notice is None else Notification.from_json(notice.decode()),
        dm_throttled=bool(row["dm_throttled"]),
    )


async def list_pending(tx: Transaction, owner: EntityRef) -> list[Delivery]:
    deliveries, _ = await read_pending(tx, owner)
    return deliveries


async def read_pending(
    tx: Transaction, owner: EntityRef
) -> tuple[list[Delivery], dict[int, Exception]]:
    """Return the deliveries that can be made, and the error of each unreadable row by number.

    A damaged match's rows are withheld, except those of `MessageKind.DAMAGE`.
    """
    deliveries: list[Delivery] = []
    errors: dict[int, Exception] = {}
    for row in await tx.fetch_all(_STATEMENTS[owner.type].select_pending, (owner.id,)):
        try:
            message = _build_message(row)
            deliveries.append(Delivery(owner, row["number"], float(row["created"]), message))
        except (ValueError, DecodeError) as error:
            errors[row["number"]] = error
    return deliveries, errors


async def is_pending(tx: Transaction, delivery: Delivery) -> bool:
    owner = delivery.owner
    return bool(await tx.fetch_all(_STATEMENTS[owner.type].select_one, (owner.id, delivery.number)))


async def has_rows(tx: Transaction, match_id: int) -> bool:
    return bool(await tx.fetch_all("SELECT 1 FROM outbox WHERE match = ? LIMIT 1", (match_id,)))


async def remove_unreadable(tx: Transaction, owner: EntityRef) -> None:
    _, errors = await read_pending(tx, owner)
    await tx.execute_many(_STATEMENTS[owner.type].delete, [(owner.id, number) for number in errors])


async def remove_kind(tx: Transaction, match_id: int, kind: MessageKind) -> None:
    await tx.execute("DELETE FROM outbox WHERE match = ? AND kind = ?", (match_id, str(kind)))


async def list_pending_keys(tx: Transaction) -> list[tuple[EntityRef, int]]:
    """Return the owner and number of every pending delivery."""
    rows = await tx.fetch_all(
        "SELECT 'tournament' AS type, tournament AS id, number FROM tournament_outbox "
        "UNION ALL SELECT 'invitation', invitation, number FROM invitation_outbox "
        "UNION ALL SELECT 'server', server, number FROM server_outbox "
        "UNION ALL SELECT 'match', match, number FROM outbox"
    )
    return [(EntityRef(EntityType(row["type"]), row["id"]), row["number"]) for row in rows]


async def list_backlogs(tx: Transaction) -> list[Backlog]:
    """Return a backlog for each server and owner type that has a pending message."""
    query = " UNION ALL ".join(statements.select_backlogs for statements in _STATEMENTS.values())
    return [Backlog(*row) for row in await tx.fetch_all(query)]


async def remove_delivery(tx: Transaction, delivery: Delivery) -> None:
    owner = delivery.owner
    await tx.execute_deferred(owner, _STATEMENTS[owner.type].delete, [(owner.id, delivery.number)])


async def clear_thread_messages(tx: Transaction, match_id: int) -> None:
    await tx.execute("DELETE FROM outbox WHERE match = ? AND in_thread", (match_id,))

"""Removes an erased user's identifiers from other tables, and from the database's files."""

import sqlite3
from collections.abc import Collection

import aiosqlite

from bot.models.match_config import NO_SERVER
from bot.store.transaction import Transaction

IS_FORGOTTEN = "discord_id IS NULL AND computer IS NULL"
"""An SQL condition on `people`."""
IDENTIFYING_TABLES = ("people", "matches", "invitations", "notes")

_FORGOTTEN_IDS = f"SELECT id FROM people WHERE {IS_FORGOTTEN}"
_SECURE_DELETE_SQL = "PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY"
_IS_DM = f"guild = {NO_SERVER} AND channel != 0"
_CLEAR_DM_CHANNEL_SQL = {
    "matches": "UPDATE matches SET channel = 0, anchor = NULL, thread = NULL "
    f"WHERE id IN (SELECT match FROM seats WHERE person IN ({_FORGOTTEN_IDS})) AND {_IS_DM}",
    "invitations": "UPDATE invitations SET channel = 0, thread = NULL "
    f"WHERE (host IN ({_FORGOTTEN_IDS}) OR guest IN ({_FORGOTTEN_IDS})) AND {_IS_DM}",
}


async def has_forgotten_users(tx: Transaction) -> bool:
    return bool(await tx.fetch_value(f"SELECT EXISTS ({_FORGOTTEN_IDS})"))


async def clear_dm_channels(tx: Transaction) -> set[str]:
    """Clear every erased user's DM channel id, and return the tables that changed."""
    return {
        table
        for table, sql in _CLEAR_DM_CHANNEL_SQL.items()
        if await tx.fetch_all(f"{sql} RETURNING id")
    }


def erase_from_copy(discord_id: int, name: str, connection: sqlite3.Connection) -> None:
    """Replace `discord_id`'s row by one with only `name`, in an unused database of any format."""
    with connection:
        _erase_rows(discord_id, name, connection)
    connection.execute("VACUUM")


def erase_in_place(discord_id: int, name: str, connection: sqlite3.Connection) -> None:
    """Do as `erase_from_copy` in one transaction, without reading or writing any match's log."""
    connection.executescript(_SECURE_DELETE_SQL)
    with connection:
        for statement in _list_rewrite_statements(_erase_rows(discord_id, name, connection)):
            connection.execute(statement)


def purge_copy(connection: sqlite3.Connection) -> None:
    """Remove what erased rows have left in a copy made before `rewrite_tables` ran."""
    if connection.execute(f"{_FORGOTTEN_IDS} LIMIT 1").fetchall():
        script = "; ".join(_list_rewrite_statements(IDENTIFYING_TABLES))
        connection.executescript(f"{_SECURE_DELETE_SQL}; BEGIN; {script}; COMMIT")


def _erase_rows(discord_id: int, name: str, connection: sqlite3.Connection) -> set[str]:
    """Return the identifying tables that changed."""
    query = "SELECT id FROM people WHERE discord_id = ?"
    has_notes = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'notes'").fetchall()
    tables = set()
    for [id] in connection.execute(query, (discord_id,)).fetchall():
        connection.execute("DELETE FROM absences WHERE person = ?", (id,))
        if has_notes:
            connection.execute("DELETE FROM notes WHERE person = ?", (id,))
            tables.add("notes")
        connection.execute("REPLACE INTO people (id, name) VALUES (?, ?)", (id, name))
        tables.add("people")
    return tables | {
        table for table, sql in _CLEAR_DM_CHANNEL_SQL.items() if connection.execute(sql).rowcount
    }


def _list_rewrite_statements(tables: Collection[str]) -> list[str]:
    return [
        statement
        for table in sorted(tables)
        for statement in (
            f"CREATE TEMP TABLE saved_rows AS SELECT * FROM {table}",
            f"DELETE FROM {table}",
            f"INSERT INTO {table} SELECT * FROM saved_rows",
            "DROP TABLE saved_rows",
        )
    ]


async def rewrite_tables(connection: aiosqlite.Connection, tables: Collection[str]) -> None:
    """Rebuild the pages of `tables` and their indexes. No transaction may be open.

    `secure_delete` misses the copies of a row that B-tree rebalancing left in a page's unused
    space. VACUUM would remove them too, but would block writes while it copied every log.
    """
    script = "".join(f"{statement}; " for statement in _list_rewrite_statements(tables))
    try:
        await connection.executescript(
            f"PRAGMA foreign_keys=OFF; BEGIN IMMEDIATE; {script} COMMIT;"
        )
    finally:
        try:
            await connection.rollback()
        finally:
            await connection.execute_fetchall("PRAGMA foreign_keys=ON")


async def truncate_wal(tx: Transaction, timeout_ms: int) -> bool:
    """Checkpoint and empty the WAL. Return False if a reader blocks that for `timeout_ms`."""
    previous_timeout_ms = await tx.fetch_value("PRAGMA busy_timeout")
    try:
        await tx.execute(f"PRAGMA busy_timeout={timeout_ms}")
        return not (await tx.fetch_one("PRAGMA wal_checkpoint(TRUNCATE)"))["busy"]
    finally:
        await tx.execute(f"PRAGMA busy_timeout={previous_timeout_ms}")

"""The interface through which every query runs."""

import sqlite3
import traceback
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from typing import Any

import aiosqlite

type Parameters = Sequence[Any] | Mapping[str, Any]
type Operation[Result] = Callable[[Transaction], Awaitable[Result]]


class Transaction:
    """Runs statements on `connection`. Each call is one round trip to the connection's thread."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def fetch_all(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        await self._prepare_connection()
        try:
            return list(await self._connection.execute_fetchall(sql, parameters))
        except sqlite3.Error as error:
            # The traceback refers to the unfinished cursor, which would keep its snapshot open.
            traceback.clear_frames(error.__traceback__)
            raise

    async def fetch_optional(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        rows = await self.fetch_all(sql, parameters)
        return rows[0] if rows else None

    async def fetch_one(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row:
        """Return the first row, or raise `LookupError` if there is none."""
        if (row := await self.fetch_optional(sql, parameters)) is None:
            raise LookupError(f"The query returned no row: {sql}")
        return row

    async def fetch_value(self, sql: str, parameters: Parameters = ()) -> Any:
        """Return the only column of the first row."""
        [value] = await self.fetch_one(sql, parameters)
        return value

    async def fetch_column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """Return the only column of every row."""
        return [value for [value] in await self.fetch_all(sql, parameters)]

    async def execute(self, sql: str, parameters: Parameters = ()) -> None:
        await self.fetch_all(sql, parameters)

    async def insert_row(self, sql: str, parameters: Parameters) -> int:
        """Run the INSERT statement `sql`, and return the new row's id."""
        return int(await self.fetch_value(f"{sql} RETURNING id", parameters))

    async def execute_many(self, sql: str, rows: Sequence[Parameters]) -> None:
        if rows:
            await self._prepare_connection()
            await self._connection.executemany(sql, rows)

    async def execute_deferred(self, key: Hashable, sql: str, rows: Sequence[Parameters]) -> None:
        """Run `sql` for each of `rows`, before this transaction's next query or its commit.

        `key` identifies the entity that owns every row which `sql` reads or writes. The writer
        merges the statements of transactions that have no key in common.
        """
        await self.execute_many(sql, rows)

    def call_after_commit(self, callback: Callable[[], object]) -> None:
        """Call `callback` once this write is on disk, and never if it fails."""
        raise RuntimeError("call_after_commit needs a transaction from run_write.")

    async def _prepare_connection(self) -> None:
        """A hook that runs before each statement."""

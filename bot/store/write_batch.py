"""Group commit: runs many write operations in one transaction, in which each can fail alone."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, override

import aiosqlite
from msgspec import Struct, field

from bot.models.errors import StoreError
from bot.store.transaction import Operation, Parameters, Transaction

type Statement = tuple[str, Sequence[Parameters]]
"""SQL, and the parameters of each execution."""


class Write(Struct):
    """An operation, and its outcome once `commit_batch` has returned."""

    operation: Operation[Any]
    waiter: asyncio.Future[None]
    is_finished: bool = False
    result: Any = None
    error: Exception | None = None
    deferred_statements: list[Statement] = field(default_factory=list)
    keys: set[Hashable] = field(default_factory=set)
    commit_callbacks: list[Callable[[], object]] = field(default_factory=list)

    def mark_finished(self) -> None:
        self.is_finished = True
        if self.error is None:
            for callback in self.commit_callbacks:
                self.waiter.get_loop().call_soon(callback)
        if not self.waiter.cancelled():
            self.waiter.set_result(None)


async def commit_batch(connection: aiosqlite.Connection, writes: Sequence[Write]) -> None:
    """Run `writes` with one fsync, and set the `result` or the `error` of each."""
    try:
        await _Batch(connection).run_writes(writes)
        await connection.commit()
    except BaseException as error:
        # A cancelled batch must roll back too, or the next one could not begin.
        with suppress(sqlite3.Error):
            await connection.rollback()
        if not isinstance(error, Exception):
            raise
        for write in writes:
            write.error = StoreError(str(error))


class _WriteTransaction(Transaction):
    def __init__(
        self, connection: aiosqlite.Connection, write: Write, begin: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(connection)
        self._write, self._begin = write, begin
        self.has_savepoint = False

    @override
    async def execute_deferred(self, key: Hashable, sql: str, rows: Sequence[Parameters]) -> None:
        if rows:
            self._write.keys.add(key)
            self._write.deferred_statements.append((sql, rows))

    @override
    def call_after_commit(self, callback: Callable[[], object]) -> None:
        self._write.commit_callbacks.append(callback)

    @override
    async def _prepare_connection(self) -> None:
        if not self.has_savepoint:
            await self._begin()
            self.has_savepoint = True
        await self.flush_statements()

    async def flush_statements(self) -> None:
        statements, self._write.deferred_statements = self._write.deferred_statements, []
        await _execute_statements(self._connection, statements)


class _Batch:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._deferred_writes: list[Write] = []
        """Finished operations that issued only deferred statements, none of which has run."""
        self._deferred_keys: set[Hashable] = set()
        self._begin_error: Exception | None = None
        self._savepoint_count = 0

    async def run_writes(self, writes: Sequence[Write]) -> None:
        for write in writes:
            await self._run_operation(write)
            # `_begin_write` ran inside the operation, which may have caught its exception.
            if self._begin_error is not None:
                raise self._begin_error
        await self._flush_deferred_writes()

    async def _run_operation(self, write: Write) -> None:
        tx = _WriteTransaction(self._connection, write, self._begin_write)
        try:
            write.result = await write.operation(tx)
            if tx.has_savepoint:
                await tx.flush_statements()
                return
        except Exception as error:
            self._require_transaction(error)
            if tx.has_savepoint:
                await self._roll_back_savepoint(error)
            write.error = _translate_error(error)
            return
        if not self._deferred_keys.isdisjoint(write.keys):
            await self._flush_deferred_writes()
        self._deferred_writes.append(write)
        self._deferred_keys |= write.keys

    async def _flush_deferred_writes(self) -> None:
        """Run one `executemany` for each statement. If any fails, retry one write at a time."""
        writes = self._deferred_writes
        self._deferred_writes, self._deferred_keys = [], set()
        if len(writes) > 1:
            await self._create_savepoint()
            try:
                await _execute_statements(self._connection, _merge_statements(writes))
                return
            except Exception as error:
                await self._roll_back_savepoint(error)
        for write in writes:
            await self._create_savepoint()
            try:
                await _execute_statements(self._connection, write.deferred_statements)
            except Exception as error:
                await self._roll_back_savepoint(error)
                write.error = _translate_error(error)

    async def _begin_write(self) -> None:
        try:
            await self._flush_deferred_writes()
            await self._create_savepoint()
        except Exception as error:
            # Earlier writes may be missing or partly applied, so the batch must not commit.
            self._begin_error = error
            raise

    async def _create_savepoint(self) -> None:
        # The transaction is the first savepoint: a nested one copies each page that is modified.
        # RELEASE would cost a round trip. COMMIT releases all, and ROLLBACK TO finds the newest.
        sql = "SAVEPOINT work" if self._savepoint_count else "BEGIN IMMEDIATE"
        await self._connection.execute_fetchall(sql)
        self._savepoint_count += 1

    async def _roll_back_savepoint(self, error: Exception) -> None:
        self._require_transaction(error)
        if self._savepoint_count > 1:
            await self._connection.execute_fetchall("ROLLBACK TO work")
        else:
            await self._connection.rollback()
            self._savepoint_count = 0

    def _require_transaction(self, error: Exception) -> None:
        """Raise `error` if SQLite has rolled back the whole batch, as it may on a full disk."""
        if self._savepoint_count and not self._connection.in_transaction:
            raise error


def _translate_error(error: Exception) -> Exception:
    return StoreError(str(error)) if isinstance(error, sqlite3.OperationalError) else error


def _merge_statements(writes: Sequence[Write]) -> list[Statement]:
    """Concatenate the rows of equal statements, preserving the order within each write."""
    statements: list[str] = []
    row_lists: list[list[Parameters]] = []
    for write in writes:
        index = 0
        for sql, rows in write.deferred_statements:
            try:
                index = statements.index(sql, index)
            except ValueError:
                index = len(statements)
                statements.append(sql)
                row_lists.append([])
            row_lists[index] += rows
    return list(zip(statements, row_lists, strict=True))


async def _execute_statements(
    connection: aiosqlite.Connection, statements: Sequence[Statement]
) -> None:
    for sql, rows in statements:
        await connection.executemany(sql, rows)

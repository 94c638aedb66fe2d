"""One SQLite file, with durable writes that share commits, and reads that never block on them."""

import asyncio
import contextvars
import sqlite3
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import cast, override

import aiosqlite

from bot.models.errors import StoreError
from bot.store import erasure, files, migrations
from bot.store.name_keys import backfill_name_keys
from bot.store.transaction import Operation, Transaction
from bot.store.write_batch import Write, commit_batch

PRAGMA_SCRIPT = """
    PRAGMA journal_mode=WAL;
    PRAGMA synchronous=FULL;
    PRAGMA fullfsync=ON;  -- On macOS a plain fsync leaves the data in the drive's cache.
    PRAGMA foreign_keys=ON;
    PRAGMA secure_delete=ON;
    PRAGMA temp_store=MEMORY;  -- A temporary file would hold copies of rows that may be erased.
"""
CHECKPOINT_TIMEOUT_MS = 50
"""How long an erasure waits for another process's read. Writes are blocked meanwhile."""


class _SingleQuery(Transaction):
    _has_run = False

    @override
    async def _prepare_connection(self) -> None:
        if self._has_run:
            raise RuntimeError("run_query allows one query. Use run_read for a snapshot.")
        self._has_run = True


class Database:
    """One writer task and two read connections. Create it with `open_database`.

    Each connection serves its callers in order of arrival.
    """

    def __init__(
        self,
        path: Path,
        write_connection: aiosqlite.Connection,
        snapshot_connection: aiosqlite.Connection,
        query_connection: aiosqlite.Connection,
    ) -> None:
        self.path = path
        self.commit_listeners: list[Callable[[], object]] = []
        self._write_connection = write_connection
        self._write_lock = asyncio.Lock()
        self._queued_writes: list[Write] = []
        self._writer_task: asyncio.Task[None] | None = None
        self._snapshot_connection = snapshot_connection
        self._snapshot_lock = asyncio.Lock()
        self._reader_task: asyncio.Task[object] | None = None
        self._query_connection = query_connection
        # All callers share it, so a cursor that a decoding error left open would make them stale.
        query_connection.text_factory = _decode_if_valid
        self._tables_to_rewrite: set[str] = set()
        self._needs_checkpoint = False
        self._is_closed = False

    async def run_read[Result](self, operation: Operation[Result]) -> Result:
        """Run `operation` against one consistent snapshot. It must not call `run_read`."""
        _reject_reentry("run_read", self._reader_task)
        connection = self._snapshot_connection
        async with self._snapshot_lock:
            self._require_open()
            self._reader_task = asyncio.current_task()
            try:
                await connection.execute_fetchall("BEGIN")
                return await operation(Transaction(connection))
            finally:
                self._reader_task = None
                # Even if this is cancelled, it is queued before the next reader's statements.
                await connection.rollback()

    async def run_query[Result](self, operation: Operation[Result]) -> Result:
        """Run an `operation` that has only one query, in one round trip instead of three."""
        self._require_open()
        return await operation(_SingleQuery(self._query_connection))

    async def run_write[Result](self, operation: Operation[Result]) -> Result:
        """Run `operation` atomically, and return its result once it is on disk.

        It blocks every other write, so it must await nothing but its own transaction.
        Cancelling the caller does not cancel the write: `CancelledError` is raised once the write
        has finished, so the caller holds its locks until then.
        """
        _reject_reentry("run_write", self._writer_task)
        self._require_open()
        write = Write(operation, asyncio.get_running_loop().create_future())
        self._queued_writes.append(write)
        if self._writer_task is None or self._writer_task.done():
            # The task serves every caller, so it inherits no caller's context.
            self._writer_task = asyncio.create_task(
                self._commit_queued_writes(), name="store-writer", context=contextvars.Context()
            )
        writer_task = self._writer_task
        try:
            await write.waiter
        except asyncio.CancelledError:
            await _wait_despite_cancellation(write, writer_task)
            raise
        if write.error is not None:
            raise write.error
        return cast(Result, write.result)

    async def purge_erased_data(self, tables: Collection[str] = ()) -> bool:
        """Remove what was erased from `tables` from the database file and the WAL.

        Return whether every erasure so far is complete. If not, each later commit retries it.
        """
        async with self._write_lock:
            self._tables_to_rewrite.update(tables)
            await self._rewrite_tables()
            if self._needs_checkpoint:
                # A snapshot that spans several iterations of the event loop could time it out.
                async with self._snapshot_lock:
                    await self._truncate_wal(CHECKPOINT_TIMEOUT_MS)
            return not (self._tables_to_rewrite or self._needs_checkpoint)

    async def _purge_earlier_erasures(self) -> None:
        """Remove the identifiers that an earlier release, or a process that stopped, has left."""
        tx = Transaction(self._write_connection)
        if await erasure.has_forgotten_users(tx):
            await erasure.clear_dm_channels(tx)
            self._tables_to_rewrite.update(erasure.IDENTIFYING_TABLES)
            await self._retry_purge()

    async def _finish_pending_work(self) -> None:
        self._is_closed = True
        if self._writer_task is not None:
            await asyncio.wait([self._writer_task])
        async with self._write_lock, self._snapshot_lock:
            await self._retry_purge()

    def _require_open(self) -> None:
        if self._is_closed:
            raise StoreError(f"The database {self.path} is closed.")

    async def _commit_queued_writes(self) -> None:
        """Commit batches until the queue is empty. Each holds what was queued during the last."""
        while self._queued_writes:
            async with self._write_lock:
                batch, self._queued_writes = self._queued_writes, []
                await commit_batch(self._write_connection, batch)
                await self._retry_purge()
            for write in batch:
                write.mark_finished()
            for listener in self.commit_listeners:
                listener()

    async def _retry_purge(self) -> None:
        await self._rewrite_tables()
        if self._needs_checkpoint:
            await self._truncate_wal(timeout_ms=0)

    async def _rewrite_tables(self) -> None:
        if self._tables_to_rewrite:
            # After a failure, such as a full disk, the work stays pending.
            with suppress(sqlite3.Error):
                await erasure.rewrite_tables(self._write_connection, self._tables_to_rewrite)
                self._tables_to_rewrite.clear()
                self._needs_checkpoint = True

    async def _truncate_wal(self, timeout_ms: int) -> None:
        with suppress(sqlite3.Error):
            tx = Transaction(self._write_connection)
            self._needs_checkpoint = not await erasure.truncate_wal(tx, timeout_ms)


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Lock, create or migrate the file at `path`. On exit, finish writing and stop every thread."""
    migrations.require_sqlite_version()
    async with AsyncExitStack() as resources:

        async def open_connection() -> aiosqlite.Connection:
            connection = await resources.enter_async_context(
                aiosqlite.connect(path, isolation_level=None)
            )
            connection.row_factory = sqlite3.Row
            await connection.executescript(PRAGMA_SCRIPT)
            return connection

        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            resources.enter_context(files.lock_database(path))
            await asyncio.to_thread(_migrate_file, path)
            database = Database(path, *[await open_connection() for _ in range(3)])
            await database._purge_earlier_erasures()
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"Cannot open the database {path}: {error}") from error
        resources.push_async_callback(database._finish_pending_work)
        yield database


def _reject_reentry(method_name: str, owner_task: asyncio.Task[object] | None) -> None:
    if owner_task is not None and owner_task is asyncio.current_task():
        raise RuntimeError(f"A nested {method_name} would deadlock. Use the outer transaction.")


async def _wait_despite_cancellation(write: Write, writer_task: asyncio.Task[None]) -> None:
    """Wait until `write` or `writer_task` has finished. `shield` would slow every write down."""
    write.waiter = asyncio.get_running_loop().create_future()
    while not (write.is_finished or writer_task.done()):
        with suppress(asyncio.CancelledError):
            await asyncio.wait([write.waiter, writer_task], return_when=asyncio.FIRST_COMPLETED)


def _decode_if_valid(content: bytes) -> str | bytes:
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content


def _migrate_file(path: Path) -> None:
    """Create the schema, or back up an older one and upgrade it. This blocks."""
    path.touch(mode=0o600)  # The file holds the secrets of running matches.
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(PRAGMA_SCRIPT)
        version = migrations.get_schema_version(connection)
        if 0 < version < len(migrations.MIGRATIONS):
            files.copy_database(connection, path.with_name(f"{path.name}.format-{version}.bak"))
        migrations.apply_migrations(connection)
        backfill_name_keys(connection)

import asyncio
import sqlite3
import stat
from contextlib import closing, suppress
from functools import partial

import aiosqlite
import pytest

from bot.models.errors import StoreError
from bot.models.user import DiscordIdentity
from bot.store import users, write_batch
from bot.store.database import open_database
from bot.store.errors import is_transient


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path / "new directory" / "test.db") as database:
        yield database


async def open_and_close(path):
    async with open_database(path):
        pass


async def list_user_names(tx):
    return [name for [name] in await tx.fetch_all("SELECT name FROM people ORDER BY discord_id")]


async def test_database_has_durable_pragmas_and_owner_only_mode(database, tmp_path):
    pragmas = ("journal_mode", "synchronous", "fullfsync", "secure_delete")
    values = [
        await database.run_write(lambda tx, pragma=pragma: tx.fetch_value(f"PRAGMA {pragma}"))
        for pragma in pragmas
    ]
    assert values == ["wal", 2, 1, 1]
    assert stat.S_IMODE((tmp_path / "new directory" / "test.db").stat().st_mode) == 0o600


async def test_failed_write_rolls_back_without_affecting_its_batch(database):
    def register_user(discord_id):
        async def insert_user(tx):
            await users.upsert_user(tx, DiscordIdentity(discord_id, f"'; -- {discord_id}"))
            if discord_id % 2:
                raise ValueError(discord_id)

        return database.run_write(insert_user)

    results = await asyncio.gather(*map(register_user, range(50)), return_exceptions=True)
    assert [isinstance(result, ValueError) for result in results] == [False, True] * 25
    assert await database.run_read(list_user_names) == [
        f"'; -- {discord_id}" for discord_id in range(0, 50, 2)
    ]


async def test_write_to_full_disk_rolls_back_and_later_write_succeeds(database):
    async def exceed_page_limit(tx):
        await users.upsert_user(tx, DiscordIdentity(1, "fits"))
        await users.upsert_user(tx, DiscordIdentity(2, "x" * 100_000))

    await database.run_write(lambda tx: tx.fetch_all("PRAGMA max_page_count = 1"))
    with pytest.raises(StoreError, match="full"):
        await database.run_write(exceed_page_limit)
    await database.run_write(lambda tx: users.upsert_user(tx, DiscordIdentity(3, "later")))
    assert await database.run_read(list_user_names) == ["later"]


async def test_database_from_newer_release_is_rejected(tmp_path):
    with closing(sqlite3.connect(tmp_path / "test.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    with pytest.raises(StoreError, match=r"format 999.*Upgrade"):
        await open_and_close(tmp_path / "test.db")


async def test_non_database_file_is_reported_and_not_modified(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes " * 100)
    with pytest.raises(StoreError, match=r"notes\.txt"):
        await open_and_close(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "my notes " * 100


async def test_old_sqlite_is_rejected_before_the_file_is_created(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"SQLite 3\.35"):
        await open_and_close(tmp_path / "test.db")
    assert not (tmp_path / "test.db").exists()


INSERT_USER = "INSERT INTO people (discord_id, name) VALUES (?, ?)"
RENAME_USER = "UPDATE people SET name = name || ? WHERE discord_id = ?"


def defer_statements(database, key, *statements):
    async def run_transaction(tx):
        for sql, *parameters in statements:
            await tx.execute_deferred(key, sql, [parameters])

    return database.run_write(run_transaction)


async def test_deferred_statements_of_a_batch_share_one_executemany(database, monkeypatch):
    calls, executemany = [], aiosqlite.Connection.executemany

    def record_call(connection, sql, rows):
        calls.append((sql, len(rows)))
        return executemany(connection, sql, rows)

    monkeypatch.setattr(aiosqlite.Connection, "executemany", record_call)
    await asyncio.gather(
        *(
            defer_statements(database, key, (INSERT_USER, key, "a"), (RENAME_USER, "b", key))
            for key in range(3)
        )
    )
    assert calls == [(INSERT_USER, 3), (RENAME_USER, 3)]
    assert await database.run_read(list_user_names) == ["ab"] * 3


async def test_invalid_write_in_a_merged_batch_fails_alone(database):
    results = await asyncio.gather(
        defer_statements(database, 1, (INSERT_USER, 1, "first")),
        defer_statements(database, 2, (INSERT_USER, 2, "rolled back"), (INSERT_USER, 3, None)),
        defer_statements(database, 4, (INSERT_USER, 4, "last")),
        database.run_write(list_user_names),
        return_exceptions=True,
    )
    assert isinstance(results.pop(1), sqlite3.IntegrityError)
    assert results == [None, None, ["first", "last"]]


async def test_merged_batch_needs_no_nested_savepoint(database, monkeypatch):
    statements, execute_fetchall = [], aiosqlite.Connection.execute_fetchall

    def record_call(connection, sql):
        statements.append(sql)
        return execute_fetchall(connection, sql)

    monkeypatch.setattr(aiosqlite.Connection, "execute_fetchall", record_call)
    await asyncio.gather(
        *(defer_statements(database, key, (INSERT_USER, key, "a")) for key in range(3))
    )
    assert statements == ["BEGIN IMMEDIATE"]


@pytest.mark.parametrize("statement_count", [0, 1])
@pytest.mark.parametrize("failing_ids", [{0}, {1}, {0, 1}, {0, 2}, {1, 2}, {0, 1, 2, 3}])
async def test_write_fails_alone_at_any_index_of_its_batch(database, failing_ids, statement_count):
    async def insert_user(tx, discord_id):
        if statement_count or discord_id not in failing_ids:
            await tx.execute(INSERT_USER, (discord_id, str(discord_id)))
        if discord_id in failing_ids:
            raise ValueError(discord_id)

    writes = (database.run_write(partial(insert_user, discord_id=index)) for index in range(4))
    results = await asyncio.gather(*writes, return_exceptions=True)
    assert [type(result) for result in results] == [
        ValueError if index in failing_ids else type(None) for index in range(4)
    ]
    assert await database.run_read(list_user_names) == [
        str(index) for index in range(4) if index not in failing_ids
    ]


async def test_cancelled_writer_task_rolls_back_and_later_write_succeeds(database):
    async def cancel_tasks(tx):
        await tx.execute(INSERT_USER, (1, "cancelled"))
        caller.cancel()
        asyncio.current_task().cancel()
        await asyncio.sleep(0)

    caller = asyncio.create_task(database.run_write(cancel_tasks))
    await asyncio.wait([caller])
    await defer_statements(database, 2, (INSERT_USER, 2, "later"))
    assert await database.run_read(list_user_names) == ["later"]


async def test_locked_database_fails_the_whole_batch(database):
    await database.run_write(lambda tx: tx.execute("PRAGMA busy_timeout = 0"))
    with closing(sqlite3.connect(database.path, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        results = await asyncio.gather(
            database.run_write(lambda tx: tx.execute(INSERT_USER, (1, "immediate"))),
            defer_statements(database, 2, (INSERT_USER, 2, "deferred")),
            return_exceptions=True,
        )
    assert [type(result) for result in results] == [StoreError] * 2
    await defer_statements(database, 3, (INSERT_USER, 3, "later"))
    assert await database.run_read(list_user_names) == ["later"]


async def test_merging_preserves_the_order_within_a_write_and_for_one_key(database):
    await asyncio.gather(
        defer_statements(database, 1, (RENAME_USER, "x", 1), (INSERT_USER, 1, "a")),
        defer_statements(database, 2, (INSERT_USER, 2, "b"), (RENAME_USER, "y", 2)),
        defer_statements(database, 1, (RENAME_USER, "z", 1)),
    )
    assert await database.run_read(list_user_names) == ["az", "by"]


async def test_overlapping_reads_each_see_one_snapshot(database):
    async def read_around_write(tx, key):
        before = await list_user_names(tx)
        await defer_statements(database, key, (INSERT_USER, key, "new"))
        return await list_user_names(tx) == before

    reads = (database.run_read(partial(read_around_write, key=key)) for key in range(3))
    assert await asyncio.gather(*reads) == [True] * 3
    assert await database.run_query(list_user_names) == ["new"] * 3


@pytest.mark.parametrize("cancel_count", [1, 2])
async def test_cancelled_read_releases_its_snapshot(database, cancel_count):
    has_snapshot = asyncio.Event()

    async def hold_snapshot(tx):
        await list_user_names(tx)
        has_snapshot.set()
        await asyncio.Event().wait()

    task = asyncio.create_task(database.run_read(hold_snapshot))
    await has_snapshot.wait()
    await defer_statements(database, 1, (INSERT_USER, 1, "new"))
    for _ in range(cancel_count):
        task.cancel()
        await asyncio.sleep(0)
    assert await database.run_read(list_user_names) == ["new"]
    assert task.cancelled()


async def test_decoding_error_does_not_keep_a_snapshot_open(database):
    await defer_statements(database, 1, (INSERT_USER, 1, "old"))
    query = "SELECT CAST(x'ff' AS TEXT) FROM people"
    with pytest.raises(sqlite3.OperationalError) as failure:
        await database.run_read(lambda tx: tx.fetch_all(query))
    await defer_statements(database, 2, (INSERT_USER, 2, "new"))
    assert await database.run_read(list_user_names) == ["old", "new"]
    assert not is_transient(failure.value)


async def test_run_query_rejects_a_second_query(database):
    async def query_twice(tx):
        return await list_user_names(tx) + await list_user_names(tx)

    with pytest.raises(RuntimeError, match="run_read"):
        await database.run_query(query_twice)


async def test_closing_commits_the_write_of_a_cancelled_caller(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        task = asyncio.create_task(defer_statements(database, 1, (INSERT_USER, 1, "kept")))
        await asyncio.sleep(0)
        task.cancel()
    async with open_database(tmp_path / "test.db") as database:
        assert await database.run_query(list_user_names) == ["kept"]


@pytest.mark.parametrize("method_name", ["_create_savepoint", "_roll_back_savepoint"])
@pytest.mark.parametrize("suppressed_errors", [(), (sqlite3.Error,)])
async def test_failed_flush_fails_the_whole_batch(
    database, monkeypatch, method_name, suppressed_errors
):
    async def fail_once(*_):
        monkeypatch.undo()
        raise sqlite3.OperationalError("disk I/O error")

    async def insert_user(tx):
        with suppress(*suppressed_errors):
            await users.upsert_user(tx, DiscordIdentity(3, "immediate"))

    monkeypatch.setattr(write_batch._Batch, method_name, fail_once)
    results = await asyncio.gather(
        defer_statements(database, 1, (INSERT_USER, 1, "deferred")),
        defer_statements(database, 2, (INSERT_USER, 1, "duplicate")),
        database.run_write(insert_user),
        return_exceptions=True,
    )
    assert [type(result) for result in results] == [StoreError] * 3
    assert await database.run_read(list_user_names) == []


@pytest.mark.parametrize("method_name", ["run_read", "run_write"])
async def test_nested_call_raises(database, method_name):
    run_operation = getattr(database, method_name)
    with pytest.raises(RuntimeError, match=f"nested {method_name}"):
        await run_operation(lambda _: run_operation(list_user_names))
    assert await run_operation(list_user_names) == []

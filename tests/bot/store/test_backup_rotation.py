import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.models.errors import StoreError
from bot.models.user import DiscordIdentity
from bot.presentation.games.catalogue_factory import create_catalogue
from bot.services.restore import restore_backup
from bot.store import backup_files, files, server_packs, users
from bot.store.backup_rotation import BackupPolicy, back_up_if_due
from bot.store.database import open_database
from engine.competition.time_controls import DAY, HOUR

POLICY = BackupPolicy(DAY, retained_count=2)
NOW = 1_800_000_000
USER = DiscordIdentity(812345678901234567, "Annabelle")


async def create_database(path):
    async with open_database(path) as database:
        await database.run_write(lambda tx: users.upsert_user(tx, USER))
    return path


@pytest.fixture
async def path(tmp_path):
    return await create_database(tmp_path / "sandtable.db")


def list_paths(path):
    return [backup.path for backup in backup_files.list_backups(path)]


def test_backup_waits_for_its_interval_and_rotates_only_its_own_files(path):
    first = back_up_if_due(path, POLICY, NOW)
    assert (first.stat().st_mode & 0o777, first.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    foreign_paths = {first.with_name("mine.db"), first.with_name(f"{first.name}.keep")}
    for foreign_path in foreign_paths:
        shutil.copy(first, foreign_path)
    first.with_name(f"{first.name}.partial").write_bytes(b"left by a killed process")
    assert back_up_if_due(path, POLICY, NOW + DAY - HOUR) is None
    later_paths = {back_up_if_due(path, POLICY, NOW + days * DAY) for days in (1, 2)}
    assert set(first.parent.iterdir()) == later_paths | foreign_paths
    with pytest.raises(StoreError, match="named like a scheduled backup"):
        files.create_backup(path, first)


def test_backup_is_made_and_kept_after_the_clock_is_set_back(path):
    for days in (100, 101):
        back_up_if_due(path, POLICY, NOW + days * DAY)
    assert back_up_if_due(path, POLICY, NOW).exists()


async def test_new_database_keeps_the_backups_of_a_lost_one(path):
    original = back_up_if_due(path, POLICY, NOW)
    path.unlink()
    await create_database(path)
    for days in range(3):
        back_up_if_due(path, POLICY, NOW + days * DAY)
    assert original in list_paths(path)


def test_corrupt_database_replaces_no_backup(path):
    intact = back_up_if_due(path, POLICY, NOW)
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT rootpage FROM sqlite_schema WHERE name = 'people'"
        [[page_number]] = connection.execute(query)
        [[page_size]] = connection.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page_number - 1) * page_size)
        file.write(b"\xff" * 64)
    with pytest.raises(StoreError):
        back_up_if_due(path, POLICY._replace(retained_count=1), NOW + DAY)
    assert list(intact.parent.iterdir()) == [intact]


def test_backup_does_not_fill_the_disk(path, monkeypatch):
    usage = shutil.disk_usage(path)._replace(free=50_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(StoreError, match="50 MB free"):
        back_up_if_due(path, POLICY, NOW)
    assert list_paths(path) == []


async def test_erasure_reaches_scheduled_backups_and_partial_files(path):
    async def add_users(tx):
        # Page splits leave copies of a row, which a plain DELETE would miss.
        for number in range(1, 400):
            await users.upsert_user(tx, DiscordIdentity(USER.discord_id ^ number, f"A{number}"))

    async with open_database(path) as database:
        await database.run_write(add_users)
    backup = back_up_if_due(path, POLICY, NOW)
    assert USER.name.encode() in backup.read_bytes()
    shutil.copy(backup, f"{backup_files.build_path(path, NOW + DAY, '')}.partial")
    assert files.erase_from_copies(path, USER.discord_id, users.FORGOTTEN_NAME)
    assert list(backup.parent.iterdir()) == [backup]
    for identifier in (USER.name.encode(), USER.discord_id.to_bytes(8)):
        assert identifier not in backup.read_bytes()
    with files.open_read_only(backup) as connection:
        assert connection.execute("SELECT count(*), count(discord_id) FROM people").fetchall() == [
            (400, 399)
        ]


def test_backup_between_an_erasure_and_its_table_rewrite_has_no_identifier(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        # This leaves the row's bytes in unused space, as B-tree rebalancing can.
        connection.execute("PRAGMA secure_delete=OFF")
        connection.execute("INSERT INTO people (discord_id, name) VALUES (1, 'Bob')")
        query = "UPDATE people SET discord_id = NULL, name = ? WHERE discord_id = ?"
        connection.execute(query, (users.FORGOTTEN_NAME * 3, USER.discord_id))
    identifiers = (USER.name.encode(), USER.discord_id.to_bytes(8))
    assert any(identifier in path.read_bytes() for identifier in identifiers)
    content = back_up_if_due(path, POLICY, NOW).read_bytes()
    assert b"Bob" in content
    assert not any(identifier in content for identifier in identifiers)


async def test_pack_id_is_not_reused_after_a_restore(path):
    async def add_pack():
        async with open_database(path) as database:
            return await database.run_write(
                lambda tx: server_packs.replace_pending_pack(tx, 1, "rommels-war", "Mine", "")
            )

    backup = back_up_if_due(path, POLICY, NOW)
    lost_id = await add_pack()
    await restore_backup(backup, path, create_catalogue())
    assert await add_pack() > lost_id


async def test_backup_is_restored_after_a_crash_during_an_erasure(path, tmp_path):
    backup, crashed = back_up_if_due(path, POLICY, NOW), tmp_path / "crashed.db"
    with closing(sqlite3.connect(backup)) as connection:
        connection.execute("PRAGMA cache_size=1")
        connection.execute("UPDATE people SET name = hex(zeroblob(100000))")
        for suffix in ("", "-journal"):
            shutil.copy(f"{backup}{suffix}", f"{crashed}{suffix}")
    await restore_backup(crashed, path, create_catalogue())
    with files.open_read_only(path) as connection:
        query = "SELECT name FROM people WHERE discord_id NOT NULL"
        assert connection.execute(query).fetchall() == [(USER.name,)]

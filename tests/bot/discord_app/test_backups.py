import asyncio
import sqlite3
import time
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.models.errors import StoreError
from bot.store import hosting, migrations
from bot.store.database import open_database


def run_cli(database, *arguments):
    return CliRunner().invoke(
        app, list(map(str, arguments)), env={"SANDTABLE_DATABASE": str(database)}
    )


async def restore_backup(database, backup):
    # The command runs its own event loop.
    return await asyncio.to_thread(run_cli, database, "restore", backup)


async def test_match_continues_after_restoring_a_live_backup(harness, tmp_path):
    await harness.start_turn_one(pace="daily")
    await harness.ann.run_move("el agheila", "agedabia")
    backup = tmp_path / "my backup?.db"
    assert run_cli(harness.path, "backup", backup).exit_code == 0
    assert "already exists" in run_cli(harness.path, "backup", backup).stderr
    post_backup_panel = await harness.ann.run_command("orders")
    await harness.ann.end_turn()
    first_thread = harness.thread
    await harness.start_match()
    assert "Another Sandtable is using" in (await restore_backup(harness.path, backup)).stderr

    await harness.simulation.stop()
    assert "replaced-1" in (await restore_backup(harness.path, backup)).stdout
    await harness.restart_bot()
    assert (
        "not in this bot's records"
        in (await harness.ann.click_button("Play or watch", message=harness.list_posts()[0])).text
    )
    assert (
        "out of date"
        in (await harness.ann.click_button("End turn", message=post_backup_panel)).text
    )
    assert "Not sent" in harness.ann.last_response.text
    await harness.ann.click_button("End turn")
    assert "El Agheila → Agedabia" in harness.list_posts(first_thread)[-1].text
    assert int((await harness.start_match()).name.split()[2][:-1]) > 10000


async def open_and_close(path):
    async with open_database(path):
        pass


def test_restoring_an_invalid_file_leaves_the_database_unchanged(tmp_path):
    asyncio.run(open_and_close(tmp_path / "live.db"))
    before = (tmp_path / "live.db").read_bytes()
    (tmp_path / "cut.db").write_bytes(before[: len(before) // 2])
    (tmp_path / "empty.db").touch()
    for name in ("cut.db", "empty.db", "absent.db"):
        result = run_cli(tmp_path / "live.db", "restore", tmp_path / name)
        assert (result.exit_code, name in result.stderr) == (1, True)
    assert (tmp_path / "live.db").read_bytes() == before


async def test_second_process_cannot_open_the_database(tmp_path):
    (tmp_path / "alias.db").symlink_to(tmp_path / "live.db")
    async with open_database(tmp_path / "live.db"):
        with pytest.raises(StoreError, match="Another"):
            await open_and_close(tmp_path / "alias.db")
    await open_and_close(tmp_path / "live.db")


async def test_migration_creates_a_backup_and_rolls_back_on_failure(tmp_path, monkeypatch):
    def read_format_version(name):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            return migrations.get_schema_version(connection)

    await open_and_close(tmp_path / "live.db")
    current = migrations.MIGRATIONS
    monkeypatch.setattr(migrations, "MIGRATIONS", (*current, "CREATE TABLE extra (x); nonsense"))
    with pytest.raises(StoreError):
        await open_and_close(tmp_path / "live.db")
    monkeypatch.setattr(migrations, "MIGRATIONS", (*current, "CREATE TABLE extra (x)"))
    await open_and_close(tmp_path / "live.db")
    assert read_format_version("live.db") == len(current) + 1
    assert read_format_version(f"live.db.format-{len(current)}.bak") == len(current)


async def test_health_exit_code_depends_on_heartbeat_age(tmp_path):
    path = tmp_path / "live.db"
    assert "no database" in (await asyncio.to_thread(run_cli, path, "health")).stderr
    async with open_database(path) as database:
        for age, exit_code in [(600, 1), (0, 0)]:
            heartbeat = hosting.Heartbeat(int(time.time()) - age, 0)
            await database.run_write(
                lambda tx, heartbeat=heartbeat: hosting.save_heartbeat(tx, heartbeat)
            )
            assert (await asyncio.to_thread(run_cli, path, "health")).exit_code == exit_code

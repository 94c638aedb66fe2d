import asyncio
import json
import logging
import sqlite3
from contextlib import closing
from unittest.mock import patch

import discord
import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.models.errors import StoreError
from bot.services.backups import back_up_periodically
from bot.store import backup_files, migrations
from bot.store.backup_rotation import BackupPolicy
from engine.competition.time_controls import HOUR
from tests.support.bot_harness import open_harness


def list_log_messages(caplog):
    return [record.getMessage() for record in caplog.records if record.name.startswith("bot.")]


async def run_status(harness, *options):
    environment = {"SANDTABLE_DATABASE": str(harness.path)}
    with patch("time.time", harness.clock.get_time):
        arguments = ["status", *options]
        result = await asyncio.to_thread(CliRunner().invoke, app, arguments, env=environment)
    assert result.exit_code == 0, result.output
    return result.stdout


async def test_server_is_greeted_once_and_only_a_manager_opens_the_panel(tmp_path):
    async with open_harness(tmp_path, greets_servers=True) as harness:
        await harness.env.settle()
        await harness.restart_bot()
        [greeting] = harness.list_posts(harness.channel)
        refusal = await harness.ann.click_button("Server set-up", message=greeting)
        assert "Manage Server" in refusal.text
        home_panel = await harness.ann.click_button("Find a game", message=greeting)
        assert home_panel.is_private
        assert "New match" in home_panel.buttons
        manager = harness.add_member("Dan", can_manage_guild=True)
        panel = await manager.click_button("Server set-up", message=greeting)
        assert panel.is_private
        assert "House defaults" in panel.buttons


async def test_server_joined_offline_is_greeted_where_the_bot_may_post(tmp_path):
    async with open_harness(tmp_path, greets_servers=True) as harness:
        await harness.simulation.stop()
        guild = harness.env.create_guild("Another club")
        read_only = {guild.default_role: discord.PermissionOverwrite(send_messages=False)}
        channels = [guild.create_text_channel("rules", overwrites=read_only)]
        channels += (guild.create_text_channel(name) for name in ("general", "other"))
        harness.env.inject_error("POST", f"/channels/{channels[1].id}/messages", status=403)
        await harness.restart_bot()
        assert harness.list_posts(channels[1]) == []
        await harness.restart_bot()
        assert [len(harness.list_posts(channel)) for channel in channels] == [0, 1, 0]


@pytest.mark.parametrize(("has_match", "greeting_count"), [(True, 0), (False, 1)])
async def test_upgrade_greets_no_server_that_used_the_bot(tmp_path, has_match, greeting_count):
    with closing(sqlite3.connect(tmp_path / "sandtable.db")) as connection:
        connection.executescript(f"{migrations.MIGRATIONS[0]}; PRAGMA user_version = 1")
        if has_match:
            connection.executescript(
                "INSERT INTO packs VALUES (1, '', ''); INSERT INTO matches (terms, pack, "
                "rules_version, seed, guild, channel, finished) VALUES ('{}', 1, 1, '', 77, 78, 1)"
            )
    async with open_harness(tmp_path, greets_servers=True) as harness:
        guild = harness.env.create_guild("Old club", id=77)
        guild.create_text_channel("general")
        await harness.restart_bot()
        posts = [
            post for channel in guild.channels.values() for post in harness.list_posts(channel)
        ]
        assert len(posts) == greeting_count


async def test_log_records_servers_and_matches_without_names(harness, caplog):
    await harness.env.settle()
    caplog.set_level(logging.INFO, "bot")
    guild = harness.env.create_guild("Another club")
    await harness.start_match()
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Resign")
    await harness.restart_bot()
    await harness.simulation.client.get_guild(guild.id).leave()
    await harness.restart_bot()
    assert list_log_messages(caplog) == [
        f"Joined server {guild.id}",
        f"Match 1 began in server {harness.guild.id}: rommels-war",
        "Match 1 ended: resignation",
        f"Left server {guild.id}",
    ]


async def test_failed_write_runs_no_commit_callback(harness):
    calls = []

    async def write_row(tx):
        tx.call_after_commit(lambda: calls.append("committed"))
        await tx.execute_deferred("key", "INSERT INTO missing_table VALUES (?)", [(1,)])

    with pytest.raises(StoreError):
        await harness.database.run_write(write_row)
    assert calls == []


async def test_status_reports_usage_and_backlog_while_the_bot_runs(harness):
    await harness.start_match()
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Resign")
    harness.env.inject_error("POST", "/channels/*/threads", status=403, times=None)
    await harness.start_match(allies=harness.cat)
    pending_count = len(await harness.services.outbox.list_pending_keys())
    report = json.loads(await run_status(harness, "--json"))
    [server] = report["servers"]
    assert server.pop("last_move_at") == pytest.approx(harness.clock.get_time(), abs=60)
    assert server == {
        "id": str(harness.guild.id),
        "name": "Club",
        "is_removed": False,
        "running_matches": 1,
        "finished_matches": 1,
        "damaged_matches": 0,
        "active_players": 3,
        "running_tournaments": 0,
        "pending_posts": pending_count,
    }
    assert report["outbox"]["pending_posts"] == pending_count > 0
    assert f"Club {harness.guild.id}" in await run_status(harness)


async def test_backups_follow_their_schedule(harness):
    class SteppingClock:
        time = 1_800_000_000

        def get_time(self):
            return self.time

        async def sleep_for(self, seconds):
            self.time += HOUR
            if self.time > 1_800_000_000 + 5 * HOUR:
                raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        await back_up_periodically(harness.path, BackupPolicy(2 * HOUR, 2), SteppingClock())
    timestamps = [backup.timestamp for backup in backup_files.list_backups(harness.path)]
    assert timestamps == [1_800_000_000 + hours * HOUR for hours in (3, 5)]

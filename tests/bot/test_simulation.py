"""`open_simulation` with its defaults, driven through SimCord."""

import asyncio
import logging
import multiprocessing
import re
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import discord
import pytest

from bot.models.errors import StoreError
from bot.services.uptime import HEARTBEAT_SECONDS
from bot.simulation import open_simulation
from bot.store.database import open_database
from engine.competition.time_controls import DAY, HOUR, MINUTE

RELEASED_DATABASE = Path(__file__).parent / "store" / "releases" / "format-1.sqlite"


@pytest.fixture(autouse=True)
def _assert_no_errors_logged(caplog):
    yield
    assert [
        record for record in caplog.get_records("call") if record.levelno >= logging.ERROR
    ] == []


def create_server(env, names=("Ann", "Bob"), **guild_options):
    guild = env.create_guild("Club", **guild_options)
    role = guild.create_role("Organiser", permissions=discord.Permissions(manage_events=True))
    members = [guild.add_member(env.create_user(name), roles=[role]) for name in names]
    return guild.create_text_channel("wargames"), *members


async def start_match(channel, axis, allies, pace):
    """Start a match in which the clock of `allies` is running, and return its thread."""
    invitation = await axis.slash(channel, "play", opponent=allies, side="axis", pace=pace)
    await allies.click(invitation.response, label="Accept")
    return channel.threads[-1]


def get_message_times(channel, text):
    return [
        message.created_at.timestamp() for message in channel.history() if text in message.content
    ]


def get_deadline(member):
    turn_alert = member.user.dm_channel.history()[0]
    return int(re.search(r"runs out <t:(\d+):R>", turn_alert.content)[1])


def get_game_time(simulation):
    return simulation.client.services.match_repository.uptime.read_time().game_time


async def create_tournament(channel, players, starts):
    post = await players[0].slash(channel, "tournament create", name="Open", starts=starts)
    for player in players:
        await player.click(post.response, label="Join")


@pytest.mark.parametrize("pace", ["live", "daily"])
async def test_a_deadline_fires_once_and_on_time_during_a_month(tmp_path, pace):
    async with open_simulation(str(tmp_path / "new" / "data")) as simulation:
        channel, ann, bob = create_server(simulation.env)
        await simulation.env.advance_time(HOUR + 3)
        thread = await start_match(channel, ann, bob, pace)
        deadline = get_deadline(bob)
        await simulation.env.advance_time(30 * DAY)
        [reminded_at] = get_message_times(bob.user.dm_channel, "A reminder")
        [expired_at] = get_message_times(thread, "out of time")
        assert reminded_at < deadline <= expired_at <= deadline + HEARTBEAT_SECONDS
    assert (tmp_path / "new" / "data" / "sandtable.db").is_file()


async def test_downtime_postpones_a_deadline_by_its_length(tmp_path):
    async with open_simulation(tmp_path) as simulation:
        channel, ann, bob = create_server(simulation.env)
        thread = await start_match(channel, ann, bob, "live")
        deadline = get_deadline(bob)
        await simulation.env.advance_time(7 * MINUTE)
        await simulation.stop()
        await simulation.env.advance_time(3 * DAY)
        await simulation.restart()
        await simulation.env.advance_time(DAY)
        [expired_at] = get_message_times(thread, "out of time")
        assert expired_at == pytest.approx(deadline + 3 * DAY, abs=HEARTBEAT_SECONDS)


async def test_tournament_starts_at_its_wall_time_despite_downtime(tmp_path):
    async with open_simulation(tmp_path) as simulation:
        env = simulation.env
        channel, *players = create_server(env, ["Ann", "Bob", "Cat", "Dan"])
        start_time = env.now().timestamp() + 20 * DAY
        await create_tournament(channel, players, "in 20 days")
        await env.advance_time(HOUR)
        await simulation.stop()
        await env.advance_time(2 * DAY)
        await simulation.restart()
        await env.advance_time(19 * DAY)
        opened_at = [thread.history()[0].created_at.timestamp() for thread in channel.threads]
        assert opened_at == pytest.approx([start_time] * 2, abs=HEARTBEAT_SECONDS)


async def test_restart_and_exit_leave_no_task_worker_or_connection(tmp_path):
    def get_store_threads():
        return {thread for thread in threading.enumerate() if "_connection_worker" in thread.name}

    def join_threads(threads):
        for thread in threads:
            thread.join(timeout=10)
        return {thread.is_alive() for thread in threads} == {False}

    initial_tasks, initial_threads = asyncio.all_tasks(), get_store_threads()
    initial_processes = set(multiprocessing.active_children())
    async with open_simulation(tmp_path) as simulation:
        channel, ann, _ = create_server(simulation.env)
        await ann.slash(channel, "play", computer="recruit", side="axis")
        match_view = await simulation.client.services.gameplay.get_user_view(
            1, await simulation.client.services.users.get_user_id(ann.id)
        )
        assert list(match_view.awaited_seats) == [match_view.seat]
        [worker] = set(multiprocessing.active_children()) - initial_processes
        store_threads = get_store_threads() - initial_threads
        old_tasks = asyncio.all_tasks() - initial_tasks
        await simulation.restart()
        assert {task.done() for task in old_tasks} == {True}
        assert (worker.is_alive(), join_threads(store_threads)) == (False, True)
        assert (await ann.slash(channel.threads[0], "orders")).acknowledged
        store_threads = get_store_threads() - initial_threads
    assert (asyncio.all_tasks(), join_threads(store_threads)) == (initial_tasks, True)
    async with open_database(tmp_path / "sandtable.db"):
        pass


async def test_a_second_run_continues_the_matches_of_the_first(tmp_path):
    async with open_simulation(tmp_path) as first:
        channel, ann, bob = create_server(first.env)
        old_thread = await start_match(channel, ann, bob, "daily")
        deadline, old_ids = get_deadline(bob), (bob.id, bob.user.dm_channel.id)
        await first.env.advance_time(5 * HOUR)
        stopped_at, game_time = first.env.now(), get_game_time(first)
    async with open_simulation(tmp_path) as second:
        assert second.env.now() > stopped_at
        assert get_game_time(second) == game_time
        new_channel, cat, bob = create_server(second.env, ["Cat", "Bob"], id=channel.guild.id)
        assert (bob.id, bob.user.dm_channel.id) == old_ids
        assert cat.id != ann.id
        new_thread = await start_match(new_channel, bob, cat, "untimed")
        assert new_thread.id != old_thread.id
        await second.env.advance_time(30 * DAY)
        [thread] = new_channel.guild.channels[str(channel.id)].threads
        for destination, text in [(thread, "out of time"), (bob.user.dm_channel, "time is up")]:
            assert get_message_times(destination, text) == pytest.approx(
                [deadline], abs=HEARTBEAT_SECONDS
            )


@pytest.mark.parametrize("offset", [0, -3000 * DAY], ids=["ahead", "behind"])
async def test_a_released_database_resumes_without_losing_game_time(tmp_path, offset):
    path = shutil.copy(RELEASED_DATABASE, tmp_path / "sandtable.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE uptime SET beat = beat + ?1, lost = lost + ?1", [offset])
        connection.execute("DELETE FROM outbox WHERE match != 1")
        [(game_time,)] = connection.execute("SELECT beat - lost FROM uptime")
        [(guild_id, channel_id, thread_id, due)] = connection.execute(
            "SELECT guild, channel, thread, due FROM matches WHERE id = 1"
        )
    async with open_simulation(tmp_path) as simulation:
        assert get_game_time(simulation) == pytest.approx(game_time, abs=HEARTBEAT_SECONDS)
        _, *players = create_server(simulation.env, ["Player 1", "Player 2"], id=guild_id)
        threads = simulation.env.guild.channels[str(channel_id)].threads
        [thread] = [thread for thread in threads if thread.id == thread_id]
        assert thread.history()
        reminder_time = simulation.env.now().timestamp() + due - get_game_time(simulation)
        await simulation.env.advance_time(due - game_time + MINUTE)
        times = [
            timestamp
            for player in players
            for timestamp in get_message_times(player.user.dm_channel, "A reminder")
        ]
        # Match 1 awaits both players.
        assert times == pytest.approx([reminder_time] * 2, abs=HEARTBEAT_SECONDS)
        confirmation = await players[0].slash(thread, "resign")
        await players[0].click(confirmation.response, label="Resign")
        assert "wins" in thread.history()[-1].content


async def test_locked_database_is_rejected_until_unlocked(tmp_path):
    async with open_database(tmp_path / "sandtable.db"):
        with pytest.raises(StoreError, match="Another"):
            async with open_simulation(tmp_path):
                pass
    async with open_simulation(tmp_path) as simulation:
        assert simulation.client.is_ready()

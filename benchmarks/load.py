"""150 clicks per second on the real bot, with 1,000 open matches and with 10,000.

Every click is on a match that the bot has not yet loaded.
"""

import asyncio
import gc
import os
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, closing, suppress
from itertools import product
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import large_database
from benchmarks.large_database import PanelClick
from tests.support.loopback.interactions import LoopbackInteraction, NoResponseError
from tests.support.loopback.launcher import BotLauncher
from tests.support.loopback.match_driver import MatchDriver
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.requests import GET_GATEWAY_ROUTE
from tests.support.loopback.server import LoopbackDiscord
from tests.support.service_harness import open_service_harness

MATCH_COUNTS = 1_000, 10_000
CLICKS_PER_SECOND = 150
WARM_UP_SECONDS, BURST_SECONDS = 1, 5
SAMPLE_COUNT = 200
MATCHES_PER_GUILD = 500
ENTRANT_COUNT, COMPUTER_MATCH_COUNT = 256, 2
MAX_MEMORY_MB = 300
DRAIN_TIMEOUT_SECONDS = 60


class Deployment:
    """One bot, with its own Discord and database."""

    def __init__(self, discord: LoopbackDiscord, launcher: BotLauncher) -> None:
        self.discord, self.launcher = discord, launcher
        self.startup_seconds = self.first_response_seconds = 0.0
        """The times from its start until it was ready to connect, and until its first response."""
        self.clicks: list[LoopbackInteraction] = []
        self.serving_seconds = 0.0
        """The time in which `clicks` were sent and answered."""
        self.loop_cpu_seconds = 0.0
        """The CPU time of the bot's event loop in that time, which limits the throughput."""
        self.drain_seconds = 0.0
        """The time from the last response until the last post."""

    def populate_database(
        self, samples_path: Path, click_paths: Mapping[int, list[PanelClick]], match_count: int
    ) -> None:
        """Create the matches. Every size gets the same click sequence, spread over the file."""
        steps = [
            (sample_id, click)
            for sample_id, click_path in click_paths.items()
            for click in click_path
        ]
        script = list(enumerate(Random(2).choices(steps, k=match_count)))
        Random(3).shuffle(script)
        discord_state, copies, clicks_by_index = self.discord.state, [], {}
        for match_id, (index, (sample_id, click)) in enumerate(script, 1):
            if match_id % MATCHES_PER_GUILD == 1:
                self.channel = discord_state.add_channel(discord_state.add_guild("Club"), "table")
            copies.append(
                large_database.create_copy_in_thread(
                    discord_state, sample_id, (self.create_player(), self.create_player())
                )
            )
            clicks_by_index[index] = click, match_id, copies[-1]
        large_database.copy_matches(samples_path, self.launcher.database_path, copies)
        self._script = (clicks_by_index[index] for index in range(match_count))

    def create_player(self) -> LoopbackPlayer:
        return LoopbackPlayer(self.discord, self.channel, f"Player{len(self.discord.state.users)}")

    async def start_bot(self) -> None:
        """Time the start. The first response also waits for Discord to list all open threads."""
        start_time = perf_counter()
        self.bot = await self.launcher.start_bot()
        await self.bot.wait_until_online()
        await self.create_player().run_command("help")
        gateway_request = [
            request for request in self.discord.requests if request.route == GET_GATEWAY_ROUTE
        ][-1]
        self.startup_seconds = gateway_request.received_at - start_time
        self.first_response_seconds = perf_counter() - start_time

    async def send_clicks(self, seconds: float) -> None:
        """Click at a fixed rate for `seconds`, without waiting for earlier responses."""
        self.clicks.clear()
        start_time, start_cpu_seconds = perf_counter(), _read_loop_cpu_seconds(self.bot.pid)
        async with asyncio.TaskGroup() as group:
            for index in range(round(seconds * CLICKS_PER_SECOND)):
                await asyncio.sleep(start_time + index / CLICKS_PER_SECOND - perf_counter())
                group.create_task(self._send_click(*next(self._script)))
        self.serving_seconds = perf_counter() - start_time
        self.loop_cpu_seconds = _read_loop_cpu_seconds(self.bot.pid) - start_cpu_seconds

    async def drain_posts(self) -> None:
        """Wait for the posts that the clicks caused, which would otherwise slow the other bot."""
        start_time = perf_counter()
        if undelivered_count := await self.launcher.drain_outbox(DRAIN_TIMEOUT_SECONDS):
            raise RuntimeError(f"{undelivered_count} posts were never delivered")
        self.drain_seconds = perf_counter() - start_time

    async def _send_click(
        self, click: PanelClick, match_id: int, copy: large_database.MatchCopy
    ) -> None:
        with suppress(NoResponseError):
            response = await click.send_interaction(match_id, copy.players)
            if not response.startswith(f"**Match {match_id}**") or "out of date" in response:
                raise RuntimeError(f"{click} failed: {response}")
        if interaction := copy.players[click.seat].last_interaction:
            self.clicks.append(interaction)

    def print_report(self, label: str) -> float:
        """Print a row for the latest burst of clicks, and return their p99 latency."""
        latencies = [
            ((click.responded_at or perf_counter()) - click.sent_at) * 1000 for click in self.clicks
        ]
        interactions = self.discord.interactions.by_token.values()
        missed_count = sum(not interaction.acknowledged_at for interaction in interactions)
        p99, bot_mb = quantiles(latencies, n=100)[-1], _read_peak_memory_mb(self.bot.pid)
        total_mb = bot_mb + sum(map(_read_peak_memory_mb, _list_child_pids(self.bot.pid)))
        click_count = len(latencies)
        print(
            f"{label:14}{click_count:7}{click_count / self.serving_seconds:11.0f}"
            f"{self.loop_cpu_seconds / click_count * 1000:9.1f}"
            f"{median(latencies):11.1f}{p99:8.1f}{missed_count:11}{self.drain_seconds:9.1f}"
            f"{bot_mb:8.0f}{total_mb:14.0f}"
            f"{self.startup_seconds:12.2f}{self.first_response_seconds:16.2f}"
        )
        if missed_count or total_mb > MAX_MEMORY_MB:
            raise RuntimeError(f"A response was late, or memory exceeded {MAX_MEMORY_MB} MB")
        return p99


def _read_stat_fields(path: Path) -> list[str]:
    """Return the fields of the `stat` file at `path`, from the state onwards."""
    return path.read_text().rpartition(")")[2].split()


def _read_loop_cpu_seconds(pid: int) -> float:
    user_ticks, system_ticks = _read_stat_fields(Path(f"/proc/{pid}/task/{pid}/stat"))[11:13]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def _read_peak_memory_mb(pid: int) -> float:
    peak_match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak_match[1]) * 1024 / 1e6 if peak_match else 0


def _list_child_pids(pid: int) -> Iterator[int]:
    for stat_path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(_read_stat_fields(stat_path)[1]) == pid:
                yield int(stat_path.parent.name)


async def _play_samples(path: Path, rng: Random) -> dict[int, list[PanelClick]]:
    """Play matches to every stage, and return a possible next click sequence for each match id."""
    async with open_service_harness(path) as harness:
        games = (
            large_database.play_sample(harness, Random(index), index % 11, rng.randrange(8))
            for index in range(SAMPLE_COUNT)
        )
        match_views = await asyncio.gather(*games)
    return {
        match_view.match_id: large_database.choose_click_path(match_view, rng)
        for match_view in match_views
        if not match_view.outcome
    }


async def _play_against_computer(player: LoopbackPlayer, rng: Random) -> None:
    while True:
        panel = await player.run_command("play", computer="general")
        driver = MatchDriver(player, player, rng)
        driver.match_id = int(re.findall(r"Match (\d+)", panel.text)[0])
        while not driver.is_finished:
            with suppress(NoResponseError):
                await driver.play_pending_decisions(player)


async def _run_under_load(deployment: Deployment, organiser: LoopbackPlayer, rng: Random) -> None:
    async with asyncio.TaskGroup() as group:
        players = [deployment.create_player() for _ in range(COMPUTER_MATCH_COUNT)]
        game_tasks = [group.create_task(_play_against_computer(player, rng)) for player in players]
        click_task = group.create_task(deployment.send_clicks(BURST_SECONDS))
        await asyncio.sleep(BURST_SECONDS / 3)
        if (
            "It has started"
            not in (response := await organiser.run_command("tournament start")).text
        ):
            raise RuntimeError(f"The round did not open: {response.text}")
        await click_task
        await deployment.drain_posts()
        for game_task in game_tasks:
            game_task.cancel()
    # Allow the cancelled players' last clicks their full response deadline.
    await asyncio.sleep(deployment.discord.interactions.response_timeout)
    with closing(sqlite3.connect(deployment.launcher.database_path)) as connection:
        if not connection.execute("SELECT 1 FROM log WHERE source = 'computer'").fetchone():
            raise RuntimeError("The computer never moved")


async def _measure_p99_ratio(directory: Path, rng: Random) -> float:
    click_paths, deployments = await _play_samples(directory / "samples.db", rng), []
    async with AsyncExitStack() as stack:
        for match_count in MATCH_COUNTS:
            discord = await stack.enter_async_context(LoopbackDiscord())
            launcher = await stack.enter_async_context(
                BotLauncher(discord, directory / str(match_count))
            )
            deployments.append(Deployment(discord, launcher))
            deployments[-1].populate_database(directory / "samples.db", click_paths, match_count)
        large, organiser = deployments[-1], deployments[-1].create_player()
        async with open_service_harness(large.launcher.database_path) as harness:
            await large_database.create_tournament(
                harness, organiser, [large.create_player() for _ in range(ENTRANT_COUNT)]
            )
        # This process's garbage collection pauses would otherwise be attributed to the bot.
        gc.disable()
        stack.callback(gc.enable)
        for deployment in deployments:
            await deployment.start_bot()
        for seconds, deployment in product((WARM_UP_SECONDS, BURST_SECONDS), deployments):
            await deployment.send_clicks(seconds)
            await deployment.drain_posts()

        print(
            f"{'open matches':14}{'clicks':>7}{'served /s':>11}{'loop ms':>9}"
            f"{'median ms':>11}{'p99 ms':>8}{'missed 3 s':>11}{'posts s':>9}"
            f"{'bot MB':>8}{'with children':>14}{'start-up s':>12}{'first answer s':>16}"
        )
        small_p99, large_p99 = (
            deployment.print_report(f"{match_count:,}")
            for deployment, match_count in zip(deployments, MATCH_COUNTS, strict=True)
        )
        await _run_under_load(large, organiser, rng)
        large.print_report(f"{MATCH_COUNTS[-1]:,}, busy")
        print("Loop is the event loop's CPU time a click. Posts is how long they took afterwards.")
        print("Memory is each process's peak, added up, so pages that they share count twice.")
        print(f"Busy: the computer is thinking, and a round of {ENTRANT_COUNT} players is opening.")
        return large_p99 / small_p99


def run_benchmark() -> float:
    """Return the p99 response time with 10,000 open matches, divided by that with 1,000."""
    with TemporaryDirectory() as directory:
        return asyncio.run(_measure_p99_ratio(Path(directory), Random(1)))

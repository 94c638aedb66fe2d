"""The real bot plays matches on a loopback Discord with injected faults, and is killed
repeatedly.
"""

import asyncio
import signal
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.store import files
from tests.support.loopback.audit import AuditFinding, FindingType, audit_match
from tests.support.loopback.fault_injector import FaultInjector
from tests.support.loopback.launcher import BotLauncher, BotProcess, ForkServer
from tests.support.loopback.match_driver import MatchDriver
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.polling import wait_until
from tests.support.loopback.server import UNKNOWN_ROUTE, LoopbackDiscord
from tests.support.loopback.transcript import MatchTranscript, load_transcript

KILL_COUNT = 36
CONCURRENT_MATCH_COUNT, PLAYER_COUNT, CHANNEL_COUNT = 5, 8, 3
LATENCY_SECONDS = 0.02
SHORT_UPTIME_SECONDS = 0.05, 0.7
LONG_UPTIME_SECONDS = 2.5, 3.5
"""Every ninth process runs long enough for the bot's own retries to occur."""
MAX_KILL_DELAY_SECONDS = 0.3
"""How long a kill is delayed to coincide with a post or a blocked commit."""
DRAIN_TIMEOUT_SECONDS = 5.0


def run_benchmark() -> float:
    """Return the count of lost acknowledged orders and missing, duplicate or misordered posts."""
    with TemporaryDirectory() as directory, ForkServer() as fork_server:
        return float(len(asyncio.run(_play_with_crashes(Path(directory), fork_server, Random(1)))))


async def _play_with_crashes(
    directory: Path, fork_server: ForkServer, rng: Random
) -> list[AuditFinding]:
    async with (
        LoopbackDiscord() as discord,
        BotLauncher(discord, directory, fork_server=fork_server) as launcher,
    ):
        discord.latency = LATENCY_SECONDS
        fault_injector, drivers = FaultInjector(discord, rng), list[MatchDriver]()
        pairs = _generate_pairs(discord, rng)
        kill_during_stall = partial(_kill_during_write_stall, database_path=launcher.database_path)
        kill_strategies = _kill_bot, _kill_after_post, kill_during_stall

        async def play_forever() -> None:
            while True:
                drivers.append(MatchDriver(*next(pairs), rng))
                await drivers[-1].play_match()

        bot = await launcher.start_bot()
        await bot.wait_until_online()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(play_forever()) for _ in range(CONCURRENT_MATCH_COUNT)]
            tasks.append(group.create_task(fault_injector.inject_forever()))
            for kill_number in range(1, KILL_COUNT):
                await asyncio.sleep(
                    rng.uniform(*(SHORT_UPTIME_SECONDS if kill_number % 9 else LONG_UPTIME_SECONDS))
                )
                await rng.choice(kill_strategies)(discord, bot)
                bot = await launcher.start_bot()
                await bot.wait_until_online()
            await asyncio.sleep(SHORT_UPTIME_SECONDS[1])
            for task in tasks:
                task.cancel()

        undelivered_count = await launcher.drain_outbox(DRAIN_TIMEOUT_SECONDS)
        await _kill_bot(discord, bot)
        findings = await _finish_and_audit(
            discord, launcher, [driver for driver in drivers if driver.match_id]
        )

    if unrouted := [
        request.path_parameters for request in discord.requests if request.route == UNKNOWN_ROUTE
    ]:
        raise NotImplementedError(
            f"The loopback server lacks a route that the bot uses: {unrouted}"
        )
    _print_report(discord, drivers, fault_injector, undelivered_count, findings)
    if sum(len(driver.acknowledged_orders) for driver in drivers) < KILL_COUNT:
        raise RuntimeError("Fewer than KILL_COUNT orders were acknowledged: invalid result")
    return findings


def _generate_pairs(
    discord: LoopbackDiscord, rng: Random
) -> Iterator[tuple[LoopbackPlayer, LoopbackPlayer]]:
    """Yield pairs in which each user has several matches at once, which then share a DM channel."""
    guild = discord.state.add_guild("Club")
    channels = cycle(
        [discord.state.add_channel(guild, f"table-{index}") for index in range(CHANNEL_COUNT)]
    )
    players = [
        LoopbackPlayer(discord, next(channels), f"Player{index}") for index in range(PLAYER_COUNT)
    ]
    return (
        (host, rng.choice([player for player in players if player is not host]))
        for host in cycle(players)
    )


async def _kill_after_post(discord: LoopbackDiscord, bot: BotProcess) -> None:
    def count_posts() -> int:
        return sum(len(channel.messages) for channel in discord.state.channels.values())

    initial_count = count_posts()
    with suppress(TimeoutError):
        await wait_until(lambda: count_posts() > initial_count, MAX_KILL_DELAY_SECONDS)
    await _kill_bot(discord, bot)


async def _kill_during_write_stall(
    discord: LoopbackDiscord, bot: BotProcess, database_path: Path
) -> None:
    """Block commits before the kill, to detect a bot that responds before it commits."""
    with closing(sqlite3.connect(database_path)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        await asyncio.sleep(MAX_KILL_DELAY_SECONDS)
        await _kill_bot(discord, bot)


async def _kill_bot(discord: LoopbackDiscord, bot: BotProcess) -> None:
    if await bot.stop_process(signal.SIGKILL) != -signal.SIGKILL:
        raise ChildProcessError(f"The bot exited before SIGKILL:\n{bot.stderr}")
    # A real outage exceeds both a request's latency and the nonce retention time.
    await asyncio.sleep(LATENCY_SECONDS)
    discord.channels.clear_nonces()


async def _finish_and_audit(
    discord: LoopbackDiscord, launcher: BotLauncher, drivers: list[MatchDriver]
) -> list[AuditFinding]:
    """End every match, so that no event is left for a later post, and return the audit findings."""
    drafts = [
        list(transcript.list_drafted_orders())
        for transcript in await _load_transcripts(launcher.database_path, drivers)
    ]
    bot = await launcher.start_bot()
    await bot.wait_until_online()
    for driver in drivers:
        if not driver.is_finished:
            await driver.resign_match()
    await launcher.drain_outbox(DRAIN_TIMEOUT_SECONDS)
    await bot.stop_process()
    transcripts = await _load_transcripts(launcher.database_path, drivers)
    return [
        finding._replace(evidence=f"match {driver.match_id}: {finding.evidence}")
        for driver, transcript, drafted in zip(drivers, transcripts, drafts, strict=True)
        for finding in audit_match(discord.state, driver, transcript, drafted)
    ]


async def _load_transcripts(
    database_path: Path, drivers: list[MatchDriver]
) -> list[MatchTranscript]:
    async with files.open_snapshot(database_path) as tx:
        return [await load_transcript(tx, driver.match_id) for driver in drivers if driver.match_id]


def _print_report(
    discord: LoopbackDiscord,
    drivers: list[MatchDriver],
    fault_injector: FaultInjector,
    undelivered_count: int,
    findings: list[AuditFinding],
) -> None:
    type_counts = Counter(finding.finding_type for finding in findings)
    rows = {
        "kills": KILL_COUNT,
        "matches": sum(driver.match_id is not None for driver in drivers),
        "  played to the end": sum(driver.is_finished for driver in drivers),
        "orders acknowledged": sum(len(driver.acknowledged_orders) for driver in drivers),
        "posts and DMs": sum(len(item.messages) for item in discord.state.channels.values()),
        "requests": len(discord.requests),
        "  given a 429, a 5xx or no answer": sum(bool(item.fault) for item in discord.requests),
        "  refused": sum(item.status in (400, 403, 404) for item in discord.requests),
        **dict(sorted(fault_injector.disruption_counts.items())),
        "events replayed on a resume": discord.gateway.replayed_event_count,
        "posts that waited for the last restart": undelivered_count,
        **{str(finding_type): type_counts[finding_type] for finding_type in FindingType},
    }
    for label, count in rows.items():
        print(f"{label:40}{count:6}")
    for finding_type, evidence in findings[:10]:
        print(f"{finding_type}, {evidence!r:.150}")

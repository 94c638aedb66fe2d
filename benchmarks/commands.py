"""Latency of every command, autocomplete, button and CLI command, on a small and a large server.

Three users with long histories each run the same scenario, on matches that the bot has not yet
loaded. On the small server, which is only a baseline, one of them does.
"""

import asyncio
import gc
import subprocess
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from assets import ASSETS_DIRECTORY
from benchmarks import large_database
from benchmarks.command_scenario import CommandScenario, ScenarioSetup, flatten_commands
from benchmarks.large_database import MatchCopy, PanelClick
from bot.discord_app.client import COMPONENT_HANDLERS
from bot.discord_app.commands.tournaments.panel import _STEPS as OFFICIAL_PANEL_STEPS
from bot.services import scheduler
from engine.competition.time_controls import DAY
from tests.support.loopback.entities import Permission, generate_snowflake
from tests.support.loopback.launcher import PROJECT_ROOT, BotLauncher
from tests.support.loopback.messages import LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.server import LoopbackDiscord
from tests.support.service_harness import VirtualClock, open_service_harness

TEST_USER_COUNT = 3
MATCHES_WITH_LOGS = 300
"""The logs of older matches are omitted. They would take gigabytes, and nothing reads them."""
MAX_PRINTED_ROW_COUNT = 12
REFEREE_CASES_PATH = PROJECT_ROOT / "tests" / "support" / "rommels_war" / "cases.jsonl"


class ServerSize(NamedTuple):
    finished_match_count: int
    user_count: int
    running_match_count: int
    """Per test user."""
    entrant_count: int
    scenario_run_count: int


SMALL_SERVER = ServerSize(60, 20, 5, 8, 1)
LARGE_SERVER = ServerSize(100_000, 5_000, 22, 256, TEST_USER_COUNT)
Latencies = dict[str, list[float]]


class SampleMatches(NamedTuple):
    path: Path
    finished_ids: list[int]
    running_id: int
    click: PanelClick
    overdue_id: int
    overdue_seat: int


async def _play_samples(path: Path, rng: Random) -> SampleMatches:
    clock = VirtualClock()
    async with open_service_harness(path, clock=clock, heartbeat_interval=30 * DAY) as harness:
        repository, overdue_view = (
            harness.services.match_repository,
            await large_database.play_sample(harness, rng, 5),
        )
        await clock.sleep_for(20 * DAY)
        await repository.uptime.record_heartbeat()
        await scheduler.process_due_matches(repository)
        running_view = await large_database.play_sample(harness, rng, 8)
        finished_ids = [
            (await large_database.play_sample(harness, rng, 99)).match_id for _ in range(12)
        ]
        export = await harness.services.replays.export_match(finished_ids[0])
    (path.parent / "export.json").write_text(export.model_dump_json(), "utf-8")
    click = large_database.choose_click_path(running_view, rng)[0]
    return SampleMatches(
        path,
        finished_ids,
        running_view.match_id,
        click,
        overdue_view.match_id,
        overdue_view.awaited_seats[0],
    )


async def _populate_server(
    discord: LoopbackDiscord, path: Path, samples: SampleMatches, size: ServerSize
) -> list[ScenarioSetup]:
    discord_state, rng, name_numbers = discord.state, Random(1), count()
    channel = discord_state.add_channel(discord_state.add_guild("Club"), "table")

    def create_players(item_count: int) -> list[LoopbackPlayer]:
        return [
            LoopbackPlayer(discord, channel, f"Player{next(name_numbers)}")
            for _ in range(item_count)
        ]

    test_users, other_users, [moderator] = (
        create_players(TEST_USER_COUNT),
        create_players(size.user_count),
        create_players(1),
    )
    moderator.user.permissions |= Permission.MANAGE_GUILD
    copies = []
    for remaining_count in reversed(range(size.finished_match_count)):
        first_player, other = rng.sample(other_users, 2)
        # Each test user has played 5% of all matches.
        players = (
            test_users[remaining_count % 20]
            if remaining_count % 20 < TEST_USER_COUNT
            else first_player,
            other,
        )
        copies.append(
            MatchCopy(
                rng.choice(samples.finished_ids), players, None, remaining_count < MATCHES_WITH_LOGS
            )
        )

    def add_copies(
        sample_id: int, item_count: int, seat: int, player: LoopbackPlayer, other: LoopbackPlayer
    ) -> range:
        players = (other, player) if seat else (player, other)
        copies.extend(
            large_database.create_copy_in_thread(discord_state, sample_id, players)
            for _ in range(item_count)
        )
        return range(len(copies) - item_count + 1, len(copies) + 1)

    setups = []
    for index, (test_user, opponent) in enumerate(
        zip(test_users, create_players(TEST_USER_COUNT), strict=True)
    ):
        running_ids = add_copies(
            samples.running_id, size.running_match_count, samples.click.seat, test_user, opponent
        )
        overdue_ids = add_copies(samples.overdue_id, 2, samples.overdue_seat, opponent, test_user)
        finished_ids = range(size.finished_match_count - index, 0, -20)
        entrants = other_users[: size.entrant_count]
        setups.append(
            ScenarioSetup(
                test_user,
                opponent,
                moderator,
                running_ids,
                samples.click,
                overdue_ids,
                finished_ids,
                0,
                entrants,
            )
        )
    large_database.copy_matches(samples.path, path, copies)
    channel.guild.assignable_role_id = role_id = generate_snowflake()
    async with open_service_harness(path) as harness:
        await harness.services.server_settings.update_settings(
            channel.guild.id, seat_role_id=role_id
        )
        return [
            base_setup._replace(
                tournament=await large_database.create_tournament(
                    harness, moderator, base_setup.entrants
                )
            )
            for base_setup in setups[: size.scenario_run_count]
        ]


async def _time_interactions(
    directory: Path, samples: SampleMatches, size: ServerSize
) -> Latencies:
    latencies: Latencies = defaultdict(list)

    async def record_latency(name: str, player: LoopbackPlayer, response: LoopbackMessage) -> None:
        if "Something went wrong" in response.text:
            raise RuntimeError(f"{name} failed:\n{bot.stderr}")
        latencies[name].append(player.last_latency_ms)
        if name != "[forget]":
            await launcher.drain_outbox()

    async with LoopbackDiscord() as discord, BotLauncher(discord, directory) as launcher:
        setups = await _populate_server(discord, launcher.database_path, samples, size)
        gc.collect()
        bot = await launcher.start_bot()
        await bot.wait_until_online()
        for setup in setups:
            await CommandScenario(setup, record_latency).run_steps(discord.interactions.commands)
        for name in ("health", "status"):
            latencies[f"sandtable {name}"] = [_time_cli(launcher.database_path, name)]
        # Last, since a review keeps the worker busy while it runs.
        await CommandScenario(setups[0], record_latency).start_reviews()
        await CommandScenario(setups[0], record_latency).erase_test_user()
        expected_names = [
            *(
                f"/{command_name}"
                for command_name in flatten_commands(discord.interactions.commands)
            ),
            *(f"[{prefix}]" for prefix in COMPONENT_HANDLERS),
            *(f"[manage {step}]" for step in OFFICIAL_PANEL_STEPS),
        ]
        if untimed := [name for name in expected_names if name not in latencies]:
            raise RuntimeError(f"Missing from the scenario, so not timed: {', '.join(untimed)}")
        await bot.stop_process()
    return latencies


def _time_cli(database_path: Path, *arguments: object) -> float:
    start_time = perf_counter()
    subprocess.run(
        [sys.executable, "-m", "bot", *map(str, arguments)],
        cwd=database_path.parent,
        env={"PYTHONPATH": str(PROJECT_ROOT), "SANDTABLE_DATABASE": str(database_path)},
        input=REFEREE_CASES_PATH.read_bytes() if "referee" in arguments else b"",
        capture_output=True,
        check=True,
    )
    return (perf_counter() - start_time) * 1000


def _measure_latencies(directory: Path, samples: SampleMatches, size: ServerSize) -> Latencies:
    latencies = asyncio.run(_time_interactions(directory, samples, size))
    for name in ("backup", "restore"):
        latencies[f"sandtable {name}"] = [_time_cli(directory / "sandtable.db", name, "copy.db")]
    return latencies


def _time_commands_without_database(samples: SampleMatches) -> dict[str, float]:
    commands = (
        ["--help"],
        ["referee"],
        ["selfplay", "--games", "1"],
        ["check-pack", str(ASSETS_DIRECTORY / "packs" / "rommels-war.toml")],
        ["verify", str(samples.path.parent / "export.json")],
    )
    return {f"sandtable {it[0]}": _time_cli(samples.path, *it) for it in commands}


def run_benchmark() -> float:
    """Return the latency in milliseconds of the slowest interaction on the large server."""
    with TemporaryDirectory() as temporary:
        directory = Path(temporary)
        samples = asyncio.run(_play_samples(directory / "samples.db", Random(1)))
        shared_latencies = _time_commands_without_database(samples)
        small, large = (
            {
                name: median(latencies)
                for name, latencies in _measure_latencies(directory / label, samples, size).items()
            }
            | shared_latencies
            for label, size in (("small", SMALL_SERVER), ("large", LARGE_SERVER))
        )
    ranked = sorted(large, key=large.__getitem__, reverse=True)
    cli_names = [name for name in ranked if name.startswith("sandtable")]
    interaction_names = [name for name in ranked if name not in cli_names]
    print(
        f"{'ms, by finished match count':36}"
        f"{SMALL_SERVER.finished_match_count:9,}{LARGE_SERVER.finished_match_count:9,}"
    )
    for name in interaction_names[:MAX_PRINTED_ROW_COUNT]:
        print(f"{name:36}{small[name]:9.0f}{large[name]:9.0f}")
    medians = (
        median(latencies[name] for name in interaction_names) for latencies in (small, large)
    )
    print(
        f"{f'the median of all {len(interaction_names)}':36}"
        f"{''.join(f'{ms:9.1f}' for ms in medians)}"
    )
    for name in cli_names:
        print(f"{name:36}{small[name]:9.0f}{large[name]:9.0f}")
    return large[interaction_names[0]]

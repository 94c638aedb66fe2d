"""Panel click latency of the real bot, versus a minimal handler that sends the same picture.

Two users click through whole matches. Each click is repeated on the baseline handler after the bot
has drained its outbox, so that neither is timed while the other is busy.
"""

import asyncio
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple

from benchmarks.seeding import create_rng
from bot.models.match_record import NO_DRAFT
from tests.support.loopback import baseline_bot
from tests.support.loopback.entities import Json
from tests.support.loopback.launcher import BotLauncher
from tests.support.loopback.match_driver import DEFAULT_PROFILE, MatchDriver, PlayProfile
from tests.support.loopback.messages import LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.server import LoopbackDiscord

DURATION_SECONDS = 25
"""No match starts after this time."""
IDLE_DELAY_SECONDS = 0.005
"""The time for a bot to read the reply to its response and become idle."""
NAVIGATION, DRAFT, COMMIT = "navigation", "draft", "commit"


class ClickTiming(NamedTuple):
    kind: str
    sandtable_ms: float
    baseline_ms: float


class ClickTimer:
    def __init__(
        self,
        discord: LoopbackDiscord,
        launcher: BotLauncher,
        baseline_player: LoopbackPlayer,
        picture_path: Path,
    ) -> None:
        self.discord = discord
        self.timings: list[ClickTiming] = []
        self._launcher, self._baseline_player, self._picture_path = (
            launcher,
            baseline_player,
            picture_path,
        )
        self._revision_sum = 0

    async def record_click(self, latency_ms: float) -> None:
        await self._launcher.drain_outbox()
        kind = self._classify_click()
        self._picture_path.write_bytes(self.discord.last_response_file)
        await self._baseline_player.click_custom_id(baseline_bot.PREPARE_CUSTOM_ID)
        await asyncio.sleep(IDLE_DELAY_SECONDS)
        await self._baseline_player.click_custom_id("click")
        self.timings.append(ClickTiming(kind, latency_ms, self._baseline_player.last_latency_ms))
        await asyncio.sleep(IDLE_DELAY_SECONDS)

    def _classify_click(self) -> str:
        """Return the kind of the latest click, judged by what it stored."""
        with closing(sqlite3.connect(self._launcher.database_path)) as connection:
            query = "SELECT sum(revision), max(draft != ?) FROM seats"
            revision_sum, has_draft = connection.execute(query, (NO_DRAFT,)).fetchone()
        previous_sum, self._revision_sum = self._revision_sum, revision_sum
        return NAVIGATION if revision_sum == previous_sum else DRAFT if has_draft else COMMIT


class TimedPlayer(LoopbackPlayer):
    click_timer: ClickTimer

    async def use_control(
        self, control: Json, message: LoopbackMessage, values: Sequence[str] = ()
    ) -> LoopbackMessage:
        response = await super().use_control(control, message, values)
        if response.attachments:
            await self.click_timer.record_click(self.last_latency_ms)
        return response


async def _measure_clicks(directory: Path, rng: Random, profile: PlayProfile) -> list[ClickTiming]:
    async with (
        LoopbackDiscord() as discord,
        LoopbackDiscord() as baseline_discord,
        BotLauncher(discord, directory) as launcher,
        BotLauncher(
            baseline_discord, directory / "bare", module_name=baseline_bot.__name__
        ) as baseline_launcher,
    ):
        channel, baseline_channel = (
            server.state.add_channel(server.state.add_guild("Club"), "table")
            for server in (discord, baseline_discord)
        )
        baseline_player = LoopbackPlayer(baseline_discord, baseline_channel, "Peer")
        click_timer = ClickTimer(
            discord, launcher, baseline_player, directory / "bare" / baseline_bot.PICTURE_FILENAME
        )
        for bot in (await launcher.start_bot(), await baseline_launcher.start_bot()):
            await bot.wait_until_online()

        async def play_match() -> None:
            host, guest = (TimedPlayer(discord, channel, name) for name in ("Ann", "Bob"))
            host.click_timer = guest.click_timer = click_timer
            await MatchDriver(host, guest, rng, mean_pause=0, profile=profile).play_match()

        deadline = monotonic() + DURATION_SECONDS
        await play_match()  # Warm the caches on a match that is not timed.
        click_timer.timings.clear()
        while monotonic() < deadline or not click_timer.timings:
            await play_match()
        return click_timer.timings


def run_benchmark(name: str = "click", profile: PlayProfile = DEFAULT_PROFILE) -> float:
    """Return the median time from a click to its complete response, divided by the baseline's."""
    with TemporaryDirectory() as directory:
        timings = asyncio.run(_measure_clicks(Path(directory), create_rng(name), profile))
    print(f"{'':12}{'clicks':>7}{'median ms':>11}{'95% ms':>8}{'bare ms':>9}{'95% ms':>8}  ratio")
    for kind in (NAVIGATION, DRAFT, COMMIT, "all"):
        selected = [timing for timing in timings if kind in (timing.kind, "all")]
        sandtable_ms, baseline_ms = (
            [sample.sandtable_ms for sample in selected],
            [sample.baseline_ms for sample in selected],
        )
        ratio = median(sandtable_ms) / median(baseline_ms)
        print(
            f"{kind:12}{len(selected):7}{median(sandtable_ms):11.1f}"
            f"{quantiles(sandtable_ms, n=20)[-1]:8.1f}"
            f"{median(baseline_ms):9.1f}{quantiles(baseline_ms, n=20)[-1]:8.1f}{ratio:7.2f}"
        )
    return ratio

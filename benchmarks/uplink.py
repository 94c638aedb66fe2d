"""Failed interactions on a shared 2 Mbit/s uplink, while ten matches open and their players click.

An interaction has failed if it was not acknowledged within three seconds, showed nothing within
thirty, or got an error message. All twenty players act concurrently, about once per second.
"""

import asyncio
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.seeding import create_rng
from tests.support.loopback.interactions import LoopbackInteraction, NoResponseError
from tests.support.loopback.launcher import BotLauncher
from tests.support.loopback.match_driver import MatchDriver
from tests.support.loopback.messages import LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.server import LoopbackDiscord

BITS_PER_SECOND = 2_000_000
MATCH_COUNT = 10
DURATION_SECONDS = 30
MEAN_PAUSE_SECONDS = 1.0
ERROR_MESSAGES = ("I could not show that", "Something went wrong")


class InteractionSample(NamedTuple):
    interaction: LoopbackInteraction
    has_failed: bool


class RecordingPlayer(LoopbackPlayer):
    samples: list[InteractionSample]

    async def _send_interaction(self, interaction: LoopbackInteraction) -> LoopbackMessage:
        # Shielded, so that an interaction in progress at the end is still counted.
        task = asyncio.create_task(self._send_and_record(interaction))
        try:
            return await asyncio.shield(task)
        finally:
            await asyncio.gather(task, return_exceptions=True)

    async def _send_and_record(self, interaction: LoopbackInteraction) -> LoopbackMessage:
        has_failed = True
        try:
            response = await super()._send_interaction(interaction)
            has_failed = any(error_message in response.text for error_message in ERROR_MESSAGES)
            return response
        finally:
            self.samples.append(InteractionSample(interaction, has_failed))


async def _play_until_timeout(driver: MatchDriver) -> None:
    with suppress(TimeoutError, NoResponseError):
        await asyncio.wait_for(driver.play_match(), DURATION_SECONDS)


async def _collect_samples(
    directory: Path, rng: Random
) -> tuple[list[InteractionSample], int, int]:
    samples: list[InteractionSample] = []
    async with LoopbackDiscord() as discord, BotLauncher(discord, directory) as launcher:
        channel = discord.state.add_channel(discord.state.add_guild("Club"), "table")
        players = [
            RecordingPlayer(discord, channel, f"Player {index}") for index in range(2 * MATCH_COUNT)
        ]
        for player in players:
            player.samples = samples
        await (await launcher.start_bot()).wait_until_online()
        discord.uplink.bits_per_second = BITS_PER_SECOND
        drivers = [
            MatchDriver(host, guest, rng, MEAN_PAUSE_SECONDS)
            for host, guest in zip(players[::2], players[1::2], strict=True)
        ]
        await asyncio.gather(*map(_play_until_timeout, drivers))
        opened_count = sum(driver.match_id is not None for driver in drivers)
        discord.uplink.bits_per_second = None
        return samples, opened_count, await launcher.drain_outbox(10)


def run_benchmark() -> float:
    with TemporaryDirectory() as directory:
        samples, opened_count, undelivered_count = asyncio.run(
            _collect_samples(Path(directory), create_rng("uplink"))
        )
    interactions = [sample.interaction for sample in samples]
    failure_count = sum(sample.has_failed for sample in samples)
    print(f"{opened_count} matches opened, {len(samples)} interactions, {failure_count} failed")
    print(f"{'seconds until':16}{'median':>8}{'slowest':>9}")
    for label, delays in (
        (
            "acknowledged",
            [item.acknowledged_at - item.sent_at for item in interactions if item.acknowledged_at],
        ),
        (
            "answer shown",
            [item.responded_at - item.sent_at for item in interactions if item.responded_at],
        ),
    ):
        print(f"{label:16}{median(delays):8.2f}{max(delays):9.2f}")
    if undelivered_count:
        raise RuntimeError(f"{undelivered_count} posts were never delivered")
    return failure_count

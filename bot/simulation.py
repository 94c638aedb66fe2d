"""Runs the real bot on SimCord."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Unpack

import discord
import simcord

from bot.bootstrap import BotOptions, open_bot
from bot.discord_app.client import SandtableClient
from bot.services.worker_process import JOB_TIMEOUT_SECONDS
from bot.simcord_internals import RestorableEnv
from bot.store import hosting
from bot.store.database import open_database
from bot.store.discord_ids import get_discord_ids
from engine.competition.time_controls import DAY

DATABASE_NAME = "sandtable.db"
HEARTBEAT_INTERVAL_SECONDS = DAY
"""Applies only while no timer is due. A simulated process cannot freeze between heartbeats."""
SETTLE_TIMEOUT_SECONDS = 2 * JOB_TIMEOUT_SECONDS


class SimulatedClock:
    def __init__(self, env: simcord.Env) -> None:
        self._env = env

    def get_time(self) -> float:
        return self._env.now().timestamp()

    async def sleep_for(self, seconds: float) -> None:
        # SimCord waits in real time for a sleep that is not declared.
        await self._env.external_wait(asyncio.sleep(seconds), reason="a timer")


def _create_idle_client() -> discord.Client:
    """SimCord requires an attached client, even while the bot is stopped."""
    return discord.AutoShardedClient(intents=discord.Intents(guilds=True), shard_count=1)


class Simulation:
    def __init__(self, database_path: Path, options: BotOptions) -> None:
        self.database_path = database_path
        self.env = RestorableEnv(
            _create_idle_client(), SETTLE_TIMEOUT_SECONDS, after_advance=self._save_heartbeat
        )
        self.clock = SimulatedClock(self.env)
        self._options = options
        self._client: SandtableClient | None = None
        self._resources = AsyncExitStack()

    @property
    def client(self) -> SandtableClient:
        if self._client is None:
            raise RuntimeError("The simulated bot is stopped. Call restart() first.")
        return self._client

    async def restart(self) -> None:
        """Stop the bot if it is running, and start a new one from the database file alone."""
        await self.stop()
        self._client = await self._resources.enter_async_context(
            open_bot(
                self.database_path,
                self.clock,
                heartbeat_interval=HEARTBEAT_INTERVAL_SECONDS,
                shard_count=1,
                **self._options,
            )
        )
        await self.env.restart_bot(self._client)

    async def stop(self) -> None:
        """Stop the bot but not SimCord. Time that passes until `restart` is downtime."""
        if self._client is not None:
            await self.env.restart_bot(_create_idle_client())
            await self._close_bot()

    async def _close_bot(self) -> None:
        """Release what remains after SimCord has cancelled the bot's tasks."""
        async with self._resources:
            try:
                if self._client is not None:
                    await self._save_heartbeat()
                    await self._client.close()
            finally:
                self._client = None

    async def _save_heartbeat(self) -> None:
        """Keep the stored game time current, as the production heartbeat does."""
        if self._client is not None:
            await self._client.services.uptime.record_heartbeat()


async def _restore_discord_state(env: RestorableEnv, database_path: Path) -> None:
    """Rebuild `env` from an existing database, since SimCord itself stores nothing."""
    async with open_database(database_path) as database:
        heartbeat = await database.run_read(hosting.get_heartbeat)
        env.restore_state(await database.run_read(get_discord_ids), heartbeat.timestamp)


@asynccontextmanager
async def open_simulation(
    data_directory: str | Path, **options: Unpack[BotOptions]
) -> AsyncIterator[Simulation]:
    """Run the bot on SimCord with `data_directory/sandtable.db`, which is created if missing.

    The computer runs in a spawned process, so a calling script needs a `__main__` guard.
    """
    simulation = Simulation(Path(data_directory) / DATABASE_NAME, options)
    if simulation.database_path.exists():
        await _restore_discord_state(simulation.env, simulation.database_path)
    async with AsyncExitStack() as cleanup:
        cleanup.push_async_callback(simulation._close_bot)
        await simulation.env.start()
        cleanup.push_async_callback(simulation.env.shutdown)
        await simulation.restart()
        yield simulation

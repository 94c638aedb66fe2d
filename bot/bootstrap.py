"""Constructs the database, the services and the client, for Discord and for the simulation."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypedDict, Unpack

import discord

from bot.discord_app.client import SandtableClient
from bot.presentation.games.catalogue_factory import create_catalogue
from bot.services.ai_workers import SearchRunner, create_worker_pools
from bot.services.catalogue import Catalogue
from bot.services.clock import Clock
from bot.services.container import build_services
from bot.services.lobby import SeedGenerator, generate_secret_seed
from bot.services.matches.repository import MatchRepository
from bot.services.uptime import HEARTBEAT_SECONDS, UptimeClock
from bot.store.database import open_database
from engine.core.random_source import RandomSource, SeededRandomSource

# The bot does not use voice, so the warnings about missing voice libraries do not apply.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class BotOptions(TypedDict, total=False):
    """Every option defaults to the production behaviour."""

    catalogue: Catalogue
    """The available games and packs."""
    random_source: Callable[[bytes], RandomSource]
    """Creates a match's random source from its seed."""
    seeds: SeedGenerator
    """Generates the seed of each match and tournament."""
    thinker: SearchRunner
    """Replaces the computer's search. Every other job then runs in this process."""
    worker_count: int
    servers: frozenset[int]
    one_thread: bool
    greets_servers: bool


@asynccontextmanager
async def open_bot(
    database_path: Path,
    clock: Clock,
    *,
    heartbeat_interval: int = HEARTBEAT_SECONDS,
    shard_count: int | None = None,
    **options: Unpack[BotOptions],
) -> AsyncIterator[SandtableClient]:
    """Yield a client that has not logged in. On exit, close its database and worker processes."""
    catalogue = options.get("catalogue") or create_catalogue()
    worker_pools = create_worker_pools(options.get("worker_count", 1), options.get("thinker"))
    async with open_database(database_path) as database:
        uptime = UptimeClock(database, clock, heartbeat_interval)
        match_repository = MatchRepository(
            database, catalogue, uptime, options.get("random_source", SeededRandomSource)
        )
        try:
            yield SandtableClient(
                build_services(
                    match_repository,
                    options.get("seeds", generate_secret_seed),
                    worker_pools,
                ),
                one_thread=options.get("one_thread", False),
                greets_servers=options.get("greets_servers", True),
                servers=options.get("servers", frozenset()),
                shard_count=shard_count,
            )
        finally:
            for pool in worker_pools:
                pool.close(wait=True)

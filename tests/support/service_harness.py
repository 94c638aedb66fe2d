"""Runs matches directly through the services, without Discord."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from random import Random

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import DiscordIdentity
from bot.services.clock import Clock, SystemClock
from bot.services.container import Services, build_services
from bot.services.lobby import MatchProposal
from bot.services.matches.repository import MatchRepository
from bot.services.uptime import HEARTBEAT_SECONDS, UptimeClock
from bot.store.database import open_database
from tests.support.catalogues import copy_catalogue


class VirtualClock:
    """A clock whose `sleep` advances the time and returns immediately."""

    def __init__(self) -> None:
        self.time = time.time()

    def get_time(self) -> float:
        return self.time

    async def sleep_for(self, seconds: float) -> None:
        self.time += seconds


class ServiceHarness:
    def __init__(self, services: Services) -> None:
        self.services = services
        self._discord_ids = count(1)

    async def start_match(self, **overrides: object) -> int:
        """Start a match between two new users, with `overrides` to the default config.

        Return its id.
        """
        pack = self.services.match_repository.catalogue.get_standard_pack("rommels-war")
        config = MatchConfig(game=pack.game.key, pack_name=pack.name).with_changes(**overrides)
        host, guest = (
            DiscordIdentity(discord_id, f"Player {discord_id}")
            for discord_id in (next(self._discord_ids) for _ in "ab")
        )
        channel = MatchChannel(guild_id=1, channel_id=2, thread_id=1000 + host.discord_id)
        invitation = await self.services.lobby.create_invitation(
            host, MatchProposal(config, pack, channel)
        )
        match_id = (
            await self.services.lobby.accept_invitation(invitation.id, guest, None)
        ).match_id
        assert match_id is not None
        return match_id


@asynccontextmanager
async def open_service_harness(
    path: Path,
    seed: int = 0,
    clock: Clock | None = None,
    heartbeat_interval: int = HEARTBEAT_SECONDS,
) -> AsyncIterator[ServiceHarness]:
    async with open_database(path) as database:
        uptime, rng = (
            UptimeClock(database, clock or SystemClock(), heartbeat_interval),
            Random(seed),
        )
        await uptime.load_heartbeat()
        await uptime.mark_connected()
        yield ServiceHarness(
            build_services(
                MatchRepository(database, copy_catalogue(), uptime), lambda: rng.randbytes(32)
            )
        )

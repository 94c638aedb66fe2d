"""Game time: the seconds for which the bot has been up and connected, over its whole life.

Every clock is kept in game time, so giving downtime back is one addition however many matches run.
"""

from typing import NamedTuple

from bot.services.clock import Clock
from bot.store import hosting, tournaments
from bot.store.database import Database
from bot.store.hosting import Heartbeat
from bot.store.transaction import Transaction
from engine.competition.time_controls import DAY

HEARTBEAT_SECONDS = 5
HEARTBEAT_TIMEOUT_SECONDS = 60
"""After a longer gap, the command line reports that the bot is not connected."""
MAX_MISSED_HEARTBEATS = 3
"""A longer gap means that the process was frozen, or could not write."""


class ClockReading(NamedTuple):
    game_time: int
    wall_time: int

    def to_wall_time(self, game_time: int) -> int:
        return game_time + self.wall_time - self.game_time


class UptimeClock:
    def __init__(self, database: Database, clock: Clock, interval: int = HEARTBEAT_SECONDS) -> None:
        self.clock = clock
        self.interval = interval
        """The longest time between heartbeats, in seconds, while no timer is due."""
        self._database = database
        self._heartbeat = Heartbeat(0, 0)
        self._is_connected = False
        self._is_continuous = False

    async def load_heartbeat(self) -> None:
        self._heartbeat = await self._database.run_read(hosting.get_heartbeat)

    async def record_start(self) -> int:
        """Record a start of the bot, and return the number of starts today."""
        return await self._database.run_write(
            lambda tx: hosting.record_start(tx, self.read_time().wall_time // DAY)
        )

    def read_time(self) -> ClockReading:
        wall_time, (last_heartbeat, downtime) = int(self.clock.get_time()), self._heartbeat
        is_running = (
            self._is_continuous
            and 0 <= wall_time - last_heartbeat <= MAX_MISSED_HEARTBEATS * self.interval
        )
        return ClockReading((wall_time if is_running else last_heartbeat) - downtime, wall_time)

    def mark_disconnected(self) -> None:
        self._is_connected = self._is_continuous = False

    async def mark_connected(self) -> None:
        self._is_connected = True
        await self.record_heartbeat()

    async def record_heartbeat(self) -> None:
        """Record that the bot is up. Any gap since the last heartbeat counts as downtime."""
        if not self._is_connected:
            return
        game_time, wall_time = self.read_time()
        heartbeat = Heartbeat(wall_time, wall_time - game_time)
        follows_downtime = heartbeat.downtime != self._heartbeat.downtime

        async def save_heartbeat(tx: Transaction) -> None:
            await hosting.save_heartbeat(tx, heartbeat)
            if follows_downtime:
                # A tournament starts at a Unix time, which now corresponds to a different game
                # time.
                await tournaments.mark_all_due(tx)

        await self._database.run_write(save_heartbeat)
        self._heartbeat, self._is_continuous = heartbeat, self._is_connected

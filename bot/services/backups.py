"""Runs the scheduled backups."""

import asyncio
import logging
from pathlib import Path

from bot.services.clock import Clock
from bot.store.backup_rotation import BackupPolicy, back_up_if_due
from engine.competition.time_controls import HOUR, MINUTE

CHECK_INTERVAL_SECONDS = MINUTE
RETRY_DELAY_SECONDS = HOUR

log = logging.getLogger(__name__)


async def back_up_periodically(database_path: Path, policy: BackupPolicy, clock: Clock) -> None:
    """Copy on a thread with its own connection, so that no read or write waits for it."""
    while True:
        await clock.sleep_for(CHECK_INTERVAL_SECONDS)
        try:
            path = await asyncio.to_thread(back_up_if_due, database_path, policy, clock.get_time())
        except Exception:
            log.exception("The scheduled backup failed")
            await clock.sleep_for(RETRY_DELAY_SECONDS)
        else:
            if path:
                log.info("Saved the backup %s", path)

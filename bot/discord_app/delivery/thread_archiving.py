"""Archives the threads of finished matches, since Discord limits a server's active threads."""

import logging

import discord

from bot import logs
from bot.discord_app.base_client import BaseClient
from bot.discord_app.error_codes import REQUEST_ERRORS
from engine.competition.time_controls import DAY, HOUR

GRACE_PERIOD_SECONDS = DAY
"""On some clients the last post's Rematch and Replay buttons fail in an archived thread."""
SWEEP_INTERVAL_SECONDS = 6 * HOUR

log = logging.getLogger(__name__)


async def archive_threads_periodically(client: BaseClient) -> None:
    """Run until cancelled."""
    while True:
        await client.services.clock.sleep_for(SWEEP_INTERVAL_SECONDS)
        for guild in client.guilds:
            await archive_finished_threads(client, guild, GRACE_PERIOD_SECONDS)


async def archive_finished_threads(
    client: BaseClient, guild: discord.Guild, grace_period: int
) -> int:
    """Archive each thread that has been finished and active for `grace_period` seconds.

    Returns how many were archived.
    """
    archived_count = 0
    cutoff_time = client.services.clock.get_time() - grace_period
    for thread in guild.threads:
        # Only its creator may archive a thread. `archive_timestamp` is when it was last unarchived.
        is_own = client.user is not None and thread.owner_id == client.user.id
        if not is_own or thread.archived or thread.locked:
            continue
        finished_at = await client.services.outbox.get_thread_finish_time(thread.id)
        if finished_at is None:
            continue
        if grace_period and max(finished_at, thread.archive_timestamp.timestamp()) > cutoff_time:
            continue
        try:
            await thread.edit(archived=True)
        except REQUEST_ERRORS as error:
            log.warning(
                "Thread %d was not archived: %s",
                thread.id,
                logs.format_error_summary(error),
                exc_info=True,
            )
            break
        archived_count += 1
    return archived_count

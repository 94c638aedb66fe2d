"""What `sandtable status` reports. It only reads, so it is safe while the bot runs."""

from pathlib import Path

from msgspec import Struct

from bot import error_log
from bot.error_log import LoggedError
from bot.models.errors import StoreError
from bot.services.uptime import HEARTBEAT_TIMEOUT_SECONDS
from bot.store import backup_files, files, hosting, migrations, outbox, usage
from bot.store.usage import ServerUsage
from engine.competition.time_controls import DAY

ACTIVE_PLAYER_DAYS = 30
RECENT_ERROR_DAYS = 7
MAX_ERROR_COUNT = 20


class OutboxStatus(Struct):
    pending_posts: int
    oldest_queued_at: int | None


class BackupStatus(Struct):
    count: int
    latest_at: int | None


class StatusReport(Struct):
    """Its fields are the keys of the JSON output. Times are Unix times."""

    is_connected: bool
    last_connected_at: int | None
    database_bytes: int
    backups: BackupStatus
    outbox: OutboxStatus
    servers: list[ServerUsage]
    errors: list[LoggedError]


async def read_status(database_path: Path, now: int) -> StatusReport:
    async with files.open_snapshot(database_path) as tx:
        if await hosting.get_format(tx) < len(migrations.MIGRATIONS):
            raise StoreError(f"{database_path} has an older format. Start the bot to upgrade it.")
        heartbeat = await hosting.get_heartbeat(tx)
        active_since = now - heartbeat.downtime - ACTIVE_PLAYER_DAYS * DAY
        servers = await usage.list_server_usage(tx, active_since)
        backlogs = await outbox.list_backlogs(tx)
        backups = backup_files.list_backups(database_path)
        return StatusReport(
            is_connected=now - heartbeat.timestamp <= HEARTBEAT_TIMEOUT_SECONDS,
            last_connected_at=heartbeat.timestamp or None,
            database_bytes=await hosting.get_database_size(tx),
            backups=BackupStatus(len(backups), backups[-1].timestamp if backups else None),
            outbox=OutboxStatus(
                sum(backlog.post_count for backlog in backlogs),
                min((int(backlog.oldest_created_at) for backlog in backlogs), default=None),
            ),
            servers=servers,
            errors=error_log.list_recent_errors(
                database_path, now - RECENT_ERROR_DAYS * DAY, MAX_ERROR_COUNT
            ),
        )

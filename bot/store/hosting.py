"""Server settings, and the bot's heartbeat and installation data."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from bot.models.match_config import NO_SERVER
from bot.store.transaction import Transaction

DATABASE_SIZE_SQL = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"


class Heartbeat(NamedTuple):
    timestamp: int
    """The last Unix time at which the bot was known to be up and connected, or 0 if never."""
    downtime: int
    """The seconds by which game time is behind Unix time. Every outage adds to it."""


async def get_heartbeat(tx: Transaction) -> Heartbeat:
    row = await tx.fetch_one("SELECT beat, lost FROM uptime")
    return Heartbeat(timestamp=row["beat"], downtime=row["lost"])


async def save_heartbeat(tx: Transaction, heartbeat: Heartbeat) -> None:
    await tx.execute("UPDATE uptime SET beat = ?, lost = ?", heartbeat)


async def get_next_due_time(tx: Transaction) -> int | None:
    """Return the earliest game time at which a match, tournament or invitation is due, if any."""
    due: int | None = await tx.fetch_value(
        "SELECT min(due) FROM (SELECT min(due) AS due FROM matches WHERE due IS NOT NULL "
        "UNION ALL SELECT CAST(min(expires) AS INTEGER) - (SELECT lost FROM uptime) "
        "FROM invitations WHERE status = 'open' "
        "UNION ALL SELECT min(due) FROM tournaments WHERE due IS NOT NULL)"
    )
    return due


async def record_start(tx: Transaction, day: int) -> int:
    """Record a start of the bot, and return the number of starts on `day`."""
    start_count = await tx.fetch_value(
        "UPDATE uptime SET starts = (day = ?) * starts + 1, day = ? RETURNING starts", (day, day)
    )
    return int(start_count)


async def get_match_channel(tx: Transaction, guild_id: int) -> int | None:
    row = await tx.fetch_optional("SELECT match_channel FROM servers WHERE guild = ?", (guild_id,))
    return row["match_channel"] if row else None


async def get_database_tag(tx: Transaction) -> str:
    return str(await tx.fetch_value("SELECT tag FROM installation"))


async def get_format(tx: Transaction) -> int:
    return int(await tx.fetch_value("PRAGMA user_version"))


async def get_database_size(tx: Transaction) -> int:
    return int(await tx.fetch_value(DATABASE_SIZE_SQL))


async def get_command_fingerprint(tx: Transaction) -> str:
    return str(await tx.fetch_value("SELECT command_fingerprint FROM installation"))


async def set_command_fingerprint(tx: Transaction, fingerprint: str) -> None:
    await tx.execute("UPDATE installation SET command_fingerprint = ?", (fingerprint,))


async def list_active_servers(tx: Transaction, other_ids: Sequence[int]) -> list[int]:
    return await tx.fetch_column(
        "SELECT guild FROM matches WHERE NOT finished AND guild != ? "
        "UNION SELECT guild FROM tournaments WHERE NOT over "
        "UNION SELECT guild FROM servers UNION SELECT value FROM json_each(?) "
        "EXCEPT SELECT guild FROM servers WHERE removed",
        (NO_SERVER, json.dumps(other_ids)),
    )


async def is_removed(tx: Transaction, guild_id: int) -> bool:
    query = "SELECT 1 FROM servers WHERE guild = ? AND removed"
    return await tx.fetch_optional(query, (guild_id,)) is not None

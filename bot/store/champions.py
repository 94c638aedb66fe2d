"""Queries across a server's tournaments: their champions, and the seasons of a league."""

from bot.models.tournament import ChampionRecord
from bot.store.transaction import Transaction

# A correction repeats the crowning, but leaves the time of the end. Each subquery reads the log
# backwards, and so stops within a few rows.
_CHAMPIONS_QUERY = """
    WITH finished AS MATERIALIZED (
        SELECT id, channel, charter, (
            SELECT events FROM tournament_log WHERE tournament = tournaments.id
            AND instr(events, '"crowned/1"') ORDER BY sequence DESC LIMIT 1
        ) AS crowning, (
            SELECT at FROM tournament_log WHERE tournament = tournaments.id
            AND NOT instr(events, '"corrected/1"') ORDER BY sequence DESC LIMIT 1
        ) AS finished_at
        FROM tournaments WHERE guild = ? AND over = 1 AND json_valid(charter)
    )
    SELECT finished.id, channel, finished_at, json_extract(charter, '$.name') AS name,
        json_extract(charter, '$.champion_role') AS role,
        iif(item.type = 'array', json_extract(item.value, '$[1].champion'), NULL) AS champion
    FROM finished, json_each(iif(json_valid(crowning), crowning, '[]')) AS item
    WHERE champion IS NOT NULL ORDER BY finished_at DESC, finished.id DESC
"""


async def list_champions(tx: Transaction, guild_id: int) -> list[ChampionRecord]:
    """Return the champion of each tournament that has one, the most recently finished first."""
    return [
        ChampionRecord(
            row["id"], row["channel"], row["name"], row["finished_at"], row["champion"], row["role"]
        )
        for row in await tx.fetch_all(_CHAMPIONS_QUERY, (guild_id,))
    ]


async def is_champion_role(tx: Transaction, guild_id: int, role_id: int) -> bool:
    query = (
        "SELECT EXISTS (SELECT 1 FROM tournaments WHERE guild = ? AND over = 0 "
        "AND iif(json_valid(charter), json_extract(charter, '$.champion_role'), NULL) = ?)"
    )
    return bool(await tx.fetch_value(query, (guild_id, role_id)))


async def list_next_seasons(tx: Transaction, guild_id: int, tournament_id: int) -> list[int]:
    """Return the id of the unfinished season that follows `tournament_id`, if there is one."""
    return await tx.fetch_column(
        "SELECT id FROM tournaments WHERE guild = ? AND over = 0 "
        "AND iif(json_valid(charter), json_extract(charter, '$.previous_season'), NULL) = ?",
        (guild_id, tournament_id),
    )

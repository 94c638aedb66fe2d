"""Tournaments: their configurations, their event logs, and the matches of their games."""

from bot.models.tournament import (
    TournamentConfig,
    TournamentGame,
    TournamentRecord,
    TournamentSchedule,
)
from bot.store.transaction import Transaction

_MARK_DUE = "due = 0, wake_count = wake_count + 1"


async def add_tournament(tx: Transaction, record: TournamentRecord) -> TournamentRecord:
    row_id = await tx.insert_row(
        "INSERT INTO tournaments (guild, channel, pack, seed, charter) VALUES (?, ?, ?, ?, ?)",
        (record.guild_id, record.channel_id, record.pack_id, record.seed, record.config.to_json()),
    )
    return record._replace(id=row_id)


async def get_tournament(tx: Transaction, tournament_id: int) -> TournamentRecord | None:
    row = await tx.fetch_optional(
        "SELECT id, guild, channel, pack, seed, charter, schedule, wake_count "
        "FROM tournaments WHERE id = ?",
        (str(tournament_id),),
    )
    if row is None:
        return None
    return TournamentRecord(
        id=row["id"],
        guild_id=row["guild"],
        channel_id=row["channel"],
        pack_id=row["pack"],
        seed=row["seed"],
        config=TournamentConfig.from_json(row["charter"]),
        schedule=TournamentSchedule.from_json(row["schedule"]),
        wake_count=row["wake_count"],
    )


async def save_tournament(
    tx: Transaction, record: TournamentRecord, due: int | None, *, is_over: bool
) -> None:
    """Store `record` and `due`. A tournament that was marked due since its load stays due."""
    await tx.execute(
        "UPDATE tournaments SET schedule = ?, due = iif(wake_count = ?, ?, 0), over = ? "
        "WHERE id = ?",
        (record.schedule.to_json(), record.wake_count, due, is_over, record.id),
    )


async def set_config(tx: Transaction, tournament_id: int, config: TournamentConfig) -> None:
    query = "UPDATE tournaments SET charter = ? WHERE id = ?"
    await tx.execute(query, (config.to_json(), tournament_id))


async def mark_due(tx: Transaction, tournament_id: int) -> None:
    """Make the scheduler process the tournament, because one of its matches has ended."""
    await tx.execute(f"UPDATE tournaments SET {_MARK_DUE} WHERE id = ?", (tournament_id,))


async def clear_due(tx: Transaction, tournament_id: int) -> None:
    await tx.execute("UPDATE tournaments SET due = NULL WHERE id = ?", (tournament_id,))


async def get_channel(tx: Transaction, tournament_id: int) -> int:
    return int(
        await tx.fetch_value("SELECT channel FROM tournaments WHERE id = ?", (tournament_id,))
    )


async def has_seat_in_games(tx: Transaction, tournament_id: int, user_id: int) -> bool:
    query = (
        "SELECT 1 FROM tournament_games JOIN seats USING (match) "
        "WHERE tournament = ? AND person = ?"
    )
    return await tx.fetch_optional(query, (tournament_id, user_id)) is not None


async def list_due(tx: Transaction, now: int) -> list[int]:
    return await tx.fetch_column("SELECT id FROM tournaments WHERE due <= ?", (now,))


async def list_by_server(tx: Transaction, guild_id: int, limit: int) -> list[tuple[int, str, bool]]:
    """Return each tournament's id, name and `over` flag: unfinished first, then newest first."""
    rows = await tx.fetch_all(
        "SELECT id, ifnull(iif(json_valid(charter), json_extract(charter, '$.name'), NULL), "
        "'Tournament ' || id) AS name, over FROM tournaments WHERE guild = ? "
        "ORDER BY over, id DESC LIMIT ?",
        (guild_id, limit),
    )
    return [(row["id"], row["name"], bool(row["over"])) for row in rows]


async def list_running(tx: Transaction, guild_id: int) -> list[int]:
    query = "SELECT id FROM tournaments WHERE guild = ? AND NOT over"
    return await tx.fetch_column(query, (guild_id,))


async def list_suspended(tx: Transaction, guild_id: int) -> list[int]:
    return await tx.fetch_column(
        "SELECT id FROM tournaments WHERE guild = ? AND NOT over "
        "AND iif(json_valid(schedule), json_extract(schedule, '$.suspended_at'), NULL) IS NOT NULL",
        (guild_id,),
    )


async def mark_server_due(tx: Transaction, guild_id: int) -> None:
    await tx.execute(
        f"UPDATE tournaments SET {_MARK_DUE} WHERE guild = ? AND NOT over", (guild_id,)
    )


async def mark_all_due(tx: Transaction) -> None:
    await tx.execute(f"UPDATE tournaments SET {_MARK_DUE} WHERE NOT over")


async def append_log_entry(
    tx: Transaction, tournament_id: int, sequence: int, events: str, timestamp: int
) -> None:
    await tx.execute(
        "INSERT INTO tournament_log VALUES (?, ?, ?, ?)",
        (tournament_id, sequence, timestamp, events),
    )


async def read_log(
    tx: Transaction, tournament_id: int, since: int, until: int | None = None
) -> list[str]:
    rows = await tx.fetch_all(
        "SELECT sequence, events FROM tournament_log WHERE tournament = ? AND sequence >= ? "
        "ORDER BY sequence LIMIT ?",
        (tournament_id, since, -1 if until is None else until - since),
    )
    if rows and (last_sequence := rows[-1]["sequence"]) != since + len(rows) - 1:
        raise LookupError(
            f"The log of tournament {tournament_id} has a gap before entry {last_sequence}."
        )
    return [row["events"] for row in rows]


async def link_match(tx: Transaction, tournament_id: int, fixture: int, match_id: int) -> None:
    await tx.execute(
        "INSERT INTO tournament_games VALUES (?, ?, ?)", (tournament_id, fixture, match_id)
    )


async def list_games(
    tx: Transaction, tournament_id: int, first_fixture: int = 0
) -> list[TournamentGame]:
    rows = await tx.fetch_all(
        "SELECT fixture, match, finished FROM tournament_games JOIN matches ON matches.id = match "
        "WHERE tournament = ? AND fixture >= ? ORDER BY fixture",
        (tournament_id, first_fixture),
    )
    return [TournamentGame(row["fixture"], row["match"], bool(row["finished"])) for row in rows]


async def get_result_levels(tx: Transaction, tournament_id: int) -> dict[int, str]:
    """Return the level of each game's stored result, by fixture number."""
    query = (
        "SELECT fixture, level FROM tournament_games JOIN results USING (match) "
        "WHERE tournament = ?"
    )
    return {row["fixture"]: row["level"] for row in await tx.fetch_all(query, (tournament_id,))}


async def get_fixture_number(tx: Transaction, match_id: int) -> int:
    query = "SELECT fixture FROM tournament_games WHERE match = ?"
    return int(await tx.fetch_value(query, (match_id,)))


async def has_attended_pairing(tx: Transaction, match_id: int, user_id: int) -> bool:
    """Return whether `user_id` attended their other game in the round of `match_id`."""
    # A pairing's games have consecutive numbers, and `terms` names the round. In a league
    # consecutive games of different pairings have equal `terms`, so the players are compared too.
    row = await tx.fetch_optional(
        "SELECT 1 FROM tournament_games AS own "
        "JOIN tournament_games AS other ON other.tournament = own.tournament "
        "AND other.fixture IN (own.fixture - 1, own.fixture + 1) "
        "JOIN seats ON seats.match = other.match "
        "WHERE own.match = ? AND person = ? "
        "AND iif(json_valid(clock), json_extract(clock, '$.unconfirmed'), NULL) IS NULL "
        "AND NOT EXISTS (SELECT person FROM seats WHERE match = other.match "
        "EXCEPT SELECT person FROM seats WHERE match = own.match) "
        "AND (SELECT terms FROM matches WHERE id = own.match) "
        "= (SELECT terms FROM matches WHERE id = other.match)",
        (match_id, user_id),
    )
    return row is not None


async def set_channel(tx: Transaction, tournament_id: int, channel_id: int) -> None:
    await tx.execute(
        f"UPDATE tournaments SET channel = ?, {_MARK_DUE} WHERE id = ?", (channel_id, tournament_id)
    )


async def is_over(tx: Transaction, tournament_id: int) -> bool:
    return bool(await tx.fetch_value("SELECT over FROM tournaments WHERE id = ?", (tournament_id,)))


async def has_running_game(tx: Transaction, tournament_id: int, discord_id: int) -> bool:
    query = (
        "SELECT 1 FROM tournament_games JOIN seats USING (match) JOIN people ON people.id = person "
        "WHERE tournament = ? AND discord_id = ? AND NOT finished"
    )
    return await tx.fetch_optional(query, (tournament_id, discord_id)) is not None

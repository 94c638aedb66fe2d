"""Compares a restored backup (`target`) with a replaced database (`source`), and copies rows.

`source` may have any format, so only the columns that both databases have are copied.
"""

from typing import Any, NamedTuple

from bot.models.errors import StoreError
from bot.store import hosting
from bot.store.erasure import IS_FORGOTTEN
from bot.store.transaction import Transaction

_RANDOM_VALUE_QUERIES = (
    "SELECT seed FROM matches",
    "SELECT seed FROM tournaments",
    "SELECT id, created FROM invitations",
)
_USERS_QUERY = "SELECT id, discord_id FROM people WHERE discord_id NOT NULL"


class DatabaseDifferences(NamedTuple):
    forgotten_ids: list[int]
    """The users whom `source` has erased and `target` has not."""
    first_conflicting_id: float
    """The lowest id that the databases gave to different users, or infinity if there is none."""
    ended_match_ids: list[int]
    """Matches that are finished in `source` and running in `target`, in order of their results."""
    ended_tournament_ids: list[int]
    """Tournaments that are finished or cancelled in `source`, and running in `target`."""


async def have_common_history(source: Transaction, target: Transaction) -> bool:
    """Return whether both databases descend from one installation."""
    tags = await _get_tag(source), await _get_tag(target)
    if tags[0] and tags[0] == tags[1]:
        return True
    # Format 1 has no tag, and each migration of one format 1 backup generates a different tag.
    target_values = [set(await target.fetch_all(query)) for query in _RANDOM_VALUE_QUERIES]
    if any(target_values):
        source_values = [await source.fetch_all(query) for query in _RANDOM_VALUE_QUERIES]
        return not all(map(set.isdisjoint, target_values, source_values, strict=True))
    shared_users = set(await target.fetch_all(_USERS_QUERY)) & set(
        await source.fetch_all(_USERS_QUERY)
    )
    return not all(tags) and bool(shared_users)


async def _get_tag(tx: Transaction) -> str:
    return await hosting.get_database_tag(tx) if await _list_columns(tx, "installation") else ""


async def find_differences(source: Transaction, target: Transaction) -> DatabaseDifferences:
    discord_ids = {row["id"]: row["discord_id"] for row in await target.fetch_all(_USERS_QUERY)}
    forgotten = await source.fetch_column(f"SELECT id FROM people WHERE {IS_FORGOTTEN}")
    conflicts = (
        row["id"]
        for row in await source.fetch_all(_USERS_QUERY)
        if discord_ids.get(row["id"], row["discord_id"]) != row["discord_id"]
    )
    running = set(await target.fetch_all("SELECT id, seed FROM matches WHERE NOT finished"))
    finished = await source.fetch_all(
        "SELECT matches.id AS id, seed FROM matches LEFT JOIN results ON match = matches.id "
        "WHERE finished ORDER BY results.id"
    )
    running_tournaments = set(
        await target.fetch_all("SELECT id, seed FROM tournaments WHERE NOT over")
    )
    ended_tournaments = await source.fetch_all("SELECT id, seed FROM tournaments WHERE over")
    return DatabaseDifferences(
        [row_id for row_id in forgotten if row_id in discord_ids],
        min(conflicts, default=float("inf")),
        [row["id"] for row in finished if row in running],
        [row["id"] for row in ended_tournaments if row in running_tournaments],
    )


async def copy_match(source: Transaction, target: Transaction, match_id: int) -> None:
    """Replace the match's record, seats, log and outbox rows, and add the users it refers to."""
    delivery_count = await target.fetch_value(
        "SELECT ifnull(max(deliveries), 0) FROM matches WHERE id = ?", (match_id,)
    )
    referenced_users = await source.fetch_column(
        "SELECT person FROM seats WHERE match = ?1 UNION "
        "SELECT atom FROM matches, json_tree(conduct) WHERE matches.id = ?1 AND type = 'integer' "
        "AND (key IN ('by', 'substitute', 'former') OR fullkey GLOB '*past_holders*[[]0]') UNION "
        "SELECT atom FROM outbox, json_tree(notice) "
        "WHERE match = ?1 AND key IN ('by', 'substitute', 'former')",
        (match_id,),
    )
    for user_id in referenced_users:
        if not await target.fetch_optional("SELECT 1 FROM people WHERE id = ?", (user_id,)):
            await _copy_rows(source, target, "people", "id", user_id)
    await target.execute("PRAGMA defer_foreign_keys=ON")
    for table, key in [
        ("matches", "id"),
        *((tournament, "match") for tournament in ("seats", "log", "outbox")),
    ]:
        await target.execute(f"DELETE FROM {table} WHERE {key} = ?", (match_id,))
        await _copy_rows(source, target, table, key, match_id)
    # The finished row is inserted, so the trigger on updates does not fire.
    await target.execute(
        "DELETE FROM identity_hashes WHERE scope_type = 'match' AND scope = ?", (match_id,)
    )
    await target.execute(
        "UPDATE matches SET deliveries = max(deliveries, ?) WHERE id = ?",
        (delivery_count, match_id),
    )


async def list_missing_games(
    source: Transaction, target: Transaction, tournament_id: int
) -> list[int]:
    """Return the ids of the tournament's matches that `target` lacks, in order of their results.

    Raise `StoreError` if one is still running, or its id belongs to another match in `target`.
    """
    rows = await source.fetch_all(
        "SELECT match, seed, finished FROM tournament_games JOIN matches ON matches.id = match "
        "LEFT JOIN results USING (match) WHERE tournament = ? ORDER BY results.id",
        (tournament_id,),
    )
    match_ids = []
    for row in rows:
        match_id = row["match"]
        existing = await target.fetch_optional("SELECT seed FROM matches WHERE id = ?", (match_id,))
        if not row["finished"] or (existing is not None and existing["seed"] != row["seed"]):
            raise StoreError(f"Match {match_id} is running, or differs between the databases.")
        if existing is None:
            match_ids.append(match_id)
    return match_ids


async def copy_tournament(
    source: Transaction, target: Transaction, tournament_id: int, first_conflicting_id: float
) -> None:
    """Replace the tournament's log, games, settings and schedule, add its users, and end it."""
    entrants = await source.fetch_column(
        "SELECT DISTINCT atom FROM tournament_log, json_tree(events) "
        "WHERE tournament = ?1 AND key = 'player' AND type = 'integer' UNION "
        "SELECT atom FROM tournaments, json_each(charter) "
        "WHERE tournaments.id = ?1 AND key = 'deputy' AND type = 'integer'",
        (tournament_id,),
    )
    for person_id in entrants:
        if person_id >= first_conflicting_id:
            raise StoreError(f"Person id {person_id} differs between the databases.")
        if not await target.fetch_optional("SELECT 1 FROM people WHERE id = ?", (person_id,)):
            await _copy_rows(source, target, "people", "id", person_id)
    for table in ("tournament_log", "tournament_games"):
        await target.execute(f"DELETE FROM {table} WHERE tournament = ?", (tournament_id,))
        await _copy_rows(source, target, table, "tournament", tournament_id)
    query = "SELECT charter, schedule FROM tournaments WHERE id = ?"
    row = await source.fetch_one(query, (tournament_id,))
    # `target` predates a league's next season, so the scheduler must open it again.
    await target.execute(
        "UPDATE tournaments SET charter = ?, schedule = json_remove(?, '$.next_season_opened') "
        "WHERE id = ?",
        (*row, tournament_id),
    )
    await mark_tournament_over(target, tournament_id)


async def mark_tournament_over(target: Transaction, tournament_id: int) -> None:
    """Drop the tournament's pending posts, and make it due so that its running games are ended."""
    await target.execute("UPDATE tournaments SET over = 1, due = 0 WHERE id = ?", (tournament_id,))
    await target.execute("DELETE FROM tournament_outbox WHERE tournament = ?", (tournament_id,))


async def get_max_user_id(source: Transaction, match_id: int) -> int:
    query = "SELECT max(person) FROM seats WHERE match = ?"
    return int(await source.fetch_value(query, (match_id,)) or 0)


async def list_forgotten_seats(target: Transaction) -> list[tuple[int, int]]:
    """Return the match id and seat of each erased user's seat in a running match."""
    rows = await target.fetch_all(
        "SELECT match, seat FROM seats WHERE NOT finished "
        f"AND person IN (SELECT id FROM people WHERE {IS_FORGOTTEN}) ORDER BY match, seat"
    )
    return [(row["match"], row["seat"]) for row in rows]


async def mark_finished(target: Transaction, match_id: int) -> None:
    """End a match that cannot be loaded."""
    await target.execute("UPDATE matches SET finished = 1, due = NULL WHERE id = ?", (match_id,))
    await target.execute(
        "UPDATE seats SET finished = 1, awaiting = NULL WHERE match = ?", (match_id,)
    )
    await target.execute("DELETE FROM outbox WHERE match = ?", (match_id,))


async def _list_columns(tx: Transaction, table: str) -> list[str]:
    rows = await tx.fetch_all("SELECT name FROM pragma_table_info(?)", [table])
    return [row["name"] for row in rows]


async def _copy_rows(
    source: Transaction, target: Transaction, table: str, key: str, value: Any
) -> None:
    columns = sorted(
        set(await _list_columns(source, table)) & set(await _list_columns(target, table))
    )
    names, placeholders = ", ".join(columns), ", ".join("?" * len(columns))
    rows = await source.fetch_all(f"SELECT {names} FROM {table} WHERE {key} = ?", (value,))
    await target.execute_many(
        f"INSERT INTO {table} ({names}) VALUES ({placeholders})", list(map(tuple, rows))
    )

"""Match results, and the ratings that are derived from them."""

import json
import sqlite3
from collections.abc import Mapping, Sequence

from bot.models.result import Ladder, LadderEntry, MatchResult
from bot.store import users
from bot.store.transaction import Transaction
from engine.competition.ratings import INITIAL_RATING, Rating, get_display_rating

_FIELDS = "match, at, winner, loser, winner_side, loser_side, level, rated"
_RATED_SINCE_SQL = "FROM results WHERE guild = ? AND game = ? AND rated AND id >= ?"
_RANKED_SQL = (
    "FROM ratings JOIN people ON people.id = person "
    "WHERE guild = ? AND game = ? AND discord_id IS NOT NULL"
)


def _build_result(row: sqlite3.Row) -> MatchResult:
    return MatchResult(
        match=row["match"],
        at=row["at"],
        winner=row["winner"],
        loser=row["loser"],
        winner_side=row["winner_side"],
        loser_side=row["loser_side"],
        level=row["level"],
        rated=row["rated"],
    )


async def upsert_result(tx: Transaction, ladder: Ladder, result: MatchResult) -> None:
    """Store `result`. If it replaces another, it keeps that row's id, and so its order."""
    await tx.execute(
        f"INSERT INTO results (guild, game, {_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (match) DO UPDATE SET winner = excluded.winner, loser = excluded.loser, "
        "winner_side = excluded.winner_side, loser_side = excluded.loser_side, "
        "level = excluded.level, rated = excluded.rated",
        (*ladder, *result),
    )


async def find_result(tx: Transaction, match_id: int) -> tuple[Ladder, MatchResult] | None:
    query = f"SELECT guild, game, {_FIELDS} FROM results WHERE match = ?"
    row = await tx.fetch_optional(query, (match_id,))
    return None if row is None else (Ladder(row["guild"], row["game"]), _build_result(row))


async def remove_result(tx: Transaction, match_id: int) -> None:
    await tx.execute("DELETE FROM results WHERE match = ?", (match_id,))


async def get_result_id(tx: Transaction, match_id: int) -> int:
    """Return the id of the match's result, or the next id if it has none."""
    query = (
        "SELECT coalesce((SELECT id FROM results WHERE match = ?), "
        "(SELECT max(id) + 1 FROM results), 1)"
    )
    return int(await tx.fetch_value(query, (match_id,)))


async def list_rated_results(
    tx: Transaction, ladder: Ladder, since: int
) -> list[tuple[int, str, int, int]]:
    """Return the match, level, winner and loser of each rated result from the id `since`."""
    query = f"SELECT match, level, winner, loser {_RATED_SINCE_SQL} ORDER BY id"
    rows = await tx.fetch_all(query, (*ladder, since))
    return [(row["match"], row["level"], row["winner"], row["loser"]) for row in rows]


async def save_prior_ratings(tx: Transaction, match_id: int, winner: Rating, loser: Rating) -> None:
    await tx.execute(
        "UPDATE results SET winner_mu = ?, winner_sigma = ?, loser_mu = ?, loser_sigma = ? "
        "WHERE match = ?",
        (*winner, *loser, match_id),
    )


async def revert_ratings(tx: Transaction, ladder: Ladder, result_id: int) -> None:
    """Reset the ratings to their values before the result `result_id`."""
    rows = await tx.fetch_all(
        "SELECT winner, winner_mu, winner_sigma, loser, loser_mu, loser_sigma "
        f"{_RATED_SINCE_SQL} ORDER BY id DESC",
        (*ladder, result_id),
    )
    earliest = {
        row[role]: Rating(row[f"{role}_mu"], row[f"{role}_sigma"])
        for row in rows
        for role in ("winner", "loser")
    }
    await tx.execute_many(
        "DELETE FROM ratings WHERE guild = ? AND game = ? AND person = ?",
        [(*ladder, user_id) for user_id in earliest],
    )
    await save_ratings(
        tx, ladder, {id: rating for id, rating in earliest.items() if rating != INITIAL_RATING}
    )


async def list_user_results(tx: Transaction, ladder: Ladder, user_id: int) -> list[MatchResult]:
    """Return the user's results, newest first."""
    subquery = f"SELECT id, {_FIELDS} FROM results WHERE {{}} = ?3 AND guild = ?1 AND game = ?2"
    query = f"{subquery.format('winner')} UNION ALL {subquery.format('loser')} ORDER BY id DESC"
    return [_build_result(row) for row in await tx.fetch_all(query, (*ladder, user_id))]


async def get_rating(tx: Transaction, ladder: Ladder, user_id: int) -> Rating:
    query = "SELECT mu, sigma FROM ratings WHERE guild = ? AND game = ? AND person = ?"
    row = await tx.fetch_optional(query, (*ladder, user_id))
    return Rating(row["mu"], row["sigma"]) if row else INITIAL_RATING


async def get_ratings(
    tx: Transaction, ladder: Ladder, user_ids: Sequence[int]
) -> dict[int, Rating]:
    rows = await tx.fetch_all(
        "SELECT person, mu, sigma FROM ratings WHERE guild = ? AND game = ? "
        "AND person IN (SELECT value FROM json_each(?))",
        (*ladder, json.dumps(list(user_ids))),
    )
    stored = {row["person"]: Rating(row["mu"], row["sigma"]) for row in rows}
    return dict.fromkeys(user_ids, INITIAL_RATING) | stored


async def save_ratings(tx: Transaction, ladder: Ladder, ratings: Mapping[int, Rating]) -> None:
    await tx.execute_many(
        "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?)",
        [
            (*ladder, user_id, *rating, get_display_rating(rating))
            for user_id, rating in ratings.items()
        ],
    )


async def list_top_entries(
    tx: Transaction, ladder: Ladder, offset: int, limit: int
) -> list[LadderEntry]:
    rows = await tx.fetch_all(
        f"SELECT shown, rank() OVER (ORDER BY shown DESC) AS rank, {users.COLUMNS} {_RANKED_SQL} "
        "ORDER BY shown DESC, person LIMIT ? OFFSET ?",
        (*ladder, limit, offset),
    )
    return [LadderEntry(users.build_user(row), row["shown"], row["rank"]) for row in rows]


async def count_higher_ratings(tx: Transaction, ladder: Ladder, points: int) -> int:
    return int(
        await tx.fetch_value(f"SELECT count(*) {_RANKED_SQL} AND shown > ?", (*ladder, points))
    )

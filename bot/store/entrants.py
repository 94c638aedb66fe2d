"""Finds a user's tournaments, and their games in one."""

from bot.store.transaction import Transaction


async def list_entered_tournaments(tx: Transaction, user_id: int) -> list[int]:
    """Return the unfinished tournaments that the user has joined, even if they then left."""
    query = "SELECT tournament FROM tournament_entrants WHERE person = ? ORDER BY tournament"
    return await tx.fetch_column(query, (user_id,))


async def list_player_matches(tx: Transaction, tournament_id: int, user_id: int) -> list[int]:
    """Return the ids of the user's running and finished matches in the tournament."""
    return await tx.fetch_column(
        "SELECT match FROM seats INDEXED BY seats_by_person CROSS JOIN tournament_games "
        "USING (match) WHERE person = ? AND tournament = ?",
        (user_id, tournament_id),
    )


async def list_own_tournaments(tx: Transaction, user_id: int, limit: int) -> list[tuple[int, int]]:
    """Return the id and guild id of each tournament that the user plays in, runs, or played in."""
    rows = await tx.fetch_all(
        "SELECT id, guild FROM tournaments WHERE id IN ("
        "SELECT tournament FROM tournament_entrants WHERE person = ?1 UNION "
        "SELECT tournament FROM seats CROSS JOIN tournament_games USING (match) WHERE person = ?1 "
        "UNION SELECT id FROM tournaments WHERE iif(NOT over AND json_valid(charter), ?1 IN "
        "(json_extract(charter, '$.organiser'), json_extract(charter, '$.deputy')), FALSE)"
        ") ORDER BY over, id DESC LIMIT ?2",
        (user_id, limit),
    )
    return list(map(tuple, rows))

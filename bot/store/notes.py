"""Private notes on matches. They belong to a user and not to a seat, so no substitute gets them."""

from bot.store.transaction import Transaction

_SEATED_USER_QUERY = (
    "SELECT 1 FROM seats JOIN people ON people.id = person "
    "WHERE match = ? AND person = ? AND discord_id NOT NULL"
)


async def is_seated(tx: Transaction, match_id: int, user_id: int) -> bool:
    """Return whether the user holds a seat in the match, and has not been erased."""
    return bool(await tx.fetch_all(_SEATED_USER_QUERY, (match_id, user_id)))


async def get_notes(tx: Transaction, match_id: int, user_id: int) -> str:
    query = "SELECT content FROM notes WHERE person = ? AND match = ?"
    return "".join(await tx.fetch_column(query, (user_id, match_id)))


async def save_notes(tx: Transaction, match_id: int, user_id: int, content: str) -> None:
    """Replace the user's notes with `content`. An empty `content` deletes the row."""
    await tx.execute("DELETE FROM notes WHERE person = ? AND match = ?", (user_id, match_id))
    if content:
        await tx.execute("INSERT INTO notes VALUES (?, ?, ?)", (user_id, match_id, content))

"""A player's private notes on a match. They are stored outside the log, so no export has them."""

from bot.services.errors import NotAPlayerError
from bot.store import notes
from bot.store.database import Database
from bot.store.transaction import Transaction
from engine.core.errors import InvalidInputError

MAX_NOTES_LENGTH = 1000


class NotesService:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_notes(self, match_id: int, user_id: int) -> str:
        """Return the user's notes, which are empty by default. The user must hold a seat."""

        async def run_transaction(tx: Transaction) -> str:
            await _require_seat(tx, match_id, user_id)
            return await notes.get_notes(tx, match_id, user_id)

        return await self._database.run_read(run_transaction)

    async def save_notes(self, match_id: int, user_id: int, content: str) -> None:
        """Replace the user's notes. No other player can detect the change."""
        content = content.strip()
        if len(content) > MAX_NOTES_LENGTH:
            raise InvalidInputError(
                f"Notes can have {MAX_NOTES_LENGTH:,} characters, and these have "
                f"{len(content):,}. Your earlier notes are unchanged."
            )

        async def run_transaction(tx: Transaction) -> None:
            # Checked in the transaction, so that a save cannot follow an erasure.
            await _require_seat(tx, match_id, user_id)
            await notes.save_notes(tx, match_id, user_id, content)

        await self._database.run_write(run_transaction)


async def _require_seat(tx: Transaction, match_id: int, user_id: int) -> None:
    if not await notes.is_seated(tx, match_id, user_id):
        raise NotAPlayerError("You are not playing in this match.")

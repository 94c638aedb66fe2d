"""State that belongs to the installation, and not to a server or a user."""

from bot.store import hosting
from bot.store.database import Database


class HostingService:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_command_fingerprint(self) -> str | None:
        """Return the fingerprint of the commands that were last registered."""
        return await self._database.run_read(hosting.get_command_fingerprint)

    async def set_command_fingerprint(self, fingerprint: str) -> None:
        await self._database.run_write(lambda tx: hosting.set_command_fingerprint(tx, fingerprint))

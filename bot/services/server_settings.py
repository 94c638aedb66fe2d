"""Reads and changes a server's settings."""

from collections.abc import Callable
from typing import Any

from bot.models.server_settings import ServerSettings
from bot.store import server_settings, tournaments
from bot.store.database import Database
from bot.store.transaction import Transaction
from engine.core.errors import InvalidStateError
from engine.core.game import AnyGame


class ServerSettingsService:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_settings(self, guild_id: int | None) -> ServerSettings:
        """Return the settings of `guild_id`, or the defaults if it is None, as in a DM."""
        if guild_id is None:
            return ServerSettings()
        return await self._database.run_query(lambda tx: server_settings.get_settings(tx, guild_id))

    async def update_settings(self, guild_id: int, **changes: Any) -> ServerSettings:
        """Replace the fields of `ServerSettings` that `changes` names, and return the result."""
        return await self._apply_change(guild_id, lambda old: old._replace(**changes))

    async def update_defaults(self, guild_id: int, **changes: Any) -> ServerSettings:
        """Replace the fields of `HouseDefaults` that `changes` names, and return the settings."""
        return await self._apply_change(
            guild_id, lambda old: old._replace(defaults=old.defaults.with_changes(**changes))
        )

    async def _apply_change(
        self, guild_id: int, change: Callable[[ServerSettings], ServerSettings]
    ) -> ServerSettings:
        async def run_transaction(tx: Transaction) -> ServerSettings:
            new = change(await server_settings.get_settings(tx, guild_id))
            await server_settings.save_settings(tx, guild_id, new)
            if new.match_channel_id:
                # A tournament that has lost its channel moves to this one.
                await tournaments.mark_server_due(tx, guild_id)
            return new

        return await self._database.run_write(run_transaction)


async def check_game_offered(tx: Transaction, guild_id: int, game: AnyGame) -> None:
    require_offered_game(await server_settings.get_settings(tx, guild_id), game)


def require_offered_game(settings: ServerSettings, game: AnyGame) -> None:
    if not settings.offers_game(game.key):
        raise InvalidStateError(
            f"This server does not offer {game.title}. Someone with Manage Server can change that."
        )

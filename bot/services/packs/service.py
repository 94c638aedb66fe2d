"""Adds, lists and removes a server's packs. A match pins its own copy, so none is affected."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.models.match_config import NO_SERVER
from bot.models.server_pack import PackOwner, ServerPack
from bot.services.catalogue import Catalogue, PackError, PackFile
from bot.services.packs.limits import MAX_SERVER_PACKS
from bot.store import packs, server_packs
from bot.store.database import Database
from bot.store.transaction import Transaction
from engine.core.errors import InvalidInputError, InvalidStateError, RateLimitError
from engine.core.text import quote_input, resolve_unique_name, to_slug


class PendingPack(NamedTuple):
    pack: ServerPack
    replaced: ServerPack | None


class ServerPackService:
    def __init__(self, database: Database, catalogue: Catalogue) -> None:
        self._database = database
        self._catalogue = catalogue

    async def list_packs(self, guild_id: int) -> list[ServerPack]:
        """Return the confirmed packs of `guild_id`."""
        stored = await self._database.run_query(lambda tx: server_packs.list_packs(tx, guild_id))
        return self._filter_playable(stored)

    async def get_pack_names(self, guild_id: int | None, game: str) -> dict[str, list[str]]:
        """Return by slug the name of each pack of `game` in `guild_id`, which is None in a DM."""
        return self._index_names(game, await self.list_packs(guild_id or NO_SERVER))

    async def resolve_pack(self, guild_id: int | None, game: str, query: str | None) -> PackFile:
        """Return the pack named by `query`, or without one the default pack of `guild_id`."""
        guild_id = guild_id or NO_SERVER

        async def run_transaction(tx: Transaction) -> PackFile:
            stored = self._filter_playable(await server_packs.list_packs(tx, guild_id))
            by_slug = {to_slug(pack.name): pack for pack in stored if pack.game == game}
            if query is None:
                slug = next((slug for slug, pack in by_slug.items() if pack.is_default), None)
            else:
                slug = resolve_unique_name(query, self._index_names(game, stored), "pack")
            if slug is None:
                return self._catalogue.get_standard_pack(game)
            if slug in by_slug:
                return await self._read_file(tx, guild_id, by_slug[slug])
            return self._catalogue.get_packs(game)[slug]

        return await self._database.run_read(run_transaction)

    async def get_pack(self, guild_id: int, pack_id: int) -> tuple[ServerPack, PackFile]:
        async def run_transaction(tx: Transaction) -> tuple[ServerPack, PackFile]:
            pack = _require_pack(await server_packs.list_packs(tx, guild_id), pack_id)
            return pack, await self._read_file(tx, guild_id, pack)

        return await self._database.run_read(run_transaction)

    async def get_pinned_pack(
        self, guild_id: int | None, owner: PackOwner, owner_id: int
    ) -> PackFile:
        """Return the pack of a match, invitation or tournament, but only in its own server."""
        source = await self._database.run_query(
            lambda tx: packs.find_pinned_source(tx, guild_id or NO_SERVER, owner, owner_id)
        )
        if source is None or guild_id is None:
            raise InvalidStateError(f"A pack can be seen only in the server of its {owner}.")
        return self._catalogue.load_stored_pack(source)

    async def require_capacity(self, guild_id: int, replaced_id: int | None) -> None:
        """Raise a `UserError` unless a pack can be added, or `replaced_id` can be replaced."""
        confirmed = await self.list_packs(guild_id)
        if replaced_id is None:
            _require_capacity(confirmed)
        else:
            _require_pack(confirmed, replaced_id)

    async def stage_pack(
        self, guild_id: int, file: PackFile, replaced_id: int | None = None
    ) -> int:
        """Store the validated `file` in place of any other pending pack, and return its id."""
        if to_slug(file.name) in self._catalogue.get_packs(file.game.key):
            raise PackError(
                f"name: a built-in pack is called {quote_input(file.name)}; choose another name"
            )

        async def run_transaction(tx: Transaction) -> int:
            pack_id = await server_packs.replace_pending_pack(
                tx, guild_id, file.game.key, file.name, file.source
            )
            _plan_confirmation(await server_packs.list_packs(tx, guild_id), pack_id, replaced_id)
            return pack_id

        return await self._database.run_write(run_transaction)

    async def get_pending_pack(
        self, guild_id: int, pack_id: int, replaced_id: int | None
    ) -> PendingPack:
        stored = await self._database.run_query(lambda tx: server_packs.list_packs(tx, guild_id))
        return _plan_confirmation(stored, pack_id, replaced_id)

    async def confirm_pack(self, guild_id: int, pack_id: int, replaced_id: int | None) -> None:
        """Make the pending pack playable. Repeating the call has no effect."""

        async def run_transaction(tx: Transaction) -> None:
            stored = await server_packs.list_packs(tx, guild_id)
            if not _require_pack(stored, pack_id).is_pending:
                return
            _, replaced = _plan_confirmation(stored, pack_id, replaced_id)
            if replaced:
                await server_packs.delete_pack(tx, guild_id, replaced.id)
            is_default = replaced is not None and replaced.is_default
            await server_packs.confirm_pack(tx, guild_id, pack_id, is_default=is_default)

        await self._database.run_write(run_transaction)

    async def set_default(self, guild_id: int, pack_id: int, *, is_default: bool) -> None:
        async def run_transaction(tx: Transaction) -> None:
            stored = self._filter_playable(await server_packs.list_packs(tx, guild_id))
            pack = _require_pack(stored, pack_id)
            if pack.is_default != is_default:
                default_id = pack_id if is_default else None
                await server_packs.set_default_pack(tx, guild_id, pack.game, default_id)

        await self._database.run_write(run_transaction)

    async def remove_pack(self, guild_id: int, pack_id: int, *, is_pending: bool = False) -> None:
        """Remove the pack if its state is `is_pending`, so a stale Discard removes no live pack."""

        async def run_transaction(tx: Transaction) -> None:
            for pack in await server_packs.list_packs(tx, guild_id):
                if (pack.id, pack.is_pending) == (pack_id, is_pending):
                    await server_packs.delete_pack(tx, guild_id, pack_id)

        await self._database.run_write(run_transaction)

    def _filter_playable(self, stored: Sequence[ServerPack]) -> list[ServerPack]:
        games = self._catalogue.games
        return [pack for pack in stored if not pack.is_pending and pack.game in games]

    def _index_names(self, game: str, stored: Sequence[ServerPack]) -> dict[str, list[str]]:
        names = [pack.name for pack in self._catalogue.get_packs(game).values()]
        names += [pack.name for pack in stored if pack.game == game]
        return {to_slug(name): [name] for name in names}

    async def _read_file(self, tx: Transaction, guild_id: int, pack: ServerPack) -> PackFile:
        source = await server_packs.get_source(tx, guild_id, pack.id)
        return PackFile(self._catalogue.games[pack.game], pack.name, source)


def _require_pack(stored: Sequence[ServerPack], pack_id: int) -> ServerPack:
    for pack in stored:
        if pack.id == pack_id:
            return pack
    raise InvalidStateError("This server has no such pack. It may have been replaced or removed.")


def _require_capacity(confirmed: Sequence[ServerPack]) -> None:
    if len(confirmed) >= MAX_SERVER_PACKS:
        raise RateLimitError(
            f"This server has {MAX_SERVER_PACKS} packs, which is the limit. Replace or remove one."
        )


def _plan_confirmation(
    stored: Sequence[ServerPack], pack_id: int, replaced_id: int | None
) -> PendingPack:
    """Return the pack with the one that it replaces: `replaced_id`, or one of the same name."""
    pack = _require_pack(stored, pack_id)
    confirmed = [other for other in stored if not other.is_pending and other is not pack]
    namesake = next(
        (it for it in confirmed if (it.game, to_slug(it.name)) == (pack.game, to_slug(pack.name))),
        None,
    )
    replaced = namesake if replaced_id is None else _require_pack(confirmed, replaced_id)
    if replaced is None:
        _require_capacity(confirmed)
    elif replaced.game != pack.game:
        raise InvalidInputError("That file is for another game than the pack to replace.")
    elif namesake not in (None, replaced):
        raise InvalidInputError(
            f"Another pack here is called {quote_input(pack.name)}. Change the name in the file."
        )
    return PendingPack(pack, replaced)

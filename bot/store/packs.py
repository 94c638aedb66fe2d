"""The packs that matches began with, each stored once."""

import hashlib

from bot.models.server_pack import PackOwner
from bot.store.transaction import Transaction

_OWNER_QUERIES = {
    PackOwner.MATCH: "SELECT pack FROM matches",
    PackOwner.INVITATION: "SELECT pack FROM invitations",
    PackOwner.TOURNAMENT: "SELECT pack FROM tournaments",
}


async def pin_pack(tx: Transaction, source: str) -> int:
    digest = hashlib.sha256(source.encode()).hexdigest()
    await tx.execute("INSERT OR IGNORE INTO packs (hash, source) VALUES (?, ?)", (digest, source))
    return int(await tx.fetch_value("SELECT id FROM packs WHERE hash = ?", (digest,)))


async def get_pack_source(tx: Transaction, pack_id: int) -> str:
    return str(await tx.fetch_value("SELECT source FROM packs WHERE id = ?", (pack_id,)))


async def find_pinned_source(
    tx: Transaction, guild_id: int, owner: PackOwner, owner_id: int
) -> str | None:
    """Return the source of the pack that `owner_id` pinned, if that is in `guild_id`."""
    row = await tx.fetch_optional(
        f"SELECT source FROM packs WHERE id = ({_OWNER_QUERIES[owner]} WHERE id = ? AND guild = ?)",
        (owner_id, guild_id),
    )
    return row["source"] if row else None

"""The packs of each server. Every query is scoped by `guild_id`, so no id crosses servers."""

from bot.models.server_pack import ServerPack
from bot.store.transaction import Transaction


async def list_packs(tx: Transaction, guild_id: int) -> list[ServerPack]:
    """Return the server's packs, including a pending one, without their sources."""
    rows = await tx.fetch_all(
        "SELECT id, game, name, is_default, is_pending FROM server_packs WHERE guild = ? "
        "ORDER BY id",
        (guild_id,),
    )
    return [
        ServerPack(
            row["id"], row["game"], row["name"], bool(row["is_default"]), bool(row["is_pending"])
        )
        for row in rows
    ]


async def get_source(tx: Transaction, guild_id: int, pack_id: int) -> str:
    query = "SELECT source FROM server_packs WHERE guild = ? AND id = ?"
    return str(await tx.fetch_value(query, (guild_id, pack_id)))


async def replace_pending_pack(
    tx: Transaction, guild_id: int, game: str, name: str, source: str
) -> int:
    await tx.execute("DELETE FROM server_packs WHERE guild = ? AND is_pending", (guild_id,))
    return await tx.insert_row(
        "INSERT INTO server_packs (guild, game, name, source) VALUES (?, ?, ?, ?)",
        (guild_id, game, name, source),
    )


async def confirm_pack(tx: Transaction, guild_id: int, pack_id: int, *, is_default: bool) -> None:
    await tx.execute(
        "UPDATE server_packs SET is_pending = 0, is_default = ? WHERE guild = ? AND id = ?",
        (is_default, guild_id, pack_id),
    )


async def set_default_pack(tx: Transaction, guild_id: int, game: str, pack_id: int | None) -> None:
    await tx.execute(
        "UPDATE server_packs SET is_default = id IS ? WHERE guild = ? AND game = ?",
        (pack_id, guild_id, game),
    )


async def delete_pack(tx: Transaction, guild_id: int, pack_id: int) -> None:
    await tx.execute("DELETE FROM server_packs WHERE guild = ? AND id = ?", (guild_id, pack_id))

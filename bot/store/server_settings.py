"""Each server's settings."""

from msgspec import json

from bot.models.server_settings import HouseDefaults, ServerSettings
from bot.store.transaction import Transaction


async def get_settings(tx: Transaction, guild_id: int) -> ServerSettings:
    row = await tx.fetch_optional(
        "SELECT match_channel, organiser_role, seat_role, disabled_games, house_defaults "
        "FROM servers WHERE guild = ?",
        (guild_id,),
    )
    if row is None:
        return ServerSettings()
    return ServerSettings(
        match_channel_id=row["match_channel"],
        organiser_role_id=row["organiser_role"],
        seat_role_id=row["seat_role"],
        disabled_games=json.decode(row["disabled_games"], type=frozenset[str]),
        defaults=HouseDefaults.from_json(row["house_defaults"]),
    )


async def save_settings(tx: Transaction, guild_id: int, settings: ServerSettings) -> None:
    await tx.execute("INSERT OR IGNORE INTO servers (guild) VALUES (?)", (guild_id,))
    await tx.execute(
        "UPDATE servers SET match_channel = ?, organiser_role = ?, seat_role = ?, "
        "disabled_games = ?, house_defaults = ? WHERE guild = ?",
        (
            settings.match_channel_id,
            settings.organiser_role_id,
            settings.seat_role_id,
            json.encode(sorted(settings.disabled_games)).decode(),
            settings.defaults.to_json(),
            guild_id,
        ),
    )

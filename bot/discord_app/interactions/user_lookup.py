"""Maps Discord users to the user ids that services take. A look-up never stores anyone."""

import asyncio

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.responses import get_identity
from bot.models.user import UNKNOWN_USER_ID, User


async def get_caller_id(interaction: Interaction) -> int:
    """Return the caller's user id when `interaction` arrived, or `UNKNOWN_USER_ID`."""
    user = await _find_caller(interaction)
    return user.id if user else UNKNOWN_USER_ID


async def resolve_user_id(interaction: Interaction, discord_id: int) -> int:
    """Query the user id of someone else, or of a caller whom `interaction` has registered."""
    return await interaction.client.services.users.get_user_id(discord_id)


async def refresh_display_name(interaction: Interaction) -> None:
    """Store the caller's name if they are stored under another. Otherwise write nothing."""
    identity, user = get_identity(interaction.user), await _find_caller(interaction)
    if user and user.name != identity.name:
        await interaction.client.services.users.rename_user(identity)


async def _find_caller(interaction: Interaction) -> User | None:
    # One query for each interaction. A longer-lived cache would outlast an erasure.
    if "caller" not in interaction.extras:
        interaction.extras["caller"] = asyncio.ensure_future(
            interaction.client.services.users.find_user(interaction.user.id)
        )
    lookup: asyncio.Future[User | None] = interaction.extras["caller"]
    return await lookup

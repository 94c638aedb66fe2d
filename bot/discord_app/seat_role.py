"""The opt-in role that is pinged for new open seats, which members give themselves."""

import discord

from bot.discord_app import role_checks
from bot.discord_app.base_client import Interaction
from engine.core.errors import InvalidStateError

_UNAVAILABLE_TEXT = "I cannot assign this server's role for open seats. Ask a moderator for it."


async def find_assignable_role(interaction: Interaction) -> discord.Role | None:
    """Return the seat role, if the bot may assign it and it grants no privilege."""
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    settings = await interaction.client.services.server_settings.get_settings(interaction.guild_id)
    if guild is None or (role := guild.get_role(settings.seat_role_id or 0)) is None:
        return None
    has_problem = role_checks.find_assignment_problem(role) or role_checks.find_privilege_problem(
        role, settings
    )
    return None if has_problem else role


async def set_membership(interaction: Interaction, *, is_enabled: bool) -> None:
    """Give the caller the seat role, or take it away."""
    role, member = await find_assignable_role(interaction), interaction.user
    if role is None or not isinstance(member, discord.Member):
        raise InvalidStateError(_UNAVAILABLE_TEXT)
    change_roles = member.add_roles if is_enabled else member.remove_roles
    try:
        await change_roles(role, reason="The member chose this in /games.")
    except (discord.Forbidden, discord.NotFound) as error:
        raise InvalidStateError(_UNAVAILABLE_TEXT) from error

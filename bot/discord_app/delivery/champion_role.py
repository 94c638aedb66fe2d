"""Moves a champion's role. Both requests are idempotent, so a retry is harmless."""

import discord

from bot.discord_app import role_checks
from bot.discord_app.base_client import BaseClient
from bot.discord_app.delivery.idempotent_sender import is_permanent_error
from bot.services.tournaments.repository import TournamentView

AUDIT_LOG_REASON = "A tournament has a new champion"


async def move_champion_role(
    client: BaseClient, tournament: TournamentView, overturned_id: int | None
) -> str | None:
    """Give the role to the latest champion alone, or return the problem that prevents it."""
    guild, role_id = client.get_guild(tournament.guild_id), tournament.config.champion_role
    if guild is None or role_id is None:
        return None
    if (role := guild.get_role(role_id)) is None:
        return "It has been deleted."
    settings = await client.services.server_settings.get_settings(guild.id)
    if problem := role_checks.find_champion_role_problem(role, settings):
        return problem
    change = await client.services.leagues.get_role_change(guild.id, role_id, overturned_id)
    for send_request, discord_ids in (
        (client.http.remove_role, change.revoked),
        (client.http.add_role, change.granted),
    ):
        for discord_id in discord_ids:
            try:
                await send_request(guild.id, discord_id, role_id, reason=AUDIT_LOG_REASON)
            except discord.NotFound:
                continue  # The member has left the server.
            except discord.HTTPException as error:
                if not is_permanent_error(error):
                    raise
                return (
                    f"Discord refused it. I need **Manage Roles**, and a role above {role.mention}."
                )
    return None

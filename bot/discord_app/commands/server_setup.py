"""The set-up panel, on which someone with Manage Server changes a server's settings."""

from collections.abc import Mapping, Sequence

import discord

from bot.discord_app import permissions, role_checks, setup_checks
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import house_defaults
from bot.discord_app.interactions.responses import Handler, Reply, get_selected_values
from bot.models.server_settings import ServerSettings
from bot.presentation.games.registry import PRESENTERS, list_duel_presenters
from bot.presentation.messages import server_setup
from bot.presentation.messages.error_messages import format_error
from bot.presentation.messages.message import Message
from bot.presentation.messages.server_setup import DefaultField, Page
from engine.core.errors import InvalidInputError, UserError
from engine.core.features import require_compatible_options


def _require_manager(interaction: Interaction) -> discord.Guild:
    permissions.require_manager(
        interaction, "Set-up needs the Manage Server permission. To play, use `/games`."
    )
    return permissions.require_available_guild(interaction)


async def show_page(interaction: Interaction, page: str = Page.OVERVIEW) -> Reply:
    guild = _require_manager(interaction)
    settings = await house_defaults.get_server_settings(interaction)
    return Reply(_build_page(interaction, guild, settings, Page(page)))


def _build_page(
    interaction: Interaction, guild: discord.Guild, settings: ServerSettings, page: Page
) -> Message:
    game = house_defaults.find_default_game(settings, list_duel_presenters())
    pace = house_defaults.resolve_pace(settings.defaults, None)
    match page:
        case Page.OVERVIEW:
            channel_id = permissions.get_parent_channel_id(interaction)
            check_lines = setup_checks.list_check_lines(guild, settings, channel_id)
            if not permissions.is_allowed_server(interaction.client, guild.id):
                check_lines.append("⚠️ This bot's host has not allowed new matches in this server.")
            return server_setup.build_overview(settings, game, pace, check_lines)
        case Page.CHANNEL:
            return server_setup.build_channel_page(_omit_deleted(settings, guild))
        case Page.ORGANISER_ROLE:
            return server_setup.build_organiser_role_page(_omit_deleted(settings, guild))
        case Page.SEAT_ROLE:
            return server_setup.build_seat_role_page(_omit_deleted(settings, guild))
        case Page.GAMES:
            return server_setup.build_games_page(settings)
        case Page.DEFAULTS:
            return server_setup.build_defaults_page(settings, game, pace)


def _omit_deleted(settings: ServerSettings, guild: discord.Guild) -> ServerSettings:
    """Return `settings` without the ids that a select menu could not show."""
    channel = guild.get_channel(settings.match_channel_id or 0)
    organiser_role = guild.get_role(settings.organiser_role_id or 0)
    seat_role = guild.get_role(settings.seat_role_id or 0)
    return settings._replace(
        match_channel_id=channel.id if channel else None,
        organiser_role_id=organiser_role.id if organiser_role else None,
        seat_role_id=seat_role.id if seat_role else None,
    )


async def set_match_channel(
    interaction: Interaction, guild_id: int, channel_id: int | None
) -> None:
    if channel_id:
        permissions.require_playable_channel(interaction, channel_id)
    service = interaction.client.services.server_settings
    await service.update_settings(guild_id, match_channel_id=channel_id)


async def set_organiser_role(interaction: Interaction, guild_id: int, role_id: int | None) -> None:
    service = interaction.client.services.server_settings
    if role_id and role_id == (await service.get_settings(guild_id)).seat_role_id:
        raise InvalidInputError(
            f"Any member can take <@&{role_id}>, the open-seat role. Use two different roles."
        )
    await service.update_settings(guild_id, organiser_role_id=role_id)


async def _set_seat_role(
    interaction: Interaction, guild: discord.Guild, role_id: int | None
) -> None:
    service = interaction.client.services.server_settings
    if role_id:
        if (role := guild.get_role(role_id)) is None:
            raise InvalidInputError("That role has been deleted. Choose another.")
        if problem := role_checks.find_privilege_problem(
            role, await service.get_settings(guild.id)
        ):
            raise InvalidInputError(problem)
        if await interaction.client.services.leagues.is_champion_role(guild.id, role_id):
            raise InvalidInputError(
                f"{role.mention} goes to a tournament's champion. Use two different roles."
            )
        assert isinstance(interaction.user, discord.Member)
        role_checks.require_assignable_by(interaction.user, role)
    await service.update_settings(guild.id, seat_role_id=role_id)


async def _apply_change(
    interaction: Interaction, guild: discord.Guild, field: str, values: Sequence[str]
) -> None:
    service, value = interaction.client.services.server_settings, next(iter(values), "")
    match field:
        case Page.CHANNEL:
            await set_match_channel(interaction, guild.id, int(value) if value else None)
        case Page.ORGANISER_ROLE:
            await set_organiser_role(interaction, guild.id, int(value) if value else None)
        case Page.SEAT_ROLE:
            await _set_seat_role(interaction, guild, int(value) if value else None)
        case Page.GAMES:
            disabled_games = frozenset(PRESENTERS).difference(values)
            await service.update_settings(guild.id, disabled_games=disabled_games)
        case DefaultField.GAME | DefaultField.PACE:
            await service.update_defaults(guild.id, **{field: value})
        case DefaultField.RATED | DefaultField.STAFF_PLAN:
            await service.update_defaults(guild.id, **{field: value == "1"})
        case DefaultField.OPTIONS:
            for presenter in list_duel_presenters():
                require_compatible_options(presenter.game, values)
            await service.update_defaults(guild.id, options=tuple(values))


async def _handle_change(interaction: Interaction, field: str, *button_values: str) -> Reply:
    guild = _require_manager(interaction)
    page = Page.DEFAULTS if field in DefaultField else Page(field)
    try:
        values = button_values or get_selected_values(interaction)
        await _apply_change(interaction, guild, field, values)
    except UserError as error:
        # Showing the page again resets its menu, which would otherwise keep the refused value.
        message = (await show_page(interaction, page)).message
        note = f"⚠️ **Not saved.** {format_error(error)}"
        return Reply(message._replace(text=f"{message.text}\n\n{note}"))
    return await show_page(interaction, page if page is Page.DEFAULTS else Page.OVERVIEW)


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    server_setup.OPEN_PAGE_ROUTE: show_page,
    server_setup.CHANGE_ROUTE: _handle_change,
}

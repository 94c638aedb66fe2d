"""`/settings`, `/away` and `/forget-me`."""

import asyncio
from collections.abc import Mapping
from datetime import datetime

import discord
from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.autocomplete import Suggestions, build_completer
from bot.discord_app.interactions.modals import get_submitted_values
from bot.discord_app.interactions.responses import (
    Command,
    Handler,
    Reply,
    ResponseTarget,
    get_identity,
    get_selected_values,
    sends_reply,
)
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.models.user import NotificationMode, User
from bot.presentation.components import (
    Button,
    ButtonStyle,
    Modal,
    Row,
    SelectMenu,
    SelectOption,
    TextInput,
)
from bot.presentation.messages import escaping
from bot.presentation.messages.absences import build_absence_message
from bot.presentation.messages.home_pages import HOME_BUTTON
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.time_parsing import zones
from bot.presentation.time_parsing.quiet_hours import parse_quiet_hours
from bot.services.absences import MAX_ABSENCE_DAYS_PER_YEAR
from bot.services.time_zones import load_zone

ShortText = app_commands.Range[str, 1, 60]
_QUIET_HOURS_HELP = "Such as 22:00-07:00, or off"
_TIME_ZONE_HELP = "Such as Europe/Berlin, New York, India or UTC+5:30"
_NOTIFY_LABELS = {
    NotificationMode.DM: "By DM",
    NotificationMode.SILENT_DM: "By DM, with no sound or push",
    NotificationMode.THREAD: "By a ping in the match's thread, with no DMs",
}


@app_commands.command(
    name="settings", description="Choose how you are notified, and your quiet hours"
)
@app_commands.describe(
    notify="How I tell you that it is your move",
    quiet_hours=_QUIET_HOURS_HELP,
    time_zone=_TIME_ZONE_HELP,
)
@app_commands.choices(
    notify=[app_commands.Choice(name=n, value=str(v)) for v, n in _NOTIFY_LABELS.items()]
)
@sends_reply
async def update_settings(
    interaction: Interaction,
    notify: str | None = None,
    quiet_hours: ShortText | None = None,
    time_zone: ShortText | None = None,
) -> Reply:
    return await _save_settings(interaction, notify, quiet_hours, time_zone)


async def _save_settings(
    interaction: Interaction, notify: str | None, quiet_hours: str | None, time_zone: str | None
) -> Reply:
    """Store the values that are given, and show the settings panel."""
    changes: dict[str, object] = {"notify": NotificationMode(notify)} if notify else {}
    if time_zone:
        # The first call reads every zone's file.
        changes["zone"] = await asyncio.to_thread(zones.parse_zone, time_zone)
    if quiet_hours:
        changes["quiet_from"], changes["quiet_until"] = parse_quiet_hours(quiet_hours) or (
            None,
            None,
        )
    services = interaction.client.services
    user = await services.users.update_settings(get_identity(interaction.user), **changes)
    options = [
        SelectOption(label, str(mode), None, mode == user.notify)
        for mode, label in _NOTIFY_LABELS.items()
    ]
    rows: list[Row] = [
        SelectMenu("Notifications", build_custom_id("home-settings"), options),
        [Button("Quiet hours", build_custom_id("quiet-hours")), HOME_BUTTON],
    ]
    return Reply(Message(_format_settings(user, services.uptime.read_time().wall_time), rows))


async def _handle_settings(interaction: Interaction) -> Reply:
    """Show the settings, after storing the notification mode if one was selected."""
    return await _save_settings(
        interaction, next(iter(get_selected_values(interaction)), None), None, None
    )


async def _handle_quiet_hours(interaction: Interaction) -> Reply:
    """Open the modal on a click, and store its values on a submission."""
    if interaction.type is discord.InteractionType.modal_submit:
        quiet_hours, time_zone = (value.strip() for value in get_submitted_values(interaction))
        return await _save_settings(interaction, None, quiet_hours, time_zone)
    user = await interaction.client.services.users.find_user(interaction.user.id)
    zone_text = zones.format_zone(user.zone) if user and user.zone else ""
    inputs = [
        TextInput("Quiet hours", _QUIET_HOURS_HELP, max_length=60, required=False),
        TextInput("Time zone", _TIME_ZONE_HELP, zone_text, max_length=60, required=False),
    ]
    modal = Modal("Quiet hours", build_custom_id("quiet-hours"), inputs)
    return Reply(Message("Press **Quiet hours** again."), ResponseTarget.NEW_EPHEMERAL, modal)


@update_settings.autocomplete("time_zone")
@build_completer
async def _suggest_time_zones(interaction: Interaction, query: str) -> Suggestions:
    keys = await asyncio.to_thread(zones.suggest_zones, query)
    return {zones.format_zone(key): "" for key in keys}


def _format_zone_with_time(key: str, now: int) -> str:
    # Not a Discord timestamp, which would show the device's time whichever zone was stored.
    local_time = datetime.fromtimestamp(now, load_zone(key))
    return f"{escaping.escape_text(zones.format_zone(key))}, where it is now {local_time:%A %H:%M}"


def _format_settings(user: User, now: int) -> str:
    quiet_bounds = [bound for bound in (user.quiet_from, user.quiet_until) if bound is not None]
    hours_text = " to ".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in quiet_bounds)
    zone_text = _format_zone_with_time(user.zone, now) if user.zone else "Not set"
    return (
        f"**Notifications:** {_NOTIFY_LABELS[NotificationMode(user.notify)]}\n"
        f"**Quiet hours:** {hours_text or 'None'}\n"
        f"**Time zone:** {zone_text}\n"
        "-# In quiet hours my messages are silent, except in live matches, and a reminder comes "
        "before they begin."
    )


@app_commands.command(name="away", description="Stop your clocks for some days")
@app_commands.describe(days="For how many days from now. 0 means that you are back")
@sends_reply
async def set_absence(
    interaction: Interaction,
    days: app_commands.Range[int, 0, MAX_ABSENCE_DAYS_PER_YEAR] | None = None,
) -> Reply:
    return await _apply_absence(interaction, days)


async def _apply_absence(interaction: Interaction, days: int | None) -> Reply:
    """Set the caller's absence unless `days` is None, and show it."""
    absences = interaction.client.services.absences
    absence = (
        await absences.get_absence(await get_caller_id(interaction))
        if days is None
        else await absences.set_absence(get_identity(interaction.user), days)
    )
    return Reply(build_absence_message(absence, was_requested=bool(days)))


async def _handle_end_absence(interaction: Interaction) -> Reply:
    return await _apply_absence(interaction, 0)


async def _handle_absence(interaction: Interaction) -> Reply:
    values = get_selected_values(interaction)
    return await _apply_absence(interaction, int(values[0]) if values else None)


@app_commands.command(name="forget-me", description="Erase your name and id from my records")
@sends_reply
async def ask_erasure_confirmation(interaction: Interaction) -> Reply:
    running_matches = await interaction.client.services.gameplay.list_matches(
        await get_caller_id(interaction)
    )
    content = (
        "**Erase your Discord id, name, settings and notes from my records?** Your opponents keep "
        "their matches, against “A former player”. Messages already on Discord stay as they are. "
        "This cannot be undone."
    )
    if running_matches:
        content += (
            f"\n⚠️ You will resign the matches that you are playing now: {len(running_matches)}."
        )
    return Reply(
        Message(content, [[Button("Forget me", build_custom_id("forget"), ButtonStyle.DANGER)]])
    )


async def _confirm_erasure(interaction: Interaction) -> Reply:
    if await interaction.client.services.users.erase_user(interaction.user.id):
        return Reply(Message("Done. My records no longer say who you are."))
    content = (
        "**The erasure is not finished.** I no longer use your id, name or settings, but a copy "
        "is still on disk, usually because a backup is running. Use `/forget-me` again in a "
        "few minutes to finish, and tell the bot's host if this repeats."
    )
    return Reply(Message(content))


COMMANDS: list[Command] = [update_settings, set_absence, ask_erasure_confirmation]
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "home-settings": _handle_settings,
    "quiet-hours": _handle_quiet_hours,
    "home-away": _handle_absence,
    "back": _handle_end_absence,
    "forget": _confirm_erasure,
}

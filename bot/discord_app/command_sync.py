"""Registering the slash commands with Discord, only when they have changed."""

import hashlib
import json
import logging

import discord
from discord import app_commands

from bot import logs
from bot.discord_app.base_client import BaseClient
from bot.discord_app.delivery.idempotent_sender import is_permanent_error
from bot.discord_app.error_codes import ENTRY_POINT_NOT_REMOVABLE, REQUEST_ERRORS
from bot.services.clock import sleep_with_backoff

ENTRY_POINT_HINT = (
    " The application has an Activity, whose Entry Point command Discord will not overwrite. "
    "Delete that command, or give the bot an application without Activities."
)

log = logging.getLogger(__name__)


async def sync_commands(tree: app_commands.CommandTree[BaseClient]) -> bool:
    """Register the commands of `tree` if they changed. Return False after a transient failure.

    A failure is logged and not raised, because buttons and earlier commands still work.
    """
    hosting = tree.client.services.hosting
    try:
        if await _compute_fingerprint(tree) != await hosting.get_command_fingerprint():
            await tree.sync()
            await hosting.set_command_fingerprint(await _compute_fingerprint(tree))
    except REQUEST_ERRORS as error:
        hint = ENTRY_POINT_HINT * (getattr(error, "code", None) == ENTRY_POINT_NOT_REMOVABLE)
        # A CommandSyncFailure names the invalid option and holds no match data, so it is safe to
        # log.
        reason = (
            str(error)
            if isinstance(error, discord.HTTPException)
            else logs.format_error_summary(error)
        )
        log.error("The slash commands were not registered: %s%s", reason, hint)
        return is_permanent_error(error)
    return True


async def retry_command_sync(tree: app_commands.CommandTree[BaseClient]) -> None:
    failure_count = 0
    while True:
        failure_count += 1
        await sleep_with_backoff(tree.client.services.clock, failure_count)
        if await sync_commands(tree):
            return


async def _compute_fingerprint(tree: app_commands.CommandTree[BaseClient]) -> str:
    """Hash the local commands and Discord's normalised copies, to detect a change to either."""
    local = [command.to_dict(tree) for command in tree.get_commands()]
    remote = {command.name: command.to_dict() for command in await tree.fetch_commands()}
    return hashlib.sha256(json.dumps([local, remote], sort_keys=True).encode()).hexdigest()

"""The commands that run the bot and check that it is running."""

from contextlib import AsyncExitStack
from typing import Annotated
lazy import asyncio
lazy import time

import typer

from bot.cli.errors import CONFIG_ERROR_STATUS, exit_on_known_errors, exit_with_error, load_settings
lazy from bot import logs, process_tuning
lazy from bot.bootstrap import open_bot
lazy from bot.discord_app import serve
lazy from bot.error_log import ErrorLogHandler
lazy from bot.presentation.games.catalogue_factory import create_catalogue
lazy from bot.services.backups import back_up_periodically
lazy from bot.services.clock import SystemClock
lazy from bot.services.uptime import HEARTBEAT_TIMEOUT_SECONDS
lazy from bot.store import files, hosting
lazy from bot.store.backup_rotation import BackupPolicy
lazy from engine.competition.time_controls import HOUR


def serve_bot(
    park: Annotated[
        bool,
        typer.Option(help="After a configuration error, wait to be stopped instead of exiting."),
    ] = False,
) -> None:
    """Run the bot on Discord, with the token in DISCORD_TOKEN or .env."""

    async def wait_for_stop_signal() -> None:
        await serve.create_stop_event().wait()

    try:
        _run_bot()
    except typer.Exit as exit:
        if park and exit.exit_code == CONFIG_ERROR_STATUS:
            asyncio.run(wait_for_stop_signal())
        raise


def _run_bot() -> None:
    settings = load_settings()
    token = settings.token.get_secret_value()
    if not token:
        exit_with_error(
            f"DISCORD_TOKEN is not set: {serve.TOKEN_INSTRUCTIONS}", CONFIG_ERROR_STATUS
        )
    logs.configure_logging(token, ErrorLogHandler(settings.database, token))
    process_tuning.limit_malloc_arenas()

    async def serve_until_stopped() -> None:
        async with AsyncExitStack() as resources:
            with exit_on_known_errors(CONFIG_ERROR_STATUS):
                client = await resources.enter_async_context(
                    open_bot(
                        settings.database,
                        SystemClock(),
                        catalogue=create_catalogue(settings.packs),
                        worker_count=settings.workers,
                        servers=settings.servers,
                    )
                )
            if settings.backup_hours:
                policy = BackupPolicy(settings.backup_hours * HOUR, settings.backup_count)
                backups = back_up_periodically(settings.database, policy, client.services.clock)
                resources.callback(asyncio.create_task(backups).cancel)
            process_tuning.reduce_gc_pauses()
            await serve.run_until_stopped(client, token, typer.echo)

    try:
        with exit_on_known_errors():
            asyncio.run(serve_until_stopped())
    except serve.TokenRejectedError as error:
        exit_with_error(error, CONFIG_ERROR_STATUS)
    except serve.DiscordUnreachableError as error:
        exit_with_error(error)


def check_health() -> None:
    """Exit with 0 if the bot is running, connected to Discord and able to write."""

    async def read_last_heartbeat() -> int:
        async with files.open_snapshot(load_settings().database) as tx:
            return (await hosting.get_heartbeat(tx)).timestamp

    with exit_on_known_errors():
        last_heartbeat = asyncio.run(read_last_heartbeat())
    if time.time() - last_heartbeat > HEARTBEAT_TIMEOUT_SECONDS:
        exit_with_error(
            f"The bot has not been connected in the last {HEARTBEAT_TIMEOUT_SECONDS} seconds."
        )
    typer.echo("The bot is connected.")

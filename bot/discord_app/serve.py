"""Runs the bot on Discord until it receives a stop signal."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import metadata

import aiohttp
import discord

from bot.discord_app.client import SandtableClient
from bot.discord_app.permissions import build_invite_url
from bot.presentation.games.registry import DEFAULT_GAME, PRESENTERS
from bot.presentation.rendering.render_executor import run_in_render_thread
from bot.services.catalogue import Catalogue, get_initial_state
from engine.core.game import PUBLIC
from engine.core.random_source import SeededRandomSource

# Discord resets the token of a bot that connects 1,000 times in a day.
MAX_UNDELAYED_STARTS_PER_DAY = 100
RESTART_DELAY_SECONDS = 120
AUTHENTICATION_FAILED = 4004
TOKEN_INSTRUCTIONS = (
    "open your application at https://discord.com/developers/applications, press Reset Token "
    "on its Bot page, and put DISCORD_TOKEN=... in .env"
)
PUBLIC_BOT_NOTICE = (
    "Public Bot is on, so anyone can add this bot and play on your machine. To keep it to your "
    "own servers, switch that off on the application's Bot page, or set SANDTABLE_SERVERS."
)

log = logging.getLogger(__name__)


class TokenRejectedError(Exception):
    def __init__(self) -> None:
        super().__init__(f"Discord rejected the token: {TOKEN_INSTRUCTIONS}")


class DiscordUnreachableError(Exception):
    """Discord could not be reached at start-up."""


def create_stop_event() -> asyncio.Event:
    """Return an event that is set on SIGTERM or SIGINT."""
    stop_event = asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has only KeyboardInterrupt.
            asyncio.get_running_loop().add_signal_handler(signal_number, stop_event.set)
    return stop_event


async def run_until_stopped(
    client: SandtableClient, token: str, print_line: Callable[[str], None]
) -> None:
    stop_task = asyncio.create_task(create_stop_event().wait())
    async with client:
        client_task = asyncio.create_task(_run_client(client, token, print_line))
        await asyncio.wait([client_task, stop_task], return_when=asyncio.FIRST_COMPLETED)
        if client_task.done():
            client_task.result()
        log.info("Stopping")
        client_task.cancel()


def warm_render_cache(catalogue: Catalogue) -> None:
    """Render only the default game's board, so that an unplayed game uses no memory."""
    game, _, source = catalogue.get_standard_pack(DEFAULT_GAME)
    initial_state = get_initial_state(game, source)
    PRESENTERS[game.key].render_board(
        game.get_view(game.start_game(initial_state, SeededRandomSource(b"")).state, PUBLIC)
    )


async def _run_client(
    client: SandtableClient, token: str, print_line: Callable[[str], None]
) -> None:
    if await client.services.uptime.record_start() > MAX_UNDELAYED_STARTS_PER_DAY:
        print_line(
            f"The bot has been restarted very often today, so it waits {RESTART_DELAY_SECONDS} "
            "seconds."
        )
        await asyncio.sleep(RESTART_DELAY_SECONDS)
    # The first render takes a third of a second, so it is done before any player waits. It runs on
    # the render executor, since memory that a thread has freed is reused only by that thread.
    await run_in_render_thread(partial(warm_render_cache, client.services.catalogue))
    try:
        await client.login(token)
    except discord.LoginFailure:
        raise TokenRejectedError from None
    except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
        raise DiscordUnreachableError(
            f"Cannot reach Discord ({error}). Check the network."
        ) from None
    assert client.application_id is not None
    log.info("Sandtable %s started", metadata.version("sandtable"))
    print_line(f"Add the bot to a server: {build_invite_url(client.application_id)}")
    if client.application and client.application.bot_public and not client.servers:
        print_line(PUBLIC_BOT_NOTICE)
    try:
        await client.connect()
    except discord.ConnectionClosed as close_error:
        if close_error.code == AUTHENTICATION_FAILED:
            raise TokenRejectedError from None
        raise
    except discord.GatewayNotFound:
        raise DiscordUnreachableError(
            "Discord is not accepting connections. Try again soon."
        ) from None

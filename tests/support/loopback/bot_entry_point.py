"""Runs the bot's real CLI, with network access restricted to the loopback server.

python -m tests.support.loopback.bot_entry_point PORT ARGUMENT...
python -m tests.support.loopback.bot_entry_point fork
"""

import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

lazy from bot.cli import app

HOST = "127.0.0.1"
MAX_LIFETIME_SECONDS = 600
"""A bot terminates itself after this time, in case its launcher was killed."""


def restrict_to_loopback(port: int) -> None:
    # Imported here because the AI workers import this module, and would use more memory.
    import discord
    import yarl

    # The other two addresses come from the server: /gateway/bot and resume_gateway_url.
    discord.http.Route.BASE = f"http://{HOST}:{port}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{HOST}:{port}/gateway")
    discord.Asset.BASE = f"http://{HOST}:{port}/cdn"

    def reject_other_addresses(event: str, arguments: tuple[Any, ...]) -> None:
        match event:
            case "socket.connect" | "socket.sendto" | "socket.sendmsg":
                is_allowed = arguments[1] in (None, (HOST, port))
            case "socket.getaddrinfo" | "socket.gethostbyname" | "socket.gethostbyaddr":
                is_allowed = arguments[0] == HOST
            case _:
                return
        if not is_allowed:
            raise PermissionError(f"Only the loopback server may be reached: {event}{arguments}")

    # The hook covers any address that a later discord.py adds, and cannot be removed.
    sys.addaudithook(reject_other_addresses)


def preload_bot() -> None:
    """Import the bot and render the empty boards once, instead of in each short-lived child."""
    from bot.discord_app.serve import warm_render_cache
    from bot.presentation.games.registry import GAMES
    from bot.services.catalogue import Catalogue

    import_module("bot.cli")
    import_module("bot.settings")
    import_module("bot.bootstrap")
    warm_render_cache(Catalogue(GAMES))


def fork_for_each_request() -> list[str]:
    """Fork a child for each line of stdin, and print its pid, then its exit status.

    Only a child returns.
    """
    for line in sys.stdin:
        request = json.loads(line)
        if (child_pid := os.fork()) == 0:
            os.environ.update(request["environment"])
            os.chdir(request["directory"])
            for descriptor, path in enumerate(request["output"], 1):
                os.dup2(os.open(path, os.O_WRONLY), descriptor)
            return list(request["arguments"])
        with suppress(BrokenPipeError):
            print(child_pid, flush=True)
            print(os.waitstatus_to_exitcode(os.waitpid(child_pid, 0)[1]), flush=True)
    sys.exit()


def run_cli(*arguments: str) -> None:
    if arguments == ("fork",):
        preload_bot()
        arguments = tuple(fork_for_each_request())
    port, *command = arguments
    restrict_to_loopback(int(port))
    signal.alarm(MAX_LIFETIME_SECONDS)
    app(command, prog_name="sandtable")


if __name__ == "__main__":
    run_cli(*sys.argv[1:])

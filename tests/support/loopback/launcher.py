"""Starts and stops `sandtable serve` as a subprocess."""

import asyncio
import json
import os
import signal
import sqlite3
import sys
from collections.abc import Awaitable
from contextlib import closing, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Self

from tests.support.loopback.polling import wait_until
from tests.support.loopback.server import LoopbackDiscord

PROJECT_ROOT = Path(__file__).parents[3]
ENTRY_POINT_MODULE = "tests.support.loopback.bot_entry_point"
# No variable is inherited, so a developer's own token, database and .env are never used.
BASE_ENVIRONMENT = {"PYTHONPATH": str(PROJECT_ROOT), "PYTHONUTF8": "1"}


class BotProcess:
    """One process of the bot, from start to exit."""

    def __init__(
        self,
        discord: LoopbackDiscord,
        pid: int,
        exit_status: Awaitable[int],
        output_paths: list[Path],
    ) -> None:
        self.pid = pid
        self._discord, self._output_paths = discord, output_paths
        self._exit_task = asyncio.create_task(self._monitor_exit(exit_status))

    @property
    def is_running(self) -> bool:
        return not self._exit_task.done()

    @property
    def stdout(self) -> str:
        return self._output_paths[0].read_text("utf-8")

    @property
    def stderr(self) -> str:
        return self._output_paths[1].read_text("utf-8")

    async def wait_until_online(self) -> None:
        await wait_until(lambda: self._discord.gateway.has_session or not self.is_running)
        if not self.is_running:
            raise ChildProcessError(f"The bot exited before connecting:\n{self.stderr}")

    def send_signal(self, signal_number: signal.Signals) -> None:
        if self.is_running:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal_number)

    async def wait_for_exit(self) -> int:
        """Return the exit status, or the negated number of the signal that killed the process."""
        await wait_until(lambda: not self.is_running)
        return self._exit_task.result()

    async def stop_process(self, signal_number: signal.Signals = signal.SIGTERM) -> int:
        self.send_signal(signal_number)
        return await self.wait_for_exit()

    async def _monitor_exit(self, exit_status: Awaitable[int]) -> int:
        try:
            return await exit_status
        finally:
            self._discord.handle_bot_exit()


class ForkServer:
    """Forks bots from a process that has done the imports, which saves a second per start.

    It runs one bot at a time, and may outlive an event loop.
    """

    def __enter__(self) -> Self:
        command = [sys.executable, "-m", ENTRY_POINT_MODULE, "fork"]
        self._process = Popen(command, env=BASE_ENVIRONMENT, stdin=PIPE, stdout=PIPE, text=True)
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.communicate()

    async def fork_bot(self, **request: object) -> tuple[int, Awaitable[int]]:
        """Return the new bot's process id, and its exit status to await."""
        print(json.dumps(request, default=str), file=self._process.stdin, flush=True)
        return await self._read_integer(), self._read_integer()

    async def _read_integer(self) -> int:
        assert self._process.stdout
        return int(await asyncio.to_thread(self._process.stdout.readline))


class BotLauncher:
    """Runs bots in `directory`, and kills any that are still running on exit."""

    def __init__(
        self,
        discord: LoopbackDiscord,
        directory: Path,
        *,
        fork_server: ForkServer | None = None,
        module_name: str = ENTRY_POINT_MODULE,
    ) -> None:
        directory.mkdir(exist_ok=True)
        self._module_name = module_name
        self.database_path = directory / "sandtable.db"
        self.bots: list[BotProcess] = []
        self._discord, self._directory, self._fork_server = discord, directory, fork_server

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for bot in self.bots:
            await bot.stop_process(signal.SIGKILL)

    async def start_bot(self, *options: str, token: str | None = None) -> BotProcess:
        arguments = [str(self._discord.port), "serve", *options]
        environment = {
            **BASE_ENVIRONMENT,
            "DISCORD_TOKEN": token or self._discord.token,
            "SANDTABLE_DATABASE": str(self.database_path),
        }
        output_paths = [self._directory / f"bot-{len(self.bots)}.{name}" for name in ("out", "err")]
        with output_paths[0].open("wb") as stdout, output_paths[1].open("wb") as stderr:
            if self._fork_server:
                pid, exit_status = await self._fork_server.fork_bot(
                    arguments=arguments,
                    environment=environment,
                    directory=self._directory,
                    output=output_paths,
                )
            else:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-m", self._module_name, *arguments),
                    cwd=self._directory,
                    env=environment,
                    stdin=DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                )
                pid, exit_status = process.pid, process.wait()
        self.bots.append(BotProcess(self._discord, pid, exit_status, output_paths))
        return self.bots[-1]

    async def drain_outbox(self, timeout_seconds: float = 20) -> int:
        """Wait up to `timeout_seconds` seconds for the outbox to empty, and return its remaining
        row count.
        """
        with closing(sqlite3.connect(self.database_path)) as connection:

            def count_pending() -> int:
                query = "SELECT (SELECT count(*) FROM outbox) + count(*) FROM tournament_outbox"
                return int(connection.execute(query).fetchone()[0])

            with suppress(TimeoutError):
                await wait_until(lambda: count_pending() == 0, timeout_seconds)
            return count_pending()

"""Admits uploads within their limits, and checks them one at a time in a disposable process."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from bot.services.catalogue import PackError
from bot.services.clock import Clock
from bot.services.packs import limits
from bot.services.rate_limiter import RateLimiter
from bot.services.worker_process import initialise_worker, prepare_spawn_context
from engine.competition.time_controls import HOUR
from engine.core.errors import InvalidInputError, RateLimitError


class UploadQueue:
    def __init__(self, clock: Clock) -> None:
        self._rate_limiter = RateLimiter(
            clock,
            limits.MAX_UPLOADS_PER_HOUR,
            HOUR,
            "The limit is {max_count} uploads an hour for each server.",
        )
        self._queued_guild_ids: set[int] = set()
        self._lock = asyncio.Lock()

    def require_admission(self, guild_id: int, byte_count: int = 0) -> None:
        """Raise a `UserError` if `guild_id` may not upload `byte_count` bytes now."""
        if byte_count > limits.MAX_UPLOAD_BYTES:
            raise InvalidInputError(
                f"That file has {-(-byte_count // 1024):,} kB, and a pack may have at most "
                f"{limits.MAX_UPLOAD_BYTES // 1024} kB."
            )
        self._rate_limiter.require_capacity(guild_id)
        if guild_id in self._queued_guild_ids:
            raise RateLimitError("I am still checking this server's last upload. Wait for it.")
        if len(self._queued_guild_ids) >= limits.MAX_QUEUED_UPLOADS:
            raise RateLimitError("I am checking several other packs. Try again in a minute.")

    async def run_check[Result](
        self, guild_id: int, check: Callable[[bytes], Result], content: bytes
    ) -> Result:
        """Return `check(content)` from a worker process, or raise its `PackError`."""
        self.require_admission(guild_id, len(content))
        self._rate_limiter.consume_capacity(guild_id)
        self._queued_guild_ids.add(guild_id)
        try:
            async with self._lock:
                return await run_in_worker(check, content)
        finally:
            self._queued_guild_ids.remove(guild_id)


async def run_in_worker[Result](check: Callable[[bytes], Result], content: bytes) -> Result:
    context = prepare_spawn_context()
    connection, worker_connection = context.Pipe()
    process = context.Process(target=_serve_request, args=(worker_connection,), daemon=True)
    process.start()
    worker_connection.close()

    def exchange_messages() -> Result | PackError:
        with connection, suppress(EOFError, OSError):
            connection.send((check, content))
            if connection.poll(limits.CHECK_TIMEOUT_SECONDS):
                response: Result | PackError = connection.recv()
                return response
        return PackError(
            f"the check ran out of memory or exceeded its {limits.CHECK_TIMEOUT_SECONDS} s "
            "timeout; use fewer links, units or map lines, or try again later"
        )

    try:
        response = await asyncio.to_thread(exchange_messages)
    finally:
        process.kill()
        await asyncio.to_thread(process.join)
    if isinstance(response, PackError):
        raise response
    return response


def _serve_request(connection: Connection[Any, Any]) -> None:
    initialise_worker()
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The host's own limit is lower.
            resource.setrlimit(resource.RLIMIT_DATA, (limits.CHECK_MEMORY_BYTES,) * 2)
    check, content = connection.recv()
    try:
        connection.send(check(content))
    except PackError as error:
        connection.send(error)

"""Runs commands without changing any match, so that two inputs can be compared on one position."""

import asyncio
import inspect
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from engine.core.errors import UserError

RECORDED_SERVICES = (
    "gameplay",
    "lobby",
    "open_seats",
    "clocks",
    "users",
    "moderation",
    "tournaments",
    "campaigns",
)


class CommandEffect(NamedTuple):
    service_calls: list
    response_text: str
    response_controls: list
    attempted_write: bool


class DryRun:
    def __init__(self, write, background_tasks):
        self._write, self._background_tasks = write, background_tasks
        self.service_calls, self.attempted_write = [], False

    async def submit_command(self, player, channel, command, options):
        self.service_calls, self.attempted_write = [], False
        result = await player.member.slash(channel, command, **options)
        response = player._record_response(result)
        return CommandEffect(
            self.service_calls, response.text, response.controls, self.attempted_write
        )

    def is_background_call(self):
        """Return whether the caller is a job such as the scheduler, which runs at any time."""
        return asyncio.current_task() in self._background_tasks

    async def reject_write(self, work):
        if self.is_background_call():
            return await self._write(work)
        # Reading a user's settings is an idempotent write, which must not end the command early.
        if self.service_calls and self.service_calls[-1][0] == "UserService.update_settings":
            return await self._write(work)
        self.attempted_write = True
        raise UserError("This is a dry run.")

    def wrap_method(self, method):
        async def record_call(*args, **kwargs):
            # Every interaction looks its user up, concurrently with its handler.
            if not (self.is_background_call() or method.__name__ == "find_user"):
                self.service_calls.append((method.__qualname__, args, kwargs))
            return await method(*args, **kwargs)

        return record_call


@contextmanager
def open_dry_run(harness):
    dry_run = DryRun(harness.database.run_write, harness.simulation.client._background_tasks)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(harness.database, "run_write", dry_run.reject_write)
        for service in (getattr(harness.services, name) for name in RECORDED_SERVICES):
            for name, method in inspect.getmembers(service, inspect.iscoroutinefunction):
                if not name.startswith("_"):
                    patch.setattr(service, name, dry_run.wrap_method(method))
        yield dry_run

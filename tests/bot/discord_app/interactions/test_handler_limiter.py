"""Handlers beyond the limit wait for a slot, which a slow handler gives up."""

import asyncio
from functools import partial

import pytest

from bot.discord_app.interactions import handler_limiter
from bot.discord_app.interactions.handler_limiter import MAX_CONCURRENT_HANDLERS, HandlerLimiter
from tests.support.loopback.polling import wait_until

HANDLER_COUNT = MAX_CONCURRENT_HANDLERS + 2


def start_blocked_handlers(limiter):
    """Return the indexes of the started handlers, and a future and a task for each handler."""
    started = []

    async def wait_for_result(index):
        started.append(index)
        return await futures[index]

    futures = [asyncio.Future() for _ in range(HANDLER_COUNT)]
    tasks = [
        asyncio.create_task(limiter.run_handler(partial(wait_for_result, index)))
        for index in range(HANDLER_COUNT)
    ]
    return started, futures, tasks


async def test_handler_that_ends_or_fails_admits_the_next(monkeypatch):
    monkeypatch.setattr(handler_limiter, "LEASE_SECONDS", 1000)
    started, futures, tasks = start_blocked_handlers(HandlerLimiter())
    await asyncio.sleep(0)
    assert started == list(range(MAX_CONCURRENT_HANDLERS))
    futures[0].set_result("reply")
    futures[1].set_exception(ValueError())
    assert await tasks[0] == "reply"
    with pytest.raises(ValueError):  # noqa: PT011
        await tasks[1]
    await wait_until(lambda: len(started) == HANDLER_COUNT)
    assert started == list(range(HANDLER_COUNT))
    for task in tasks:
        task.cancel()


async def test_expired_lease_frees_its_slot_only_once(monkeypatch):
    monkeypatch.setattr(handler_limiter, "LEASE_SECONDS", 0)
    limiter = HandlerLimiter()
    started, futures, tasks = start_blocked_handlers(limiter)
    await wait_until(lambda: len(started) == HANDLER_COUNT)
    for future in futures:
        future.set_result(None)
    await asyncio.gather(*tasks)

    monkeypatch.setattr(handler_limiter, "LEASE_SECONDS", 1000)
    started, _, tasks = start_blocked_handlers(limiter)
    await asyncio.sleep(0)
    assert len(started) == MAX_CONCURRENT_HANDLERS
    for task in tasks:
        task.cancel()

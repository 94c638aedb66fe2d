"""Patches that reduce the CPU time of tests on SimCord. The loopback tests run without them.

SimCord polls every task while a thread works, which costs more than most of the work itself.
"""

import asyncio
import pickle
import secrets
import sqlite3
from contextlib import asynccontextmanager
from functools import cache, partial

import aiosqlite
import pytest

from bot.discord_app import command_sync
from bot.presentation.messages import message, posts
from bot.presentation.rendering.picture import Picture
from bot.presentation.rendering.render_executor import run_in_render_thread_blocking
from bot.store import database, migrations
from bot.store.migrations import apply_migrations

PLACEHOLDER_PICTURE = Picture(b"placeholder", "placeholder.jpg", "A placeholder.")


@asynccontextmanager
async def apply_patches(renders_pictures):
    with pytest.MonkeyPatch.context() as monkeypatch:
        _patch_database(monkeypatch)
        _patch_rendering(monkeypatch, renders_pictures)
        _patch_command_fingerprint(monkeypatch)
        _patch_callback_release(monkeypatch)
        yield


def _patch_database(monkeypatch):
    """Execute SQL on the event loop, without fsync. Each statement still suspends its caller."""

    async def execute_inline(connection, function, *arguments, **options):
        try:
            return function(*arguments, **options)
        finally:
            await asyncio.sleep(0)

    monkeypatch.setattr(aiosqlite, "connect", partial(aiosqlite.connect, check_same_thread=False))
    monkeypatch.setattr(migrations, "apply_migrations", _copy_or_migrate)
    monkeypatch.setattr(aiosqlite.Connection, "_execute", execute_inline)
    monkeypatch.setattr(
        database, "PRAGMA_SCRIPT", f"{database.PRAGMA_SCRIPT}PRAGMA synchronous=OFF;"
    )


def _copy_or_migrate(connection):
    """Copy the schema into a new database, which is faster than running every migration."""
    if migrations.get_schema_version(connection) == 0:
        _create_template().backup(connection)
        connection.execute("UPDATE installation SET tag = lower(hex(randomblob(4))) || '/'")
    apply_migrations(connection)


@cache
def _create_template():
    template = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    apply_migrations(template)
    return template


def _patch_rendering(monkeypatch, renders_pictures):
    """Block the event loop while rendering, and render equal inputs once in each harness.

    Without `renders_pictures`, skip boards and GIFs.
    """
    pictures_by_inputs = {}

    async def render_blocking(render):
        # Unlike `==`, a pickle distinguishes the orders of a mapping, which could be a secret.
        try:
            inputs = pickle.dumps(render)
        except pickle.PicklingError, AttributeError, TypeError:
            return run_in_render_thread_blocking(render)
        if inputs not in pictures_by_inputs:
            pictures_by_inputs[inputs] = run_in_render_thread_blocking(render)
        return pictures_by_inputs[inputs]

    async def get_placeholder(*_):
        return PLACEHOLDER_PICTURE

    if renders_pictures:
        monkeypatch.setattr(message, "run_render", render_blocking)
    else:
        monkeypatch.setattr(message, "run_render", get_placeholder)
        monkeypatch.setattr(posts, "render_animation", get_placeholder)


def _patch_command_fingerprint(monkeypatch):
    """Register the commands once in each harness, without fetching and hashing them."""
    fingerprint = secrets.token_hex()

    async def get_fingerprint(_):
        return fingerprint

    monkeypatch.setattr(command_sync, "_compute_fingerprint", get_fingerprint)


def _patch_callback_release(monkeypatch):
    """Break the reference cycle of each callback that SimCord tracks, which is most garbage."""
    run_handle = asyncio.Handle._run

    def run_and_release(handle):
        run_handle(handle)
        if hasattr(handle._callback, "__simcord_original_callback__"):
            handle._callback = handle._args = None

    monkeypatch.setattr(asyncio.Handle, "_run", run_and_release)

"""The database file: its lock, its backups, and read-only access from another process."""

import logging
import mmap
import re
import sqlite3
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import aiosqlite
from filelock import FileLock, Timeout

from bot.models.errors import StoreError
from bot.store import backup_files, erasure, migrations
from bot.store.transaction import Transaction

log = logging.getLogger(__name__)

COPY_LOCK = threading.Lock()
"""Held while the bot writes or edits one of its own copies of the database."""

# After a restore, Discord still has buttons that were posted after the backup, so no id or revision
# may be reused.
_ADVANCE_COUNTERS_SQL = """
    BEGIN;
    UPDATE seats SET revision = revision + :now;
    UPDATE matches SET deliveries = deliveries + :now;
    UPDATE tournaments SET deliveries = deliveries + :now;
    INSERT INTO sqlite_sequence
        SELECT column1, 0
        FROM (VALUES ('matches'), ('invitations'), ('tournaments'), ('server_packs'))
        WHERE column1 NOT IN (SELECT name FROM sqlite_sequence);
    UPDATE sqlite_sequence SET seq = seq + 10000 + :now % 10000;
    -- A placeholder, so that a later restore cannot mistake a new person for a lost one.
    INSERT INTO people (id, name)
        SELECT ifnull(max(id), 0) + 10000 + abs(random() % 100000000), '' FROM people;
    COMMIT;
"""


@contextmanager
def lock_database(database_path: Path) -> Iterator[None]:
    """Hold an exclusive lock, which the operating system releases however the process ends."""
    lock = FileLock(f"{database_path.resolve()}.lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise StoreError(f"Another Sandtable is using {database_path}. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def open_read_only(
    database_path: Path, *, allow_newer: bool = False
) -> Iterator[sqlite3.Connection]:
    """Yield a blocking, read-only connection, which is safe while the bot runs."""
    with (
        _translate_errors(database_path),
        closing(sqlite3.connect(_build_read_only_uri(database_path), uri=True)) as source,
    ):
        [version] = source.execute("PRAGMA user_version").fetchone()
        _check_version(database_path, version, allow_newer=allow_newer)
        yield source


@asynccontextmanager
async def open_snapshot(
    database_path: Path, *, allow_newer: bool = False
) -> AsyncIterator[Transaction]:
    """Yield a read-only transaction on a file that this process need not have locked."""
    with _translate_errors(database_path):
        async with aiosqlite.connect(_build_read_only_uri(database_path), uri=True) as connection:
            connection.row_factory = sqlite3.Row
            tx = Transaction(connection)
            await tx.execute("BEGIN")
            version = await tx.fetch_value("PRAGMA user_version")
            _check_version(database_path, version, allow_newer=allow_newer)
            yield tx


def _build_read_only_uri(database_path: Path) -> str:
    if not database_path.is_file():
        raise StoreError(f"There is no database at {database_path}.")
    return f"{database_path.resolve().as_uri()}?mode=ro"


def _check_version(database_path: Path, version: int, *, allow_newer: bool) -> None:
    if not allow_newer:
        migrations.require_known_version(version)
    if version == 0:
        raise StoreError(f"{database_path} is not a Sandtable database.")


@contextmanager
def _translate_errors(database_path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"{database_path}: {error}") from error


def copy_database(
    source: sqlite3.Connection,
    target: Path,
    script: str = "",
    edit: Callable[[sqlite3.Connection], None] | None = None,
) -> None:
    """Write a consistent snapshot of `source` to `target` atomically, after running
    `script` on it.
    """
    partial_path = target.with_name(f"{target.name}.partial")
    partial_path.unlink(missing_ok=True)
    try:
        partial_path.touch(mode=0o600)
        with closing(sqlite3.connect(partial_path)) as destination:
            source.backup(destination)
            destination.executescript(f"PRAGMA journal_mode=DELETE; {script}")
            if edit:
                edit(destination)
        partial_path.replace(target)
    finally:
        partial_path.unlink(missing_ok=True)


def create_backup(database_path: Path, target: Path) -> None:
    with open_read_only(database_path) as source:
        if target.exists() or str(target.resolve()).startswith(f"{database_path.resolve()}-"):
            raise StoreError(f"{target} already exists, or is the database's own. Name a new file.")
        if backup_files.parse_path(target):
            raise StoreError(
                f"{target.name} is named like a scheduled backup. Choose another name."
            )
        if not target.parent.is_dir():
            raise StoreError(f"There is no folder {target.parent}.")
        copy_database(source, target)


@contextmanager
def stage_backup(backup: Path, database_path: Path) -> Iterator[Path]:
    """Lock `database_path`, and yield a temporary copy of `backup` on the same file system."""
    _roll_back_journal(backup)
    with ExitStack() as resources:
        with open_read_only(backup) as source:
            [check_result] = source.execute("PRAGMA integrity_check").fetchone()
            if check_result != "ok":
                raise StoreError(f"{backup} is damaged: {check_result}")
            database_path.parent.mkdir(parents=True, exist_ok=True)
            resources.enter_context(lock_database(database_path))
            directory = TemporaryDirectory(
                prefix=f"{database_path.name}.restoring", dir=database_path.parent
            )
            staged = Path(resources.enter_context(directory)) / database_path.name
            copy_database(
                source, staged, _ADVANCE_COUNTERS_SQL.replace(":now", str(int(time.time())))
            )
        yield staged


def _roll_back_journal(path: Path) -> None:
    """Undo an erasure that a crash interrupted, which a read-only connection cannot do."""
    if path.is_file() and Path(f"{path}-journal").exists():
        with _translate_errors(path), closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA user_version").fetchall()


def replace_database(database_path: Path, staged: Path) -> Path | None:
    """Move `staged` to `database_path`, and return the path at which the old file was kept."""
    try:
        replaced_path = _rename_as_replaced(database_path)
        staged.replace(database_path)
    except OSError as error:
        raise StoreError(f"{database_path}: {error}") from error
    return replaced_path


def list_replaced(database_path: Path) -> list[Path]:
    """Return the databases that earlier restores kept."""
    pattern = re.compile(rf"{re.escape(database_path.name)}\.replaced-\d+")
    return sorted(path for path in database_path.parent.iterdir() if pattern.fullmatch(path.name))


def erase_from_copies(database_path: Path, discord_id: int, name: str) -> bool:
    """Erase `discord_id` from scheduled backups, and from what restores and migrations kept.

    This blocks. `name` replaces the display name. Return False if a locked or corrupt copy still
    has the id.
    """
    pattern = re.compile(rf"{re.escape(database_path.name)}\.(?:replaced-\d+|format-\d+\.bak)")
    is_complete = True
    with COPY_LOCK:
        paths = [path for path in database_path.parent.iterdir() if pattern.fullmatch(path.name)]
        try:
            paths += (backup.path for backup in backup_files.list_backups(database_path))
            backup_files.delete_partial_files(database_path)
        except OSError as error:
            log.warning("Cannot erase a user from the scheduled backups: %s", error)
            is_complete = False
        for path in paths:
            try:
                _erase_from_file(path.resolve(), discord_id, name)
            except OSError, sqlite3.Error:
                if _may_contain_id(path, discord_id):
                    log.warning("Cannot erase a user from %s. Unlock or delete that file.", path)
                    is_complete = False
    return is_complete


def _erase_from_file(path: Path, discord_id: int, name: str) -> None:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=1)) as source:
        # This merges and deletes the WAL, which must not outlive the file that it belongs to.
        source.execute("PRAGMA journal_mode=DELETE").fetchall()
        query = "SELECT 1 FROM people WHERE discord_id = ?"
        if not source.execute(query, (discord_id,)).fetchall():
            return
        if backup_files.parse_path(path):
            # There are many, so copying each would keep the user waiting.
            erasure.erase_in_place(discord_id, name, source)
        else:
            # The replacement is atomic, so a retry after a failure still finds the row.
            copy_database(
                source, path, edit=lambda target: erasure.erase_from_copy(discord_id, name, target)
            )


def _may_contain_id(path: Path, discord_id: int) -> bool:
    """Search `path` and its WAL for `discord_id`, which SQLite stores as a big-endian integer."""
    encoded_id = discord_id.to_bytes(8).lstrip(b"\0")
    try:
        for part in (path, Path(f"{path}-wal")):
            if part.exists() and part.stat().st_size:
                with (
                    part.open("rb") as file,
                    mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
                ):
                    if content.find(encoded_id) >= 0:
                        return True
    except OSError:
        return True
    return False


def _rename_as_replaced(database_path: Path) -> Path | None:
    number = 1
    while (
        replaced_path := database_path.with_name(f"{database_path.name}.replaced-{number}")
    ).exists():
        number += 1
    for suffix in ("-wal", "-shm", ""):
        if (file_path := Path(f"{database_path}{suffix}")).exists():
            file_path.replace(f"{replaced_path}{suffix}")
    return replaced_path if replaced_path.exists() else None

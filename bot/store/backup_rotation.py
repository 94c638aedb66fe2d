"""Writes a scheduled backup when one is due, and deletes the oldest."""

import shutil
import sqlite3
from pathlib import Path
from typing import NamedTuple

from bot.models.errors import StoreError
from bot.store import backup_files, erasure, files, hosting

MIN_FREE_BYTES = 100_000_000
"""The free space that a backup must leave, so that it never costs the database a write."""


class BackupPolicy(NamedTuple):
    interval_seconds: int
    retained_count: int


def back_up_if_due(database_path: Path, policy: BackupPolicy, now: float) -> Path | None:
    """Return the new backup, or None if the latest is recent enough. This blocks."""
    # The lock makes an erasure wait for a backup that may still contain its user.
    with files.COPY_LOCK, files.open_read_only(database_path) as source:
        tag = source.execute("SELECT rtrim(tag, '/') FROM installation").fetchall()[0][0]
        backups = [it for it in backup_files.list_backups(database_path) if it.database_tag == tag]
        if any(0 <= now - backup.timestamp < policy.interval_seconds for backup in backups):
            return None
        target = backup_files.build_path(database_path, now, tag)
        target.parent.mkdir(mode=0o700, exist_ok=True)
        backup_files.delete_partial_files(database_path)
        _require_free_space(source, target.parent)
        files.copy_database(source, target, edit=_check_and_purge)
        for backup in backups[::-1][policy.retained_count - 1 :]:
            backup_files.delete_backup(backup)
    return target


def _require_free_space(source: sqlite3.Connection, directory: Path) -> None:
    required_bytes = source.execute(hosting.DATABASE_SIZE_SQL).fetchall()[0][0] + MIN_FREE_BYTES
    if (free_bytes := shutil.disk_usage(directory).free) < required_bytes:
        raise StoreError(
            f"{directory} has {free_bytes // 10**6} MB free, but a backup needs "
            f"{required_bytes // 10**6} MB."
        )


def _check_and_purge(copy: sqlite3.Connection) -> None:
    # Copies of a corrupt database must not replace the intact backups.
    if copy.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
        raise StoreError("The database is corrupt. The earlier backups are kept.")
    # An erasure that has committed no longer finds its user in this copy.
    erasure.purge_copy(copy)

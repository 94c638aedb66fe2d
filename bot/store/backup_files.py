"""The names of the scheduled backups, by which the bot recognises the files that it made."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

_TIME_FORMAT = "%Y%m%dT%H%M%SZ"
_NAME_PATTERN = re.compile(r"auto-(\d{8}T\d{6}Z)-([0-9a-f]*)\.db(\.partial)?")


class BackupFile(NamedTuple):
    timestamp: int
    database_tag: str
    """Identifies the database, so that a new, empty one never rotates out a lost one's backups."""
    path: Path
    is_partial: bool


def get_directory(database_path: Path) -> Path:
    return database_path.with_name(f"{database_path.name}.backups")


def build_path(database_path: Path, timestamp: float, database_tag: str) -> Path:
    time_text = datetime.fromtimestamp(timestamp, UTC).strftime(_TIME_FORMAT)
    return get_directory(database_path) / f"auto-{time_text}-{database_tag}.db"


def parse_path(path: Path) -> BackupFile | None:
    if (name := _NAME_PATTERN.fullmatch(path.name)) is None:
        return None
    try:
        time = datetime.fromisoformat(name[1])
    except ValueError:
        return None
    return BackupFile(int(time.timestamp()), name[2], path, bool(name[3]))


def list_backups(database_path: Path) -> list[BackupFile]:
    """Return the scheduled backups, oldest first."""
    return [backup for backup in _list_files(database_path) if not backup.is_partial]


def delete_partial_files(database_path: Path) -> None:
    """Delete what a killed process left. No backup may be in progress."""
    for backup in _list_files(database_path):
        if backup.is_partial:
            delete_backup(backup)


def delete_backup(backup: BackupFile) -> None:
    backup.path.unlink(missing_ok=True)
    Path(f"{backup.path}-journal").unlink(missing_ok=True)


def _list_files(database_path: Path) -> list[BackupFile]:
    if not (directory := get_directory(database_path)).is_dir():
        return []
    paths = (path for path in directory.iterdir() if path.is_file(follow_symlinks=False))
    return sorted(filter(None, map(parse_path, paths)))

"""The recent warnings and errors, in a file beside the database, for `sandtable status`.

They are not in the database, because its failures are among them.
"""

import logging
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import override

import msgspec

from bot import logs

MAX_FILE_BYTES = 100_000
"""The limit of the current file, and of its one predecessor."""
MAX_MESSAGE_LENGTH = 300

# A URL can hold an interaction's token, and a Discord id can identify a user who is later erased.
_URL_OR_DISCORD_ID = re.compile(r"(?:https?|wss?)://\S+|\d{15,}")


class LoggedError(msgspec.Struct, frozen=True):
    timestamp: int
    level: str
    message: str
    count: int = 1
    """The number of occurrences, of which `timestamp` is the latest."""


class ErrorLogHandler(RotatingFileHandler):
    def __init__(self, database_path: Path, token: str) -> None:
        path = _get_log_path(database_path)
        super().__init__(path, maxBytes=MAX_FILE_BYTES, backupCount=1, delay=True)
        self.setLevel(logging.WARNING)
        self._token = token

    @override
    def format(self, record: logging.LogRecord) -> str:
        # Later lines of asyncio's messages quote the exception.
        message = record.getMessage().partition("\n")[0]
        if error := record.exc_info and record.exc_info[1]:
            if (summary := logs.format_error_summary(error)) not in message:
                message += f": {summary}"
            for frame in traceback.extract_tb(error.__traceback__, limit=-1):
                message += f" ({Path(frame.filename).name}:{frame.lineno})"
        message = _URL_OR_DISCORD_ID.sub("[redacted]", message.replace(self._token, "[token]"))
        message = " ".join(message.split())[:MAX_MESSAGE_LENGTH]
        entry = LoggedError(int(record.created), record.levelname.lower(), message)
        return msgspec.json.encode(entry).decode()

    @override
    def handleError(self, record: logging.LogRecord) -> None:
        """Drop `record`. The default prints a traceback with every exception's message."""

    @override
    def _open(self) -> TextIOWrapper:
        descriptor = os.open(self.baseFilename, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        return os.fdopen(descriptor, "a", encoding="utf-8")


def list_recent_errors(database_path: Path, since: int, limit: int) -> list[LoggedError]:
    """Return the newest `limit` distinct errors after the Unix time `since`, newest first."""
    errors: dict[str, LoggedError] = {}
    for error in _read_errors(_get_log_path(database_path)):
        if error.timestamp >= since:
            earlier = errors.pop(error.message, None)
            count = earlier.count + 1 if earlier else 1
            errors[error.message] = msgspec.structs.replace(error, count=count)
    return list(reversed(errors.values()))[:limit]


def _get_log_path(database_path: Path) -> Path:
    return database_path.with_name(f"{database_path.name}.errors")


def _read_errors(log_path: Path) -> Iterator[LoggedError]:
    for path in (Path(f"{log_path}.1"), log_path):
        with suppress(FileNotFoundError):
            for line in path.read_bytes().splitlines():
                # A full disk or a concurrent write leaves part of a line.
                with suppress(msgspec.DecodeError, UnicodeDecodeError):
                    yield msgspec.json.decode(line, type=LoggedError)

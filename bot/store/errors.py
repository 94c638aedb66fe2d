"""Classifies the exceptions that reading or writing the database can raise."""

import sqlite3

from bot.models.errors import StoreError


def is_text_decoding_error(error: BaseException) -> bool:
    """Return whether `error` reports a column that is not UTF-8. Its message quotes the value."""
    return str(error).startswith("Could not decode to UTF-8")


def is_transient(error: BaseException) -> bool:
    """Return whether `error` comes from the disk or the host, and not from a stored value."""
    is_system_error = isinstance(error, StoreError | sqlite3.DatabaseError | OSError | MemoryError)
    is_conflict = isinstance(error, sqlite3.IntegrityError)
    is_wrong_type = str(error) == "JSON cannot hold BLOB values"
    return is_system_error and not (is_conflict or is_wrong_type or is_text_decoding_error(error))

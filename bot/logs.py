"""Logging that omits secrets: an exception's message can quote a block, a card or a seed."""

import logging
import sys
import traceback
from types import TracebackType

from bot.models.errors import StoreError
from bot.store.errors import is_text_decoding_error

_SAFE_MODULE_PREFIXES = ("aiohttp", "discord.errors", "sqlite3")

ExceptionInfo = (
    tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]
)


def format_error_summary(error: BaseException) -> str:
    """Return the type of `error`, with its message only if it is a network or disk error."""
    error_type = type(error)
    is_safe = isinstance(error, OSError | StoreError) or error_type.__module__.startswith(
        _SAFE_MODULE_PREFIXES
    )
    shows_message = is_safe and not is_text_decoding_error(error)
    return f"{error_type.__name__}: {error}" if shows_message else error_type.__name__


def format_traceback(error: BaseException | None) -> str:
    """Return the traceback of `error` and of its causes, without any secret message."""
    parts = []
    while error is not None:
        parts.append(
            "".join(traceback.format_tb(error.__traceback__)) + format_error_summary(error)
        )
        error = error.__cause__
    return "\ncaused by\n".join(parts)


class RedactingFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        if record.name == "asyncio":
            # Its later lines print the failed task, with the exception's message.
            record.msg, record.args = record.getMessage().partition("\n")[0], None
        return super().format(record).replace(self._token, "[token]")

    def formatException(self, info: ExceptionInfo) -> str:
        return format_traceback(info[1])


def configure_logging(token: str, *other_handlers: logging.Handler) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(RedactingFormatter(token))
    logging.basicConfig(handlers=[handler, *other_handlers])
    logging.getLogger("bot").setLevel(logging.INFO)

import logging

from bot.logs import RedactingFormatter
from bot.models.errors import StoreError


def format_log_record(error, name="bot", message="It failed with abc.def"):
    try:
        raise error
    except Exception as caught:
        info = (type(caught), caught, caught.__traceback__)
    return RedactingFormatter("abc.def").format(
        logging.LogRecord(name, 40, "", 1, message, (), info)
    )


def test_log_has_traceback_without_token_or_exception_message():
    secret = "Fort 6 in " + "Tobruk"
    error = RuntimeError(secret)
    error.__cause__ = KeyError(secret)
    line = format_log_record(error) + format_log_record(
        error, "asyncio", f"A task failed\nfuture: {error!r}"
    )
    assert all(part in line for part in ("RuntimeError", "KeyError", "test_logs.py", "[token]"))
    assert "abc.def" not in line
    assert secret not in line


def test_store_error_message_is_logged():
    assert "disk is full" in format_log_record(StoreError("disk is full"))

import logging
import time
from contextlib import closing

import pytest

from bot import error_log
from bot.error_log import ErrorLogHandler, list_recent_errors


@pytest.fixture
def logger(tmp_path):
    logger = logging.Logger("test")
    with closing(ErrorLogHandler(tmp_path / "bot.db", "abc.def")) as handler:
        logger.addHandler(handler)
        yield logger


def test_stored_error_has_no_secret_token_url_or_discord_id(logger, tmp_path):
    try:
        raise KeyError("Fort 6")
    except KeyError:
        logger.exception("abc.def https://host/webhooks/1/key 812345678901234567\nFort 6")
    [path] = tmp_path.iterdir()
    [error] = list_recent_errors(tmp_path / "bot.db", 0, 5)
    assert error.message.startswith("[token] [redacted] [redacted]: KeyError (test_error_log.py:")
    assert "Fort" not in path.read_text()
    assert path.stat().st_mode & 0o777 == 0o600


def test_errors_are_merged_newest_first_and_partial_lines_are_skipped(logger, tmp_path):
    for message in ("first", "second", "first"):
        logger.warning(message)
    logger.info("not an error")
    with (tmp_path / "bot.db.errors").open("ab") as file:
        file.write(b'{"timestamp": 1')
    errors = list_recent_errors(tmp_path / "bot.db", 0, 5)
    assert [(error.message, error.count) for error in errors] == [("first", 2), ("second", 1)]
    assert list_recent_errors(tmp_path / "bot.db", int(time.time()) + 10, 5) == []


def test_storage_is_bounded(logger, tmp_path):
    for index in range(700):
        logger.error("%d %s", index, "x" * 1000)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 2 * error_log.MAX_FILE_BYTES
    assert list_recent_errors(tmp_path / "bot.db", 0, 1)[0].message.startswith("699 ")

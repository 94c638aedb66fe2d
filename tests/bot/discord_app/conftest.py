import logging

import pytest

from tests.support.bot_harness import open_harness
from tests.support.scripted_random_source import ScriptedRandomSource


@pytest.fixture
async def harness(request, tmp_path):
    """A harness whose matches all begin with the same blocks and cards."""
    random_source = ScriptedRandomSource()
    random_source.script_draws(
        "axis", "Tank 4, Infantry 3, Air 2, Recon 1, Infantry 4", cards=[2, 0, 1]
    )
    random_source.script_draws(
        "allied", "Tank 3, Infantry 3, Infantry 2, Fort 6, Recon 1, Air 3", cards=[0, 1]
    )
    async with open_harness(
        tmp_path,
        random_source_factory=random_source,
        renders_pictures="renders_pictures" in request.keywords,
    ) as harness:
        yield harness


@pytest.fixture(autouse=True)
def _fail_on_logged_error(request, caplog):
    """Fail a test that logs an error, since the bot catches a handler's exceptions."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert bool(errors) == ("fails_on_purpose" in request.keywords), errors

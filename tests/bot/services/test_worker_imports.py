"""A worker process imports no library that only the bot needs. Together they take 20 MB."""

import subprocess
import sys

from tests.support.loopback.launcher import PROJECT_ROOT

WORKER_MODULES = (
    "bot.__main__",
    "bot.services.worker_process",
    "bot.services.search_job",
    "engine.games.rommels_war.game",
)


def test_rommels_war_worker_imports_no_library_of_the_bot():
    program = f"import sys, {', '.join(WORKER_MODULES)}; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=PROJECT_ROOT, text=True)
    assert not {"asyncio", "discord", "pydantic", "typer"}.intersection(output.split())
    assert "numpy" not in output.split(), "the bot's own process imports these modules too"

import sys

import pytest

from tests.support.loopback.launcher import BotLauncher, ForkServer
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.server import LoopbackDiscord
from tests.support.loopback_steps import WRONG_TOKEN


@pytest.fixture(scope="session")
def fork_server():
    if sys.platform != "linux":
        pytest.skip("needs signals and /proc")
    with ForkServer() as fork_server:
        yield fork_server


@pytest.fixture
async def discord():
    async with LoopbackDiscord() as discord:
        discord.interactions.response_timeout = 30  # A busy machine must not fail a test.
        yield discord


@pytest.fixture
async def launcher(discord, tmp_path, fork_server):
    async with BotLauncher(discord, tmp_path, fork_server=fork_server) as launcher:
        yield launcher
    for bot in launcher.bots:
        assert discord.token not in bot.stdout + bot.stderr
        assert WRONG_TOKEN not in bot.stdout + bot.stderr


@pytest.fixture
def players(discord):
    channel = discord.state.add_channel(discord.state.add_guild("Club"), "wargames")
    return LoopbackPlayer(discord, channel, "Ann"), LoopbackPlayer(discord, channel, "Bob")


@pytest.fixture
async def bot(launcher, players):
    """A connected bot, which must log no exception."""
    bot = await launcher.start_bot()
    await bot.wait_until_online()
    yield bot
    assert "Traceback" not in bot.stderr

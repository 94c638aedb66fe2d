"""The requests that count against Discord's rate limit, for each player-turn of a daily match.

New users click through whole matches on the real bot, so opening their DM channels is counted too.
"""

import asyncio
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from engine.games.rommels_war.events import TurnBegan
from tests.support.loopback.entities import LoopbackDmChannel
from tests.support.loopback.launcher import BotLauncher
from tests.support.loopback.match_driver import MatchDriver
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.requests import POST_MESSAGE_ROUTE, RecordedRequest
from tests.support.loopback.server import LoopbackDiscord
from tests.support.service_harness import open_service_harness

MATCH_COUNT = 6


def _classify_request(discord: LoopbackDiscord, request: RecordedRequest) -> str:
    if request.route != POST_MESSAGE_ROUTE:
        return request.route
    channel = discord.state.channels[int(request.path_parameters["channel"])]
    return "a DM" if isinstance(channel, LoopbackDmChannel) else "a post in the thread"


async def _count_requests(directory: Path) -> tuple[Counter[str], int]:
    async with LoopbackDiscord() as discord, BotLauncher(discord, directory) as launcher:
        channel = discord.state.add_channel(discord.state.add_guild("Club"), "table")
        drivers = [
            MatchDriver(
                LoopbackPlayer(discord, channel, "Ann"),
                LoopbackPlayer(discord, channel, "Bob"),
                Random(seed),
            )
            for seed in range(MATCH_COUNT)
        ]
        await (await launcher.start_bot()).wait_until_online()
        discord.requests.clear()
        await asyncio.gather(*(driver.play_match() for driver in drivers))
        if await launcher.drain_outbox():
            raise RuntimeError("Some posts were never delivered")
        rate_limited = (
            request for request in discord.requests if not request.is_interaction_response
        )
        request_counts = Counter(_classify_request(discord, request) for request in rate_limited)
    async with open_service_harness(launcher.database_path) as harness:
        get_user_view = harness.services.gameplay.get_user_view
        match_views = [
            await get_user_view(driver.match_id or 0, 0, include_all_events=True)
            for driver in drivers
        ]
    return request_counts, sum(
        isinstance(event, TurnBegan)
        for match_view in match_views
        for event in match_view.new_events
    )


def run_benchmark() -> float:
    with TemporaryDirectory() as directory:
        request_counts, turn_count = asyncio.run(_count_requests(Path(directory)))
    print(
        f"{f'{MATCH_COUNT} daily matches, {turn_count} player-turns':54}"
        f"{'requests':>9}{'a turn':>8}"
    )
    for category, count in [*request_counts.most_common(), ("all", request_counts.total())]:
        print(f"{category:54}{count:9}{count / turn_count:8.2f}")
    return request_counts.total() / turn_count

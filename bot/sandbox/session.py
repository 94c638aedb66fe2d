"""The real bot on SimCord's simulated Discord, shown in a browser."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from itertools import cycle
from tempfile import TemporaryDirectory
from typing import Any

import simcord

from bot.discord_app.serve import create_stop_event
from bot.sandbox.preview import create_preview
from bot.services.catalogue import Catalogue, PackFile, get_initial_state
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.modes.solo import SoloMode
from bot.services.matches.modes.teams import TeamMode
from bot.simulation import open_simulation
from engine.core.random_source import SeededRandomSource

CAMPAIGN_VIEWER_COUNT = 4

HUMAN = "human"


def _get_first_deciding_side(pack: PackFile) -> str:
    game = pack.game
    initial_state = get_initial_state(game, pack.source)
    return game.sides[
        game.get_pending_decisions(game.start_game(initial_state, SeededRandomSource(b"")).state)[
            0
        ].seat
    ]


async def _start_match(channel: Any, viewers: Sequence[Any], pack: PackFile, opponent: str) -> None:
    # The preview opens as its first viewer, who should have the first decision.
    options = {
        "game": pack.game.key,
        "side": _get_first_deciding_side(pack),
        "pack": pack.name,
        "pace": "untimed",
        "adjutant": False,
    }
    if opponent == HUMAN:
        invitation = await viewers[0].slash(channel, "play", opponent=viewers[1], **options)
        await viewers[1].click(invitation.response, label="Accept")
    else:
        await viewers[0].slash(channel, "play", computer=opponent, **options)


async def _open_campaign(channel: Any, viewers: Sequence[Any], pack: PackFile) -> None:
    await viewers[0].slash(channel, "campaign create", name="Sandbox", pack=pack.name)
    for viewer, side in zip(viewers, cycle(pack.game.sides), strict=False):
        await viewer.slash(channel.threads[0], "campaign join", side=side)


@asynccontextmanager
async def open_sandbox(
    catalogue: Catalogue, pack: PackFile, opponent: str, port: int | None
) -> AsyncIterator[simcord.Preview]:
    """Yield a preview of a thread in which a match has just started."""
    with TemporaryDirectory(prefix="sandtable-") as data_directory:
        async with open_simulation(
            data_directory, catalogue=catalogue, one_thread=True, greets_servers=False
        ) as simulation:
            env = simulation.env
            server = env.create_guild("Sandbox")
            channel = server.create_text_channel("wargames")
            mode = select_mode(pack.game)
            player_numbers = range(1, (mode.get_fixed_seat_count() or CAMPAIGN_VIEWER_COUNT) + 1)
            viewers = [
                server.add_member(env.create_user(f"Player {number}")) for number in player_numbers
            ]
            match mode:
                case TeamMode():
                    await _open_campaign(channel, viewers, pack)
                case SoloMode():
                    await viewers[0].slash(channel, pack.game.key, pack=pack.name)
                case _:
                    await _start_match(channel, viewers, pack, opponent)
            [thread] = channel.threads
            async with create_preview(env, thread, viewers, port) as preview:
                yield preview


async def run_sandbox(
    catalogue: Catalogue,
    pack: PackFile,
    opponent: str,
    port: int | None,
    on_ready: Callable[[str], None],
) -> None:
    stop_event = create_stop_event()
    async with open_sandbox(catalogue, pack, opponent, port) as preview:
        on_ready(preview.url)
        stop_tasks = [
            asyncio.create_task(preview.wait_closed()),
            asyncio.create_task(stop_event.wait()),
        ]
        await asyncio.wait(stop_tasks, return_when=asyncio.FIRST_COMPLETED)

"""Render time of an uncached Solo CHQ board, versus the chess baseline at equal pixel counts.

The positions are the player's views of battles with random reports.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from benchmarks.picture import POSITIONS_PER_GAME, compare_with_chess
from benchmarks.seeding import create_rng
from bot.presentation.games.solo_chq.rendering.board import render_board
from bot.presentation.games.solo_chq.rendering.regions import IMAGE_SIZE
from bot.presentation.rendering.picture import Picture
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.value_types import PLAYER_SEAT
from tests.support.solo_chq_positions import play_random_battle


def run_benchmark() -> float:
    rng = create_rng("solo-chq-picture")
    return compare_with_chess(_generate_renderers(rng), IMAGE_SIZE, rng)


def _generate_renderers(rng: Random) -> Iterator[Callable[[], Picture]]:
    while True:
        for battle in rng.sample(list(play_random_battle(rng)), POSITIONS_PER_GAME):
            yield partial(render_board, SOLO_CHQ.get_view(battle, PLAYER_SEAT))

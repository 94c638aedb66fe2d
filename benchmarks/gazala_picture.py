"""Render time of an uncached Gazala map, versus the chess baseline at equal pixel counts.

The positions are players' views of random campaigns with two to eight players per side. Half of the
pictures also highlight that player's zone and its neighbours.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from benchmarks.picture import compare_with_chess
from benchmarks.seeding import create_rng
from bot.presentation.games.gazala.rendering.board import render_board
from bot.presentation.games.gazala.rendering.dimensions import LAYOUT_SIZE
from bot.presentation.games.gazala.rendering.highlights import NO_HIGHLIGHTS, Highlights
from bot.presentation.games.gazala.rendering.painter import PAINTER
from bot.presentation.rendering.picture import Picture
from tests.support.gazala_positions import generate_positions


def run_benchmark() -> float:
    rng = create_rng("gazala-picture")
    return compare_with_chess(_generate_renderers(rng), PAINTER.get_pixel_size(LAYOUT_SIZE), rng)


def _generate_renderers(rng: Random) -> Iterator[Callable[[], Picture]]:
    for view in generate_positions(rng):
        zone = None if view.seat is None else view.public_state.get_force(view.seat).at
        highlights = (
            Highlights(zone, tuple(view.public_state.map.exits[zone])) if zone else NO_HIGHLIGHTS
        )
        yield partial(render_board, view, rng.choice((NO_HIGHLIGHTS, highlights)))

"""Render time of an uncached Desert War board, versus the chess baseline at equal pixel counts.

The positions come from random games. A third of the pictures are plain, a third are the move
panel's picture of a counter's reach, and a third show the supply network. The baseline has the
three kinds' mean pixel count.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from benchmarks.picture import compare_with_chess
from benchmarks.seeding import create_rng
from bot.presentation.components import HOME_STEP
from bot.presentation.games.desert_war.panels import move_panel
from bot.presentation.games.desert_war.rendering.board import render_board
from bot.presentation.hexmap.board_layout import (
    IMAGE_SIZE,
    IMAGE_WIDTH,
    REACH_IMAGE_SIZE,
)
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.rendering.picture import Picture
from engine.games.desert_war.rules import movement
from tests.support.desert_positions import generate_positions


def run_benchmark() -> float:
    rng = create_rng("desert-picture")
    mean_size = (IMAGE_WIDTH, (2 * IMAGE_SIZE[1] + REACH_IMAGE_SIZE[1]) // 3)
    return compare_with_chess(_generate_renderers(rng), mean_size, rng)


def _generate_renderers(rng: Random) -> Iterator[Callable[[], Picture]]:
    for view in generate_positions(rng):
        public_state = view.public_state
        if not (movable_units := movement.list_movable_units(public_state)):
            continue
        selected_ids = (rng.choice(movable_units).id,)
        yield rng.choice(
            (
                partial(render_board, view),
                move_panel.build_group_panel(view, selected_ids, HOME_STEP).render,
                partial(render_board, view, Highlights(supply_side=public_state.active_side)),
            )
        )

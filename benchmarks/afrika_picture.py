"""Render time of an uncached Afrika board, versus the chess baseline at equal pixel counts.

The positions come from random games of both scenarios. A third of the pictures are plain, a third
show a stack's reach, and a third show the supply layer. The baseline has their mean pixel count.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from benchmarks.picture import compare_with_chess
from benchmarks.seeding import create_rng
from bot.presentation.games.afrika.rendering.board import render_board
from bot.presentation.games.afrika.rendering.legend import render_legend
from bot.presentation.hexmap.board_layout import CLOSE_UP_BOX, IMAGE_WIDTH, REACH_BOX
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.legend import LegendType
from bot.presentation.rendering.picture import Picture
from engine.games.afrika.rules import movement
from tests.support.afrika.random_views import generate_views

MIN_UNIT_COUNT = 15
"""Random armies starve, and a nearly empty board would be too fast to draw."""
LETTER_COUNT = 5


def run_benchmark() -> float:
    rng = create_rng("afrika-picture")
    legend_height = render_legend(LegendType.MAP, False).height
    mean_height = (2 * CLOSE_UP_BOX.bottom + REACH_BOX.bottom) // 3 + legend_height
    return compare_with_chess(_generate_renderers(rng), (IMAGE_WIDTH, mean_height), rng)


def _generate_renderers(rng: Random) -> Iterator[Callable[[], Picture]]:
    for view in generate_views(rng):
        state = view.public_state
        stacks = list(movement.list_movable_stacks(state).values())
        if not stacks or len(state.positions) < MIN_UNIT_COUNT:
            continue
        stack = rng.choice(stacks)
        reach = tuple(movement.compute_reach(state, stack).costs)
        lettered = tuple(rng.sample(reach, min(LETTER_COUNT, len(reach))))
        choices = (
            Highlights(),
            Highlights(stack, reach, lettered=lettered),
            Highlights(supply_side=state.active_side),
        )
        yield partial(render_board, view, rng.choice(choices))

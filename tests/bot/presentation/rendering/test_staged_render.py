"""A standard board is drawn on the event loop. A custom pack's never blocks it."""

import asyncio
import threading
from functools import partial

import pytest
from PIL import Image

from bot.presentation.rendering.render_executor import route_render, run_in_render_thread
from bot.presentation.rendering.staged_render import (
    MAX_UNENCODED_IMAGES,
    Drawing,
    StagedRenderer,
    run_render,
)


def create_renderer():
    """Return a renderer, and the thread of each of its drawings."""
    threads = []

    def draw_square(width, *, description):
        threads.append(threading.current_thread())
        return Drawing(Image.new("P", (width, width)), description)

    return partial(StagedRenderer(draw_square), 3, description="A square"), threads


@pytest.mark.parametrize("is_standard", [True, False])
async def test_only_a_standard_pack_is_drawn_on_the_event_loop(is_standard):
    render, threads = create_renderer()
    picture = await run_render(route_render(render, is_standard=is_standard))
    assert (threads == [threading.current_thread()]) == is_standard
    assert picture == render()


async def test_drawing_waits_while_too_many_images_are_unencoded():
    (render, threads), released = create_renderer(), threading.Event()
    jobs = asyncio.gather(
        run_in_render_thread(released.wait),
        *(run_render(render) for _ in range(MAX_UNENCODED_IMAGES + 2)),
    )
    await asyncio.sleep(0)
    drawn_count = len(threads)
    released.set()
    await jobs
    assert (drawn_count, len(threads)) == (MAX_UNENCODED_IMAGES, MAX_UNENCODED_IMAGES + 2)

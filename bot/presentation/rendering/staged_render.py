"""Draws a cheap board on the event loop, and leaves only its encoding to the render thread.

Pillow releases the GIL for each of a board's hundred sprites. A thread then waits for a busy event
loop each time, so it renders fewer boards as the load rises. Encoding releases the GIL only a few
times.
"""

import asyncio
from collections.abc import Callable
from functools import lru_cache, partial, update_wrapper
from typing import NamedTuple

from PIL.Image import Image

from bot.presentation.rendering.picture import Picture, encode_png
from bot.presentation.rendering.render_executor import CustomPackRender, run_in_render_thread

MAX_UNENCODED_IMAGES = 4
"""Each takes 1 MB while it waits for the render thread."""


class Drawing(NamedTuple):
    image: Image
    description: str


class StagedRenderer[**Options]:
    """Makes a renderer from `draw`, which must take only a few milliseconds for a standard pack."""

    def __init__(self, draw: Callable[Options, Drawing]) -> None:
        self.draw = draw
        update_wrapper(self, draw)

    def __call__(self, *args: Options.args, **kwargs: Options.kwargs) -> Picture:
        return encode_png(*self.draw(*args, **kwargs))


async def run_render(render: Callable[[], Picture]) -> Picture:
    """Return the result of `render`, in two stages if it is a partial of a `StagedRenderer`."""
    if (
        not isinstance(render, partial)
        or isinstance(render, CustomPackRender)
        or not isinstance(render.func, StagedRenderer)
    ):
        return await run_in_render_thread(render)
    async with _get_image_semaphore(asyncio.get_running_loop()):
        drawing = render.func.draw(*render.args, **render.keywords)
        return await run_in_render_thread(partial(encode_png, *drawing))


@lru_cache(maxsize=1)
def _get_image_semaphore(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    """Cached by `loop`, since a semaphore is bound to one event loop."""
    return asyncio.Semaphore(MAX_UNENCODED_IMAGES)

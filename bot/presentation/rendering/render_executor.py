"""The threads that render images, so that the event loop is not blocked."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

# More threads would only contend for the GIL, and each keeps its own image buffer.
_EXECUTOR = ThreadPoolExecutor(1, "render")
_CUSTOM_PACK_EXECUTOR = ThreadPoolExecutor(1, "render-custom")
"""A custom map may have to be drawn from scratch, for which no standard board should queue."""


class CustomPackRender[Result](partial[Result]):
    """A job that renders a board of a non-standard pack."""


def route_render[Result](
    render: Callable[[], Result], *, is_standard: bool
) -> Callable[[], Result]:
    """Return `render`, marked for the thread that suits its pack. A `partial` keeps its `args`."""
    return render if is_standard else CustomPackRender(render)


def _select_executor(render: object) -> ThreadPoolExecutor:
    return _CUSTOM_PACK_EXECUTOR if isinstance(render, CustomPackRender) else _EXECUTOR


async def run_in_render_thread[Result](render: Callable[[], Result]) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_select_executor(render), render)


def run_in_render_thread_blocking[Result](render: Callable[[], Result]) -> Result:
    """Return the result of `render`. Call it from neither the event loop nor the render thread."""
    return _select_executor(render).submit(render).result()

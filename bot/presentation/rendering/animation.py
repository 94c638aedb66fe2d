"""Renders a sequence of views as one animated GIF, at reduced size."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from PIL import Image

from bot.presentation.games.presenter import Presenter
from bot.presentation.rendering.gif import build_palette, encode_gif
from bot.presentation.rendering.picture import Picture
from bot.presentation.rendering.render_executor import (
    route_render,
    run_in_render_thread,
    run_in_render_thread_blocking,
)

FRAME_MILLISECONDS = 1100
LAST_FRAME_MILLISECONDS = 6000
MAX_FRAME_SIZE = (800, 800)
MAX_FRAME_COUNT = 60
"""Keeps the file well under Discord's 10 MB limit."""

# Pillow writes a GIF in one call, which would occupy the render thread for as long as 30 boards.
# Each thread encodes one animation at a time, which bounds peak memory.
_ENCODER_EXECUTOR = ThreadPoolExecutor(1, "gif")
_CUSTOM_PACK_ENCODER_EXECUTOR = ThreadPoolExecutor(1, "gif-custom")


async def render_animation(
    presenter: Presenter, views: Sequence[Any], has_standard_pack: bool
) -> Picture:
    """Return an animated GIF of `views`."""
    executor = _ENCODER_EXECUTOR if has_standard_pack else _CUSTOM_PACK_ENCODER_EXECUTOR
    data = await asyncio.get_running_loop().run_in_executor(
        executor, _encode_views, presenter, _sample_views(views), has_standard_pack
    )
    final_picture = await run_in_render_thread(
        route_render(partial(presenter.render_board, views[-1]), is_standard=has_standard_pack)
    )
    description = f"An animation of the whole match. At its end: {final_picture.description}"
    return Picture(data, "replay.gif", description)


def _encode_views(presenter: Presenter, views: Sequence[Any], has_standard_pack: bool) -> bytes:
    """Return a GIF of `views`. Each frame is a separate render job, so clicks run between them."""

    def render_small_frame(view: Any) -> Image.Image:
        render = route_render(partial(presenter.render_frame, view), is_standard=has_standard_pack)
        frame = run_in_render_thread_blocking(render).convert("RGB")
        frame.thumbnail(MAX_FRAME_SIZE, Image.Resampling.HAMMING)
        return frame

    palette = build_palette(
        [render_small_frame(views[len(views) // 2]), render_small_frame(views[-1])]
    )
    durations_ms = [FRAME_MILLISECONDS] * (len(views) - 1) + [LAST_FRAME_MILLISECONDS]
    return encode_gif(map(render_small_frame, views), palette, durations_ms)


def _sample_views(views: Sequence[Any]) -> Sequence[Any]:
    """Return at most `MAX_FRAME_COUNT` evenly spaced `views`, always including the last."""
    step = -(-len(views) // MAX_FRAME_COUNT)
    return views[(len(views) - 1) % step :: step]

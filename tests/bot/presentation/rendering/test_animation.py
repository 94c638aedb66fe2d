import asyncio
import threading
from types import SimpleNamespace

from PIL import Image

from bot.presentation.rendering.animation import render_animation
from bot.presentation.rendering.picture import Picture
from bot.presentation.rendering.render_executor import run_in_render_thread


async def test_other_rendering_runs_between_animation_frames():
    loop, rendered = asyncio.get_running_loop(), []
    is_first_frame_started, is_click_queued = asyncio.Event(), threading.Event()

    def render_frame(view):
        if view == "red":
            loop.call_soon_threadsafe(is_first_frame_started.set)
            is_click_queued.wait(timeout=30)
        rendered.append(view)
        return Image.new("RGB", (8, 8), view)

    presenter = SimpleNamespace(
        render_frame=render_frame, render_board=lambda view: Picture(b"", "board.jpg", view)
    )
    animation = asyncio.create_task(
        render_animation(presenter, ["red", "green", "blue"], has_standard_pack=True)
    )
    await is_first_frame_started.wait()
    loop.call_soon(is_click_queued.set)
    await run_in_render_thread(lambda: rendered.append("click"))
    await animation
    assert rendered[-4:] == ["red", "click", "green", "blue"]


async def test_custom_pack_renders_no_frame_on_the_standard_thread():
    thread_names = set()

    def record_thread(result):
        thread_names.add(threading.current_thread().name)
        return result

    presenter = SimpleNamespace(
        render_frame=lambda view: record_thread(Image.new("RGB", (8, 8), view)),
        render_board=lambda view: record_thread(Picture(b"", "board.jpg", view)),
    )
    await render_animation(presenter, ["red", "green"], has_standard_pack=False)
    assert thread_names == {"render-custom_0"}

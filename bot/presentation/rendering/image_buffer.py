"""A reusable image buffer for each thread. Allocating one costs up to 2 ms in page faults."""

import threading

from PIL import Image

_thread_local = threading.local()


def get_image_buffer(size: tuple[int, int]) -> Image.Image:
    """Return this thread's buffer, valid until its next call. It may hold a previous image."""
    buffer: Image.Image | None = getattr(_thread_local, "canvas", None)
    if buffer is None or buffer.size != size:
        buffer = _thread_local.canvas = Image.new("RGB", size)
    return buffer

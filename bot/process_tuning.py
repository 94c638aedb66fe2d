"""Memory settings for the long-running bot process."""

import ctypes
import gc
import platform

GC_THRESHOLD = 50_000
M_ARENA_MAX = -8
"""The `mallopt` parameter, from glibc's `malloc.h`."""


def limit_malloc_arenas() -> None:
    """Let each thread reuse the image memory that others have freed. Call it before any starts."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def reduce_gc_pauses() -> None:
    """A full collection traverses every cached match, and blocks all responses meanwhile."""
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)

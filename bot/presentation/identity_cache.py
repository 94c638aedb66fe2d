"""Caches results by object identity. A view stays the same object while a user navigates."""

from collections.abc import Callable
from functools import wraps
from threading import Lock

from cachetools import LRUCache, cached

CACHE_SIZE = 32


def cache_by_identity[*Arguments, Result](
    function: Callable[[*Arguments], Result],
) -> Callable[[*Arguments], Result]:
    """Like `lru_cache`, for immutable arguments that cannot be hashed. It is thread-safe."""

    @cached(LRUCache(CACHE_SIZE), key=_build_identity_key, lock=Lock())
    def compute_entry(*arguments: *Arguments) -> tuple[Result, object]:
        # The entry references `arguments`, so their ids cannot be reused while it is cached.
        return function(*arguments), arguments

    @wraps(function)
    def get_result(*arguments: *Arguments) -> Result:
        return compute_entry(*arguments)[0]

    return get_result


def _build_identity_key(*arguments: object) -> tuple[int, ...]:
    return tuple(map(id, arguments))

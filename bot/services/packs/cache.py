"""Caches values that derive from a pack, so that no other pack evicts those of a standard one."""

from collections.abc import Callable
from functools import cache, lru_cache, update_wrapper

_standard_sources: set[str] = set()
_standard_objects: dict[int, object] = {}
"""By id. Each entry references its object, so the id cannot be reused."""


def mark_standard(*values: object) -> None:
    """Record that `values` are the source of a standard pack, or derive from one."""
    for value in values:
        if isinstance(value, str):
            _standard_sources.add(value)
        else:
            _standard_objects[id(value)] = value


def is_standard(value: object) -> bool:
    return value in _standard_sources if isinstance(value, str) else id(value) in _standard_objects


class PartitionedCache[**Parameters, Result]:
    """An LRU cache, except that a call with a standard argument is never evicted."""

    def __init__(self, function: Callable[Parameters, Result], max_size: int) -> None:
        self._standard, self._other = cache(function), lru_cache(max_size)(function)
        self.function = function
        update_wrapper(self, function)

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        has_standard = any(map(is_standard, args))
        compute: Callable[..., Result] = self._standard if has_standard else self._other
        result = compute(*args, **kwargs)
        if has_standard:
            mark_standard(result)
        return result

    def cache_clear(self) -> None:
        self._standard.cache_clear()
        self._other.cache_clear()


def cache_by_pack[**Parameters, Result](
    max_size: int,
) -> Callable[[Callable[Parameters, Result]], PartitionedCache[Parameters, Result]]:
    return lambda function: PartitionedCache(function, max_size)

"""The base of the engine's immutable values that are copied with a change at every step."""

from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct


class Record(Struct, frozen=True, gc=False):
    """Like a named tuple, but created and copied ten times as fast. It must hold no cycle."""

    if TYPE_CHECKING:

        def _replace(self, **changes: Any) -> Self: ...

    else:
        _replace = Struct.__replace__

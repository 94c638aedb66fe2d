"""What a game adds to the generic handling of uploaded packs."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol, runtime_checkable


class PackProfile(NamedTuple):
    labels: Mapping[str, str] = {}
    """A player's words for a field's key. An empty label omits the key from a field's title."""
    symbol_fields: tuple[str, ...] = ()
    """The paths of fields whose strings are never displayed, and so may contain markup."""
    find_size_errors: Callable[[Any], Iterable[str]] = lambda _: ()
    """Returns a "field: message" line for each part of a pack that is too large for an upload."""


@runtime_checkable
class HasPackProfile(Protocol):
    pack_profile: PackProfile


def get_pack_profile(presenter: object) -> PackProfile:
    return presenter.pack_profile if isinstance(presenter, HasPackProfile) else PackProfile()

"""The zones that an order panel highlights on the map."""

from typing import NamedTuple


class Highlights(NamedTuple):
    selected: str | None = None
    """The key of the selected zone."""
    reachable: tuple[str, ...] = ()
    """The keys of the zones that are available to deploy in or march to."""


NO_HIGHLIGHTS = Highlights()

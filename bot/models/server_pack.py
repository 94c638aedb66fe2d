"""A pack that a manager uploaded for one server."""

from enum import StrEnum
from typing import NamedTuple


class PackOwner(StrEnum):
    """What the id in a `custom_id` refers to."""

    SERVER = "server"
    INVITATION = "invitation"
    TOURNAMENT = "tournament"
    MATCH = "match"


class ServerPack(NamedTuple):
    id: int
    game: str
    name: str
    is_default: bool
    is_pending: bool
    """Whether it awaits a manager's confirmation. Until then nobody can play it."""

"""Who may enter a tournament, and the changes to it that are not yet announced."""

from enum import StrEnum

from bot.models.stored_struct import StoredStruct


class EntryRestrictions(StoredStruct, frozen=True, kw_only=True):
    """The conditions that a new entrant must all meet. An invitation overrides them."""

    invitation_only: bool = False
    role_id: int | None = None
    min_rating: int | None = None
    max_rating: int | None = None


class Setting(StrEnum):
    """A group of settings that is announced as one."""

    NAME = "name"
    START = "start"
    FORMAT = "format"
    CAP = "cap"
    MATCH_CONFIG = "match"
    ROUND_LENGTH = "round-length"
    DEPUTY = "deputy"
    CHAMPION_ROLE = "champion-role"
    RESTRICTIONS = "restrictions"
    SEEDS = "seeds"


class PendingEdit(StoredStruct, frozen=True, kw_only=True):
    """One official's recent changes, which are announced together at the game time `due`."""

    by: int
    settings: tuple[Setting, ...]
    due: int


class PostLocation(StoredStruct, frozen=True, kw_only=True):
    channel_id: int
    message_id: int

"""The settings of a match, and its location on Discord."""

from typing import NamedTuple

from msgspec import field

from bot.models.stored_struct import StoredStruct
from engine.competition.time_controls import TIME_CONTROLS, TimeControl

NO_SERVER = 0
STANDARD_PACK_NAME = "Standard (reconstructed)"
"""The name of each game's built-in pack. No other pack may have it."""


class MatchConfig(StoredStruct, frozen=True, kw_only=True, omit_defaults=False):
    """Written in full, so that a later change of a default cannot alter a running match."""

    game: str
    pack_name: str
    options: tuple[str, ...] = ()
    pace: TimeControl = TIME_CONTROLS["daily"]
    adjutant: bool = True
    """Whether each player starts with the adjutant on."""
    rated: bool = False
    tournament: int | None = None
    title: str = field(name="billing", default="")
    """The tournament's name and round."""
    staff_plan: bool = False
    """Whether a player may have the computer draft their moves."""

    @property
    def allows_staff_plan(self) -> bool:
        return self.staff_plan and not self.rated and self.tournament is None

    @property
    def has_standard_pack(self) -> bool:
        return self.pack_name == STANDARD_PACK_NAME

    @property
    def allows_absence(self) -> bool:
        return self.tournament is None and not self.pace.is_live


class MatchChannel(NamedTuple):
    guild_id: int
    channel_id: int
    starter_message_id: int | None = None
    """The message in the channel from which the thread starts."""
    thread_id: int | None = None

    @property
    def is_dm(self) -> bool:
        """Whether the match is in a DM, as a single-player one may be. It then has no thread."""
        return self.guild_id == NO_SERVER

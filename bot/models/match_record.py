"""A match and its seats as stored, without the log."""

from dataclasses import dataclass, field

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.match_metadata import MatchMetadata, SeatClock
from bot.models.user import User
from engine.core.record import Record

NO_DRAFT = "[]"


class SeatRecord(Record, frozen=True):
    user: User
    revision: int = 0
    """Increases with the seat's orders, undos and new decisions, to make old panels stale."""
    awaiting: str | None = None
    draft: str = NO_DRAFT
    notified_entry_count: int = 0
    """The number of log entries that have been reported to the player."""
    is_manual: bool = False
    """Whether the player answers for themselves, instead of the adjutant."""
    standing: str = "[]"
    clock: SeatClock = SeatClock()
    staff_plan: str = NO_DRAFT
    """The orders that a staff plan added to the draft. Any that have left it are ignored."""

    def get_absence_end(self, config: MatchConfig) -> int:
        """Return the game time at which the absence ends, or 0 if it does not apply to this match.

        It does not apply once the player sends orders during it.
        """
        if self.clock.playing_on:
            return 0
        if self.clock.vacations:
            return self.clock.vacations[-1].until
        return self.user.away_until if config.allows_absence else 0


@dataclass(frozen=True, slots=True)
class MatchRecord:
    id: int
    config: MatchConfig
    pack_id: int
    rules_version: int
    seed: bytes = field(repr=False)
    match_channel: MatchChannel
    seats: tuple[SeatRecord, ...] = field(repr=False)
    finished: bool = False
    posted_entry_count: int = 0
    """The number of log entries that have been queued for the thread."""
    metadata: MatchMetadata = field(default_factory=MatchMetadata)
    damaged: bool = False

    @property
    def has_single_player(self) -> bool:
        """Whether one person holds every seat that the computer does not."""
        return len({seat.user.id for seat in self.seats if not seat.user.computer}) == 1

"""A tournament as stored, without its log."""

from typing import NamedTuple

from msgspec import field

from bot.models.admission import EntryRestrictions, PendingEdit, PostLocation
from bot.models.match_config import MatchConfig
from bot.models.stored_struct import StoredStruct
from engine.competition.tournament import TournamentRules
from engine.core.errors import InvalidInputError


class TournamentConfig(StoredStruct, frozen=True, kw_only=True):
    """The organiser's settings. It refers to users by their internal ids."""

    name: str
    rules: TournamentRules
    match_config: MatchConfig = field(name="terms")
    organiser: int
    deputy: int | None = None
    starts: int | None = None
    """A Unix time, or None if the organiser starts it manually."""
    round_length: int
    fixed_rounds: bool | None = None
    """Whether `round_length` is a limit, and not an estimate. Format 1 did not store it."""
    restrictions: EntryRestrictions = EntryRestrictions()
    vacation_days: int = 0
    """The days for which each player's absences can stop their clocks."""
    season: int = 1
    previous_season: int | None = None
    """The id of the league that this season follows."""
    champion_role: int | None = None
    """The Discord role that passes to the champion."""

    def __post_init__(self) -> None:
        if self.rules.is_league and self.match_config.pace.is_live:
            raise InvalidInputError(
                "A league cannot be live, since all of a player's clocks run at once. Choose a "
                "slower pace, or a round robin."
            )

    @property
    def allows_vacation(self) -> bool:
        return self.vacation_days > 0 and not self.match_config.pace.is_live


class TournamentSchedule(StoredStruct, frozen=True, kw_only=True):
    """The tournament's progress and deadlines. All times are game times."""

    check_in_open: bool = False
    check_in_opened_at: int = 0
    round: int = 0
    last_day: int = 0
    next_batch: int = 0
    suspended_at: int | None = None
    """When its server's outage began."""
    extension: int = 0
    """The seconds that officials have added to the current round."""
    games_prepared: bool = False
    """False in a round from format 1, whose games have no round timer and no attendance."""
    post: PostLocation | None = None
    """The entry post, which is edited after each change."""
    pending_edit: PendingEdit | None = None
    arbiters: tuple[int, ...] = ()
    """The officials who have made a ruling or set seeds, and so cannot enter."""
    unannounced_games: tuple[tuple[int, int], ...] = ()
    """Each player and open league game of which that player has yet to be notified."""
    break_end: int | None = None
    """When the next live round is paired, during the break before it."""
    unready: tuple[int, ...] = ()
    """The players who have yet to answer the break's ready check."""
    next_season_opened: bool = False
    is_game_withdrawn: bool = False
    """Whether the server no longer offered the game when the next season was to open."""
    role_holder: int | None = None
    """The champion for whom the champion's role was last queued."""


class TournamentRecord(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    pack_id: int
    seed: bytes
    config: TournamentConfig
    schedule: TournamentSchedule
    wake_count: int = 0
    """How often it had been marked due when this record was read."""


class ChampionRecord(NamedTuple):
    tournament_id: int
    channel_id: int
    name: str
    finished_at: int
    """A Unix time."""
    champion_id: int
    role_id: int | None


class TournamentGame(NamedTuple):
    fixture: int
    match_id: int
    finished: bool

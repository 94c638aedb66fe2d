"""The stored data of a match besides its game: clocks, pauses, requests and notifications."""

from enum import StrEnum
from typing import NamedTuple, Self

from msgspec import field

from bot.models.admission import Setting
from bot.models.stored_struct import StoredStruct
from engine.competition.time_controls import Timer


class Vacation(NamedTuple):
    """An interval of game time in which an absence stops one seat's clock."""

    since: int
    until: int


class SeatClock(StoredStruct, frozen=True, kw_only=True):
    timer: Timer = Timer()
    reminder: int | None = None
    """When the reminder of the current decision is due, in game time."""
    reminded: bool = False
    flagged: bool = False
    """Whether the timer's expiry has been announced."""
    playing_on: bool = False
    """Whether the player has sent orders since their last absence began."""
    offered_at: int | None = None
    """When the player last proposed a pause or an abandonment."""
    used: int = 0
    """The seconds for which the player has been awaited up to `called_at`, less time granted."""
    called_at: int | None = None
    round_reminder: int | None = None
    """When the reminder of the tournament round's end is due, in game time."""
    round_reminded: bool = False
    reminded_of: int | None = None
    """The campaign deadline of which the player has been reminded, in game time."""
    unconfirmed: bool = False
    """Whether the player has yet to confirm attendance at this tournament game."""
    vacations: tuple[Vacation, ...] = ()
    round_delay: int = 0
    """The seconds by which `vacations` have postponed the round's end."""

    def with_vacation(self, now: int, until: int) -> Self:
        """Return a copy whose vacations end by `now`, followed by one from `now` to `until`."""
        past = (Vacation(since, min(end, now)) for since, end in self.vacations)
        return self.with_changes(
            vacations=(*(it for it in past if it.since < it.until), Vacation(now, until))
        )

    def get_time_used(self, now: int) -> int:
        return self.used + (0 if self.called_at is None else max(0, now - self.called_at))


class MatchActionType(StrEnum):
    PAUSE = "pause"
    ABANDON = "abandon"
    REPLACE = "replace"
    GRANT_TIME = "grant"
    END = "end"
    REBUILD_THREAD = "rebuild"
    ADMIT = "admit"
    APPOINT = "appoint"
    REMOVE = "remove"
    HAND_OVER = "hand-over"


PLAYER_ACTION_TYPES = (MatchActionType.PAUSE, MatchActionType.ABANDON)


class MatchAction(StoredStruct, frozen=True, kw_only=True):
    """An action on a match from outside its rules. It refers to users by their internal ids."""

    action_type: MatchActionType = field(name="deed")
    by: int
    seat: int | None = None
    """The seat that is replaced, given time, or declared the winner."""
    seconds: int = 0
    reason: str = ""
    substitute: int | None = None
    """The user who takes a seat, is admitted to a team, or is appointed deputy."""
    side: str = ""
    former: int | None = None
    channel: int | None = None
    on_time: bool = False
    """Whether a replacement is justified by an expired clock instead of the player's consent."""


class ConsentRequest(StoredStruct, frozen=True, kw_only=True):
    number: int
    action: MatchAction = field(name="ruling")
    needs: tuple[int, ...]
    """The users who have yet to consent."""
    parties: tuple[int, ...]
    """The users who can cancel it: its author, and all whose consent it needed."""
    expires: int
    one_of: tuple[int, ...] = ()
    """The members of a team, one of whom has yet to consent."""


class ResultCorrection(StoredStruct, frozen=True, kw_only=True):
    """A result that replaces the one in a finished match's log."""

    winner: int | None = None
    reason: str = ""
    ending: str = ""
    """How a damaged match was ended, since its log cannot record that."""


class Replacement(StoredStruct, frozen=True, kw_only=True):
    """A change of a seat's holder."""

    seat: int
    former: int
    log_index: int
    """The index of the first log entry after the change. It counts secret events."""
    is_upper_bound: bool = False
    """Whether the change may have come before `log_index`, which format 1 did not record."""


class InheritedSeed(StoredStruct, frozen=True, kw_only=True):
    """The published seed of an earlier match, from which some of a fork's log was drawn."""

    seed: str
    """In hexadecimal."""
    entry_count: int
    """The log's length after the last entry that was drawn from `seed`."""


class MatchOrigin(StoredStruct, frozen=True, kw_only=True):
    """The frame of a finished match's replay from which a fork continues."""

    match_id: int
    frame_index: int
    seeds: tuple[InheritedSeed, ...]
    """In the order of the log. There are several if the source is itself a fork."""

    @property
    def entry_count(self) -> int:
        return self.seeds[-1].entry_count


class MatchMetadata(StoredStruct, frozen=True, kw_only=True):
    active_at: int = 0
    idle_warned: bool = False
    paused: bool = False
    unrated: bool = False
    past_holders: tuple[tuple[int, int], ...] = ()
    """Each replaced user, with the seat whose secrets they know."""
    thread_lost: bool = False
    requests: tuple[ConsentRequest, ...] = ()
    requests_made: int = 0
    reason: str = ""
    """Why a moderator ended the match."""
    deadline: int | None = None
    """When a campaign's orders are due, in game time."""
    reminder: int | None = None
    suspended_at: int | None = None
    """When its server's outage began, in game time. Every clock and deadline is stopped."""
    round_timer: Timer = Timer()
    """The time until a tournament game is decided by time used, if its round has a fixed length."""
    correction: ResultCorrection | None = None
    replacements: tuple[Replacement, ...] = ()
    origin: MatchOrigin | None = None

    @property
    def inherited_entry_count(self) -> int:
        """The number of log entries that were played in another match, before a fork."""
        return self.origin.entry_count if self.origin else 0

    def without_expired_requests(self, now: int) -> Self:
        """Return a copy without the requests that have expired by `now`."""
        now = now if self.suspended_at is None else self.suspended_at
        open_requests = tuple(request for request in self.requests if now < request.expires)
        return self.with_changes(requests=open_requests) if self.requests else self


class NotificationType(StrEnum):
    REMINDER = "reminder"
    TIME_UP = "time-up"
    IDLE_WARNING = "idle"
    ABSENCE_STARTED = "away"
    ABSENCE_ENDED = "back"
    RESUMED = "resumed"
    UNREACHABLE = "stranded"
    THREAD_LOST = "thread-lost"
    REQUESTED = "requested"
    DECLINED = "declined"
    ACTION_APPLIED = "ruled"
    PAIRED = "paired"
    TOURNAMENT = "bulletin"
    DEADLINE = "deadline"
    ROUND_ENDING = "round-ending"
    UNCONFIRMED = "unconfirmed"
    DAMAGED = "damaged"
    DAMAGED_ENDED = "damaged-ended"
    REPAIRED = "repaired"
    CORRECTED = "corrected"
    REMATCH_OFFERED = "rematch-offered"
    TABLE_EXTENDED = "table-extended"


class ThreadFailureReason(StrEnum):
    """Why the bot cannot post in a match's thread."""

    DELETED = "deleted"
    LOCKED = "locked"
    FORBIDDEN = "forbidden"
    LIMIT_REACHED = "limit-reached"


class TournamentNotificationType(StrEnum):
    CHECK_IN = "check-in"
    ROUND = "round"
    CHAMPION = "champion"
    TOO_FEW_ENTRANTS = "too-few"
    DROPPED = "dropped"
    ABSENT = "absent"
    LEFT_SERVER = "left-server"
    INVITED = "invited"
    PROMOTED = "promoted"
    LIST_CLOSED = "list-closed"
    EDITED = "edited"
    CANCELLED = "cancelled"
    REMOVED = "removed"
    EXTENDED = "extended"
    BYE = "bye"
    NO_SHOW = "no-show"
    BREAK = "break"
    GAMES_OPENED = "games-opened"
    SEASON_OPENED = "season-opened"
    STAY_REQUEST = "stay-request"
    CHAMPION_ROLE = "champion-role"
    TABLE_EXTENDED = "table-extended"
    CORRECTED = "corrected"


class TournamentNotification(StoredStruct, frozen=True, kw_only=True):
    """The data of a tournament's announcement."""

    notification_type: TournamentNotificationType = field(name="headline")
    by: int | None = None
    player: int | None = None
    number: int = 0
    """By type: a match, the seconds added, the first entrant to ping, a round or a Unix time."""
    reason: str = ""
    absent: tuple[int, ...] = ()
    games: tuple[int, ...] = ()
    """The fixture numbers of the league games that have opened."""
    players: tuple[int, ...] = ()
    """The players of the table that was extended, or those to ping."""
    settings: tuple[Setting, ...] = ()


class Notification(StoredStruct, frozen=True, kw_only=True):
    """The data of an announcement that is not in the game's log."""

    notification_type: NotificationType = field(name="news")
    seat: int | None = None
    timestamp: int | None = field(name="moment", default=None)
    """A Unix time to display."""
    request: ConsentRequest | None = None
    action: MatchAction | None = field(name="ruling", default=None)
    tournament_notification: TournamentNotification | None = field(name="bulletin", default=None)
    thread_fault: ThreadFailureReason | None = None
    recipient: int | None = None
    """The user who gets the tournament's news by DM, because its channel is unusable."""

    @property
    def subject_action(self) -> MatchAction | None:
        """The action that is requested, or else the one that was taken."""
        return self.request.action if self.request else self.action

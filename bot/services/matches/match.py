"""A match in memory: its stored record, and the state that results from its log."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.models.log_entry import EntrySource
from bot.models.match_record import NO_DRAFT, MatchRecord
from bot.models.user import UNKNOWN_USER_ID, DiscordIdentity, User
from bot.services.errors import MatchFinishedError, NotAPlayerError
from bot.services.uptime import ClockReading
from engine.core import features
from engine.core.game import AnyGame, Audience, Seat, Transition
from engine.core.random_source import RandomSource
from engine.core.record import Record

if TYPE_CHECKING:
    from bot.services.matches.modes.base import MatchMode


class LogEntry(Record, frozen=True):
    """One entry of the log, decoded."""

    seat: Seat | None
    source: EntrySource
    orders: Sequence[Any]
    events: Sequence[Any]


class DraftPreview(NamedTuple):
    """The events, state and view that result from applying a seat's draft to the log."""

    draft: str
    draft_events: Sequence[Any]
    state: Any
    view: Any


@dataclass(frozen=True, slots=True)
class MatchHistory:
    initial_state: Any
    """The state before the first event."""
    entries: tuple[LogEntry, ...]
    state: Any
    preview_cache: dict[Seat, DraftPreview] = field(default_factory=dict, init=False, compare=False)
    """Each seat's latest preview, since most interactions change nothing."""

    def iter_events(self, since: int = 0, until: int | None = None) -> Iterable[Any]:
        return chain.from_iterable(entry.events for entry in self.entries[since:until])

    def with_entries(self, game: AnyGame, entries: Sequence[LogEntry]) -> MatchHistory:
        if not entries:
            return self
        events = chain.from_iterable(entry.events for entry in entries)
        return MatchHistory(
            self.initial_state,
            (*self.entries, *entries),
            reduce(game.apply_event, events, self.state),
        )

    def compute_state_at(self, game: AnyGame, log_length: int) -> Any:
        if log_length == len(self.entries):
            return self.state
        return reduce(game.apply_event, self.iter_events(0, log_length), self.initial_state)


@dataclass(frozen=True, slots=True)
class Match:
    """Holds every secret, so it never leaves the service layer. Users get a `MatchView` of it."""

    record: MatchRecord
    game: AnyGame
    mode: MatchMode
    history: MatchHistory = field(repr=False)
    random_source: RandomSource
    loaded_at: ClockReading
    former_holders: Sequence[User] = ()
    namesakes: Sequence[User] = ()
    """The server's players whose name equals a present or former holder's."""

    def find_seat(self, user_id: int) -> Audience:
        """Return the user's seat, if any. Of a solitaire player's two, return the awaited one."""
        seats = self.record.seats
        # `user_id` may have been resolved before an erasure.
        user_seats = (
            index
            for index, seat in enumerate(seats)
            if seat.user.id == user_id and not seat.user.is_forgotten
        )
        return min(user_seats, key=lambda index: seats[index].awaiting is None, default=None)

    def get_user_id(self, identity: DiscordIdentity) -> int:
        """Return the id of the seated user with `identity`, or `UNKNOWN_USER_ID`."""
        players = (seat.user for seat in self.record.seats)
        return next(
            (user.id for user in players if user.discord_id == identity.discord_id), UNKNOWN_USER_ID
        )

    def get_revision(self, seat: Seat) -> int:
        """Return the sum over all the player's seats, so that a panel is valid for only
        one seat.
        """
        user_id = self.record.seats[seat].user.id
        return sum(seat.revision for seat in self.record.seats if seat.user.id == user_id)

    def find_human_opponent(self, seat: Seat) -> User | None:
        if (opponent_seat := self.mode.find_opponent_seat(seat)) is None:
            return None
        user, opponent = self.record.seats[seat].user, self.record.seats[opponent_seat].user
        return None if opponent.computer or opponent.id == user.id else opponent

    def get_slower_seat(self, game_time: int) -> Seat | None:
        """Return the seat with more time used by `game_time`. A tie goes to the awaited one."""
        usage = [
            (seat.clock.get_time_used(game_time), seat.awaiting is not None)
            for seat in self.record.seats
        ]
        return None if usage[0] == usage[1] else usage.index(max(usage))

    def get_side(self, seat: Seat) -> str | None:
        return self.game.get_side(self.history.state, seat)

    def require_active_seat(self, user_id: int) -> Seat:
        seat = self.find_seat(user_id)
        if seat is None:
            raise NotAPlayerError("You are not playing in this match.")
        if self.record.finished:
            raise MatchFinishedError("This match is over.")
        return seat

    def get_standing_orders(self, seat: Seat) -> tuple[Any, ...]:
        return features.get_standing_order_codec(self.game).decode_items(
            self.record.seats[seat].standing
        )

    def get_draft(self, seat: Seat) -> tuple[Any, ...]:
        return self.game.orders.decode_items(self.record.seats[seat].draft)

    def get_planned_orders(self, seat: Seat) -> list[Any]:
        """Return the orders of the seat's draft that came from a staff plan."""
        record = self.record.seats[seat]
        if NO_DRAFT in (record.draft, record.staff_plan):
            return []
        planned_orders = self.game.orders.decode_items(record.staff_plan)
        return [order for order in self.get_draft(seat) if order in planned_orders]

    def simulate_orders(self, seat: Seat, orders: Iterable[Any]) -> Transition[Any, Any]:
        """Return the result of executing `orders` after the log, or raise the first `UserError`."""
        events: list[Any] = []
        state = self.history.state
        for order in orders:
            new_events, state = self.game.execute_order(state, seat, order, self.random_source)
            events += new_events
        return Transition(events, state)

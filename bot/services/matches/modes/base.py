"""The strategy through which shared code does everything that depends on a match's mode."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from random import Random
from typing import Any

from bot.models.log_entry import EntrySource
from bot.models.match_config import MatchConfig
from bot.models.match_metadata import (
    PLAYER_ACTION_TYPES,
    ConsentRequest,
    MatchAction,
    MatchActionType,
)
from bot.models.user import User
from bot.services.errors import CooldownError, NotACampaignError, SeatedSubstituteError
from bot.services.matches import rulings
from bot.services.matches.match import LogEntry, Match
from bot.services.matches.seat_holders import HolderTimeline
from bot.services.matches.transitions import EndReason, LogAppend, terminate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from engine.competition.time_controls import HOUR
from engine.core import features
from engine.core.errors import InvalidStateError
from engine.core.game import AnyGame, Audience, Seat
from engine.core.teams import Teams

OFFER_INTERVAL_SECONDS = HOUR
NO_REPLACEMENT_TEXT = "Nobody can be replaced in solitaire or in a tournament."


class MatchMode:
    """The default behaviour, for one seat on each side. A subclass overrides what differs.

    A mode holds only its game, so it has no secrets and a view may refer to it.
    """

    min_seat_count = 2
    has_absences = False
    """Whether an absence can stop a player's clock."""
    allows_fork = False
    """Whether a finished match can be played on against the computer."""
    offer_types: tuple[MatchActionType, ...] = ()
    """The actions that a player is invited to propose to the opponent."""
    seated_substitute_error: type[SeatedSubstituteError] = SeatedSubstituteError
    """Appended to the error for a substitute who already has a seat."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    # Seats

    def get_fixed_seat_count(self) -> int | None:
        """Return the number of seats, or None if seats are added during the match."""
        return len(self.game.sides)

    def choose_guest(self, host: User, invitee: User | None) -> User | None:
        """Return the guest of an invitation from `host`, or None if anyone may accept it."""
        return invitee

    async def list_initial_players(
        self, host: User, get_computer: Callable[[], Awaitable[User]]
    ) -> list[User]:
        """Return the seats' holders in a match that `host` starts without an invitation."""
        return [host]

    def choose_random_join_orders(self, rng: Random) -> list[tuple[Seat, Any]]:
        """Return the orders, each with its seat, that fill the sides of a self-play game."""
        return []

    def find_opponent_seat(self, seat: Seat) -> Seat | None:
        """Return the seat that opposes `seat`, or None if no single seat does."""
        return 1 - seat

    def find_rematch_seat(self, seat: Seat) -> Seat | None:
        """Return the seat to which `seat` may offer a rematch, or None if there is none."""
        return None

    def find_organiser_seat(self, state: Any) -> Seat | None:
        return None

    def require_teams(self) -> Teams:
        """Return the game's team rules, or raise a `UserError` if it has none."""
        raise NotACampaignError("That match is not a club campaign.")

    def has_started(self, state: Any) -> bool:
        """Return whether play has begun in `state`, which follows at least one log entry."""
        return True

    def can_give_orders(self, seat: Seat, awaited_seats: Collection[Seat]) -> bool:
        return seat in awaited_seats

    # The steps of `apply_entry`

    def is_answer(self, entry: LogEntry) -> bool:
        """Return whether `entry` answers its seat's decision, and so consumes the seat's draft."""
        return True

    def defers_posts(self, match: Match) -> bool:
        """Return whether posts wait for a break in play, so that the only panel stays in view."""
        return match.record.has_single_player

    def is_shown_in_panel(self, match: Match, append: LogAppend) -> bool:
        """Return whether every player sees `append` in an open panel, and so needs no alert."""
        is_own_action = append.is_opening or append.entry.seat is not None
        is_computer_action = append.entry.source is EntrySource.COMPUTER
        return append.is_opponent_waiting or (
            self.defers_posts(match) and is_own_action and not is_computer_action
        )

    def should_post(self, match: Match, append: LogAppend, *, has_alerts: bool) -> bool:
        """Return whether the thread of the running `match` gets a post after `append`.

        `has_alerts` means that play passes to a person who has no open panel. Only then is there
        a post, so it never pushes a panel in use off the screen.
        """
        states = (append.previous_history.state, append.history.state)
        is_within_exchange = all(features.is_in_exchange(self.game, state) for state in states)
        return append.is_opening or (has_alerts and not is_within_exchange)

    def drop_declined_requests(self, unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
        """Treat an order as declining any offer to `seat`, and any request to replace it."""
        user_id = unit_of_work.seats[seat].user.id
        if requests := unit_of_work.metadata.requests:
            remaining_requests = [
                request
                for request in requests
                if request.action.former != user_id
                and not (
                    user_id in request.needs and request.action.action_type in PLAYER_ACTION_TYPES
                )
            ]
            unit_of_work.update_metadata(requests=tuple(remaining_requests))

    def discard_obsolete_drafts(self, unit_of_work: MatchUnitOfWork, append: LogAppend) -> None:
        """Discard the drafts that `append` invalidated without changing their seats' decisions."""

    def update_deadline(
        self, unit_of_work: MatchUnitOfWork, append: LogAppend, *, has_alerts: bool
    ) -> None:
        """Update the deadline that all seats share, if the mode has one, after `append`."""

    def process_deadline(self, unit_of_work: MatchUnitOfWork) -> None:
        """Enforce the shared deadline, if the mode has one, or send its due reminders."""

    # Players' actions

    def resign_seat(self, unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
        terminate_match(unit_of_work, self.find_opponent_seat(seat), EndReason.RESIGNATION, seat)

    def check_undo_allowed(self) -> None:
        """Raise a `UserError` if the mode has no undo."""

    def check_offer_allowed(self, config: MatchConfig) -> None:
        """Raise a `UserError` if a match with `config` can be neither paused nor abandoned."""
        if config.tournament:
            raise InvalidStateError(
                "A tournament game cannot be paused or abandoned. Ask its organiser."
            )

    # Requests and replacements

    def reserve_request_slot(
        self, unit_of_work: MatchUnitOfWork, action: MatchAction
    ) -> tuple[ConsentRequest, ...]:
        """Return the requests that stay open beside one for `action`, or raise a `UserError`.

        By default, a request replaces its author's previous one.
        """
        if (seat := rulings.find_user_seat(unit_of_work, action.by)) is not None:
            _check_offer_rate_limit(unit_of_work, seat)
        return tuple(
            request for request in unit_of_work.metadata.requests if request.action.by != action.by
        )

    def check_replacement_allowed(self, config: MatchConfig) -> None:
        """Raise a `UserError` if no player of a match with `config` can be replaced."""
        if config.tournament:
            raise InvalidStateError(NO_REPLACEMENT_TEXT)

    def find_former_approver(self, action: MatchAction) -> int | None:
        """Return the id of the player whom `action` replaces, if their consent is required."""
        return None if action.on_time else action.former

    def filter_requests_after_replacement(
        self, requests: Iterable[ConsentRequest], seat: Seat
    ) -> tuple[ConsentRequest, ...]:
        """Return those of `requests` that stay open when `seat` changes its holder."""
        return ()

    def has_secrets(self, match: Match, seat: Seat) -> bool:
        """Return whether the holder of `seat` has seen anything hidden from the other side."""
        return True

    def knows_opposing_secrets(
        self, match: Match, held_seat: Seat, side: str | None, seat: Seat | None
    ) -> bool:
        """Return whether a past holder of `held_seat` may not take `seat` on `side`."""
        return held_seat != seat

    def add_players_to_thread(self, unit_of_work: MatchUnitOfWork) -> None:
        """Add to a rebuilt thread the players whom its opening post does not mention."""

    # Views and replays

    def is_view_current(self, match: Match, log_length: int) -> bool:
        """Return whether the match has not visibly advanced since it had `log_length` entries."""
        return log_length == len(match.history.entries)

    def attach_names(
        self,
        match: Match,
        timeline: HolderTimeline,
        view: Any,
        log_length: int,
        holders: Iterable[User],
    ) -> Any:
        """Return `view`, taken after `log_length` entries, with any names that the game shows."""
        return view

    def get_period_view(
        self, match: Match, audience: Audience, latest_view: Any, log_length: int
    ) -> Any:
        """Return the view for formatting an earlier period, which ends at `log_length`."""
        return latest_view

    def list_replay_sides(self) -> tuple[str, ...]:
        """Return the sides whose own view of a finished match differs from the full view."""
        return self.game.sides if isinstance(self.game, features.HasHiddenState) else ()

    def ends_replay_frame(
        self, match: Match, log_length: int, previous_state: Any, state: Any
    ) -> bool:
        """Return whether a frame ends after `log_length` entries. It depends on no secret.

        The last of those entries changed `previous_state` to `state`.
        """
        game, entries = self.game, match.history.entries
        other_awaited_seats = {seat for seat, _ in game.get_pending_decisions(previous_state)} - {
            entries[log_length - 1].seat
        }
        is_sealed_answer = bool(other_awaited_seats) and other_awaited_seats == {
            seat for seat, _ in game.get_pending_decisions(state)
        }
        return log_length == len(entries) or not (
            is_sealed_answer or features.is_in_exchange(game, state)
        )


def _check_offer_rate_limit(unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
    last_offer_time = unit_of_work.seats[seat].clock.offered_at
    if last_offer_time is not None and unit_of_work.now < last_offer_time + OFFER_INTERVAL_SECONDS:
        retry_time = unit_of_work.match.loaded_at.to_wall_time(
            last_offer_time + OFFER_INTERVAL_SECONDS
        )
        raise CooldownError("The limit is one offer an hour.", retry_time)
    unit_of_work.update_clock(seat, offered_at=unit_of_work.now)

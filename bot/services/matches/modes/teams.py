"""The mode of a campaign, in which each side is a team and an organiser sets the deadlines."""

from collections.abc import Collection, Iterable
from functools import reduce
from random import Random
from typing import Any, override

from bot.models.log_entry import EntrySource
from bot.models.match_config import MatchConfig
from bot.models.match_metadata import ConsentRequest, MatchAction, Notification, NotificationType
from bot.models.match_record import NO_DRAFT
from bot.models.user import User
from bot.services.errors import CampaignHasNoClocksError, SeatedCampaignSubstituteError
from bot.services.matches.match import LogEntry, Match
from bot.services.matches.modes.base import MatchMode
from bot.services.matches.seat_holders import HolderTimeline
from bot.services.matches.transitions import (
    LogAppend,
    commit_order,
    force_order,
    leave_team,
    schedule_deadline_and_reminder,
)
from bot.services.matches.unit_of_work import MatchUnitOfWork
from engine.competition.time_controls import DAY
from engine.core.errors import InvalidStateError, RateLimitError, UserError
from engine.core.game import AnyGame, Audience, Seat
from engine.core.teams import ORGANISER, Teams

MAX_OPEN_REQUESTS = 8
MAX_RANDOM_TEAM_SIZE = 4


class TeamMode(MatchMode):
    min_seat_count = 1
    seated_substitute_error = SeatedCampaignSubstituteError

    def __init__(self, game: AnyGame, teams: Teams) -> None:
        super().__init__(game)
        self._teams = teams

    # Seats

    @override
    def get_fixed_seat_count(self) -> None:
        return None

    @override
    def choose_random_join_orders(self, rng: Random) -> list[tuple[Seat, Any]]:
        sides = [
            side for side in self.game.sides for _ in range(rng.randint(1, MAX_RANDOM_TEAM_SIZE))
        ]
        return list(enumerate(map(self._teams.create_join_order, sides), ORGANISER + 1))

    @override
    def find_opponent_seat(self, seat: Seat) -> None:
        return None

    @override
    def find_organiser_seat(self, state: Any) -> Seat:
        return (*self._teams.get_officials(state), ORGANISER)[0]

    @override
    def require_teams(self) -> Teams:
        return self._teams

    @override
    def has_started(self, state: Any) -> bool:
        return self._teams.has_started(state)

    @override
    def can_give_orders(self, seat: Seat, awaited_seats: Collection[Seat]) -> bool:
        return True

    # The steps of `apply_entry`

    @override
    def is_answer(self, entry: LogEntry) -> bool:
        """An order given on behalf of a team member preserves their draft."""
        return entry.source is not EntrySource.FORCED

    @override
    def defers_posts(self, match: Match) -> bool:
        return False

    @override
    def should_post(self, match: Match, append: LogAppend, *, has_alerts: bool) -> bool:
        """Post the opening and announced events, so that a post never reveals a secret order."""
        return append.is_opening or self._has_announcement(
            append.history.iter_events(len(append.previous_history.entries))
        )

    @override
    def drop_declined_requests(self, unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
        """A team member's order declines nothing."""

    @override
    def discard_obsolete_drafts(self, unit_of_work: MatchUnitOfWork, append: LogAppend) -> None:
        previous_turn, open_turn = self._get_open_turns(append)
        for seat, record in enumerate(unit_of_work.seats):
            if record.draft != NO_DRAFT and not (
                previous_turn == open_turn and _is_draft_legal(unit_of_work.match, seat)
            ):
                unit_of_work.update_seat(seat, draft=NO_DRAFT, revision=record.revision + 1)

    @override
    def update_deadline(
        self, unit_of_work: MatchUnitOfWork, append: LogAppend, *, has_alerts: bool
    ) -> None:
        if (deadline := unit_of_work.metadata.deadline) is None:
            return
        previous_turn, open_turn = self._get_open_turns(append)
        # A player who is asked for orders, at a new turn or after a correction, gets a full day.
        min_deadline = unit_of_work.deadline_base + DAY
        if previous_turn not in (None, open_turn):
            schedule_deadline_and_reminder(unit_of_work, None)
        elif open_turn and has_alerts and deadline < min_deadline:
            schedule_deadline_and_reminder(unit_of_work, min_deadline)

    @override
    def process_deadline(self, unit_of_work: MatchUnitOfWork) -> None:
        if (deadline := unit_of_work.metadata.deadline) is None:
            return
        is_open = self._teams.get_open_turn(unit_of_work.match.history.state) is not None
        if unit_of_work.now >= deadline:
            schedule_deadline_and_reminder(unit_of_work, None)
            if is_open:
                force_order(unit_of_work, ORGANISER, self._teams.create_deadline_order())
            return
        for seat, due_time in unit_of_work.get_campaign_reminder_times().items():
            if unit_of_work.now >= due_time:
                unit_of_work.update_clock(seat, reminded_of=deadline)
                if is_open:
                    unit_of_work.notify_seat(
                        seat, Notification(notification_type=NotificationType.REMINDER, seat=seat)
                    )
        is_reminder_due = (unit_of_work.metadata.reminder or 0) <= unit_of_work.now
        if is_reminder_due and not unit_of_work.get_campaign_reminder_times():
            unit_of_work.update_metadata(reminder=None)

    def _get_open_turns(self, append: LogAppend) -> tuple[int | None, int | None]:
        """Return the open turn before and after `append`."""
        return (
            self._teams.get_open_turn(append.previous_history.state),
            self._teams.get_open_turn(append.history.state),
        )

    def _has_announcement(self, events: Iterable[Any]) -> bool:
        return any(map(self._teams.is_announced, events))

    # Players' actions

    @override
    def resign_seat(self, unit_of_work: MatchUnitOfWork, seat: Seat) -> None:
        """Remove `seat` from its team, which plays on if it can."""
        leave_team(unit_of_work, seat, commit_order)

    @override
    def check_offer_allowed(self, config: MatchConfig) -> None:
        raise CampaignHasNoClocksError("A campaign has no clocks.")

    # Requests and replacements

    @override
    def reserve_request_slot(
        self, unit_of_work: MatchUnitOfWork, action: MatchAction
    ) -> tuple[ConsentRequest, ...]:
        """An official may have several requests open, but no duplicates."""
        open_requests = unit_of_work.metadata.without_expired_requests(unit_of_work.now).requests
        if any(
            request.action.with_changes(by=action.by, reason=action.reason) == action
            for request in open_requests
        ):
            raise InvalidStateError(
                "That has already been asked. Press Decline on the request to withdraw it."
            )
        if len(open_requests) >= MAX_OPEN_REQUESTS:
            raise RateLimitError(
                f"{MAX_OPEN_REQUESTS} requests are waiting for an answer, which is the limit."
            )
        return open_requests

    @override
    def find_former_approver(self, action: MatchAction) -> None:
        """No clock can expire, so an unresponsive player could otherwise never be replaced."""
        return

    @override
    def filter_requests_after_replacement(
        self, requests: Iterable[ConsentRequest], seat: Seat
    ) -> tuple[ConsentRequest, ...]:
        return tuple(request for request in requests if request.action.seat != seat)

    @override
    def has_secrets(self, match: Match, seat: Seat) -> bool:
        return self.has_started(match.history.state) and bool(match.get_side(seat))

    @override
    def knows_opposing_secrets(
        self, match: Match, held_seat: Seat, side: str | None, seat: Seat | None
    ) -> bool:
        return self._find_played_side(match, held_seat) not in (side, None)

    def _find_played_side(self, match: Match, seat: Seat) -> str | None:
        """Return the side that `seat` has had since the campaign began, even if it has retired."""
        state = match.history.initial_state
        for entry in match.history.entries:
            state = reduce(self.game.apply_event, entry.events, state)
            if self.has_started(state) and (side := self.game.get_side(state, seat)):
                return side
        return None

    @override
    def add_players_to_thread(self, unit_of_work: MatchUnitOfWork) -> None:
        for seat in range(len(unit_of_work.seats)):
            unit_of_work.add_to_thread(seat)

    # Views and replays

    @override
    def is_view_current(self, match: Match, log_length: int) -> bool:
        """A player who changes their orders appends to the log, which nobody else may detect."""
        return not self._has_announcement(match.history.iter_events(log_length))

    @override
    def attach_names(
        self,
        match: Match,
        timeline: HolderTimeline,
        view: Any,
        log_length: int,
        holders: Iterable[User],
    ) -> Any:
        """A team's view has its players' names, which are never in the log."""
        if timeline.has_replacements:
            periods = (
                (timeline.get_names(start), match.history.iter_events(start, stop))
                for start, stop in timeline.split_range(0, log_length)
            )
            view = self._teams.attach_credits(view, periods)
        return self._teams.attach_names(view, [user.name for user in holders])

    @override
    def get_period_view(
        self, match: Match, audience: Audience, latest_view: Any, log_length: int
    ) -> Any:
        """A campaign's narration needs the view that follows its last event."""
        return self.game.get_view(match.history.compute_state_at(self.game, log_length), audience)

    @override
    def ends_replay_frame(
        self, match: Match, log_length: int, previous_state: Any, state: Any
    ) -> bool:
        events = match.history.entries[log_length - 1].events
        return log_length == 1 or self._has_announcement(events)


def _is_draft_legal(match: Match, seat: Seat) -> bool:
    try:
        match.simulate_orders(seat, match.get_draft(seat))
    except UserError:
        return False
    return True

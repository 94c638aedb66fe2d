"""A match as one audience may see it. Everything shown to a user is built from a `MatchView`."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any, NamedTuple

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.match_metadata import MatchMetadata
from bot.models.match_record import NO_DRAFT, SeatRecord
from bot.models.user import User
from bot.services.matches.match import DraftPreview, Match
from bot.services.matches.modes.base import MatchMode
from bot.services.matches.seat_holders import HolderTimeline
from bot.services.matches.transitions import EndReason
from bot.services.uptime import ClockReading
from engine.core import features
from engine.core.game import Audience, Outcome, Seat
from engine.core.random_source import compute_seed_hash


class ClockView(NamedTuple):
    """A seat's clock, which is public. Its times are Unix times."""

    reserve: int
    free_until: int | None
    deadline: int | None
    is_expired: bool
    away_until: int | None


class Period(NamedTuple):
    """The events of a log range in which no seat changed its holder."""

    holders: tuple[User, ...]
    view: Any
    events: tuple[Any, ...]


class MatchView(NamedTuple):
    match_id: int
    config: MatchConfig
    mode: MatchMode
    match_channel: MatchChannel
    players: tuple[User, ...]
    awaited_seats: tuple[Seat, ...]
    outcome: Outcome | None
    seed_hash: str
    seed: str | None
    """In hexadecimal, once the match is over."""
    metadata: MatchMetadata
    clocks: tuple[ClockView, ...]
    seat: Audience
    view: Any
    new_events: tuple[Any, ...] = ()
    """The events to report, redacted for the audience."""
    draft_events: tuple[Any, ...] = ()
    """The events of the seat's unsent orders, which the view includes."""
    revision: int = 0
    is_adjutant_off: bool = False
    standing_orders: tuple[Any, ...] = ()
    has_draft: bool = False
    is_current: bool = True
    """False if the match has advanced since, so that the clocks belong to a later position."""
    organiser: Seat | None = None
    """The organiser's seat, if it is a team game."""
    deadline: int | None = None
    """The Unix time at which a campaign's orders are due."""
    round_end: int | None = None
    """The Unix time at which a tournament game is decided by time used."""
    slower_seat: Seat | None = None
    """The seat that would lose at `round_end` if nobody moved before then."""
    is_attendance_unconfirmed: bool = False
    """Whether the seat's player has yet to attend this tournament game."""
    periods: tuple[Period, ...] = ()
    """`new_events` split at each replacement. Empty if the match has had none."""
    defers_posts: bool = False
    """Whether the thread's posts wait for a break in play."""
    has_staff_plan: bool = False
    """Whether the seat's draft has an order from a staff plan."""

    @property
    def can_act(self) -> bool:
        """Whether the seat has an action available. A team member has one even when not awaited."""
        if self.seat is None or self.outcome:
            return False
        return self.mode.can_give_orders(self.seat, self.awaited_seats)


def build_current_view(match: Match, audience: Audience, since: int | None = None) -> MatchView:
    """Return the current view, with the seat's draft applied and the events from entry `since`."""
    length = len(match.history.entries)
    new_events = range(length if since is None else since, length)
    if audience is None:
        state = match.history.state
        return _build_match_view(
            match,
            None,
            state,
            _build_game_view(match, None, state, match.history.iter_events()),
            new_events,
        )
    _, draft_events, state, view = _get_draft_preview(match, audience)
    return _build_match_view(match, audience, state, view, new_events)._replace(
        draft_events=redact_events(match, view, draft_events),
        revision=match.get_revision(audience),
        has_staff_plan=bool(match.get_planned_orders(audience)),
        standing_orders=match.get_standing_orders(audience),
    )


def build_past_view(match: Match, audience: Audience, since: int, until: int) -> MatchView:
    """Return the view of `match` when its log had `until` entries."""
    state = match.history.compute_state_at(match.game, until)
    view = _build_game_view(match, audience, state, match.history.iter_events(0, until))
    match_view = _build_match_view(match, audience, state, view, range(since, until))
    return match_view._replace(is_current=match.mode.is_view_current(match, until))


def build_replay_view(
    match: Match, audience: Audience, state: Any, entry_range: range, *, is_full: bool
) -> MatchView:
    """Return the view of `state`, which follows `entry_range`, with the names of that time.

    `is_full` reveals every secret, so `match` must then be finished.
    """
    assert match.record.finished or not is_full
    game, length = match.game, entry_range.stop
    view = (
        features.get_full_view(game, state, audience) if is_full else game.get_view(state, audience)
    )
    view = _attach_history(match, view, match.history.iter_events(0, length))
    return _build_match_view(match, audience, state, view, entry_range)._replace(
        view=attach_past_names(match, view, length),
        players=HolderTimeline(match).get_holders(length - 1),
        is_current=match.mode.is_view_current(match, length),
    )


def attach_past_names(match: Match, view: Any, length: int) -> Any:
    """Return `view`, taken after `length` log entries, with the holders at the last of them."""
    timeline = HolderTimeline(match)
    return match.mode.attach_names(match, timeline, view, length, timeline.get_holders(length - 1))


def _split_new_events(
    match: Match, timeline: HolderTimeline, audience: Audience, view: Any, new_events: range
) -> Iterator[Period]:
    for start, stop in timeline.split_range(new_events.start, new_events.stop):
        holders, period_view = timeline.get_holders(start), view
        if stop < new_events.stop:
            period_view = match.mode.get_period_view(match, audience, view, stop)
        period_view = match.mode.attach_names(match, timeline, period_view, stop, holders)
        yield Period(
            holders,
            period_view,
            redact_events(match, view, match.history.iter_events(start, stop)),
        )


def _get_draft_preview(match: Match, seat: Seat) -> DraftPreview:
    history, draft = match.history, match.record.seats[seat].draft
    preview = history.preview_cache.get(seat)
    if preview is None or preview.draft != draft:
        draft_events, state = match.simulate_orders(seat, match.get_draft(seat))
        view = _build_game_view(match, seat, state, chain(history.iter_events(), draft_events))
        preview = history.preview_cache[seat] = DraftPreview(draft, draft_events, state, view)
    return preview


def _build_game_view(
    match: Match, audience: Audience, state: Any, all_events: Iterable[Any]
) -> Any:
    game = match.game
    view = (
        features.get_full_view(game, state, audience)
        if game.get_outcome(state)
        else game.get_view(state, audience)
    )
    return _attach_history(match, view, all_events)


def _attach_history(match: Match, view: Any, all_events: Iterable[Any]) -> Any:
    if not isinstance(match.game, features.HasViewHistory):
        return view
    return match.game.attach_history(view, redact_events(match, view, all_events))


def _build_match_view(
    match: Match, audience: Audience, state: Any, view: Any, new_events: range
) -> MatchView:
    record, game = match.record, match.game
    outcome, round_end = game.get_outcome(state), record.metadata.round_timer.deadline
    if outcome and (correction := record.metadata.correction):
        outcome = Outcome(correction.winner, EndReason.RULING.value)
    timeline = HolderTimeline(match)
    is_split = new_events and timeline.has_replacements
    return MatchView(
        match_id=record.id,
        config=record.config,
        mode=match.mode,
        match_channel=record.match_channel,
        players=timeline.present,
        awaited_seats=tuple(decision.seat for decision in game.get_pending_decisions(state)),
        outcome=outcome,
        seed_hash=compute_seed_hash(record.seed),
        seed=record.seed.hex() if outcome else None,
        metadata=record.metadata.without_expired_requests(match.loaded_at.game_time),
        clocks=tuple(
            _build_clock_view(seat, record.config, match.loaded_at, round_end)
            for seat in record.seats
        ),
        round_end=round_end and match.loaded_at.to_wall_time(round_end),
        slower_seat=None if round_end is None else match.get_slower_seat(round_end),
        is_attendance_unconfirmed=audience is not None and record.seats[audience].clock.unconfirmed,
        is_adjutant_off=audience is not None and record.seats[audience].is_manual,
        has_draft=audience is not None and record.seats[audience].draft != NO_DRAFT,
        defers_posts=match.mode.defers_posts(match),
        seat=audience,
        organiser=match.mode.find_organiser_seat(state),
        deadline=record.metadata.deadline
        and match.loaded_at.to_wall_time(record.metadata.deadline),
        view=match.mode.attach_names(match, timeline, view, new_events.stop, timeline.present),
        new_events=redact_events(
            match, view, match.history.iter_events(new_events.start, new_events.stop)
        ),
        periods=tuple(_split_new_events(match, timeline, audience, view, new_events))
        if is_split
        else (),
    )


def _build_clock_view(
    seat: SeatRecord, config: MatchConfig, now: ClockReading, round_end: int | None
) -> ClockView:
    timer, absence_end = seat.clock.timer, seat.get_absence_end(config)
    free_until, deadline = timer.allowance_deadline if timer.reserve else None, timer.deadline
    if deadline is not None and round_end is not None:
        deadline = min(deadline, round_end)
        free_until = free_until if free_until and free_until < deadline else None
    return ClockView(
        reserve=timer.get_reserve_at(now.game_time),
        free_until=now.to_wall_time(free_until)
        if free_until and free_until > now.game_time
        else None,
        deadline=None if deadline is None else now.to_wall_time(deadline),
        is_expired=timer.is_expired(now.game_time),
        away_until=now.to_wall_time(absence_end) if absence_end > now.game_time else None,
    )


def redact_events(match: Match, view: Any, events: Iterable[Any]) -> tuple[Any, ...]:
    redacted_events = map(match.game.redact_event, events, repeat(view))
    return tuple([event for event in redacted_events if event is not None])

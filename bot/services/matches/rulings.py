"""Pauses, abandonments and moderators' actions: the consent each needs, and its effect."""

from collections.abc import Collection
from dataclasses import replace

from msgspec.structs import asdict

from bot.models.entity_ref import EntityRef
from bot.models.match_metadata import (
    PLAYER_ACTION_TYPES,
    ConsentRequest,
    MatchAction,
    MatchActionType,
    Notification,
    NotificationType,
    Replacement,
    SeatClock,
)
from bot.models.match_record import SeatRecord
from bot.models.user import User
from bot.services.matches.match import Match
from bot.services.matches.transitions import EndReason, force_order, leave_team, terminate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import identity_hashes
from bot.store.transaction import Transaction
from engine.competition.time_controls import DAY, Timer
from engine.core.errors import AuthorizationError, InvalidStateError
from engine.core.game import Seat

REQUEST_TTL_SECONDS = 3 * DAY


def find_user_seat(unit_of_work: MatchUnitOfWork, user_id: int | None) -> Seat | None:
    return next(
        (index for index, seat in enumerate(unit_of_work.seats) if seat.user.id == user_id), None
    )


def request_consent(
    unit_of_work: MatchUnitOfWork,
    action: MatchAction,
    required_ids: Collection[int],
    team_ids: Collection[int] = (),
) -> None:
    """Ask all of `required_ids`, and one of `team_ids`, to consent to `action`."""
    other_requests = unit_of_work.match.mode.reserve_request_slot(unit_of_work, action)
    # Numbered by Unix time, so that a restored backup never reuses a number.
    number = max(unit_of_work.metadata.requests_made + 1, unit_of_work.match.loaded_at.wall_time)
    asked_ids = tuple(sorted(required_ids))
    request = ConsentRequest(
        number=number,
        action=action,
        needs=asked_ids,
        parties=(action.by, *asked_ids, *team_ids),
        one_of=tuple(team_ids),
        expires=unit_of_work.deadline_base + REQUEST_TTL_SECONDS,
    )
    unit_of_work.update_metadata(requests=(*other_requests, request), requests_made=number)
    notification = Notification(notification_type=NotificationType.REQUESTED, request=request)
    if action.action_type not in PLAYER_ACTION_TYPES:
        unit_of_work.notify_thread(notification)
    for seat, record in enumerate(unit_of_work.seats):
        if record.user.id in (*required_ids, *team_ids):
            unit_of_work.notify_seat(seat, notification)


def require_no_secrets(
    unit_of_work: MatchUnitOfWork, user: User, side: str | None, seat: Seat | None
) -> None:
    """Raise a `UserError` if `user` has previously played for the other side."""
    match = unit_of_work.match
    holders = [*unit_of_work.metadata.past_holders]
    _check_held_seats(match, {held_seat for id, held_seat in holders if id == user.id}, side, seat)
    holders += [(record.user.id, held_seat) for held_seat, record in enumerate(unit_of_work.seats)]

    async def check_former_ids(tx: Transaction) -> None:
        former_ids = await identity_hashes.find_former_ids(
            tx, EntityRef.for_match(match.record.id), user.discord_id
        )
        _check_held_seats(
            match, {held_seat for id, held_seat in holders if id in former_ids}, side, seat
        )

    unit_of_work.preconditions.append(check_former_ids)


def _check_held_seats(
    match: Match, held_seats: Collection[Seat], side: str | None, seat: Seat | None
) -> None:
    for held_seat in held_seats:
        if match.mode.knows_opposing_secrets(match, held_seat, side, seat):
            raise AuthorizationError(
                "The substitute has played the other side, and knows its secrets."
            )


def require_eligible_substitute(
    unit_of_work: MatchUnitOfWork, substitute: User, seat: Seat
) -> None:
    if find_user_seat(unit_of_work, substitute.id) is not None:
        error_type = unit_of_work.match.mode.seated_substitute_error
        raise error_type("The substitute already has a place in that match.")
    require_no_secrets(unit_of_work, substitute, unit_of_work.match.get_side(seat), seat)


def record_answer(
    unit_of_work: MatchUnitOfWork, number: int, user: User | None, *, consents: bool
) -> MatchAction | None:
    """Record the answer of `user`, and return the action if no more consent is needed."""
    request = next(
        (
            other
            for other in unit_of_work.metadata.without_expired_requests(unit_of_work.now).requests
            if other.number == number
        ),
        None,
    )
    if request is None or unit_of_work.record.finished:
        raise InvalidStateError("That request is no longer open.")
    asked_ids = (*request.needs, *request.one_of)
    if user is None or user.id not in (asked_ids if consents else request.parties):
        raise AuthorizationError("That request is not waiting for your answer.")
    other_requests = tuple(
        other for other in unit_of_work.metadata.requests if other.number != number
    )
    required_ids = tuple(user_id for user_id in request.needs if user_id != user.id)
    team_ids = () if user.id in request.one_of else request.one_of
    if consents and (required_ids or team_ids):
        unit_of_work.update_metadata(
            requests=(*other_requests, request.with_changes(needs=required_ids, one_of=team_ids))
        )
        return None
    unit_of_work.update_metadata(requests=other_requests)
    if consents:
        return request.action
    notification = Notification(notification_type=NotificationType.DECLINED, action=request.action)
    author_seat = find_user_seat(unit_of_work, request.action.by)
    if request.action.action_type not in PLAYER_ACTION_TYPES:
        unit_of_work.notify_thread(notification)
    elif author_seat is not None and user.id != request.action.by:
        unit_of_work.notify_seat(author_seat, notification)
    return None


def apply_action(
    unit_of_work: MatchUnitOfWork,
    action: MatchAction,
    acting_seat: Seat | None,
    substitute: User | None = None,
) -> None:
    """Apply `action`, and notify every seat except `acting_seat`, which triggered it."""
    notification = Notification(notification_type=NotificationType.ACTION_APPLIED, action=action)
    unit_of_work.record_activity()
    match action.action_type:
        case MatchActionType.ABANDON:
            terminate_match(unit_of_work, None, EndReason.ABANDONED, acting_seat)
            return
        case MatchActionType.END:
            unit_of_work.update_metadata(reason=action.reason)
            unit_of_work.notify_thread(notification)
            terminate_match(unit_of_work, action.seat, EndReason.RULING, acting_seat)
            return
        case MatchActionType.PAUSE:
            unit_of_work.set_paused(True)
        case MatchActionType.GRANT_TIME:
            assert action.seat is not None
            clock = unit_of_work.seats[action.seat].clock
            unit_of_work.update_clock(action.seat, used=clock.used - action.seconds)
            unit_of_work.reset_timer(
                action.seat, clock.timer.add_time(action.seconds, unit_of_work.now)
            )
            unit_of_work.postpone_round_end(action.seconds)
        case MatchActionType.REBUILD_THREAD:
            unit_of_work.reopen_thread(
                action.channel or unit_of_work.record.match_channel.channel_id
            )
            unit_of_work.match.mode.add_players_to_thread(unit_of_work)
        case MatchActionType.REPLACE:
            assert action.seat is not None
            assert substitute is not None
            _replace_player(unit_of_work, action.seat, substitute)
        case (
            MatchActionType.ADMIT
            | MatchActionType.APPOINT
            | MatchActionType.HAND_OVER
            | MatchActionType.REMOVE
        ):
            unit_of_work.notify_thread(notification)
            _apply_team_action(unit_of_work, action, substitute)
            return
    unit_of_work.notify_thread(notification)
    for seat, record in enumerate(unit_of_work.seats):
        if record.user.id == action.substitute:
            if record.awaiting:
                unit_of_work.queue_turn_alert(seat)
        elif seat != acting_seat:
            unit_of_work.notify_seat(seat, notification)


def _apply_team_action(
    unit_of_work: MatchUnitOfWork, action: MatchAction, new_member: User | None
) -> None:
    teams = unit_of_work.match.mode.require_teams()
    if new_member is None:
        assert action.seat is not None
        leave_team(unit_of_work, action.seat, force_order)
    elif action.action_type is MatchActionType.ADMIT:
        require_no_secrets(unit_of_work, new_member, action.side, None)
        force_order(
            unit_of_work,
            unit_of_work.get_or_add_seat(new_member),
            teams.create_join_order(action.side),
        )
    else:
        organiser = teams.get_officials(unit_of_work.match.history.state)[0]
        create_order = (
            teams.create_appoint_order
            if action.action_type is MatchActionType.APPOINT
            else teams.create_hand_over_order
        )
        force_order(unit_of_work, organiser, create_order(unit_of_work.get_or_add_seat(new_member)))


def _replace_player(unit_of_work: MatchUnitOfWork, seat: Seat, substitute: User) -> None:
    """Seat `substitute`, who keeps the position and reserve, but no draft or standing orders."""
    old_record, config = unit_of_work.seats[seat], unit_of_work.record.config
    require_eligible_substitute(unit_of_work, substitute, seat)
    reserve = max(old_record.clock.timer.get_reserve_at(unit_of_work.now), config.pace.reserve // 2)
    new_record = SeatRecord(
        substitute,
        old_record.revision + 1,
        old_record.awaiting,
        is_manual=not config.adjutant,
        clock=SeatClock(),
    )
    unit_of_work.update_seat(seat, **asdict(new_record))
    unit_of_work.match = replace(
        unit_of_work.match, former_holders=(*unit_of_work.match.former_holders, old_record.user)
    )
    unit_of_work.add_to_thread(seat)
    unit_of_work.reset_timer(
        seat, Timer(reserve).begin_wait(config.pace) if old_record.awaiting else Timer(reserve)
    )
    match = unit_of_work.match
    holders = ((old_record.user.id, seat),) if match.mode.has_secrets(match, seat) else ()
    other_requests = (
        other for other in unit_of_work.metadata.requests if other.action.by != old_record.user.id
    )
    replacement = Replacement(
        seat=seat, former=old_record.user.id, log_index=len(match.history.entries)
    )
    unit_of_work.update_metadata(
        unrated=True,
        replacements=(*unit_of_work.metadata.replacements, replacement),
        requests=match.mode.filter_requests_after_replacement(other_requests, seat),
        past_holders=(*unit_of_work.metadata.past_holders, *holders),
    )

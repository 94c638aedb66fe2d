"""Players' actions on the clocks: claim a win, give time, pause, resume, abandon."""

from bot.models.match_metadata import MatchAction, MatchActionType, Notification, NotificationType
from bot.models.user import User
from bot.services.errors import AlreadyPausedError, NoOpponentError, OpponentHasTimeError
from bot.services.matches import match_view, rulings
from bot.services.matches.creation import require_match_capacity
from bot.services.matches.match_view import MatchView
from bot.services.matches.transitions import EndReason, terminate_match
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.tournaments.impartiality import begin_match_action
from bot.services.tournaments.repository import TournamentRepository
from bot.store import users
from bot.store.transaction import Transaction
from engine.competition.time_controls import DAY, MINUTE, TimeControl
from engine.core.errors import InvalidStateError
from engine.core.game import Seat

MIN_SECONDS_AFTER_PAUSE = DAY
"""The minimum time that a player has when the opponent ends a pause. They may be asleep."""


def get_extra_time_seconds(time_control: TimeControl) -> int:
    """Return the seconds that one grant of more time adds."""
    return 5 * MINUTE if time_control.is_live else time_control.allowance


class MatchClockService:
    def __init__(self, tournament_repository: TournamentRepository) -> None:
        self._tournament_repository = tournament_repository
        self._match_repository = tournament_repository.match_repository

    async def claim_win_on_time(self, match_id: int, user_id: int) -> MatchView:
        async with self._match_repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = unit_of_work.match.require_active_seat(user_id)
            _require_expired_opponent(unit_of_work, seat)
            if unit_of_work.seats[seat].clock.timer.is_expired(unit_of_work.now):
                raise InvalidStateError(
                    "Your own time has run out too. Make your move, and then claim."
                )
            terminate_match(unit_of_work, seat, EndReason.TIME, seat)
        return match_view.build_current_view(unit_of_work.match, seat)

    async def give_time(self, match_id: int, user_id: int) -> MatchView:
        async with self._match_repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = unit_of_work.match.require_active_seat(user_id)
            action = MatchAction(
                action_type=MatchActionType.GRANT_TIME,
                by=unit_of_work.seats[seat].user.id,
                seat=_require_expired_opponent(unit_of_work, seat),
                seconds=get_extra_time_seconds(unit_of_work.record.config.pace),
            )
            rulings.apply_action(unit_of_work, action, seat)
        return match_view.build_current_view(unit_of_work.match, seat)

    async def offer_action(
        self, match_id: int, user_id: int, action_type: MatchActionType
    ) -> MatchView:
        """Propose a pause or an abandonment, or agree if the opponent already has."""
        async with self._match_repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = unit_of_work.match.require_active_seat(user_id)
            own_record, opponent = (
                unit_of_work.seats[seat],
                unit_of_work.match.find_human_opponent(seat),
            )
            unit_of_work.match.mode.check_offer_allowed(unit_of_work.record.config)
            if opponent is None:
                raise NoOpponentError("You have no opponent to ask.")
            opponent_id = opponent.id
            if (
                action_type is MatchActionType.PAUSE
                and not unit_of_work.record.config.pace.is_timed
            ):
                raise InvalidStateError("This match has no clocks to pause.")
            if action_type is MatchActionType.PAUSE and unit_of_work.metadata.paused:
                raise AlreadyPausedError("The match is already paused.")
            opponent_action = MatchAction(action_type=action_type, by=opponent_id)
            if open_requests := [
                request
                for request in unit_of_work.metadata.without_expired_requests(
                    unit_of_work.now
                ).requests
                if request.action == opponent_action
            ]:
                rulings.record_answer(
                    unit_of_work, open_requests[0].number, own_record.user, consents=True
                )
                rulings.apply_action(unit_of_work, opponent_action, seat)
            else:
                rulings.request_consent(
                    unit_of_work,
                    MatchAction(action_type=action_type, by=own_record.user.id),
                    [opponent_id],
                )
        return match_view.build_current_view(unit_of_work.match, seat)

    async def answer_request(
        self, match_id: int, user_id: int, number: int, *, consents: bool
    ) -> MatchView:
        read = self._match_repository.database.run_read
        user = await read(lambda tx: users.find_by_id(tx, user_id))
        async with begin_match_action(self._tournament_repository, match_id) as (
            unit_of_work,
            actions,
        ):
            if action := rulings.record_answer(unit_of_work, number, user, consents=consents):
                actions.append(action)
                substitute = await self._load_substitute(unit_of_work, action)
                rulings.apply_action(
                    unit_of_work, action, unit_of_work.match.find_seat(user_id), substitute
                )
        return match_view.build_current_view(
            unit_of_work.match, unit_of_work.match.find_seat(user_id)
        )

    async def _load_substitute(
        self, unit_of_work: MatchUnitOfWork, action: MatchAction
    ) -> User | None:
        if (substitute_id := action.substitute) is None:
            return None
        is_expired = action.seat is not None and unit_of_work.seats[
            action.seat
        ].clock.timer.is_expired(unit_of_work.now)
        if action.on_time and not is_expired:
            raise InvalidStateError(
                "The player is back within their time, so they are not being replaced."
            )

        async def read_substitute(tx: Transaction) -> User:
            substitute = await users.get_user(tx, substitute_id)
            return await require_match_capacity(tx, substitute, "The substitute has")

        # Another match can take the last of the capacity before the write.
        unit_of_work.preconditions.append(read_substitute)
        return await self._match_repository.database.run_read(read_substitute)

    async def resume_match(self, match_id: int, user_id: int) -> MatchView:
        async with self._match_repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = unit_of_work.match.require_active_seat(user_id)
            if not unit_of_work.metadata.paused:
                raise InvalidStateError("The match is not paused.")
            opponent_seat = 1 - seat
            unit_of_work.reset_timer(
                opponent_seat,
                unit_of_work.seats[opponent_seat].clock.timer.ensure_remaining(
                    MIN_SECONDS_AFTER_PAUSE, unit_of_work.now
                ),
            )
            unit_of_work.set_round_timer(
                unit_of_work.metadata.round_timer.ensure_remaining(
                    MIN_SECONDS_AFTER_PAUSE, unit_of_work.now
                )
            )
            unit_of_work.set_paused(False)
            unit_of_work.record_activity()
            notification = Notification(notification_type=NotificationType.RESUMED, seat=seat)
            unit_of_work.notify_thread(notification)
            unit_of_work.notify_seat(opponent_seat, notification)
        return match_view.build_current_view(unit_of_work.match, seat)

    async def keep_open(self, match_id: int, user_id: int) -> MatchView:
        async with self._match_repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = unit_of_work.match.require_active_seat(user_id)
            unit_of_work.record_activity()
        return match_view.build_current_view(unit_of_work.match, seat)


def pause_unreachable_match(unit_of_work: MatchUnitOfWork) -> None:
    """Pause a match whose players the bot cannot notify, so that none loses on time."""
    has_expired_timer = any(
        seat.clock.timer.is_expired(unit_of_work.now) for seat in unit_of_work.seats
    )
    if unit_of_work.record.config.pace.is_timed and not (
        unit_of_work.metadata.paused or unit_of_work.record.finished or has_expired_timer
    ):
        unit_of_work.set_paused(True)
        for seat in range(len(unit_of_work.seats)):
            unit_of_work.notify_seat(
                seat, Notification(notification_type=NotificationType.UNREACHABLE)
            )


def _require_expired_opponent(unit_of_work: MatchUnitOfWork, seat: Seat) -> Seat:
    if unit_of_work.record.config.tournament:
        raise InvalidStateError("In a tournament, running out of time forfeits the game by itself.")
    opponent_seat = unit_of_work.match.mode.find_opponent_seat(seat)
    if opponent_seat is None or not unit_of_work.seats[opponent_seat].clock.timer.is_expired(
        unit_of_work.now
    ):
        raise OpponentHasTimeError("Your opponent is not out of time.")
    return opponent_seat

"""Administers a team game: its members, and the deadlines of its orders."""

from bot.models.entity_ref import EntityRef
from bot.models.match_metadata import MatchAction, MatchActionType, Notification, NotificationType
from bot.models.user import DiscordIdentity, User
from bot.services import moderation
from bot.services.errors import (
    CampaignStartedError,
    ErasedCampaignPlayerError,
    NoPlayerToReplaceError,
    OfficialRemovalError,
    UnconfirmedRemovalError,
)
from bot.services.matches import match_view, rulings
from bot.services.matches.creation import require_match_capacity
from bot.services.matches.match_view import MatchView
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import commit_order, schedule_deadline_and_reminder
from bot.services.matches.unit_of_work import IDLE_TIMEOUT_SECONDS, MatchUnitOfWork
from bot.services.moderation import ProposedAction
from bot.store import identity_hashes, users
from bot.store.transaction import Transaction
from engine.competition.time_controls import DAY, HOUR
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError
from engine.core.game import Seat
from engine.core.teams import Teams

MIN_DEADLINE_DELAY_SECONDS = HOUR
"""Prevents an organiser who plays from closing the orders before the other team can act."""


class CampaignService:
    def __init__(self, repository: MatchRepository) -> None:
        self._repository = repository
        self._database = repository.database

    async def has_started(self, match_id: int) -> bool:
        match = await self._repository.load_match(match_id)
        return match.mode.has_started(match.history.state)

    async def join_campaign(self, match_id: int, identity: DiscordIdentity, side: str) -> MatchView:
        user = await self._database.run_write(lambda tx: users.upsert_user(tx, identity))
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            teams = _require_teams(unit_of_work)
            # A new member of a team can read its orders.
            if teams.has_started(unit_of_work.match.history.state):
                raise CampaignStartedError("The campaign has begun.")
            if unit_of_work.match.find_seat(unit_of_work.match.get_user_id(identity)) is None:
                await self._database.run_read(
                    lambda tx: require_match_capacity(tx, user, "You have")
                )
                # Another match can take the last of the capacity before the write.
                unit_of_work.preconditions.append(
                    lambda tx: require_match_capacity(tx, user, "You have")
                )
                unit_of_work.preconditions.append(
                    lambda tx: _check_no_former_seat(tx, match_id, identity)
                )
            seat = unit_of_work.get_or_add_seat(user)
            commit_order(unit_of_work, seat, teams.create_join_order(side))
        return match_view.build_current_view(
            unit_of_work.match, seat, unit_of_work.initial_log_length
        )

    async def set_deadline(self, match_id: int, user_id: int, timestamp: int | None) -> MatchView:
        """Set the deadline to the Unix time `timestamp`, or clear it if that is None."""
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = _require_official_seat(unit_of_work, user_id)
            delay = (
                None if timestamp is None else timestamp - unit_of_work.match.loaded_at.wall_time
            )
            if delay is not None and delay < MIN_DEADLINE_DELAY_SECONDS:
                raise InvalidInputError("Give the teams at least an hour.")
            if delay is not None and delay >= IDLE_TIMEOUT_SECONDS:
                raise InvalidInputError(
                    f"Give a deadline less than {IDLE_TIMEOUT_SECONDS // DAY} days away. I close a "
                    "campaign in which nothing happens for that long."
                )
            schedule_deadline_and_reminder(
                unit_of_work, None if delay is None else unit_of_work.deadline_base + delay
            )
            unit_of_work.record_activity()
            notification = Notification(
                notification_type=NotificationType.DEADLINE, seat=seat, timestamp=timestamp
            )
            unit_of_work.notify_thread(notification)
            for other_seat, record in enumerate(unit_of_work.seats):
                if record.awaiting and other_seat != seat:
                    unit_of_work.notify_seat(other_seat, notification)
        return match_view.build_current_view(unit_of_work.match, seat)

    async def submit_action(
        self,
        match_id: int,
        identity: DiscordIdentity,
        proposed_action: ProposedAction,
        *,
        confirmed: bool = False,
    ) -> bool:
        """Return True if the action was applied, and False if it now awaits consent."""
        official, new_member = await self._database.run_write(
            lambda tx: moderation.upsert_participants(tx, identity, proposed_action)
        )
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = _require_official_seat(unit_of_work, unit_of_work.match.get_user_id(identity))
            action = moderation.build_action(unit_of_work, official, proposed_action, new_member)
            _validate_action(unit_of_work, seat, action, new_member)
            if not confirmed and _would_end_campaign(unit_of_work, action):
                raise UnconfirmedRemovalError("Removing that player would end the campaign.")
            required_ids = {action.substitute or action.by} - {action.by}
            team_ids = _list_team_approvers(unit_of_work, seat, action)
            if required_ids or team_ids:
                rulings.request_consent(unit_of_work, action, required_ids, team_ids)
            else:
                rulings.apply_action(unit_of_work, action, seat, new_member)
        return not (required_ids or team_ids)


async def _check_no_former_seat(tx: Transaction, match_id: int, identity: DiscordIdentity) -> None:
    # A new seat per erasure would exhaust `MAX_SEAT_COUNT`, and the old one would identify them.
    if await identity_hashes.find_former_ids(
        tx, EntityRef.for_match(match_id), identity.discord_id
    ):
        raise ErasedCampaignPlayerError("You left this campaign when your data was erased.")


def _require_teams(unit_of_work: MatchUnitOfWork) -> Teams:
    teams = unit_of_work.match.mode.require_teams()
    if unit_of_work.record.finished:
        raise InvalidStateError("That campaign is over.")
    return teams


def _require_official_seat(unit_of_work: MatchUnitOfWork, user_id: int) -> Seat:
    seat = unit_of_work.match.find_seat(user_id)
    if (
        seat not in _require_teams(unit_of_work).get_officials(unit_of_work.match.history.state)
        or seat is None
    ):
        raise AuthorizationError("Only the campaign's organiser or deputy can do that.")
    return seat


def _validate_action(
    unit_of_work: MatchUnitOfWork, seat: Seat, action: MatchAction, new_member: User | None
) -> None:
    """Raise now the `UserError` that the rules would raise after everyone had consented."""
    teams, match = _require_teams(unit_of_work), unit_of_work.match
    officials = teams.get_officials(match.history.state)
    if action.action_type is MatchActionType.REMOVE and action.seat in officials:
        raise OfficialRemovalError("An organiser or deputy cannot be removed.")
    playing_seats = [
        index for side in match.game.sides for index in teams.get_players(match.history.state, side)
    ]
    if action.seat not in (None, *officials, *playing_seats):
        raise NoPlayerToReplaceError("That person is not playing.")
    if seat != officials[0] and (
        action.action_type is MatchActionType.APPOINT or action.seat == officials[0]
    ):
        raise AuthorizationError("Only the organiser can do that.")
    if new_member and action.action_type is not MatchActionType.REPLACE:
        existing_seat = rulings.find_user_seat(unit_of_work, new_member.id)
        member_seat = len(unit_of_work.seats) if existing_seat is None else existing_seat
        if action.action_type is MatchActionType.ADMIT:
            if member_seat in playing_seats:
                raise InvalidInputError(
                    "That person is already playing. Admit someone who is on no side."
                )
            rulings.require_no_secrets(unit_of_work, new_member, action.side, None)
            match.simulate_orders(member_seat, [teams.create_join_order(action.side)])
        elif action.action_type is MatchActionType.APPOINT:
            match.simulate_orders(seat, [teams.create_appoint_order(member_seat)])


def _would_end_campaign(unit_of_work: MatchUnitOfWork, action: MatchAction) -> bool:
    if action.action_type is not MatchActionType.REMOVE or action.seat is None:
        return False
    # Simulating the removal could resolve the turn, and so leak its secret orders.
    return _require_teams(unit_of_work).is_indispensable(
        unit_of_work.match.history.state, action.seat
    )


def _list_team_approvers(
    unit_of_work: MatchUnitOfWork, seat: Seat, action: MatchAction
) -> list[int]:
    """Return the users of whom one must consent, if the official could gain at their expense."""
    match, teams = unit_of_work.match, _require_teams(unit_of_work)
    own_side, state = match.get_side(seat), match.history.state
    is_joining = action.substitute == action.by and teams.has_started(state)
    if own_side is None and not is_joining:
        return []
    affected_side = action.side or (None if action.seat is None else match.get_side(action.seat))
    opposing_sides = [
        side for side in match.game.sides if side != own_side and affected_side in (side, None)
    ]
    return [
        unit_of_work.seats[index].user.id
        for side in opposing_sides
        for index in teams.get_players(state, side)
    ]

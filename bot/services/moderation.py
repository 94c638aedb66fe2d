"""Moderators' actions on a server's matches. Moderators get only the public view."""

from typing import NamedTuple

from bot.models.match_metadata import MatchAction, MatchActionType
from bot.models.user import DiscordIdentity, User
from bot.services.errors import MissingThreadError
from bot.services.matches import match_view, rulings
from bot.services.matches.creation import require_match_capacity
from bot.services.matches.match_view import MatchView
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.tournaments.impartiality import begin_match_action
from bot.services.tournaments.repository import TournamentRepository
from bot.store import damage, users
from bot.store.transaction import Transaction
from engine.core.errors import InvalidInputError, InvalidStateError
from engine.core.game import PUBLIC, Seat


class ProposedAction(NamedTuple):
    """A match action as a moderator requests it. `substitute` may not be stored yet."""

    action_type: MatchActionType
    player_id: int | None = None
    substitute: DiscordIdentity | None = None
    seconds: int = 0
    reason: str = ""
    channel_id: int | None = None
    side: str = ""


class ModerationService:
    def __init__(self, tournament_repository: TournamentRepository) -> None:
        self._tournament_repository = tournament_repository
        self._match_repository = tournament_repository.match_repository
        self._database = tournament_repository.database

    async def get_public_view(self, match_id: int, guild_id: int) -> MatchView:
        record = await self._database.run_query(lambda tx: damage.read_partial_record(tx, match_id))
        if record is None or record.match_channel.guild_id != guild_id:
            raise InvalidInputError("This server has no such match.")
        return match_view.build_current_view(
            await self._match_repository.load_match(match_id), PUBLIC
        )

    async def submit_action(
        self,
        match_id: int,
        guild_id: int,
        identity: DiscordIdentity,
        proposed_action: ProposedAction,
    ) -> bool:
        """Return True if the action was applied, and False if it now awaits consent."""
        await self.get_public_view(match_id, guild_id)
        moderator, substitute = await self._database.run_write(
            lambda tx: upsert_participants(tx, identity, proposed_action)
        )
        async with begin_match_action(self._tournament_repository, match_id) as (
            unit_of_work,
            actions,
        ):
            action = build_action(unit_of_work, moderator, proposed_action, substitute)
            actions.append(action)
            if required_ids := _list_required_consents(unit_of_work, action):
                rulings.request_consent(unit_of_work, action, required_ids)
            else:
                rulings.apply_action(unit_of_work, action, None, substitute)
                if substitute:
                    # Another match can take the last of the capacity before the write.
                    unit_of_work.preconditions.append(
                        lambda tx: require_match_capacity(tx, substitute, "They have")
                    )
        return not required_ids


async def upsert_participants(
    tx: Transaction, identity: DiscordIdentity, proposed_action: ProposedAction
) -> tuple[User, User | None]:
    """Return the author of `proposed_action`, and the user whom it would seat, if any."""
    substitute = proposed_action.substitute and await users.upsert_user(
        tx, proposed_action.substitute
    )
    return await users.upsert_user(tx, identity), substitute and await require_match_capacity(
        tx, substitute, "They have"
    )


def build_action(
    unit_of_work: MatchUnitOfWork,
    moderator: User,
    proposed_action: ProposedAction,
    substitute: User | None,
) -> MatchAction:
    if unit_of_work.record.finished:
        raise InvalidStateError("That match is over.")
    seat = _resolve_seat(unit_of_work, proposed_action.player_id)
    if (
        proposed_action.action_type is MatchActionType.GRANT_TIME
        and not unit_of_work.record.config.pace.is_timed
    ):
        raise InvalidStateError("That match has no clocks.")
    if substitute:
        unit_of_work.match.mode.check_replacement_allowed(unit_of_work.record.config)
    if substitute and seat is not None:
        rulings.require_eligible_substitute(unit_of_work, substitute, seat)
    if substitute and unit_of_work.metadata.thread_lost:
        raise MissingThreadError("The substitute is asked in the thread.")
    replaced = unit_of_work.seats[seat] if substitute and seat is not None else None
    return MatchAction(
        action_type=proposed_action.action_type,
        by=moderator.id,
        seat=seat,
        seconds=proposed_action.seconds,
        reason=proposed_action.reason,
        channel=proposed_action.channel_id,
        side=proposed_action.side,
        substitute=substitute.id if substitute else None,
        former=replaced.user.id if replaced else None,
        on_time=bool(replaced and replaced.clock.timer.is_expired(unit_of_work.now)),
    )


def _resolve_seat(unit_of_work: MatchUnitOfWork, user_id: int | None) -> Seat | None:
    if user_id is None:
        return None
    seat = unit_of_work.match.find_seat(user_id)
    if seat is None:
        raise InvalidInputError("That person does not play in that match.")
    return seat


def _list_required_consents(unit_of_work: MatchUnitOfWork, action: MatchAction) -> set[int]:
    player_ids = {seat.user.id for seat in unit_of_work.seats if not seat.user.computer}
    required_ids = {action.substitute, unit_of_work.match.mode.find_former_approver(action)}
    if action.by in player_ids:
        required_ids |= player_ids
    elif action.by == action.substitute:
        required_ids |= player_ids - {action.former}
    return {user_id for user_id in required_ids if user_id is not None and user_id != action.by}

"""Open seats: finding a compatible one, posting one, and announcing an invitation's expiry."""

from collections.abc import Callable
from typing import NamedTuple

from bot.models.entity_ref import EntityRef
from bot.models.invitation import Invitation, InvitationStatus
from bot.models.match_config import MatchChannel
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.models.user import DiscordIdentity
from bot.services.lobby import POST_UPDATE, LobbyService, MatchProposal
from bot.services.matches.creation import require_match_capacity
from bot.services.matches.repository import MatchRepository
from bot.store import invitations, outbox, server_settings
from bot.store.transaction import Transaction
from engine.competition.time_controls import DAY, HOUR
from engine.core.errors import InvalidStateError

SERVER_PING_INTERVAL_SECONDS = HOUR
HOST_PING_INTERVAL_SECONDS = DAY
MAX_LISTED_SEATS = 25

_EXPIRY_NOTIFICATION = OutboxMessage(MessageKind.NOTIFICATION, 0, 0, 0, in_thread=False)

ChannelPredicate = Callable[[int], bool]
"""Returns whether the user can view the channel with the given id."""


class SeatRequest(NamedTuple):
    invitation: Invitation
    """The user's own seat, which is a draft if there are `compatible_seats`."""
    compatible_seats: list[Invitation]


def is_compatible(requested: Invitation, seat: Invitation) -> bool:
    """Return whether the host of `requested` should be offered `seat`."""
    return (
        seat.config.game == requested.config.game
        and seat.config.pace.is_live == requested.config.pace.is_live
        and (seat.host_side is None or seat.host_side != requested.host_side)
    )


class OpenSeatService:
    def __init__(self, repository: MatchRepository, lobby: LobbyService) -> None:
        self._repository = repository
        self._database = repository.database
        self._lobby = lobby

    async def list_seats(
        self, guild_id: int, user_id: int, can_view: ChannelPredicate
    ) -> list[Invitation]:
        """Return the seats that the user can take, oldest first."""
        return await self._database.run_read(
            lambda tx: self._read_seats(tx, guild_id, user_id, can_view)
        )

    async def request_seat(
        self, identity: DiscordIdentity, proposal: MatchProposal, can_view: ChannelPredicate
    ) -> SeatRequest:
        """Post a seat unless there are compatible ones.

        The search and the post are one transaction, so simultaneous requests find each other.
        """

        async def run_transaction(tx: Transaction) -> SeatRequest:
            invitation = await self._lobby.build_invitation(tx, identity, proposal)
            return await self._post_or_draft(tx, invitation, can_view, 0)

        return await self._database.run_write(run_transaction)

    async def post_draft(
        self, draft_id: int, user_id: int, match_channel: MatchChannel, can_view: ChannelPredicate
    ) -> SeatRequest:
        """Post the user's draft, unless a compatible seat was posted after it."""

        async def run_transaction(tx: Transaction) -> SeatRequest:
            draft = await self._require_draft(tx, draft_id, user_id)
            now = self._repository.clock.get_time()
            invitation = draft._replace(
                status=InvitationStatus.OPEN, match_channel=match_channel, created_at=now
            )
            return await self._post_or_draft(tx, invitation, can_view, draft_id)

        return await self._database.run_write(run_transaction)

    async def expire_due_invitations(self) -> None:
        """Store each due expiry, in the transaction that queues its messages."""
        now = self._repository.clock.get_time()
        if not (
            due_ids := await self._database.run_query(lambda tx: invitations.list_due(tx, now))
        ):
            return

        async def run_transaction(tx: Transaction) -> None:
            for invitation_id in await invitations.list_due(tx, now):
                await invitations.mark_expired(tx, invitation_id)
                if invitation := await self._lobby.find_invitation(tx, invitation_id):
                    messages = [
                        POST_UPDATE,
                        *([] if invitation.rematch_of else [_EXPIRY_NOTIFICATION]),
                    ]
                    owner = EntityRef.for_invitation(invitation_id)
                    await outbox.add_messages(tx, owner, messages, now)

        with self._repository.publish_after_write(list(map(EntityRef.for_invitation, due_ids))):
            await self._database.run_write(run_transaction)

    async def _require_draft(self, tx: Transaction, draft_id: int, user_id: int) -> Invitation:
        draft = await self._lobby.find_invitation(tx, draft_id)
        if not (draft and draft.status is InvitationStatus.DRAFT and draft.host.id == user_id):
            raise InvalidStateError("That seat is already posted, or a newer request replaced it.")
        return draft

    async def _read_seats(
        self,
        tx: Transaction,
        guild_id: int,
        user_id: int,
        can_view: ChannelPredicate,
        include: Callable[[Invitation], bool] = lambda _: True,
    ) -> list[Invitation]:
        seats: list[Invitation] = []
        now = self._repository.clock.get_time()
        settings = await server_settings.get_settings(tx, guild_id)
        for seat_id, host_id, *channel_ids in await invitations.list_open_seats(tx, guild_id, now):
            if host_id == user_id or not all(map(can_view, channel_ids)):
                continue
            seat = await self._lobby.find_invitation(tx, seat_id)
            if seat and settings.offers_game(seat.config.game) and include(seat):
                seats.append(seat)
            if len(seats) == MAX_LISTED_SEATS:
                break
        return seats

    async def _post_or_draft(
        self, tx: Transaction, invitation: Invitation, can_view: ChannelPredicate, declined_id: int
    ) -> SeatRequest:
        """The host has declined every seat up to `declined_id`, so those are not offered again."""
        host = await require_match_capacity(tx, invitation.host, "You have")
        seats = await self._read_seats(
            tx,
            invitation.match_channel.guild_id,
            host.id,
            can_view,
            lambda seat: seat.id > declined_id and is_compatible(invitation, seat),
        )
        await invitations.delete_drafts(tx, host.id)
        if not seats:
            invitation = invitation._replace(pinged_role_id=await _choose_role(tx, invitation))
            return SeatRequest(await self._lobby.add_invitation(tx, invitation), [])
        draft = invitation._replace(status=InvitationStatus.DRAFT)
        seats.sort(key=lambda seat: seat.config != invitation.config)
        return SeatRequest(await invitations.add_invitation(tx, draft), seats)


async def _choose_role(tx: Transaction, seat: Invitation) -> int | None:
    """Return the server's seat role, or None if it has none or a ping would exceed a rate limit."""
    guild_id, now = seat.match_channel.guild_id, seat.created_at
    role_id = (await server_settings.get_settings(tx, guild_id)).seat_role_id
    pings = await invitations.list_role_pings(tx, guild_id, now - HOST_PING_INTERVAL_SECONDS)
    is_limited = any(
        host_id == seat.host.id or time > now - SERVER_PING_INTERVAL_SECONDS
        for host_id, time in pings
    )
    # The role with the server's id is @everyone.
    return None if is_limited or role_id == guild_id else role_id

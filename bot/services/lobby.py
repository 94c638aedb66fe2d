"""Turns invitations into matches. Each step is one transaction, so two clicks make one match."""

import logging
import secrets
from collections.abc import Callable
from typing import NamedTuple

from bot.models.entity_ref import EntityRef
from bot.models.invitation import Invitation, InvitationStatus
from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.match_metadata import Notification, NotificationType
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.models.user import DiscordIdentity, User
from bot.services.catalogue import PackFile
from bot.services.errors import (
    InvitationNotFoundError,
    NotInvitedError,
    OpenInvitationLimitError,
    RematchNotAllowedError,
    RematchStartedError,
    SelfInvitationError,
)
from bot.services.matches.creation import require_match_capacity, start_match
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.repository import MatchRepository
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.rate_limiter import RateLimiter
from bot.services.server_settings import check_game_offered
from bot.store import invitations, outbox, packs, users
from bot.store.errors import is_transient
from bot.store.transaction import Operation, Transaction
from engine.competition.time_controls import DAY, HOUR
from engine.core.errors import (
    AuthorizationError,
)
from engine.core.game import AnyGame
from engine.core.random_source import SeededRandomSource

INVITATION_TTL_SECONDS = 7 * DAY
LIVE_SEAT_TTL_SECONDS = HOUR
"""A live match starts its clocks at once, so the host of its open seat must still be present."""
MAX_OPEN_INVITATIONS = 5
MAX_INVITATIONS_PER_HOUR = 10

POST_UPDATE = OutboxMessage(MessageKind.POST_UPDATE, None, 0, 0)

logger = logging.getLogger(__name__)

SeedGenerator = Callable[[], bytes]


def generate_secret_seed() -> bytes:
    return secrets.token_bytes(32)


class MatchProposal(NamedTuple):
    config: MatchConfig
    pack: PackFile
    match_channel: MatchChannel
    guest: DiscordIdentity | None = None
    host_side: str | None = None
    """None means a random side."""
    computer_level: str | None = None
    post_channel_id: int | None = None


class LobbyService:
    def __init__(self, repository: MatchRepository, generate_seed: SeedGenerator) -> None:
        self._repository = repository
        self._generate_seed = generate_seed
        # Keyed by Discord id, so that an erasure does not reset the limit.
        self._rate_limiter = RateLimiter(
            repository.clock,
            MAX_INVITATIONS_PER_HOUR,
            HOUR,
            "The limit is {max_count} invitations an hour.",
        )
        self._reported_ids: set[int] = set()

    async def create_invitation(
        self, identity: DiscordIdentity, proposal: MatchProposal
    ) -> Invitation:
        if proposal.guest and proposal.guest.discord_id == identity.discord_id:
            raise SelfInvitationError("You cannot invite yourself.")

        async def run_transaction(tx: Transaction) -> Invitation:
            invitation = await self.build_invitation(tx, identity, proposal)
            return await self.add_invitation(tx, invitation)

        return await self._write_and_notify(run_transaction)

    async def build_invitation(
        self, tx: Transaction, identity: DiscordIdentity, proposal: MatchProposal
    ) -> Invitation:
        """Store the users and the pack of `proposal`, and return its unsaved invitation."""
        config, pack, match_channel, guest, side, level, post_channel_id = proposal
        host, pack_id = await users.upsert_user(tx, identity), await packs.pin_pack(tx, pack.source)
        invitee = await users.upsert_user(tx, guest) if guest else None
        if level:
            invitee = await users.get_or_create_computer(tx, level)
        else:
            invitee = select_mode(pack.game, config.options).choose_guest(host, invitee)
        now = self._repository.clock.get_time()
        invitation = Invitation(config, pack_id, host, invitee, side, match_channel, None, now)
        return invitation._replace(post_channel_id=post_channel_id)

    async def start_without_invitation(
        self, identity: DiscordIdentity, proposal: MatchProposal
    ) -> int:
        """Start a solo or team match, which needs no acceptance, and return its id."""

        async def run_transaction(tx: Transaction) -> int:
            host = await self.admit_host(tx, identity, proposal.match_channel, proposal.pack.game)
            pack, seed = await packs.pin_pack(tx, proposal.pack.source), self._generate_seed()
            mode = select_mode(proposal.pack.game, proposal.config.options)
            players = await mode.list_initial_players(
                host, lambda: users.get_or_create_computer(tx)
            )
            return await start_match(
                tx, self._repository, proposal.config, pack, seed, proposal.match_channel, players
            )

        match_id = await self._repository.database.run_write(run_transaction)
        self._repository.notify_listeners(match_id)
        return match_id

    async def admit_host(
        self, tx: Transaction, identity: DiscordIdentity, match_channel: MatchChannel, game: AnyGame
    ) -> User:
        """Return the user who starts a match without an invitation, or raise a `UserError`.

        The match counts towards their hourly limit.
        """
        await check_game_offered(tx, match_channel.guild_id, game)
        host = await require_match_capacity(tx, await users.upsert_user(tx, identity), "You have")
        self._rate_limiter.consume_capacity(identity.discord_id)
        return host

    async def get_invitation(self, invitation_id: int) -> Invitation:
        return await self._repository.database.run_read(
            lambda tx: self._read_invitation(tx, invitation_id)
        )

    async def find_rematch_id(self, match_id: int) -> int | None:
        latest = await self._repository.database.run_read(
            lambda tx: self._find_latest_rematch(tx, match_id)
        )
        return latest.match_id if latest else None

    async def accept_invitation(
        self,
        invitation_id: int,
        identity: DiscordIdentity,
        starter_message_id: int | None,
        *,
        updates_post: bool = False,
    ) -> Invitation:
        """Start the match. An invitation that is no longer open is returned unchanged.

        `updates_post` queues an edit of the invitation's post, for a caller that cannot make it.
        """

        async def run_transaction(tx: Transaction) -> Invitation:
            invitation = await self._read_invitation(tx, invitation_id)
            if updates_post and invitation.status is InvitationStatus.OPEN:
                await self._queue_post_update(tx, invitation)
            return await self._accept_invitation(tx, invitation, identity, starter_message_id)

        with self._repository.publish_after_write([EntityRef.for_invitation(invitation_id)]):
            return await self._write_and_notify(run_transaction)

    async def cancel_invitation(self, invitation_id: int, user_id: int) -> Invitation:
        """Decline as the guest, or withdraw as the host."""

        async def run_transaction(tx: Transaction) -> Invitation:
            invitation = await self._read_invitation(tx, invitation_id)
            if invitation.status is not InvitationStatus.OPEN:
                return invitation
            if user_id == invitation.host.id:
                return await invitations.update_invitation(
                    tx, invitation._replace(status=InvitationStatus.WITHDRAWN)
                )
            if invitation.guest and user_id == invitation.guest.id:
                return await invitations.update_invitation(
                    tx, invitation._replace(status=InvitationStatus.DECLINED)
                )
            raise AuthorizationError("This is not your invitation to call off.")

        return await self._repository.database.run_write(run_transaction)

    async def list_open_invitations(self, user_id: int) -> list[Invitation]:
        return await self._repository.database.run_read(
            lambda tx: self._read_open_invitations(tx, user_id)
        )

    async def withdraw_all(self, user_id: int) -> None:
        owners: list[EntityRef] = []

        async def run_transaction(tx: Transaction) -> None:
            for invitation in await self._read_open_invitations(tx, user_id):
                await invitations.update_invitation(
                    tx, invitation._replace(status=InvitationStatus.WITHDRAWN)
                )
                await self._queue_post_update(tx, invitation)
                owners.append(EntityRef.for_invitation(invitation.id))

        with self._repository.publish_after_write(owners):
            await self._repository.database.run_write(run_transaction)

    async def _queue_post_update(self, tx: Transaction, invitation: Invitation) -> None:
        owner, now = EntityRef.for_invitation(invitation.id), self._repository.clock.get_time()
        await outbox.add_messages(tx, owner, [POST_UPDATE], now)

    async def request_rematch(
        self,
        match_id: int,
        identity: DiscordIdentity,
        match_channel: MatchChannel,
        *,
        post_channel_id: int | None = None,
        notifies_guest: bool = False,
    ) -> Invitation:
        """Offer the same configuration with sides swapped, or accept the opponent's offer.

        `notifies_guest` queues a notification of a new offer, for a caller that cannot post it.
        """

        async def run_transaction(tx: Transaction) -> Invitation:
            match = await self._repository.read_match(tx, match_id)
            record, seat = match.record, match.find_seat(match.get_user_id(identity))
            guest_seat = None if seat is None else match.mode.find_rematch_seat(seat)
            if guest_seat is None or not record.finished:
                raise RematchNotAllowedError("Only the two players can ask for a rematch.")
            offer = (
                self._apply_expiry(latest)
                if (latest := await self._find_latest_rematch(tx, match_id))
                else None
            )
            if offer and offer.status is InvitationStatus.ACCEPTED:
                raise RematchStartedError("The rematch has already begun.")
            if offer and offer.status is InvitationStatus.OPEN:
                return await self._accept_invitation(tx, offer, identity, None)
            host, guest = await users.upsert_user(tx, identity), record.seats[guest_seat].user
            await require_match_capacity(tx, guest, "Your opponent has")
            side = match.game.get_side(match.history.state, guest_seat)
            now = self._repository.clock.get_time()
            casual_config = record.config.with_changes(tournament=None, title="")
            offer = Invitation(
                casual_config, record.pack_id, host, guest, side, match_channel, match_id, now
            )
            offer = await self.add_invitation(tx, offer._replace(post_channel_id=post_channel_id))
            if notifies_guest and offer.status is InvitationStatus.OPEN:
                unit_of_work = MatchUnitOfWork(match)
                unit_of_work.notify_seat(
                    guest_seat,
                    Notification(notification_type=NotificationType.REMATCH_OFFERED, seat=seat),
                )
                await unit_of_work.save_changes(tx)
            return offer

        with self._repository.publish_after_write([EntityRef.for_match(match_id)]):
            return await self._write_and_notify(run_transaction)

    async def _write_and_notify(self, operation: Operation[Invitation]) -> Invitation:
        invitation = await self._repository.database.run_write(operation)
        if invitation.match_id is not None:
            self._repository.notify_listeners(invitation.match_id)
        return invitation

    async def find_invitation(self, tx: Transaction, invitation_id: int) -> Invitation | None:
        """Return the invitation, or None if it is missing or damaged. Damage is logged once."""
        try:
            invitation = await invitations.get_invitation(tx, invitation_id)
            if invitation and invitation.config.game not in self._repository.catalogue.games:
                raise LookupError(f"Game {invitation.config.game!r} is not in the catalogue.")
        except Exception as error:
            if is_transient(error):
                raise
            if invitation_id not in self._reported_ids:
                self._reported_ids.add(invitation_id)
                logger.exception("Invitation %d is damaged", invitation_id)
            return None
        return invitation

    async def _find_latest_rematch(self, tx: Transaction, match_id: int) -> Invitation | None:
        invitation_id = await invitations.find_latest_rematch_id(tx, match_id)
        return None if invitation_id is None else await self.find_invitation(tx, invitation_id)

    async def _read_invitation(self, tx: Transaction, invitation_id: int) -> Invitation:
        invitation = await self.find_invitation(tx, invitation_id)
        if invitation is None:
            raise InvitationNotFoundError("That invitation is not in this bot's records.")
        return self._apply_expiry(invitation)

    def _apply_expiry(self, invitation: Invitation) -> Invitation:
        is_expired = self._repository.clock.get_time() >= invitation.expires_at
        if is_expired and invitation.status is InvitationStatus.OPEN:
            return invitation._replace(status=InvitationStatus.EXPIRED)
        return invitation

    async def _read_open_invitations(self, tx: Transaction, user_id: int) -> list[Invitation]:
        ids = await invitations.list_ids_created_since(
            tx, user_id, self._repository.clock.get_time() - INVITATION_TTL_SECONDS
        )
        recent = [await self.find_invitation(tx, invitation_id) for invitation_id in ids]
        return [
            invitation
            for invitation in recent
            if invitation and self._apply_expiry(invitation).status is InvitationStatus.OPEN
        ]

    async def add_invitation(self, tx: Transaction, invitation: Invitation) -> Invitation:
        discord_id = invitation.host.discord_id
        assert discord_id is not None
        game = self._repository.catalogue.games[invitation.config.game]
        await check_game_offered(tx, invitation.match_channel.guild_id, game)
        if len(await self._read_open_invitations(tx, invitation.host.id)) >= MAX_OPEN_INVITATIONS:
            raise OpenInvitationLimitError(
                f"You have {MAX_OPEN_INVITATIONS} open invitations, which is the limit."
            )
        await require_match_capacity(tx, invitation.host, "You have")
        self._rate_limiter.consume_capacity(discord_id)
        is_live_seat = invitation.guest is None and invitation.config.pace.is_live
        ttl_seconds = LIVE_SEAT_TTL_SECONDS if is_live_seat else INVITATION_TTL_SECONDS
        invitation = invitation._replace(expires_at=invitation.created_at + ttl_seconds)
        invitation, guest = await invitations.add_invitation(tx, invitation), invitation.guest
        if guest and (guest.computer or guest.id == invitation.host.id):
            return await self._start_invited_match(tx, invitation, guest, None)
        return invitation

    async def _accept_invitation(
        self,
        tx: Transaction,
        invitation: Invitation,
        identity: DiscordIdentity,
        starter_message_id: int | None,
    ) -> Invitation:
        if invitation.status is not InvitationStatus.OPEN:
            return invitation
        if identity.discord_id == invitation.host.discord_id:
            raise AuthorizationError("This is your own invitation. It is waiting for an opponent.")
        if invitation.guest and identity.discord_id != invitation.guest.discord_id:
            raise NotInvitedError("This challenge is for someone else.")
        guest = await users.upsert_user(tx, identity)
        await require_match_capacity(tx, guest, "You have")
        await require_match_capacity(tx, invitation.host, "Your opponent has")
        return await self._start_invited_match(tx, invitation, guest, starter_message_id)

    async def _start_invited_match(
        self, tx: Transaction, invitation: Invitation, guest: User, starter_message_id: int | None
    ) -> Invitation:
        config, seed = invitation.config, self._generate_seed()
        game = self._repository.catalogue.games[config.game]
        await check_game_offered(tx, invitation.match_channel.guild_id, game)
        if invitation.host_side is None:
            host_seat = SeededRandomSource(seed).draw_index("seats", 0, 2)
        else:
            host_seat = game.sides.index(invitation.host_side)
        players = [guest]
        players.insert(host_seat, invitation.host)
        match_channel = invitation.match_channel._replace(starter_message_id=starter_message_id)
        match_id = await start_match(
            tx, self._repository, config, invitation.pack_id, seed, match_channel, players
        )
        accepted = invitation._replace(
            status=InvitationStatus.ACCEPTED, guest=guest, match_id=match_id
        )
        return await invitations.update_invitation(tx, accepted)

"""Challenges and open seats."""

from bot.models.invitation import Invitation, InvitationStatus
from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import User
from bot.store import users
from bot.store.names import read_labels
from bot.store.transaction import Transaction


async def add_invitation(tx: Transaction, invitation: Invitation) -> Invitation:
    row_id = await tx.insert_row(
        "INSERT INTO invitations (terms, pack, host, guest, host_side, guild, channel, thread, "
        "rematch_of, created, status, expires, post_channel, pinged_role) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            invitation.config.to_json(),
            invitation.pack_id,
            invitation.host.id,
            invitation.guest and invitation.guest.id,
            invitation.host_side,
            invitation.match_channel.guild_id,
            invitation.match_channel.channel_id,
            invitation.match_channel.thread_id,
            invitation.rematch_of,
            invitation.created_at,
            invitation.status,
            invitation.expires_at,
            invitation.post_channel_id,
            invitation.pinged_role_id,
        ),
    )
    return await _label_parties(tx, invitation._replace(id=row_id))


async def get_invitation(tx: Transaction, invitation_id: int) -> Invitation | None:
    row = await tx.fetch_optional(
        "SELECT terms, pack, host, guest, host_side, guild, channel, thread, rematch_of, created, "
        "status, match, expires, post_channel, pinged_role FROM invitations WHERE id = ?",
        (invitation_id,),
    )
    if row is None:
        return None
    labelled = await _read_parties(tx, row["guild"], row["host"], row["guest"])
    return Invitation(
        config=MatchConfig.from_json(row["terms"]),
        pack_id=row["pack"],
        host=labelled[row["host"]],
        guest=labelled.get(row["guest"]),
        host_side=row["host_side"],
        match_channel=MatchChannel(row["guild"], row["channel"], thread_id=row["thread"]),
        rematch_of=row["rematch_of"],
        created_at=row["created"],
        id=invitation_id,
        status=InvitationStatus(row["status"]),
        match_id=row["match"],
        expires_at=row["expires"],
        post_channel_id=row["post_channel"],
        pinged_role_id=row["pinged_role"],
    )


async def update_invitation(tx: Transaction, invitation: Invitation) -> Invitation:
    await tx.execute(
        "UPDATE invitations SET status = ?, guest = ?, match = ? WHERE id = ?",
        (
            invitation.status,
            invitation.guest and invitation.guest.id,
            invitation.match_id,
            invitation.id,
        ),
    )
    return await _label_parties(tx, invitation)


async def find_latest_rematch_id(tx: Transaction, match_id: int) -> int | None:
    invitation_id: int | None = await tx.fetch_value(
        "SELECT max(id) FROM invitations WHERE rematch_of = ?", (match_id,)
    )
    return invitation_id


async def list_ids_created_since(tx: Transaction, user_id: int, since: float) -> list[int]:
    return await tx.fetch_column(
        "SELECT id FROM invitations WHERE host = ? AND created > ? ORDER BY created",
        (user_id, since),
    )


async def list_open_seats(
    tx: Transaction, guild_id: int, now: float
) -> list[tuple[int, int, int, int]]:
    """Return each unexpired open seat's id, host, match channel and post channel, oldest first."""
    rows = await tx.fetch_all(
        "SELECT id, host, channel, ifnull(post_channel, channel) "
        "FROM invitations INDEXED BY open_invitations "
        "WHERE guild = ? AND status = 'open' AND guest IS NULL AND expires > ? ORDER BY id",
        (guild_id, now),
    )
    return list(map(tuple, rows))


async def list_due(tx: Transaction, now: float) -> list[int]:
    """Return the ids of the invitations that have expired, but are stored as open."""
    query = "SELECT id FROM invitations WHERE status = 'open' AND expires <= ?"
    return await tx.fetch_column(query, (now,))


async def mark_expired(tx: Transaction, invitation_id: int) -> None:
    await tx.execute("UPDATE invitations SET status = 'expired' WHERE id = ?", (invitation_id,))


async def list_role_pings(tx: Transaction, guild_id: int, since: float) -> list[tuple[int, float]]:
    """Return the host's id and the Unix time of each seat that pinged a role after `since`."""
    rows = await tx.fetch_all(
        "SELECT host, created FROM invitations "
        "WHERE guild = ? AND created > ? AND pinged_role IS NOT NULL",
        (guild_id, since),
    )
    return [(row["host"], row["created"]) for row in rows]


async def delete_drafts(tx: Transaction, user_id: int) -> None:
    await tx.execute("DELETE FROM invitations WHERE host = ? AND status = 'draft'", (user_id,))


async def withdraw_all(tx: Transaction, user_id: int) -> None:
    await tx.execute(
        "UPDATE invitations SET status = 'withdrawn' WHERE status = 'open' AND ? IN (host, guest)",
        (user_id,),
    )


async def _read_parties(tx: Transaction, guild_id: int, *ids: int | None) -> dict[int, User]:
    return await read_labels(tx, guild_id, (await users.get_users(tx, filter(None, ids))).values())


async def _label_parties(tx: Transaction, invitation: Invitation) -> Invitation:
    host, guest = invitation.host, invitation.guest
    labelled = await _read_parties(
        tx, invitation.match_channel.guild_id, host.id, guest.id if guest else None
    )
    return invitation._replace(host=labelled[host.id], guest=guest and labelled[guest.id])

"""Display names: renames, and the labels that distinguish people with equal names."""

import re
from collections import defaultdict
from collections.abc import Iterable

from bot.models.user import DiscordIdentity, User
from bot.store import users
from bot.store.name_keys import build_name_key
from bot.store.transaction import Transaction
from bot.store.users import FORGOTTEN_NAME

IS_FORGOTTEN = "discord_id IS NULL AND +computer IS NULL"
"""An SQL condition on `people`. The `+` keeps SQLite from using the index on `computer`."""
HAS_PLAYED_IN_GUILD = (
    "EXISTS (SELECT 1 FROM seats CROSS JOIN matches ON matches.id = seats.match "
    "WHERE seats.person = people.id AND matches.guild = {guild})"
)
_LABEL_LIKE_KEY = re.compile(rf"\(\d+\)$|^{build_name_key(FORGOTTEN_NAME)}")


async def rename_person(tx: Transaction, identity: DiscordIdentity) -> None:
    """Update the stored name. An unknown or forgotten `identity` is not inserted."""
    await tx.execute(
        "UPDATE people SET name = ?, name_key = ? WHERE discord_id = ?",
        (identity.name, build_name_key(identity.name), identity.discord_id),
    )


async def find_namesakes(tx: Transaction, guild_id: int, group: Iterable[User]) -> list[User]:
    """Return the players of `guild_id` whose name equals one in `group`."""
    group = list(group)
    keys = list({build_name_key(user.name) for user in group})
    conditions = [(f"name_key IN ({', '.join('?' * len(keys))})", keys)]
    if any(user.is_forgotten for user in group):
        conditions.append((IS_FORGOTTEN, []))
    has_played = HAS_PLAYED_IN_GUILD.format(guild="?")
    return [
        users.build_user(row)
        for condition, parameters in conditions
        for row in await tx.fetch_all(
            f"SELECT {users.COLUMNS} FROM people WHERE {condition} AND {has_played}",
            (*parameters, guild_id),
        )
    ]


def label_people(group: Iterable[User], namesakes: Iterable[User] = ()) -> dict[int, User]:
    """Return `group` by id, each with a name that is unique in `group` and `namesakes`."""
    group = list(group)
    by_key: dict[str, dict[int, User]] = defaultdict(dict)
    for user in (*namesakes, *group):
        by_key[build_name_key(user.name)][user.id] = user
    return {
        user.id: user._replace(name=_build_label(user, by_key[build_name_key(user.name)]))
        for user in group
    }


async def read_labels(tx: Transaction, guild_id: int, group: Iterable[User]) -> dict[int, User]:
    """Return `group` by id, as labelled in `guild_id`."""
    group = list(group)
    return label_people(group, await find_namesakes(tx, guild_id, group))


def _build_label(user: User, namesakes: dict[int, User]) -> str:
    if user.computer:
        return user.name
    if user.is_forgotten:
        # An ordinal, because the id may have been posted beside the erased name.
        ids = sorted(id for id, other in namesakes.items() if other.is_forgotten)
        return f"{FORGOTTEN_NAME} {ids.index(user.id) + 1}" if len(ids) > 1 else FORGOTTEN_NAME
    key = build_name_key(user.name)
    name = user.name if key else "A player"
    # A name that imitates a label is numbered too, so it never equals someone else's.
    is_ambiguous = len(namesakes) > 1 or not key or _LABEL_LIKE_KEY.search(key)
    return f"{name} ({user.id})" if is_ambiguous else name

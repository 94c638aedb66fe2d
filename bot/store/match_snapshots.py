"""Reads everything that loading a match needs with one query, which returns one row.

Each query is a round trip to another thread, and each row releases and reacquires the GIL.
"""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from bot.models.match_config import NO_SERVER, MatchConfig
from bot.models.match_metadata import MatchMetadata, SeatClock
from bot.models.match_record import MatchRecord, SeatRecord
from bot.models.user import User
from bot.store import log, matches, names, users
from bot.store.transaction import Transaction


class MatchSnapshot(NamedTuple):
    record: MatchRecord
    log_rows: list[log.LogRow]
    pack_source: str | None
    """None if the caller has a cached history, which includes the pack."""
    former_holders: list[User]
    namesakes: list[User]
    """The server's players whose name equals a present or former holder's."""


def _build_json_array(*columns: str) -> str:
    pairs = ", ".join(f"'{column}', {column}" for column in columns)
    return f"CAST(json_group_array(json_object({pairs})) AS BLOB)"


_SEAT_COLUMNS = (
    "revision",
    "awaiting",
    "draft",
    "heard",
    "asks",
    "standing",
    "clock",
    "staff_plan",
)
_USERS_JSON = _build_json_array(*users.COLUMN_NAMES)
_FORMER_IDS = (
    "SELECT json_extract(value, '$.former') "
    "FROM json_each(iif(json_valid(own.conduct), own.conduct, '{}'), '$.replacements')"
)
_HOLDERS = (
    f"FROM (SELECT person FROM seats WHERE match = own.id UNION ALL {_FORMER_IDS}) "
    "CROSS JOIN people AS holder ON holder.id = person"
)
_HAS_PLAYED = names.HAS_PLAYED_IN_GUILD.format(guild="own.guild")
_QUERY = f"""
    SELECT terms, pack, rules_version, seed, finished, posted, conduct, damaged,
        guild, channel, anchor, thread,
        iif(:with_pack, (SELECT source FROM packs WHERE packs.id = own.pack), NULL) AS pack_source,
        (
            SELECT {_build_json_array("seat", *_SEAT_COLUMNS, *users.COLUMN_NAMES)}
            FROM seats JOIN people ON people.id = person WHERE match = own.id
        ) AS seats,
        (
            SELECT {_build_json_array("sequence", "seat", "source", "orders", "events")}
            FROM log WHERE match = own.id AND sequence >= :since
        ) AS log,
        (SELECT {_USERS_JSON} FROM people WHERE id IN ({_FORMER_IDS})) AS former_holders,
        iif(guild = {NO_SERVER}, '[]', (
            SELECT {_USERS_JSON} FROM people
            WHERE name_key IN (SELECT holder.name_key {_HOLDERS}) AND {_HAS_PLAYED}
        )) AS namesakes,
        iif(guild != {NO_SERVER} AND EXISTS (
            SELECT 1 {_HOLDERS} WHERE holder.discord_id IS NULL AND holder.computer IS NULL
        ), (
            SELECT {_USERS_JSON} FROM people WHERE {names.IS_FORGOTTEN} AND {_HAS_PLAYED}
        ), '[]') AS forgotten_namesakes
    FROM matches AS own WHERE id = :id
"""
_OBJECT_DECODER = msgspec.json.Decoder(list[dict[str, Any]])
_LOG_DECODER = msgspec.json.Decoder(list[log.LogRow])


async def read_snapshot(
    tx: Transaction, match_id: int, cached_length: int | None = None
) -> MatchSnapshot | None:
    """Return the match, without the first `cached_length` entries of its log."""
    since = cached_length or 0
    # The id is bound as text, because a typed number can be too large for SQLite.
    parameters = {"id": str(match_id), "since": since, "with_pack": cached_length is None}
    if (row := await tx.fetch_optional(_QUERY, parameters)) is None:
        return None
    # SQLite does not define the order of an aggregate's input.
    seat_rows = sorted(_OBJECT_DECODER.decode(row["seats"]), key=lambda seat: seat["seat"])
    log_rows = sorted(_LOG_DECODER.decode(row["log"]), key=attrgetter("sequence"))
    if log_rows and (last_sequence := log_rows[-1].sequence) != since + len(log_rows) - 1:
        raise LookupError(f"The log of match {match_id} has a gap before entry {last_sequence}.")
    record = MatchRecord(
        id=match_id,
        config=MatchConfig.from_json(row["terms"]),
        pack_id=row["pack"],
        rules_version=row["rules_version"],
        seed=row["seed"],
        match_channel=matches.build_match_channel(row),
        seats=tuple(map(_build_seat, seat_rows)),
        finished=bool(row["finished"]),
        posted_entry_count=row["posted"],
        metadata=MatchMetadata.from_json(row["conduct"]),
        damaged=bool(row["damaged"]),
    )
    return MatchSnapshot(
        record,
        log_rows,
        row["pack_source"],
        _decode_users(row["former_holders"]),
        _decode_users(row["namesakes"]) + _decode_users(row["forgotten_namesakes"]),
    )


def _build_seat(row: Mapping[str, Any]) -> SeatRecord:
    return SeatRecord(
        user=users.build_user(row),
        revision=row["revision"],
        awaiting=row["awaiting"],
        draft=row["draft"],
        notified_entry_count=row["heard"],
        is_manual=row["asks"],
        standing=row["standing"],
        clock=SeatClock.from_json(row["clock"]),
        staff_plan=row["staff_plan"],
    )


def _decode_users(content: bytes | str) -> list[User]:
    return list(map(users.build_user, _OBJECT_DECODER.decode(content)))

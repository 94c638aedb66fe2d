"""Keyed hashes that recognize a forgotten user in one running match or tournament.

Each row has its own random key, so rows cannot be linked. Triggers delete a scope's rows when it
ends.
"""

import hmac
import secrets
from functools import reduce

from bot.models.entity_ref import EntityRef
from bot.store import tournaments
from bot.store.transaction import Transaction
from engine.competition import tournament as rules

# `json_valid` and the element type checks keep a corrupt row from failing the erasure.
_MATCH_QUERY = """
    SELECT match FROM seats WHERE person = ?1 AND finished = 0 UNION
    SELECT matches.id
    FROM matches, json_each(iif(json_valid(conduct), conduct, '{}'), '$.past_holders') AS item
    WHERE NOT finished AND iif(item.type = 'array', json_extract(value, '$[0]'), NULL) = ?1
"""
_TOURNAMENT_QUERY = """
    SELECT id FROM tournaments WHERE NOT over AND (
        EXISTS (
            SELECT 1 FROM json_each(iif(json_valid(schedule), schedule, '{}'), '$.arbiters')
            WHERE value = ?1
        ) OR EXISTS (
            SELECT 1 FROM tournament_log, json_each(iif(json_valid(events), events, '[]')) AS item
            WHERE tournament = tournaments.id
            AND iif(item.type = 'array', json_extract(value, '$[1].player'), NULL) = ?1
        )
    )
"""


async def add_hashes(tx: Transaction, person_id: int, discord_id: int) -> None:
    """Store a hash of `discord_id` for each scope that restricts `person_id`."""
    scopes = list(map(EntityRef.for_match, await tx.fetch_column(_MATCH_QUERY, (person_id,))))
    for tournament_id in await tx.fetch_column(_TOURNAMENT_QUERY, (person_id,)):
        if await _is_entry_restricted(tx, tournament_id, person_id):
            scopes.append(EntityRef.for_tournament(tournament_id))
    for scope in scopes:
        key = secrets.token_bytes(32)
        await tx.execute(
            "REPLACE INTO identity_hashes (scope_type, scope, person, key, digest) "
            "VALUES (?, ?, ?, ?, ?)",
            (scope.type, scope.id, person_id, key, _compute_digest(key, discord_id)),
        )


async def find_former_ids(tx: Transaction, scope: EntityRef, discord_id: int | None) -> set[int]:
    """Return the erased person ids that `discord_id` had in `scope`."""
    if discord_id is None:
        return set()
    rows = await tx.fetch_all(
        "SELECT person, key, digest FROM identity_hashes WHERE scope_type = ? AND scope = ?",
        (scope.type, scope.id),
    )
    return {
        row["person"] for row in rows if row["digest"] == _compute_digest(row["key"], discord_id)
    }


def _compute_digest(key: bytes, discord_id: int) -> bytes:
    return hmac.digest(key, str(discord_id).encode(), "sha256")


async def _is_entry_restricted(tx: Transaction, tournament_id: int, person_id: int) -> bool:
    try:
        record = await tournaments.get_tournament(tx, tournament_id)
        assert record is not None
        entries = await tournaments.read_log(tx, tournament_id, 0)
        events = (event for entry in entries for event in rules.EVENTS.decode_items(entry))
        state = reduce(rules.apply_event, events, rules.create_tournament(record.config.rules))
    except Exception:
        return True  # A corrupt tournament must not fail the erasure.
    has_record = state.phase is rules.TournamentPhase.RUNNING and person_id in state.entrants
    is_barred = person_id in state.barred or person_id in record.schedule.arbiters
    return rules.is_accepting_entries(state) and (has_record or is_barred)

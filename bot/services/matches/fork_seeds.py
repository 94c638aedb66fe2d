"""The seeds of a fork, whose inherited log entries were drawn from earlier matches' seeds."""

import hashlib
from collections.abc import Iterable

from bot.models.match_metadata import InheritedSeed
from bot.models.match_record import MatchRecord

SECRET_BYTE_COUNT = 16


def list_inherited_seeds(source: MatchRecord, entry_count: int) -> tuple[InheritedSeed, ...]:
    """Return the seeds of the first `entry_count` log entries of `source`, in order."""
    origin = source.metadata.origin
    seeds: list[InheritedSeed] = []
    for inherited in origin.seeds if origin else ():
        if inherited.entry_count >= entry_count:
            return (*seeds, inherited.with_changes(entry_count=entry_count))
        seeds.append(inherited)
    return (*seeds, InheritedSeed(seed=source.seed.hex(), entry_count=entry_count))


def bind_seed(seed: bytes, inherited_seeds: Iterable[InheritedSeed]) -> bytes:
    """Return `seed` with its second half replaced by a hash of its first and `inherited_seeds`.

    The hash that is posted at the start then commits to the inherited seeds too. Otherwise a
    forged export could declare any entry as inherited, from a seed of the forger's choice.
    """
    secret = seed[:SECRET_BYTE_COUNT]
    description = "".join(f"{it.seed}:{it.entry_count};" for it in inherited_seeds)
    return secret + hashlib.sha256(secret + description.encode()).digest()[SECRET_BYTE_COUNT:]

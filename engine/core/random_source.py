"""Randomness that is determined by a secret seed, so that it can be verified afterwards."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

_SHA256_BLOCK_SIZE = 64
# Translation tables that XOR each byte with HMAC's ipad and opad.
_INNER_PAD = bytes(byte ^ 0x36 for byte in range(256))
_OUTER_PAD = bytes(byte ^ 0x5C for byte in range(256))


class RandomSource(Protocol):
    def draw_index(self, stream: str, counter: int, option_count: int) -> int:
        """Return an index below `option_count`, determined by `stream` and `counter`."""


@dataclass(frozen=True, slots=True)
class SeededRandomSource:
    """Draws from HMAC-SHA-256, so that using one stream never changes another's draws."""

    seed: bytes = field(repr=False)

    def draw_index(self, stream: str, counter: int, option_count: int) -> int:
        inner, outer = _hash_padded_keys(self.seed)
        inner, outer = inner.copy(), outer.copy()
        inner.update(f"{stream}:{counter}".encode())
        outer.update(inner.digest())
        return int.from_bytes(outer.digest()) % option_count


@lru_cache(maxsize=16)
def _hash_padded_keys(key: bytes) -> tuple[hashlib._Hash, hashlib._Hash]:
    """Return the inner and outer hash states of HMAC-SHA-256 for `key` (RFC 2104, section 4).

    Copying them takes less than half the time of `hmac.digest` or of copying an `hmac.HMAC`.
    """
    if len(key) > _SHA256_BLOCK_SIZE:
        key = hashlib.sha256(key).digest()
    key = key.ljust(_SHA256_BLOCK_SIZE, b"\0")
    return hashlib.sha256(key.translate(_INNER_PAD)), hashlib.sha256(key.translate(_OUTER_PAD))


def compute_seed_hash(seed: bytes) -> str:
    """Return the hash that is published before play, and commits the host to `seed`."""
    return hashlib.sha256(seed).hexdigest()

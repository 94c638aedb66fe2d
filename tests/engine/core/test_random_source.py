import hmac
from collections import Counter

import pytest

from engine.core.random_source import SeededRandomSource, compute_seed_hash


def draw_indexes(seed, stream):
    return [SeededRandomSource(seed).draw_index(stream, counter, 10) for counter in range(12)]


def test_draws_for_a_seed_are_stable():
    # Stored matches are audited against these draws. Computed with `openssl dgst -hmac`.
    assert draw_indexes(b"seed", "axis/cards") == [6, 1, 4, 7, 7, 3, 1, 8, 0, 9, 1, 2]


@pytest.mark.parametrize("seed_length", [0, 1, 32, 64, 65, 200])
def test_draw_is_hmac_sha_256_of_stream_and_counter(seed_length):
    seed = bytes(range(seed_length))
    for counter in range(3):
        expected = int.from_bytes(hmac.digest(seed, f"die:{counter}".encode(), "sha256"))
        assert SeededRandomSource(seed).draw_index("die", counter, 2**256) == expected


def test_draws_differ_by_seed_and_stream():
    assert draw_indexes(b"seed", "axis/cards") != draw_indexes(b"seed", "allied/cards")
    assert draw_indexes(b"seed", "axis/cards") != draw_indexes(b"other", "axis/cards")


def test_draws_are_uniform():
    rolls = Counter(
        SeededRandomSource(b"seed").draw_index("die", counter, 6) for counter in range(60_000)
    )
    assert sorted(rolls) == [0, 1, 2, 3, 4, 5]
    assert all(9600 < count < 10_400 for count in rolls.values())


def test_repr_omits_the_seed():
    assert "secret" not in repr(SeededRandomSource(b"secret"))


def test_seed_hash_is_sha_256():
    assert (
        compute_seed_hash(b"abc")
        == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    )

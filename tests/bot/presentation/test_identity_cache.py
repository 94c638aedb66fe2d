from bot.presentation.identity_cache import CACHE_SIZE, cache_by_identity


def test_identity_cache_hits_only_for_identical_arguments():
    cached_copy, view = cache_by_identity(dict), {"turn": 1}
    assert cached_copy(view) is cached_copy(view)
    assert cached_copy(view) is not cached_copy({"turn": 1})


def test_identity_cache_misses_when_object_id_is_reused():
    get_first = cache_by_identity(lambda numbers: numbers[0])
    assert [get_first([number]) for number in range(4 * CACHE_SIZE)] == list(range(4 * CACHE_SIZE))

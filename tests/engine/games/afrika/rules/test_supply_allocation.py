"""The choice of dumps, where a greedy one would waste a supply point."""

from engine.games.afrika.rules.supply_allocation import allocate_supply
from tests.support.afrika.positions import UNITS


def list_dumps_used(*groups):
    """Each group is a unit count and the numbers of its dumps, which hold one point each."""
    sources = [dumps for count, dumps in groups for _ in range(count)]
    requests = [(UNITS["flak"]._replace(id=str(index)), it) for index, it in enumerate(sources)]
    feedings = allocate_supply(requests, {dump: 1 for dumps in sources for dump in dumps})
    assert sum(len(feeding.units) for feeding in feedings) == len(requests)
    return sorted(feeding.dump for feeding in feedings)


def test_dump_with_the_largest_load_is_skipped_if_two_others_suffice():
    assert list_dumps_used((3, [1, 2]), (3, [1, 3]), (1, [4, 2]), (1, [5, 3])) == [2, 3]


def test_unused_dumps_do_not_affect_which_units_share_a_point():
    assert list_dumps_used((7, [1]), (7, [2]), (7, [1, 2]), (7, [1, 3, 4])) == [1, 2]

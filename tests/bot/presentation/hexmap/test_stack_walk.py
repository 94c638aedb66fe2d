from random import Random

import pytest

from bot.presentation.hexmap.stack_walk import find_next_hex

HEXES = [column * 100 + row for column in range(1, 13) for row in range(1, 9)]


def test_walk_goes_to_the_rear_and_wraps_to_the_front():
    stacks, enemy_hexes = [205, 505, 805], [1005]
    assert [find_next_hex(stacks, enemy_hexes, hex_id, hex_id) for hex_id in stacks] == [
        805,
        205,
        505,
    ]
    assert find_next_hex([505], enemy_hexes, 505, 505) is None


@pytest.mark.parametrize("move_probability", [0, 0.5, 1])
def test_walk_from_any_stack_offers_every_stack_once_and_ends(move_probability):
    rng = Random(0)
    for _ in range(100):
        stacks, enemy_hexes = rng.sample(HEXES, rng.randint(1, 12)), rng.sample(HEXES, 2)
        unmoved_hexes, visited = set(stacks), []
        start = current = rng.choice(stacks)
        for _ in stacks:
            visited.append(current)
            if rng.random() < move_probability:
                unmoved_hexes.remove(current)
            current = find_next_hex(unmoved_hexes, enemy_hexes, current, start)
        assert current is None
        assert sorted(visited) == sorted(stacks)

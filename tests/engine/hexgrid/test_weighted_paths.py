from engine.hexgrid.weighted_paths import compute_path_tree

STEP_COSTS = {1: {2: 1, 3: 5}, 2: {3: 1}, 3: {4: 1}, 4: {}}


def test_cheapest_path_is_found_within_the_budget():
    tree = compute_path_tree(STEP_COSTS, 1, 2)
    assert (tree.costs, tree.get_path(3)) == ({1: 0, 2: 1, 3: 2}, (1, 2, 3))


def test_blocked_terminal_and_zone_hexes_divert_a_path():
    hexes = frozenset({2})
    assert compute_path_tree(STEP_COSTS, 1, 5, blocked=hexes).costs == {1: 0, 3: 5}
    assert compute_path_tree(STEP_COSTS, 1, 5, terminal=hexes).costs == {1: 0, 2: 1, 3: 5}
    assert compute_path_tree(STEP_COSTS, 1, 4, zones=hexes, zone_cost=2).costs == {1: 0, 2: 3, 3: 4}

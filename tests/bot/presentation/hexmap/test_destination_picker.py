import pytest

from bot.presentation.hexmap.destination_picker import MAX_CHOICE_COUNT, ROOT_SECTOR_ID, SectorTree


def build_rectangle(column_count, row_count):
    columns, rows = range(1, column_count + 1), range(1, row_count + 1)
    return [column * 100 + row for column in columns for row in rows]


def find_leaf_depths(tree, sector_id=ROOT_SECTOR_ID, depth=0):
    child_ids = tree.get_child_ids(sector_id)
    assert len(child_ids or tree.get_hexes(sector_id)) <= MAX_CHOICE_COUNT
    if not child_ids:
        return {sector_id: depth}
    return {
        leaf_id: leaf_depth
        for child_id in child_ids
        for leaf_id, leaf_depth in find_leaf_depths(tree, child_id, depth + 1).items()
    }


@pytest.mark.parametrize(
    ("column_count", "row_count", "expected_depth"),
    [(5, 4, 0), (7, 3, 1), (20, 20, 1), (98, 30, 2)],
)
def test_leaves_partition_the_hexes_at_the_least_depth(column_count, row_count, expected_depth):
    hexes = build_rectangle(column_count, row_count)
    tree = SectorTree(hexes)
    depths = find_leaf_depths(tree)
    assert sorted(hex_id for leaf_id in depths for hex_id in tree.get_hexes(leaf_id)) == hexes
    assert max(depths.values()) == expected_depth


def test_pan_buttons_lead_to_the_adjacent_sectors():
    tree = SectorTree(build_rectangle(10, 8))
    [north_west_id] = [leaf for leaf in find_leaf_depths(tree) if 101 in tree.get_hexes(leaf)]
    first_hexes = {
        button.label: tree.get_hexes(int(button.action))[0]
        for button in tree.build_pan_buttons(north_west_id, str)
    }
    assert first_hexes == {"⬇️ South": 105, "➡️ East": 601}

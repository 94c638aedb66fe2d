import pytest

from engine.hexgrid.coordinates import compute_distance, list_neighbours
from engine.hexgrid.regions import HexGrid

GRID = HexGrid(98, 30)
GRID_HEXES = [column * 100 + row for column in range(1, 17) for row in range(1, 7)]
COLUMN_HEXES = [100 + row for row in range(1, 31)]


@pytest.mark.parametrize(("column_count", "row_count"), [(1, 1), (7, 2), (12, 45), (99, 99)])
def test_zone_is_the_neighbours_within_a_grid_of_any_size(column_count, row_count):
    grid = HexGrid(column_count, row_count)
    for column in (1, min(2, column_count), column_count):
        for hex_id in range(column * 100 + 1, column * 100 + row_count + 1):
            assert grid.list_hexes(grid.compute_zone(grid.to_mask(hex_id))) == sorted(
                neighbour
                for neighbour in list_neighbours(hex_id)
                if 1 <= neighbour // 100 <= column_count and 1 <= neighbour % 100 <= row_count
            )


@pytest.mark.parametrize("size", [(0, 5), (5, 100)])
def test_grid_rejects_a_size_that_hex_numbers_cannot_express(size):
    with pytest.raises(ValueError, match="from 1 to 99"):
        HexGrid(*size)


def test_a_zone_is_the_six_neighbours_and_never_wraps_round_the_grid():
    for hex_id in (101, 130, 201, 230, 305, 405, 9830):
        assert GRID.list_hexes(GRID.compute_zone(GRID.to_mask(hex_id))) == sorted(
            neighbour for neighbour in list_neighbours(hex_id) if GRID.to_mask(neighbour)
        )


def test_a_number_beyond_the_grid_is_in_no_region():
    assert GRID.to_mask(134) == GRID.to_mask(199) == GRID.to_mask(0) == 0


def test_unobstructed_flood_fill_covers_hexes_within_max_steps():
    expected = [hex_id for hex_id in GRID_HEXES if compute_distance(hex_id, 803) <= 4]
    assert (
        GRID.list_hexes(GRID.flood_fill(GRID.to_mask(803), GRID.to_region(GRID_HEXES), 4))
        == expected
    )


def test_flood_fill_stops_at_impassable_hex():
    assert GRID.list_hexes(
        GRID.flood_fill(GRID.to_mask(105), GRID.to_region(COLUMN_HEXES) & ~GRID.to_mask(107), 3)
    ) == [
        102,
        103,
        104,
        105,
        106,
    ]

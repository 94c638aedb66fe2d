from engine.hexgrid.coordinates import list_neighbours


def test_even_columns_lie_half_a_hex_south():
    assert list_neighbours(305) == (304, 404, 405, 306, 205, 204)
    assert list_neighbours(405) == (404, 505, 506, 406, 306, 305)

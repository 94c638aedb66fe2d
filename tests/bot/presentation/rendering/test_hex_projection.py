import pytest

from bot.presentation.rendering.geometry import Box
from bot.presentation.rendering.hex_projection import Viewport, Zoom, find_hex_at
from engine.hexgrid.coordinates import list_neighbours

VIEWPORT = Viewport(Box(0, 0, 300, 200), Zoom(30, 36), origin=5 + 7j)


@pytest.mark.parametrize("hex_id", [304, 404])
def test_hex_centre_projects_back_to_its_hex(hex_id):
    assert find_hex_at(VIEWPORT.to_grid_point(VIEWPORT.get_hex_centre(hex_id))) == hex_id


@pytest.mark.parametrize("hex_id", [304, 404])
def test_neighbours_share_a_hexside(hex_id):
    for direction, neighbour in enumerate(list_neighbours(hex_id)):
        start, _ = VIEWPORT.zoom.compute_hexside(direction)
        _, end = VIEWPORT.zoom.compute_hexside((direction + 3) % 6)
        assert VIEWPORT.get_hex_centre(hex_id) + start == VIEWPORT.get_hex_centre(neighbour) + end


def test_layout_includes_partly_visible_hexes_only_near_the_viewport():
    layout = VIEWPORT.compute_layout()
    assert layout[1002] == (305, 97)
    assert 1102 not in layout

from itertools import combinations

from PIL import Image

from bot.presentation.hexmap.framing import MapFrame
from bot.presentation.hexmap.markers import MARKER_RADIUS, layout_markers
from bot.presentation.hexmap.regions import fill_hexes, layout_outline
from bot.presentation.rendering.geometry import Box, Point
from bot.presentation.rendering.hex_projection import Zoom
from engine.hexgrid.coordinates import list_neighbours

ZOOM = Zoom(30, 34)
FRAME = MapFrame(Box(0, 0, 600, 500), Box(-1, -1, 60, 30))
VIEWPORT = FRAME.fit_viewport([ZOOM], [1010])
RING = list_neighbours(1010)


def locate_discs(text_by_hex, occupied_hexes=()):
    discs = layout_markers(VIEWPORT, text_by_hex, occupied_hexes)[-len(text_by_hex) :]
    return [disc.box.top_left + Point(MARKER_RADIUS, MARKER_RADIUS) for disc in discs]


def test_fill_and_outline_exclude_a_hole():
    image, layout = Image.new("L", (600, 500)), VIEWPORT.compute_layout()
    fill_hexes(image, layout, RING, ZOOM, "white")
    inner_hexes = [*VIEWPORT.iterate_hexes_in(FRAME.box.expand_by(-1))]
    assert {hex_id for hex_id in inner_hexes if image.getpixel(layout[hex_id])} == set(RING)
    assert len(layout_outline(layout, RING, ZOOM, "white", 3)) == 18 + 6


def test_marker_is_centred_on_a_free_hex():
    assert locate_discs({1010: "A"}) == [VIEWPORT.get_hex_centre(1010)]


def test_crowded_markers_cover_neither_each_other_nor_a_counter():
    discs = locate_discs(dict(zip(RING[:4], "ABCD", strict=True)), [1010])
    assert min(abs(a - b) for a, b in combinations(discs, 2)) > 1.8 * MARKER_RADIUS
    assert min(abs(disc - VIEWPORT.get_hex_centre(1010)) for disc in discs) > MARKER_RADIUS + 14


def test_marker_of_a_distant_hex_is_at_the_nearest_edge():
    [disc] = locate_discs({5010: "A"})
    assert 500 < disc.real <= FRAME.box.right - MARKER_RADIUS


def test_frame_uses_the_closest_zoom_that_fits_the_required_hexes():
    zooms = [Zoom(92, 106), ZOOM, Zoom(19, 22)]
    viewport = FRAME.fit_viewport(zooms, [1010, 2010], optional=[5010, 2610])
    assert viewport.zoom == ZOOM
    assert {1010, 2010, 2610} <= set(viewport.iterate_hexes_in(FRAME.box))

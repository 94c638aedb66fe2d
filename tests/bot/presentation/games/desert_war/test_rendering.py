from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import islice, pairwise
from random import Random

import pytest
from PIL import Image, ImageChops

from bot.presentation.games.desert_war.rendering import recent_moves
from bot.presentation.games.desert_war.rendering.board import render_board, render_board_image
from bot.presentation.games.desert_war.rendering.scene import choose_viewport
from bot.presentation.hexmap.background import render_background
from bot.presentation.hexmap.board_layout import (
    CLOSE_UP_BOX,
    CLOSE_ZOOM,
    FAR_ZOOM,
    IMAGE_SIZE,
    REACH_IMAGE_SIZE,
    THEATRE_BOX,
    build_theatre_viewport,
)
from bot.presentation.hexmap.highlights import NO_HIGHLIGHTS, Highlights
from bot.presentation.hexmap.labels import LabelPlacer, render_place_label
from bot.presentation.rendering.geometry import to_pixel
from bot.presentation.rendering.hex_projection import find_hex_at
from bot.presentation.rendering.picture import MAX_ALT_TEXT_LENGTH
from engine.core.game import DRAW, Outcome
from engine.games.desert_war.events import Moved
from engine.games.desert_war.grid import get_movement_grid
from engine.games.desert_war.rules import movement
from engine.games.desert_war.state import TurnLog, create_initial_state
from engine.games.desert_war.units import Side
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import compute_distance
from engine.hexgrid.terrain import GRID, SEA
from tests.support.desert_positions import generate_positions
from tests.support.desert_war.positions import build_position

VIEWS = list(islice(generate_positions(Random(1941)), 12))
TERRAIN = VIEWS[0].public_state.scenario.terrain


def differs_within(first, second, box):
    return ImageChops.difference(first.crop(box), second.crop(box)).getbbox() is not None


def is_hex_visible(viewport, hex_id):
    """Return whether the full height of `hex_id` is inside `viewport`."""
    inner_box = viewport.box.expand_by(1 - round(viewport.zoom.row_height / 2))
    return inner_box.contains_point(viewport.get_hex_centre(hex_id))


def test_board_images_are_small_and_fit_discord_limits():
    all_highlights = Highlights(reachable=tuple(sorted(TERRAIN.land)), supply_side="allied")
    empty_view = View(create_initial_state(VIEWS[0].public_state.scenario), None)
    for view, highlights in [
        *((view, NO_HIGHLIGHTS) for view in (*VIEWS, empty_view)),
        (VIEWS[0], all_highlights),
    ]:
        picture = render_board(view, highlights)
        assert Image.open(BytesIO(picture.data)).size in (IMAGE_SIZE, REACH_IMAGE_SIZE)
        assert len(picture.data) <= 80_000
        assert len(picture.alt_text) <= MAX_ALT_TEXT_LENGTH


def test_render_is_independent_of_previous_render():
    first = render_board(VIEWS[0])
    render_board(VIEWS[1], Highlights(reachable=tuple(sorted(TERRAIN.land))))
    with ThreadPoolExecutor(1) as executor:
        assert render_board(VIEWS[0]) == executor.submit(render_board, VIEWS[0]).result() == first


def test_close_up_contains_full_reach_of_fastest_counter():
    for start in sorted(TERRAIN.roads)[::2]:
        reach = tuple(GRID.list_hexes(get_movement_grid(TERRAIN).compute_reach(start, 12)))
        viewport = choose_viewport(VIEWS[0], Highlights(reachable=reach))
        assert all(is_hex_visible(viewport, hex_id) for hex_id in reach), start


def test_close_up_shows_the_enemys_moves_away_from_the_front():
    game = build_position(axis={2503: "4-4-7", 305: "3-3-7"}, allied={2703: "2-2-6"})
    game.move_units(305, 705)
    game.end_turn()
    viewport = choose_viewport(game.view, NO_HIGHLIGHTS)
    assert all(is_hex_visible(viewport, hex_id) for hex_id in (705, 2703))
    idle_view = game.view._replace(
        public_state=game.public_state._replace(previous_turn_log=TurnLog())
    )
    focus = Highlights(focus=(305, 705, 2503))
    x, y = to_pixel(choose_viewport(game.view, focus).get_hex_centre(505))
    assert differs_within(
        render_board_image(game.view, focus),
        render_board_image(idle_view, focus),
        (x - 20, y - 20, x + 20, y + 20),
    )


def test_route_avoids_an_enemy_that_has_since_been_eliminated():
    game = build_position(axis={805: "7-7-7"}, allied={1005: "1-1-6"})
    game.move_units(805, 1105)
    game.attack_hex(1005, 1105, die=1)
    game.advance_from(1105)
    game.end_turn()
    march, advance = (
        list(map(find_hex_at, arrow.grid_points))
        for arrow in recent_moves.list_route_arrows(game.public_state)
    )
    assert (march[0], march[-1], advance) == (805, 1105, [1105, 1005])
    assert all(compute_distance(*step) == 1 for step in pairwise(march))
    assert all(compute_distance(hex_id, 1005) > 1 for hex_id in march[:-1])


def test_close_up_defaults_to_front():
    game = build_position(axis={1803: "4-4-7"}, allied={1903: "2-2-6"})
    viewport = choose_viewport(game.view, NO_HIGHLIGHTS)
    assert viewport.zoom == CLOSE_ZOOM
    assert all(is_hex_visible(viewport, hex_id) for hex_id in (1803, 1903))


@pytest.mark.parametrize("terrain", [TERRAIN, build_position().public_state.scenario.terrain])
def test_background_matches_pack_land_and_sea(terrain):
    viewport = build_theatre_viewport(terrain)
    picture = render_background(terrain, viewport).convert("RGB")
    for hex_id, symbol in terrain.symbols.items():
        red, _, blue = picture.getpixel(
            to_pixel(viewport.get_hex_centre(hex_id) - THEATRE_BOX.top_left)
        )
        if hex_id in terrain.land:
            assert red > blue, hex_id
        elif symbol == SEA and not terrain.list_land_neighbours(hex_id):
            assert blue > red, hex_id


@pytest.mark.parametrize(
    "highlights",
    [
        Highlights(selected_ids=("axis-1",)),
        Highlights(targets=(1803,)),
        Highlights(supply_side="axis"),
    ],
)
def test_each_highlight_is_drawn_on_its_hex(highlights):
    view, focus_only = build_position(axis={1803: "4-4-7"}).view, Highlights(focus=(1803, 1804))
    x, y = to_pixel(choose_viewport(view, focus_only).get_hex_centre(1803))
    highlighted_image = render_board_image(view, highlights._replace(focus=focus_only.focus))
    assert differs_within(
        render_board_image(view, focus_only), highlighted_image, (x - 60, y - 53, x + 60, y + 53)
    )


def test_reach_leaves_counters_roads_and_towns_visible():
    view = build_position(axis={1303: "4-4-7"}, allied={1503: "2-2-6"}).view
    reach = tuple(sorted(view.public_state.scenario.terrain.land))
    plain = Highlights(reachable=(108,), focus=(1202, 1703))
    viewport = choose_viewport(view, plain)
    plain_image = render_board_image(view, plain)
    reach_image = render_board_image(view, plain._replace(reachable=reach))
    for hex_id, expects_change in ((1303, False), (1503, False), (1402, False), (1404, True)):
        x, y = to_pixel(viewport.get_hex_centre(hex_id))
        box = (x - 3, y - 3, x + 3, y + 3)
        assert differs_within(plain_image, reach_image, box) is expects_change


def test_different_stacks_render_differently():
    stacks = ("4-4-7", "4-5-7", "4-4-6", "4-4-7 hq", "4-4-7 dump", "4-4-7 dump dump", "hq", "dump")
    games = [build_position(axis={1803: specs}) for specs in stacks]
    games += [
        build_position(allied={1803: "4-4-7"}),
        build_position(axis={1803: "4-4-7"}, unlimited_supply=False),
    ]
    views = [game.view for game in games]
    views.append(
        views[-1]._replace(
            public_state=views[-1].public_state._replace(unsupplied_last_turn=("axis-1",))
        )
    )
    highlights = Highlights(focus=(1803,))
    assert len(
        {render_board_image(view, highlights).crop(CLOSE_UP_BOX).tobytes() for view in views}
    ) == len(views)


def test_label_never_overlaps_counter():
    viewport = choose_viewport(VIEWS[0], Highlights(focus=(3408,)))
    for reserved_hexes, expected_count in (({3408}, 1), (set(viewport.compute_layout()), 0)):
        placer = LabelPlacer(viewport, reserved_hexes)
        placer.place_label(render_place_label("El Adem", 32), 3408)
        assert len(placer.pieces) == expected_count
        assert not any(
            piece.box.contains_point(viewport.get_hex_centre(3408)) for piece in placer.pieces
        )


def test_alt_text_lists_stacks_supply_and_recent_events():
    game = build_position(
        axis={1703: "4-4-7 2-3-4 hq"}, allied={1903: "2-2-6 dump"}, unlimited_supply=False
    )
    game.move_units(1703, 1803)
    game.attack_hex(1903, 1803, die=4)
    text = render_board(game.view).alt_text
    assert "Early April 1941, turn 1 of 38" in text
    assert "4-4-7 2-3-4 6-7-4, HQ, unsupplied" in text
    assert "Battle at 1903, 1-1: attacker back." in text
    assert "1703 to 1803" in text


@pytest.mark.parametrize(
    ("outcome", "expected_text"),
    [(Outcome(1, "narrow"), "Allied victory, narrow"), (Outcome(None, DRAW), "No victor, draw")],
)
def test_result_appears_in_image_and_alt_text(outcome, expected_text):
    view = VIEWS[0]
    ended_view = view._replace(public_state=view.public_state._replace(outcome=outcome))
    assert expected_text in render_board(ended_view).alt_text
    assert differs_within(render_board_image(view), render_board_image(ended_view), THEATRE_BOX)


def test_distant_sea_destination_does_not_widen_zoom():
    public_state = VIEWS[0].public_state
    public_state = create_initial_state(public_state.scenario)._replace(
        positions={"allied-7sg": 7513}, new_arrivals=("allied-7sg",)
    )
    reach = tuple(
        GRID.list_hexes(movement.compute_destinations(public_state, public_state.new_arrivals))
    )
    assert 3406 in reach
    viewport = choose_viewport(
        View(public_state, None), Highlights(public_state.new_arrivals, reach)
    )
    assert viewport.zoom.column_width >= FAR_ZOOM.column_width


@pytest.mark.parametrize(("base", "port"), [(219, 806), (219, 3406), (7513, 806), (7513, 3406)])
def test_sea_move_is_drawn_mostly_over_sea(base, port):
    sea_move = Moved(Side.AXIS, ("axis-5pz",), base, port, "sea")
    public_state = VIEWS[0].public_state._replace(
        turn_log=TurnLog((sea_move,)), previous_turn_log=TurnLog()
    )
    [arrow] = recent_moves.list_route_arrows(public_state)
    symbols = [TERRAIN.symbols.get(find_hex_at(point), SEA) for point in arrow.grid_points]
    assert symbols.count(SEA) > len(symbols) / 2

from io import BytesIO
from itertools import islice, pairwise, permutations
from random import Random

import pytest
from PIL import Image, ImageChops, ImageColor

from bot.presentation.games.afrika.rendering import recent_moves
from bot.presentation.games.afrika.rendering.board import render_board, render_board_image
from bot.presentation.games.afrika.rendering.off_map import get_box_hexes, to_drawn_highlights
from bot.presentation.games.afrika.rendering.scene import build_scene, compute_supply_layer
from bot.presentation.games.afrika.rendering.sea_lanes import POINT_SPACING, trace_sea_lane
from bot.presentation.games.afrika.rendering.symbols import render_step_bar
from bot.presentation.hexmap.board_layout import CLOSE_UP_BOX, THEATRE_BOX
from bot.presentation.hexmap.close_up import PLACE_FONT_SIZE
from bot.presentation.hexmap.highlights import NO_HIGHLIGHTS, Highlights
from bot.presentation.hexmap.labels import LabelPlacer, render_place_label
from bot.presentation.hexmap.viewport_selection import choose_viewport
from bot.presentation.rendering import palette
from bot.presentation.rendering.hex_projection import find_hex_at
from bot.presentation.rendering.picture import MAX_ALT_TEXT_LENGTH, MAX_IMAGE_BYTES
from engine.core.sides import Side
from engine.games.afrika import orders as o
from engine.games.afrika.board import APPROACH, TRIPOLI
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.state import create_initial_state
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import compute_distance
from engine.hexgrid.terrain import SEA
from tests.support.afrika.positions import (
    RACE,
    build_position,
    get_scenario,
    resolve_location,
    start_scenario,
)
from tests.support.afrika.random_views import generate_views


def create_scene(view, highlights=NO_HIGHLIGHTS):
    return build_scene(view, highlights, compute_supply_layer(view.public_state, highlights))


def differs_within(first, second, box):
    return ImageChops.difference(first.crop(box), second.crop(box)).getbbox() is not None


def test_boards_fit_discord_limits_from_before_the_set_up_to_the_end():
    opening = start_scenario(RACE)
    states = [
        create_initial_state(get_scenario()),
        opening.state,
        AFRIKA.terminate_game(opening.state, 1, "resignation").state,
        *(view.public_state for view in islice(generate_views(Random(1941)), 4)),
    ]
    for state in states:
        for highlights in (NO_HIGHLIGHTS, Highlights(supply_side="axis")):
            picture = render_board(View(state, None), highlights)
            assert Image.open(BytesIO(picture.data)).width == 900
            assert len(picture.data) < MAX_IMAGE_BYTES
            assert len(picture.description) <= MAX_ALT_TEXT_LENGTH


@pytest.mark.parametrize(
    "variant",
    ["3-recon* 2SP", "3-recon! 2SP", "3-recon rommel 2SP", "3-recon 2SP box", "3-recon 1SP"],
)
def test_steps_hunger_leaders_boxes_and_supply_are_drawn_and_described(variant):
    views = [build_position({"Msus": words}).view for words in ("3-recon 2SP", variant)]
    assert differs_within(*map(render_board_image, views), CLOSE_UP_BOX)
    assert len({render_board(view).description for view in views}) == 2


def test_the_theatre_shows_air_points_and_the_contents_of_tripoli():
    plain, with_air, with_supply = (
        render_board_image(build_position({"Msus": "flak", "Tripoli": words}, air=air).view)
        for words, air in (("pavia", (0, 0)), ("pavia", (0, 2)), ("pavia 3SP", (0, 0)))
    )
    assert differs_within(plain, with_air, THEATRE_BOX)
    assert differs_within(plain, with_supply, THEATRE_BOX)


def test_a_contested_victory_place_has_no_side_colour():
    places = create_scene(build_position(allied={"4109": "guards"}).view).places
    bardia, tobruk, derna = (
        places[resolve_location(name)] for name in ("Bardia", "Tobruk", "Derna")
    )
    assert (bardia.is_starred, bardia.controller) == (True, None)
    assert (tobruk.is_starred, tobruk.controller) == (True, Side.AXIS)
    assert not derna.is_starred


def test_marches_trucks_and_ships_stay_drawn_until_the_enemy_moves():
    game = build_position({"Tripoli": "flak 3SP", "Tobruk": "2SP"}, {"Matruh": "guards 1SP"})
    game.execute_orders(
        o.Move(("flak",), APPROACH),
        o.Truck(resolve_location("Tobruk"), resolve_location("Bardia"), 1),
        o.Ship(TRIPOLI, resolve_location("Benghazi"), 1),
    )
    expected = {
        ("march", APPROACH),
        ("truck", resolve_location("Bardia")),
        ("ship", resolve_location("Benghazi")),
    }

    def list_routes():
        return {(it.move_type, it.path[-1]) for it in recent_moves.list_recent_routes(game.state)}

    assert list_routes() == expected
    assert len({arrow.style for arrow in create_scene(game.view).arrows}) == 3
    game.pass_turns(1)
    assert list_routes() == expected
    game.execute_orders(o.Move(("guards",), resolve_location("Fuka")))
    assert list_routes() == {("march", resolve_location("Fuka"))}


def test_a_reach_from_the_approach_shows_both_boxes_and_the_entry_hex():
    view, agheila = start_scenario(RACE).view, resolve_location("Agheila")
    board = view.public_state.scenario.board
    highlights = Highlights(("i-5-panzer",), (TRIPOLI, agheila), lettered=(TRIPOLI, agheila))
    viewport = choose_viewport(
        create_scene(view, highlights), to_drawn_highlights(board, highlights)
    )
    box_hexes = get_box_hexes(board).values()
    assert board.terrain.land.isdisjoint(box_hexes)
    for hex_id in (agheila, *box_hexes):
        assert viewport.box.contains_point(viewport.get_hex_centre(hex_id))
    assert "A Tripoli, B Agheila" in render_board(view, highlights).description


def test_the_supply_layer_marks_the_range_and_who_will_starve():
    view = build_position({"Tobruk": "sirte 1SP", "Msus": "flak"}).view
    highlights = Highlights(supply_side="axis")
    layer = compute_supply_layer(view.public_state, highlights)
    assert resolve_location("Bardia") in layer.locations
    assert resolve_location("Msus") not in layer.locations
    assert layer.starving_ids == ("flak",)
    assert "Will starve: Flak." in render_board(view, highlights).description


@pytest.mark.parametrize(("roll", "caption"), [(2, "defence held"), (12, "hex cleared")])
def test_a_battle_caption_says_whether_the_hex_was_held(roll, caption):
    game = build_position({"1410": "i-5-panzer"}, {"Msus": "guards"}, phase="combat")
    game.execute_orders(o.Attack(resolve_location("Msus"), ("i-5-panzer",), 0), roll=roll)
    if game.state.battle:
        game.execute_orders(o.Advance(()))
    assert recent_moves.caption_recent_battles(game.state) == {resolve_location("Msus"): caption}


def test_a_step_bar_has_room_for_a_whole_army_in_tripoli():
    for max_step_count in range(1, 80):
        bar = render_step_bar(max_step_count, max_step_count, 18, 9)
        assert bar.getpixel((2, 4))[:3] == ImageColor.getrgb(palette.LIME)


def test_every_sea_lane_stays_at_sea():
    scenario = get_scenario()
    for ports in permutations(scenario.ports, 2):
        hexes = list(map(find_hex_at, trace_sea_lane(scenario.board, *ports)))
        assert all(scenario.terrain.symbols.get(it, SEA) == SEA for it in hexes[1:-1])
        assert all(compute_distance(*pair) <= POINT_SPACING for pair in pairwise(hexes))


def test_besieged_victory_place_is_labelled_beside_its_battle_caption(monkeypatch):
    axis = {3306: "sirte", 3307: "cirene", 3407: "pavia 2SP", 3507: "trento"}
    game = build_position(axis, {"Tobruk": "guards 16-british 150-brigade box 3SP"}, phase="combat")
    game.execute_orders(o.Attack(3406, ("sirte", "pavia")), roll=6)
    while game.state.battle:
        game.execute_orders(AFRIKA.choose_random_order(game.view, Random(1)))
    placers = []

    def create_placer(*arguments):
        placers.append(LabelPlacer(*arguments))
        return placers[-1]

    monkeypatch.setattr("bot.presentation.hexmap.close_up.LabelPlacer", create_placer)
    render_board_image(game.view)
    label = render_place_label("Tobruk", PLACE_FONT_SIZE, Side.ALLIED, is_starred=True)
    assert any(piece.sprite is label for piece in placers[0].pieces)

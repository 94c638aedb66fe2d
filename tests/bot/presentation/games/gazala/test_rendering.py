from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations
from random import Random

import pytest
from PIL import Image, ImageChops

from bot.presentation.games.gazala.rendering.board import render_board, render_board_image
from bot.presentation.games.gazala.rendering.board_status import list_force_statuses
from bot.presentation.games.gazala.rendering.dimensions import HEADER_AREA, LAYOUT_SIZE, LEGEND_AREA
from bot.presentation.games.gazala.rendering.highlights import Highlights
from bot.presentation.games.gazala.rendering.legend import render_legend, render_legend_entries
from bot.presentation.games.gazala.rendering.map_geometry import compute_map_geometry
from bot.presentation.games.gazala.rendering.painter import PAINTER, PIXELS_PER_UNIT
from bot.presentation.games.gazala.rendering.player_labels import build_player_labels
from bot.presentation.games.gazala.rendering.zone_layout import lay_out_zones
from bot.presentation.rendering.geometry import Box, compute_bounding_box, merge_boxes
from bot.presentation.rendering.picture import MAX_ALT_TEXT_LENGTH, MAX_IMAGE_BYTES
from engine.games.gazala import views
from engine.games.gazala.forces import HOLD_PLAN, Force, MarchPlan, Side
from engine.games.gazala.state import CampaignState, Phase, create_empty_state
from tests.support.gazala_positions import play_random_campaign

VIEWS = list(play_random_campaign(Random(3), 8))
TURN_ONE_STATE = next(
    view.public_state for view in VIEWS if view.public_state.phase is Phase.ORDERS
)
AXIS, ALLIED, AXIS_TEAMMATE = 0, 1, 2
FORCES = {AXIS: Force("bir-hacheim"), ALLIED: Force("retma"), AXIS_TEAMMATE: Force("hex-1")}
PUBLIC_STATE = TURN_ONE_STATE._replace(position=TURN_ONE_STATE.position._replace(forces=FORCES))
GEOMETRY = compute_map_geometry(PUBLIC_STATE.map)
MARCH_PLAN = MarchPlan("bir-hacheim", "retma")


def build_view(seat=None, public_state=PUBLIC_STATE, **secret_fields):
    return views.get_view(CampaignState(public_state, **secret_fields), seat)


def build_view_with_position(**changes):
    return build_view(
        public_state=PUBLIC_STATE._replace(position=PUBLIC_STATE.position._replace(**changes))
    )


def find_changed_box(first_image, second_image):
    """Return the bounding box of the pixels that differ, or None if the images are equal."""
    box = ImageChops.difference(first_image, second_image).getbbox()
    return box and Box(*box)


def test_full_campaign_pictures_are_within_discord_limits():
    all_highlights = Highlights("tobruk", tuple(PUBLIC_STATE.map.zones_by_key))
    empty_view = views.get_view(create_empty_state(PUBLIC_STATE.pack), None)
    for view in (empty_view, *VIEWS[:: len(VIEWS) // 10], VIEWS[-1]):
        picture = render_board(view, all_highlights)
        assert Image.open(BytesIO(picture.data)).size == PAINTER.get_pixel_size(LAYOUT_SIZE)
        assert len(picture.data) <= MAX_IMAGE_BYTES
        assert len(picture.alt_text) <= MAX_ALT_TEXT_LENGTH


def test_rendering_is_independent_of_previous_renders():
    expected = render_board(VIEWS[0])
    render_board(VIEWS[-1], Highlights("tobruk"))
    with ThreadPoolExecutor(1) as executor:
        assert (
            render_board(VIEWS[0]) == executor.submit(render_board, VIEWS[0]).result() == expected
        )


@pytest.mark.parametrize(
    ("secret_field", "authorised_seats"), [("orders", {AXIS, AXIS_TEAMMATE}), ("drafts", {AXIS})]
)
def test_order_is_rendered_only_for_authorised_seats(secret_field, authorised_seats):
    for seat in (AXIS, AXIS_TEAMMATE, ALLIED, None):
        march_picture, hold_picture = (
            render_board(build_view(seat, **{secret_field: {AXIS: plan}}))
            for plan in (MARCH_PLAN, HOLD_PLAN)
        )
        assert (march_picture.data != hold_picture.data) == (seat in authorised_seats)
        assert (march_picture.alt_text != hold_picture.alt_text) == (seat in authorised_seats)


def test_draft_renders_differently_from_sent_order():
    draft, sent = (
        render_board(build_view(AXIS, **{field: {AXIS: MARCH_PLAN}}))
        for field in ("drafts", "orders")
    )
    assert draft.data != sent.data
    assert "Player 0 from Bir Hacheim to Retma (draft)." in draft.alt_text
    assert "Player 0 from Bir Hacheim to Retma." in sent.alt_text


def test_highlights_holders_and_breaches_render_at_their_locations():
    base_image, zone_centre = render_board_image(build_view()), GEOMETRY.zone_centres["el-duda"]
    route = PUBLIC_STATE.map.exits["hex-1"]["alem-hamza"].key
    for image, expected_point in (
        (render_board_image(build_view(), Highlights(selected="el-duda")), zone_centre),
        (render_board_image(build_view(), Highlights(reachable=("el-duda",))), zone_centre),
        (
            render_board_image(
                build_view_with_position(held={**PUBLIC_STATE.position.held, "el-duda": Side.AXIS})
            ),
            zone_centre,
        ),
        (
            render_board_image(build_view_with_position(breached=(route,))),
            GEOMETRY.minefields[route][0],
        ),
    ):
        changed_box = find_changed_box(base_image, image)
        assert changed_box.contains_point(expected_point * PIXELS_PER_UNIT)
        assert changed_box.height < 100


def test_legend_omits_no_entry():
    assert len(list(render_legend())) == len(render_legend_entries())


def test_every_minefield_of_the_standard_map_lies_on_a_belt():
    for route in PUBLIC_STATE.map.routes:
        icon_points = GEOMETRY.minefields.get(route.key, ())
        assert len(icon_points) == route.minefields
        for icon_point in icon_points:
            assert (
                min(
                    abs(icon_point - belt_point)
                    for belt in GEOMETRY.mine_belts
                    for belt_point in belt
                )
                < 6
            )


def test_zone_layouts_do_not_overlap_or_exceed_map_area():
    for view in VIEWS[::8]:
        layouts = list(
            lay_out_zones(
                view._replace(draft=None), GEOMETRY, list_force_statuses(view.public_state)
            ).values()
        )
        bounding_box = merge_boxes(
            placed_sprite.box for layout in layouts for placed_sprite in layout
        )
        assert (
            merge_boxes(
                [
                    bounding_box,
                    map_area := Box(0, HEADER_AREA.bottom, LAYOUT_SIZE[0], LEGEND_AREA.top),
                ]
            )
            == map_area
        )
        for first_layout, second_layout in combinations(layouts, 2):
            assert not any(a.box.overlaps_box(b.box) for a in first_layout for b in second_layout)


def test_extreme_coordinates_are_clamped_to_image():
    zones = tuple(
        zone.model_copy(update={"lon": 0.0, "lat": 0.0}) for zone in PUBLIC_STATE.map.zones
    )
    geometry = compute_map_geometry(PUBLIC_STATE.map.model_copy(update={"zones": zones}))
    bounding_box = compute_bounding_box(
        point for curve in (*geometry.route_curves.values(), geometry.perimeter) for point in curve
    )
    assert merge_boxes([bounding_box, Box(0, 0, *LAYOUT_SIZE)]) == Box(0, 0, *LAYOUT_SIZE)


@pytest.mark.parametrize(
    ("name", "expected_label"),
    [
        ("Chloé", "Chloé"),
        ("Chloe\u0301", "Chloé"),
        ("🐪 Ann\n", "Ann"),
        ("Ann Featherstonehaugh", "Ann"),
        ("Maximiliana", "Maximili…"),
        ("Дмитрий", "#0"),
        ("太郎", "#0"),
        ("", "#0"),
        ("Bo", "Bo #0"),
    ],
)
def test_player_label_uses_only_characters_supported_by_font(name, expected_label):
    assert build_player_labels(build_view()._replace(names=(name, "Bo")))[0] == expected_label


def test_alt_text_includes_turn_score_and_forces():
    text = render_board(build_view()._replace(names=("Ann", "Bo"))).alt_text
    assert "turn 1 of 12, 27–29 June" in text
    assert "VP: Axis 0, Commonwealth 0." in text
    assert "Bo at Retma (additional fortifications)" in text
    assert "The Axis holds Hex 1, Segnali Rotunda, Bir Hacheim;" in text

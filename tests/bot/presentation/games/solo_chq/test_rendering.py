from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations
from random import Random

import pytest
from PIL import Image, ImageChops

from bot.presentation.games.solo_chq.rendering.board import render_board, render_frame
from bot.presentation.games.solo_chq.rendering.board_model import list_markers
from bot.presentation.games.solo_chq.rendering.group_cards import build_unit_labels
from bot.presentation.games.solo_chq.rendering.layout import compute_layout
from bot.presentation.games.solo_chq.rendering.regions import (
    FIELD_BOX,
    FOOTER_BOX,
    HEADER_BOX,
    IMAGE_SIZE,
    get_cell_box,
)
from bot.presentation.rendering.geometry import Box, merge_boxes
from bot.presentation.rendering.picture import MAX_ALT_TEXT_LENGTH, MAX_IMAGE_BYTES
from engine.games.solo_chq import events as e
from engine.games.solo_chq.state import BattlePhase, Blind, CommandDice, State
from engine.games.solo_chq.value_types import (
    PLAYER_SEAT,
    ActivationPriority,
    CommandGroup,
    CommandRoll,
    DiceChain,
    GermanAction,
    RangeBand,
    Sector,
    Side,
)
from engine.games.solo_chq.views import View, get_full_view, get_view
from tests.support.solo_chq_positions import play_random_battle

STATES = list(play_random_battle(Random(3)))
COMMAND_ROLL = CommandRoll(0, 1, (3, 3, 4, 5, 6))
COMMAND = CommandDice(
    COMMAND_ROLL,
    (DiceChain(3, 2), DiceChain(5, 1)),
    e.InitiativeSettled(COMMAND_ROLL, Side.AXIS, 0, 0),
)
PANZERS = CommandGroup("Panzers", ("Panzer III", "Panzer II"))
REVEALED_BLIND = Blind(1, Sector.LEFT, RangeBand.SHORT, hidden=False, group=PANZERS, points=(0, 0))
HIDDEN_BLIND = Blind(2, Sector.RIGHT)
PUBLIC_STATE = STATES[0].public_state._replace(
    force=(PANZERS, *STATES[0].public_state.force[1:]),
    phase=BattlePhase.TURN,
    turn=2,
    command=COMMAND,
    blinds=(REVEALED_BLIND, HIDDEN_BLIND),
)
LARGEST_GROUP = CommandGroup("W" * 30, ("M" * 30,) * 5)


def build_view(**changes):
    return View(PUBLIC_STATE._replace(**changes), is_player=True)


def build_ordered_event(blind):
    return e.Ordered(
        blind, ActivationPriority.BLIND, None, True, RangeBand.OUT, 0, GermanAction.MOVE, None
    )


def build_nine_blind_view(locations, group_count=5):
    blinds = [Blind(number, *location) for number, location in enumerate(locations, 1)]
    revealed = [
        blind._replace(hidden=False, group=LARGEST_GROUP, points=(2,) * 5) for blind in blinds
    ]
    return build_view(blinds=(*revealed[:group_count], *blinds[group_count:]))


def is_inside(box, outer):
    return merge_boxes([box, outer]) == outer


def get_changed_box(first_view, second_view):
    return Box(
        *ImageChops.difference(render_frame(first_view), render_frame(second_view)).getbbox()
    )


def test_pictures_of_a_full_battle_are_within_discord_limits():
    for state in (*STATES[:: len(STATES) // 6], STATES[-1]):
        picture = render_board(get_view(state, PLAYER_SEAT))
        assert Image.open(BytesIO(picture.data)).size == IMAGE_SIZE
        assert len(picture.data) <= MAX_IMAGE_BYTES
        assert len(picture.alt_text) <= MAX_ALT_TEXT_LENGTH


def test_hidden_token_affects_only_the_full_view_picture():
    real, dummy = State(PUBLIC_STATE, (1, 2)), State(PUBLIC_STATE, (1, 9))
    for audience in (PLAYER_SEAT, None):
        assert render_board(get_view(real, audience)) == render_board(get_view(dummy, audience))
    real_picture, dummy_picture = (
        render_board(get_full_view(real, PLAYER_SEAT)),
        render_board(get_full_view(dummy, PLAYER_SEAT)),
    )
    assert real_picture.data != dummy_picture.data
    assert f"group 2, {PUBLIC_STATE.force[1].name}" in real_picture.alt_text
    assert "blind 2 (a dummy)" in dummy_picture.alt_text


def test_reused_image_buffer_keeps_no_earlier_pixels():
    render_board(build_nine_blind_view([(Sector.CENTRE, RangeBand.LONG)] * 9))
    with ThreadPoolExecutor(1) as executor:
        assert render_board(build_view()) == executor.submit(render_board, build_view()).result()


def test_markers_stay_in_their_cells_without_overlap():
    rng, cells = Random(1), [(sector, band) for sector in Sector for band in RangeBand]
    tallest = [(Sector.LEFT, RangeBand.OUT)] * 5 + [(Sector.LEFT, band) for band in RangeBand]
    random_locations = [rng.choices(rng.sample(cells, rng.randint(1, 5)), k=9) for _ in range(30)]
    for locations in (tallest, [cells[0]] * 9, *random_locations):
        for group_count in (0, 2, 5):
            layout = compute_layout(list_markers(build_nine_blind_view(locations, group_count)))
            assert merge_boxes(layout.band_boxes.values()) == FIELD_BOX
            assert len(layout.marker_boxes) == 9
            for marker, box in layout.marker_boxes:
                assert is_inside(
                    box, get_cell_box(layout.band_boxes[marker.blind.band], marker.blind.sector)
                )
            assert not any(
                a.overlaps_box(b) for (_, a), (_, b) in combinations(layout.marker_boxes, 2)
            )


def test_the_left_sector_is_on_the_left_and_short_range_is_nearest_the_player():
    boxes = {
        marker.blind: box for marker, box in compute_layout(list_markers(build_view())).marker_boxes
    }
    assert boxes[REVEALED_BLIND].right < boxes[HIDDEN_BLIND].left
    assert boxes[REVEALED_BLIND].top > boxes[HIDDEN_BLIND].bottom


@pytest.mark.parametrize(
    ("changes", "region"),
    [
        ({"turn": 3}, HEADER_BOX),
        ({"own": PUBLIC_STATE.own.add_loss(1)}, HEADER_BOX),
        ({"germans": PUBLIC_STATE.germans.add_loss(1)}, HEADER_BOX),
        ({"staff": 1}, FOOTER_BOX),
        ({"command": COMMAND._replace(chains=(DiceChain(3, 2), DiceChain(4, 1)))}, FOOTER_BOX),
        ({"blinds": (REVEALED_BLIND._replace(points=(0, 1)), HIDDEN_BLIND)}, FIELD_BOX),
    ],
)
def test_state_change_affects_only_its_region(changes, region):
    assert is_inside(get_changed_box(build_view(), build_view(**changes)), region)


def test_only_markers_of_the_latest_chain_are_acting():
    drawn = e.ChainDrawn(DiceChain(4, 1), None)
    blinds = tuple(blind._replace(activated=True) for blind in PUBLIC_STATE.blinds)
    waiting, done = build_view(), build_view(blinds=blinds)
    acting = build_view(
        blinds=blinds, chronicle=(drawn, build_ordered_event(1), drawn, build_ordered_event(2))
    )
    assert get_changed_box(waiting, done).left < IMAGE_SIZE[0] / 3
    assert get_changed_box(done, acting).left > IMAGE_SIZE[0] * 2 / 3
    assert "II), done. Right, out of range: blind 2, acting." in render_board(acting).alt_text


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["Panzerja\u0308ger", "🐪 Flak 88"], ["Panzerjäger", "Flak 88"]),
        (["Flak 88 battery north"], ["Flak 88"]),
        (["Танк", "戦車"], ["Unit #1", "Unit #2"]),
        (["PaK 38", "PaK 38", "Flak"], ["PaK 38 #1", "PaK 38 #2", "Flak"]),
    ],
)
def test_unit_labels_use_only_drawable_characters(names, labels):
    assert build_unit_labels(names) == labels


def test_alt_text_lists_turn_morale_dice_and_markers():
    assert render_board(
        build_view(blinds=(REVEALED_BLIND._replace(points=(1, 3)), HIDDEN_BLIND))
    ).alt_text == (
        "Solo CHQ table. Turn 2. 4 German dice left. "
        "Morale: Germans 13 of 13, Commonwealth 10 of 10. "
        "German chains: 3-3, 5. Wild dice: 1. Staff orders: 4. "
        "Left, short range: group 1, Panzers (Panzer III with disruption 1, Panzer II lost). "
        "Right, out of range: blind 2."
    )


def test_alt_text_keeps_every_marker_with_the_longest_names():
    text = render_board(
        build_nine_blind_view([(sector, band) for sector in Sector for band in RangeBand][:9])
    ).alt_text
    assert (text.count("5 of 5 units, disruption 2"), text.count("blind")) == (5, 4)


def test_duplicate_unit_names_get_the_same_suffixes_as_in_the_panel():
    duplicated, lettered = (
        render_board(
            build_view(blinds=(REVEALED_BLIND._replace(group=CommandGroup("Guns", units)),))
        )
        for units in (("PaK 38", "PaK 38"), ("PaK 38 A", "PaK 38 B"))
    )
    assert (duplicated.data, duplicated.alt_text) == (lettered.data, lettered.alt_text)

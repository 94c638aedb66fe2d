import tomllib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations, cycle
from random import Random
from typing import Any

import pytest
from PIL import Image

from assets import ASSETS_DIRECTORY
from bot.presentation.games.rommels_war.pack_checks import MAX_BLOCK_COUNT, find_pack_errors
from bot.presentation.games.rommels_war.rendering import tray
from bot.presentation.games.rommels_war.rendering.alt_text import build_alt_text
from bot.presentation.games.rommels_war.rendering.badges import render_moved_badge
from bot.presentation.games.rommels_war.rendering.board import render_board
from bot.presentation.games.rommels_war.rendering.coast import is_at_sea
from bot.presentation.games.rommels_war.rendering.header import HEADER_AREA, render_header
from bot.presentation.games.rommels_war.rendering.intel_tiles import get_displayed_intel
from bot.presentation.games.rommels_war.rendering.legend import LEGEND, render_legend
from bot.presentation.games.rommels_war.rendering.location_layout import lay_out_locations
from bot.presentation.games.rommels_war.rendering.map_geometry import (
    get_location_box,
    get_map_geometry,
)
from bot.presentation.games.rommels_war.rendering.march_arrows import build_march_arrows
from bot.presentation.games.rommels_war.rendering.stacks import build_public_tiles
from bot.presentation.games.rommels_war.rendering.tiles import (
    BlockTile,
    FaceCertainty,
    create_fort_tile,
    render_tile,
)
from bot.presentation.rendering.arrows import Arrow
from bot.presentation.rendering.canvas import PlacedSprite
from bot.presentation.rendering.geometry import Box, merge_boxes
from bot.presentation.rendering.picture import MAX_ALT_TEXT_LENGTH, MAX_IMAGE_BYTES
from engine.core.game import PUBLIC, Audience, Outcome
from engine.core.random_source import SeededRandomSource
from engine.games.rommels_war.blocks import Block, BlockKind, Face, Side
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.intel.knowledge import BlockTrait
from engine.games.rommels_war.pack import Pack
from engine.games.rommels_war.position import create_position
from engine.games.rommels_war.rules.routes import ROAD_BONUS, find_land_routes
from engine.games.rommels_war.state import March, MarchContext, Stack, State, TurnLog
from engine.games.rommels_war.views import View, get_full_view, get_view
from tests.engine.games.rommels_war.intel.test_deductions import (
    build_scouted_position,
    get_view_with_history,
)
from tests.support.rommels_war.positions import build_position

AXIS_SEAT, ALLIED_SEAT = 0, 1
AUDIENCES = (PUBLIC, AXIS_SEAT, ALLIED_SEAT)


def load_pack_data() -> dict[str, Any]:
    return tomllib.loads((ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text("utf-8"))


PACK = ROMMELS_WAR.parse_pack(load_pack_data())
LOCATIONS = list(PACK.map.locations)


def build_state(
    axis: Mapping[str, int], allied: Mapping[str, int], pack: Pack = PACK, seed: int = 0
) -> State:
    """Return a state with the given block count in each location.

    Forts are face up, and every third block is disorganized.
    """
    blocks = {}
    for side, counts in ((Side.AXIS, axis), (Side.ALLIED, allied)):
        faces = [block.face for block, _ in pack.list_blocks(side)]
        troops = [face for face in faces if face.kind is not BlockKind.FORT]
        Random(seed).shuffle(troops)
        forts = [face for face in faces if face.kind is BlockKind.FORT]
        locations = [location for location, count in counts.items() for _ in range(count)]
        blocks[side] = [
            Block(
                f"{side}{index}",
                face,
                location,
                disorganized=index % 3 == 2,
                face_up=face.kind is BlockKind.FORT,
            )
            for index, (location, face) in enumerate(zip(locations, cycle(forts + troops)))
        ]
    return create_position(pack, 1, Side.AXIS, blocks, {Side.AXIS: [seed % 3]}).state


def replace_public_state(state: State, **changes: Any) -> State:
    return state._replace(public_state=state.public_state._replace(**changes))


def play_random_game(pack: Pack, seed: int) -> Iterator[State]:
    game, rng, random_source = ROMMELS_WAR, Random(seed), SeededRandomSource(bytes([seed]))
    state = game.start_game(
        game.create_initial_state(pack, frozenset(game.options)), random_source
    ).state
    yield state
    while decisions := game.get_pending_decisions(state):
        seat = decisions[0].seat
        state = game.execute_order(
            state, seat, game.choose_random_order(get_view(state, seat), rng), random_source
        ).state
        yield state


def build_extreme_pack() -> Pack:
    """Return a pack with 12 turns, maximum-length names, a moved location and an extra one."""
    data = load_pack_data()
    data["turns"] = ["W" * 16] * 12
    for side in Side:
        data[side]["draws"] += [0, 0]
        data[side]["cards"] += [0, 0]
    locations = data["board"]["locations"]
    locations["bir-hacheim"]["at"] = [420, 800]
    locations["malta"] = {"name": "Malta", "at": [1400, 420]}
    data["board"]["tracks"].append(["bardia", "malta"])
    for location, letter in zip(locations.values(), "ABCDEFGHIJKLMNOP", strict=True):
        location["name"] = "W" * 15 + letter
    return ROMMELS_WAR.parse_pack(data)


def assert_disjoint_within(placed_sprites: list[PlacedSprite], area: Box) -> None:
    boxes = [placed_sprite.box for placed_sprite in placed_sprites]
    assert merge_boxes([area, *boxes]) == area
    assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps_box(pair[1])]


def assert_nothing_overlaps(game_view: View) -> None:
    """Check each area separately: pack validation keeps locations, header and tray disjoint."""
    layouts = lay_out_locations(game_view, get_displayed_intel(game_view))
    for location, layout in layouts.items():
        assert_disjoint_within(
            layout.sprites, get_location_box(get_map_geometry(game_view.board).centres[location])
        )
    assert_disjoint_within(render_header(game_view), HEADER_AREA)
    if rendered_tray := tray.render_tray(game_view, layouts):
        assert_disjoint_within(list(rendered_tray.contents), rendered_tray.background.box)
        assert_disjoint_within([rendered_tray.background], tray.TRAY_AREA)


def build_turn_log(*moves: March) -> TurnLog:
    """Return the log of `moves` on an empty board."""
    occupied = dict.fromkeys(Side, frozenset[str]())
    contexts = tuple(MarchContext(move, False, move.side, occupied, ()) for move in moves)
    return TurnLog(moves, contexts=contexts)


def list_arrows(state: State) -> list[Arrow]:
    layouts = lay_out_locations(get_view(state, PUBLIC))
    return list(
        build_march_arrows(state.public_state, get_map_geometry(state.public_state.board), layouts)
    )


def render_bytes(state: State, audience: Audience, highlights: Sequence[str] = ()) -> bytes:
    return render_board(get_view(state, audience), highlights).data


@pytest.mark.parametrize("location", LOCATIONS)
def test_nineteen_blocks_overlap_nothing_alone_or_in_battle(location: str) -> None:
    battle = replace_public_state(
        build_state({location: 12}, {location: 19}),
        assaults=(March(Side.AXIS, 12, location, location, location),),
    )
    for state in (build_state({}, {location: 19}), battle):
        for audience in AUDIENCES:
            assert_nothing_overlaps(get_view(state, audience))
        assert_nothing_overlaps(get_full_view(state, PUBLIC))


def test_no_sprites_overlap_during_random_game() -> None:
    for pack in (PACK, build_extreme_pack()):
        for state, audience in zip(play_random_game(pack, 1), cycle(AUDIENCES)):
            assert_nothing_overlaps(get_view(state, audience))


@pytest.mark.parametrize("sizes", [(25,), (9, 9, 7), (4, 4, 4, 13), (4, 4, 4, 7, 6)])
def test_the_tray_shows_every_block_of_the_stacks_that_overflow(sizes: tuple[int, ...]) -> None:
    assert sum(sizes) == MAX_BLOCK_COUNT
    own_counts = dict(zip(LOCATIONS[1:], sizes, strict=False))
    game_view = get_view(
        build_state(
            {location: 1 for location in own_counts if own_counts[location] == 4}, own_counts
        ),
        ALLIED_SEAT,
    )
    rendered_tray = tray.render_tray(game_view, lay_out_locations(game_view))
    overflowing = [size for size in sizes if size != 6]
    assert rendered_tray
    assert len(rendered_tray.contents) == sum(overflowing) + len(overflowing)
    assert_nothing_overlaps(game_view)


def test_full_view_shows_every_face_to_every_audience() -> None:
    state = build_state({"gazala": 8, "tobruk": 4}, {"tobruk": 9, "salum": 1})
    game_view = get_full_view(state, PUBLIC)
    layouts = lay_out_locations(game_view)
    assert [len(row) for layout in layouts.values() for row in layout.overflow] == [8, 9, 4]
    assert (
        f"Salum 1 ({state.armies[Side.ALLIED].get_blocks_at('salum')[0].face.label})"
        in build_alt_text(game_view, ())
    )
    assert len({render_board(get_full_view(state, audience)).data for audience in AUDIENCES}) == 1
    assert render_board(game_view).data != render_bytes(state, PUBLIC)


def test_known_enemy_faces_overflow_to_tray() -> None:
    game_view = get_view_with_history(
        build_scouted_position("inf2 inf2 inf3 inf4 tank3 tank4 recon1 fort6"), Side.AXIS
    )
    (overflow_tiles,) = lay_out_locations(game_view, get_displayed_intel(game_view))[
        "tobruk"
    ].overflow
    assert [tile.certainty for tile in overflow_tiles] == [FaceCertainty.KNOWN] * 8
    assert_nothing_overlaps(game_view)


def test_the_opening_draw_is_in_its_owners_tray_only() -> None:
    state = next(state for state in play_random_game(PACK, 1) if state.armies[Side.ALLIED].hand)
    owner_view, public_view = (
        get_view(state, state.public_state.get_seat(Side.ALLIED)),
        get_view(state, PUBLIC),
    )
    rendered_tray = tray.render_tray(owner_view, {})
    assert rendered_tray
    assert len(rendered_tray.contents) == 1 + len(owner_view.army.hand)
    assert tray.render_tray(public_view, {}) is None


def test_large_enemy_stack_merges_only_identical_tiles() -> None:
    side = Side.ALLIED
    assert build_public_tiles(side, Stack(19, disorganized=2, forts=(6, 4)), capacity=6) == [
        create_fort_tile(side, 6),
        create_fort_tile(side, 4),
        BlockTile(side),
        BlockTile(side, block_count=14),
        BlockTile(side, tipped=True),
        BlockTile(side, tipped=True),
    ]


def test_each_tile_attribute_changes_sprite() -> None:
    base_tile = BlockTile(Side.AXIS, Face(BlockKind.TANK, 3))
    faces = [Face(kind, 3) for kind in BlockKind if kind is not BlockKind.TANK]
    faces += [Face(BlockKind.TANK, 3, reduced=2), Face(BlockKind.TANK, 3, depleted=True)]
    faces += [
        Face(BlockKind.TANK, 4),
        Face(BlockKind.ANTI_TANK, 3, 4),
        Face(BlockKind.ANTI_TANK, 3, 5),
    ]
    variants = [{"tipped": True}, {"new": True}, {"moved": True}]
    variants += [{"certainty": certainty} for certainty in FaceCertainty]
    variants += [
        {"face": None, "trait": trait}
        for trait in (BlockTrait.AIR, BlockTrait.FAST, BlockTrait.SLOW)
    ]
    tiles = [base_tile, *(BlockTile(Side.AXIS, face) for face in faces)]
    tiles += [base_tile._replace(**variant) for variant in variants]  # type: ignore[arg-type]
    assert len({render_tile(tile).tobytes() for tile in tiles}) == len(tiles)


def test_the_sides_differ_in_shape() -> None:
    axis, allied = (render_tile(BlockTile(side)).getchannel("a").tobytes() for side in Side)
    assert axis != allied


def test_rendering_is_deterministic_across_threads() -> None:
    # A pack that is parsed again has a different `Board` object.
    states = list(play_random_game(PACK, 2))[::12]
    replayed_states = list(play_random_game(ROMMELS_WAR.parse_pack(load_pack_data()), 2))[::12]
    with ThreadPoolExecutor(4) as pool:
        threaded_images = list(pool.map(lambda state: render_bytes(state, AXIS_SEAT), states))
    assert threaded_images == [render_bytes(state, AXIS_SEAT) for state in replayed_states]


def test_hidden_state_changes_only_owner_image() -> None:
    forces = {"gazala": 8, "derna": 2}, {"tobruk": 9, "salum": 3}
    first_state, second_state = build_state(*forces, seed=1), build_state(*forces, seed=2)
    axis_differs = first_state._replace(
        armies={**first_state.armies, Side.AXIS: second_state.armies[Side.AXIS]}
    )
    assert render_board(get_view(first_state, PUBLIC)) == render_board(
        get_view(second_state, PUBLIC)
    )
    assert render_board(get_view(first_state, ALLIED_SEAT)) == render_board(
        get_view(axis_differs, ALLIED_SEAT)
    )
    assert render_bytes(first_state, AXIS_SEAT) != render_bytes(axis_differs, AXIS_SEAT)


def test_highlights_change_image_without_affecting_later_renders() -> None:
    state = build_state({"gazala": 2}, {"tobruk": 2})
    baseline = render_bytes(state, AXIS_SEAT)
    assert render_bytes(state, AXIS_SEAT, ["gazala"]) != baseline
    assert render_bytes(state, AXIS_SEAT) == baseline


def test_port_supply_and_out_of_supply_differ_in_badge_and_alt_text() -> None:
    game_view = get_view(
        build_state(
            {"gazala": 1, "el-adem": 1, "bardia": 1, "benghazi": 1}, {"tobruk": 1, "derna": 1}
        ),
        PUBLIC,
    )
    layouts = lay_out_locations(game_view)
    (port_supply_badge,), (out_of_supply_badge,) = layouts["tobruk"].badges, layouts["derna"].badges
    assert port_supply_badge.sprite != out_of_supply_badge.sprite
    assert "Cut off: Derna. On port supply: Tobruk." in build_alt_text(game_view, ())


def test_a_garrison_under_attack_is_still_on_port_supply() -> None:
    state = build_state({"gazala": 1, "el-adem": 1, "bardia": 1, "tobruk": 1}, {"tobruk": 1})
    assert "On port supply: Tobruk." in build_alt_text(get_view(state, PUBLIC), ())


def test_attack_arrow_passes_through_via_location() -> None:
    march = March(Side.AXIS, 1, "gazala", "tobruk", via="el-adem")
    (arrow,) = list_arrows(
        replace_public_state(build_state({}, {}), turn_log=build_turn_log(march))
    )
    assert (
        min(abs(point - get_map_geometry(PACK.map).centres["el-adem"]) for point in arrow.curve)
        < 20
    )


def test_moved_badge_needs_every_block_to_have_moved() -> None:
    game = build_position(axis={"derna": "inf2 inf3", "mechili": "inf4"}, allied={"salum": "inf1"})
    game.move_blocks("inf2", "gazala")
    game.move_blocks("inf3", "mechili")
    layouts = lay_out_locations(get_view(game.state, AXIS_SEAT))
    assert [badge.sprite for badge in layouts["gazala"].badges] == [render_moved_badge()]
    assert not layouts["mechili"].badges


def test_legend_explains_only_the_symbols_in_the_picture() -> None:
    public_state = build_state({}, {}).public_state
    tank = BlockTile(Side.AXIS, Face(BlockKind.TANK, 3))
    legends = [
        render_legend(public_state, tiles, Side.ALLIED)
        for tiles in ([], [tank], [tank, tank._replace(moved=True, tipped=True)])
    ]
    # Road and track; then tank and speed; then moved and disorganized.
    assert [len(legend) for legend in legends] == [2, 4, 6]
    assert_disjoint_within(legends[-1], LEGEND.area)


def test_five_typical_boards_fit_in_the_upload_budget_of_a_turn() -> None:
    states = list(play_random_game(PACK, 1))
    sizes = [len(render_bytes(state, AXIS_SEAT)) for state in states[:: len(states) // 5][-5:]]
    assert sum(sizes) < 425_000


def test_sea_move_arrow_is_mostly_over_sea() -> None:
    march = March(Side.ALLIED, 1, "alexandria", "tobruk", by_sea=True)
    (arrow,) = list_arrows(
        replace_public_state(build_state({}, {}), previous_turn_log=build_turn_log(march))
    )
    assert sum(map(is_at_sea, arrow.curve)) > 0.85 * len(arrow.curve)


def test_arrowhead_is_visible_between_full_locations() -> None:
    for origin, destination in get_map_geometry(PACK.map).curves:
        turn_log = build_turn_log(March(Side.AXIS, 1, origin, destination))
        state = replace_public_state(
            build_state({origin: 6, destination: 6}, {}), turn_log=turn_log
        )
        (arrow,), layouts = (
            list_arrows(state),
            lay_out_locations(get_view(state, PUBLIC)),
        )
        boxes = [
            placed_sprite.box for layout in layouts.values() for placed_sprite in layout.sprites
        ]
        assert not any(box.contains_point(point) for box in boxes for point in arrow.curve[-5:]), (
            origin,
            destination,
        )


@pytest.mark.parametrize(
    ("outcome", "expected_text"),
    [
        (Outcome(ALLIED_SEAT, "resignation"), "Allied victory: by resignation."),
        (Outcome(AXIS_SEAT, "marginal"), "Axis victory: marginal."),
        (Outcome(None, "abandoned"), "Game over: abandoned."),
    ],
)
def test_alt_text_includes_outcome(outcome: Outcome, expected_text: str) -> None:
    siege = build_state({"gazala": 1, "el-adem": 1, "bardia": 1}, {"tobruk": 1})
    game_view = get_view(replace_public_state(siege, outcome=outcome), PUBLIC)
    assert expected_text in render_board(game_view).alt_text
    assert_nothing_overlaps(game_view)


def test_board_renders_when_game_ends_before_sides_are_assigned() -> None:
    state = ROMMELS_WAR.terminate_game(next(play_random_game(PACK, 1)), 0, "time").state
    assert "Game over" in render_board(get_view(state, 0)).alt_text


def test_alt_text_names_only_the_viewers_blocks() -> None:
    state = build_state({"gazala": 1}, {"tobruk": 3})
    own_text, public_text = (
        build_alt_text(get_view(state, audience), ()) for audience in (AXIS_SEAT, PUBLIC)
    )
    assert "Axis, 1 block: Gazala 1 (Fort 2)." in own_text
    assert "Allies, 3 blocks: Tobruk 3 (face-up Fort 6 and Fort 6, 1 disorganized)." in public_text


def test_worst_case_board_is_within_size_limits() -> None:
    pack = build_extreme_pack()
    locations = list(pack.map.locations)
    block_counts = {location: 1 + (index < 9) for index, location in enumerate(locations)}
    marches = tuple(March(Side.AXIS, 1, locations[0], location) for location in locations[1:])
    reachable = find_land_routes(pack.map, locations[0], 2, ROAD_BONUS, frozenset())
    turn_log = build_turn_log(*(march for march in marches if march.to in reachable))._replace(
        moves=marches, retreats=marches, battles=tuple(locations)
    )
    state = replace_public_state(
        build_state(block_counts, block_counts, pack), turn_log=turn_log, assaults=marches
    )
    picture = render_board(get_view(state, AXIS_SEAT), [locations[0]])
    assert len(picture.alt_text) <= MAX_ALT_TEXT_LENGTH
    assert len(picture.data) <= MAX_IMAGE_BYTES
    assert Image.open(BytesIO(picture.data)).size == (1200, 882)


@pytest.mark.parametrize(
    ("coordinates", "expected_error"),
    [
        ([700, 100], "overlaps the picture's header"),
        ([1300, 200], "overlaps the picture's tray"),
        ([1590, 430], "off the picture"),
        ([715, 500], "it overlaps"),
    ],
)
def test_pack_rejects_overlapping_or_out_of_bounds_location(
    coordinates: list[int], expected_error: str
) -> None:
    data = load_pack_data()
    data["board"]["locations"]["derna"]["at"] = coordinates
    assert expected_error in "\n".join(find_pack_errors(ROMMELS_WAR.parse_pack(data)))

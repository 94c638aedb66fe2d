"""The deductions that each kind of observation allows."""

from collections import Counter
from random import Random

from msgspec.structs import astuple

from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import BlockKind, Face, Side, format_faces
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.intel.defence import compute_defence_range
from engine.games.rommels_war.intel.knowledge import BlockTrait, Intel, build_intel
from engine.games.rommels_war.intel.sampling import sample_state
from engine.games.rommels_war.views import View
from tests.support.rommels_war.positions import (
    ALLIED,
    AXIS,
    RommelsWarDriver,
    build_position,
    start_new_game,
)

TANK, INFANTRY = Face(BlockKind.TANK, 3), Face(BlockKind.INFANTRY, 3)


def build_tracked_position(
    axis: dict[str, str], allied: dict[str, str], **options
) -> RommelsWarDriver:
    """A position of the pack's blocks, with a history in which they were all placed face down.

    The Axis panzer is in El Agheila.
    """
    game = build_position({**axis, "el-agheila": "panzer5"}, allied, **options)
    arrival_events = []
    for side in Side:
        blocks = sorted(game.state.armies[side].blocks.values(), key=lambda b: b.face.is_panzer)
        ids, faces, locations, *_ = zip(*map(astuple, blocks), strict=True)
        arrival_events.append(e.Arrived(side, locations, ids, faces))
    game.events[:0] = [e.SidesTaken((AXIS, ALLIED), (0, 0)), *arrival_events]
    return game


def get_view_with_history(game: RommelsWarDriver, side: Side | None) -> View:
    return ROMMELS_WAR.attach_history(game.get_side_view(side), game.get_visible_events(side))


def get_intel(game: RommelsWarDriver, side: Side = AXIS) -> Intel:
    result = build_intel(get_view_with_history(game, side))
    assert result.tracked
    return result


def format_certain_faces(game: RommelsWarDriver, location: str, side: Side = AXIS) -> str:
    return format_faces(get_intel(game, side).stacks[location].certain)


def build_scouted_position(blocks: str, **elsewhere: str) -> RommelsWarDriver:
    """The Allies' turn, after Axis aircraft have seen these blocks in Tobruk."""
    game = build_tracked_position(
        {"gazala": "air2", "derna": "tank3"}, {"tobruk": blocks, **elsewhere}
    )
    game.attack_location("gazala", "tobruk")
    game.answer_interception(accept=False)
    game.end_turn()
    return game


def test_a_reconnaissance_is_remembered() -> None:
    game = build_scouted_position("fort6 tank4")
    assert format_certain_faces(game, "tobruk") == "Tank 4 and Fort 6"
    assert format_certain_faces(game, "gazala", ALLIED) == "Air 2"
    assert Face(BlockKind.TANK, 4) not in get_intel(game).unseen


def test_a_stack_that_moves_whole_stays_known() -> None:
    game = build_scouted_position("inf4 tank4")
    game.move_blocks("inf4 tank4", "salum")
    assert format_certain_faces(game, "salum") == "Tank 4 and Infantry 4"


def test_splitting_a_known_stack_makes_its_faces_uncertain() -> None:
    game = build_scouted_position("inf4 tank4")
    game.move_blocks("inf4", "bardia")
    for stack in get_intel(game).stacks.values():
        assert (stack.certain, format_faces(stack.possible)) == ((), "Tank 4 and Infantry 4")


def test_a_block_in_one_of_two_stacks_is_in_no_third() -> None:
    game = build_scouted_position("inf4 tank4", salum="inf2")
    game.move_blocks("inf4", "bardia")
    assert Face(BlockKind.TANK, 4) not in get_intel(game).stacks["salum"].possible


def test_revealing_one_part_of_a_split_determines_the_other() -> None:
    game = build_scouted_position("inf4 tank4")
    game.move_blocks("inf4", "el-adem")
    game.end_turn()
    game.move_blocks("tank3", "el-adem", via="gazala")
    game.declare_attack("el-adem")
    game.reveal_defenders()
    assert format_certain_faces(game, "tobruk") == "Tank 4"


def test_long_move_identifies_the_fast_block() -> None:
    game = build_scouted_position("inf4 tank4")
    game.move_blocks("tank4", "agedabia")
    assert (format_certain_faces(game, "agedabia"), format_certain_faces(game, "tobruk")) == (
        "Tank 4",
        "Infantry 4",
    )


def test_a_move_too_long_for_infantry_marks_the_whole_group() -> None:
    game = build_tracked_position({"gazala": "inf2"}, {"tobruk": "tank3 recon1 inf2"}, side=ALLIED)
    game.move_blocks("tank3 recon1", "agedabia")
    stacks = get_intel(game).stacks
    assert (stacks["agedabia"].traits, stacks["tobruk"].traits) == ((BlockTrait.FAST,) * 2, ())


def test_road_move_to_an_empty_location_implies_a_ground_block() -> None:
    game = build_tracked_position({}, {"alexandria": "inf2"}, side=ALLIED)
    game.move_blocks("inf2", "bardia")
    assert get_intel(game).stacks["bardia"].traits == (BlockTrait.GROUND,)


def test_overflight_implies_aircraft() -> None:
    game = build_tracked_position(
        {"gazala": "inf2", "derna": "inf3"}, {"tobruk": "air3 air2"}, side=ALLIED
    )
    game.move_blocks("air3 air2", "derna", via="tobruk")
    assert format_certain_faces(game, "derna") == "Air 3 and Air 2"


def test_a_fort_does_not_enter_a_battle_alone() -> None:
    game = build_scouted_position("fort6 inf4")
    game.move_blocks("inf4", "gazala", via="tobruk")
    assert format_certain_faces(game, "tobruk") == "Fort 6"


def test_a_sortie_of_three_includes_an_aircraft() -> None:
    ring = {"gazala": "inf2", "el-adem": "inf2", "bardia": "inf3"}
    game = build_tracked_position(ring, {"tobruk": "inf2 inf3 air2"}, side=ALLIED)
    game.enter_battle("tobruk", "gazala")
    assert BlockTrait.AIR in get_intel(game).stacks["gazala"].traits


def test_interceptors_leave_only_ground_blocks_hidden() -> None:
    game = build_tracked_position({"gazala": "air2"}, {"tobruk": "air3 inf2 inf3"})
    game.attack_location("gazala", "tobruk")
    game.answer_interception()
    stack = get_intel(game).stacks["tobruk"]
    assert (format_faces(stack.certain), stack.traits) == ("Air 3", (BlockTrait.GROUND,) * 2)


def test_short_retreat_implies_a_slow_block() -> None:
    game = build_tracked_position({"bardia": "tank4"}, {"salum": "tank3 recon1 inf2"})
    game.attack_location("bardia", "salum")
    game.defend_and_fight("recon1")
    game.lose_block("recon1")
    game.retreat_to("mersa-matruh")
    assert get_intel(game).stacks["mersa-matruh"].traits == (BlockTrait.SLOW,)


def test_a_reduced_panzer_is_remembered_as_such() -> None:
    game = build_tracked_position({}, {"agedabia": "fort6"})
    game.attack_location("el-agheila", "agedabia")
    game.defend_and_fight()
    game.lose_block("panzer5")
    assert format_certain_faces(game, "el-agheila", ALLIED) == "Panzer 3"


def test_scheduled_panzer_arrivals_are_known() -> None:
    game = start_new_game()
    game.submit_order(ROMMELS_WAR.choose_random_order(game.get_side_view(ALLIED), Random(0)))
    assert format_certain_faces(game, "el-agheila", ALLIED) == "Panzer 5"
    while game.public_state.turn < 6:
        game.end_turn()
    assert format_certain_faces(game, "el-agheila", ALLIED) == "Panzer 5 ×2"


def test_revealed_card_is_removed_from_unseen_cards() -> None:
    game = build_tracked_position({}, {"tobruk": "inf2"}, side=ALLIED, card=2)
    assert 2 in get_intel(game).cards[ALLIED].unseen
    game.end_turn()
    assert get_intel(game).cards[ALLIED].unseen == (0,) * 7 + (1, 1)


def test_the_defence_range_counts_each_block_once() -> None:
    game = build_tracked_position({}, {"tobruk": "inf2 inf2 inf2", "alexandria": "inf3"})
    assert compute_defence_range(get_intel(game), "tobruk", [TANK]) == (1 + 1 + 2, 6 + 6 + 4)
    assert compute_defence_range(get_intel(game), "alexandria", [TANK]) == (1 + 2, 6 + 2)


def test_range_uses_anti_tank_defence_only_against_armour() -> None:
    axis_intel = get_intel(build_scouted_position("at2/4"))
    assert compute_defence_range(axis_intel, "tobruk", [TANK]) == (4, 4)
    assert compute_defence_range(axis_intel, "tobruk", [INFANTRY]) == (2, 2)


def test_samples_distribute_a_split_in_proportion_to_stack_size() -> None:
    game = build_scouted_position("inf4 tank4 inf2 inf3")
    game.move_blocks("inf4", "bardia")
    axis_intel, rng = get_intel(game), Random(0)
    faces = Counter(
        sample_state(axis_intel, rng).armies[ALLIED].get_blocks_at("bardia")[0].face
        for _ in range(400)
    )
    assert len(faces) == 4
    assert min(faces.values()) > 70


def test_history_inconsistent_with_the_pack_is_not_tracked() -> None:
    assert not build_intel(get_view_with_history(build_scouted_position("tank5"), AXIS)).tracked

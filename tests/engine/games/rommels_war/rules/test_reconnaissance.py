import pytest

from engine.games.rommels_war.events import Fought, Revealed, Scouted
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, capture_user_error


def start_reconnaissance(aircraft, defenders, card=0):
    """Return a game in which Axis aircraft from Derna have attacked Gazala."""
    game = build_position(axis={"derna": aircraft}, allied={"gazala": defenders}, card=card)
    game.attack_location("derna", "gazala", card=bool(card))
    return game


def get_labels(faces):
    return [face.label for face in faces]


def test_every_attacking_aircraft_must_be_revealed():
    game = build_position(axis={"derna": "air2 air3"}, allied={"gazala": "inf2"})
    game.enter_battle("derna", "gazala")
    assert capture_user_error(game.declare_attack, "gazala", "air3") == (
        "Every aircraft in a reconnaissance shows. Reveal Air 3 and Air 2."
    )


def test_the_defender_answers_before_seeing_the_aircraft():
    weak, strong = (
        start_reconnaissance("air2", "air3 inf2"),
        start_reconnaissance("air3", "air3 inf2"),
    )
    assert weak.get_side_view(ALLIED) == strong.get_side_view(ALLIED)
    assert weak.get_visible_events(ALLIED) == strong.get_visible_events(ALLIED)


def test_accepting_needs_an_aircraft_and_declining_a_ground_block():
    assert "Let them look" in capture_user_error(
        start_reconnaissance("air3", "inf2").answer_interception, accept=True
    )
    assert "must fight. Intercept" in capture_user_error(
        start_reconnaissance("air3", "air2").answer_interception, accept=False
    )


def test_declining_reveals_every_defender_and_leaves_forts_face_down():
    game = start_reconnaissance("air3", "fort6 air2 inf2")
    game.answer_interception(accept=False)
    [scouted_event] = [event for event in game.get_visible_events() if isinstance(event, Scouted)]
    assert get_labels(scouted_event.seen) == ["Infantry 2", "Air 2", "Fort 6"]
    assert get_labels(scouted_event.aircraft) == ["Air 3"]
    assert game.format_stacks(ALLIED) == {"gazala": "air2 fort6 inf2"}
    assert game.format_stacks(AXIS) == {"derna": "air3~"}


@pytest.mark.parametrize("garrison", ["", "air2"])
def test_a_printed_fort_lets_the_defender_decline(garrison):
    game = build_position(axis={"el-alamein": "air3"}, allied={"alexandria": garrison})
    game.attack_location("el-alamein", "alexandria")
    game.answer_interception(accept=False)
    assert game.format_stacks(AXIS) == {"el-alamein": "air3~"}
    assert game.result is None


def test_printed_fort_skips_air_combat_but_repels_the_winner():
    game = build_position(axis={"el-alamein": "air3"}, allied={"alexandria": "air2"})
    game.attack_location("el-alamein", "alexandria")
    game.answer_interception()
    game.lose_block("air2")
    assert game.format_stacks(AXIS) == {"el-alamein": "air3~"}


def test_all_aircraft_and_the_card_fight_and_nothing_else():
    game = start_reconnaissance("air2 air3", "air2 air3 at2/5 fort6^", card=1)
    game.answer_interception()
    assert get_labels(game.get_last_event(Revealed).defenders) == ["Air 3", "Air 2"]
    assert (game.get_last_event(Fought).attack, game.get_last_event(Fought).defence) == (6, 5)
    assert game.pending_decision == (ALLIED, "lose")
    assert "Air 3 or Air 2" in capture_user_error(game.lose_block, "fort6")


def test_beaten_scouts_lose_one_and_fall_back_disorganized():
    game = start_reconnaissance("air1 air2", "air3")
    game.answer_interception()
    game.lose_block("air1")
    assert game.format_stacks(AXIS) == {"derna": "air2~"}
    assert game.format_stacks(ALLIED) == {"gazala": "air3"}


def test_ground_defender_repels_the_winner_without_retreating():
    game = start_reconnaissance("air9", "air2 air3 fort6")
    game.answer_interception()
    game.lose_block("air2")
    assert game.format_stacks(AXIS) == {"derna": "air9~"}
    assert game.format_stacks(ALLIED) == {"gazala": "air3 fort6"}


def test_aircraft_alone_are_driven_out_and_the_winner_stays():
    game = start_reconnaissance("air9", "air2 air3")
    game.answer_interception()
    game.lose_block("air2")
    game.retreat_to("tobruk")
    assert game.format_stacks(AXIS) == {"gazala": "air9"}
    assert game.format_stacks(ALLIED) == {"tobruk": "air3~"}


def test_an_overflying_winner_falls_back_only_after_the_defenders_retreat():
    game = build_position(
        axis={"agedabia": "air9"}, allied={"derna": "inf2", "gazala": "air2 air3"}
    )
    game.move_blocks("air9", "gazala", via="benghazi")
    game.declare_attack("gazala")
    game.answer_interception()
    game.lose_block("air2")
    assert game.format_stacks(AXIS) == {"gazala": "air9"}
    game.retreat_to("tobruk")
    assert game.format_stacks(AXIS) == {"benghazi": "air9"}


def test_one_direct_flight_lets_all_the_winners_stay():
    game = build_position(
        axis={"benghazi": "air2", "mechili": "air3"}, allied={"derna": "inf2", "gazala": "air2"}
    )
    game.move_blocks("air2", "gazala", via="benghazi")
    game.attack_location("mechili", "gazala")
    game.answer_interception()
    game.lose_block("air2")
    assert game.format_stacks(AXIS) == {"gazala": "air2 air3"}


def test_adjacent_via_is_not_an_overflight():
    game = build_position(axis={"gazala": "air3"}, allied={"tobruk": "inf2", "el-adem": "air2"})
    game.attack_location("gazala", "el-adem")
    game.answer_interception()
    game.lose_block("air2")
    assert game.format_stacks(AXIS) == {"el-adem": "air3"}


def test_blocks_that_fled_in_are_not_seen_and_cannot_intercept():
    game = build_position(
        axis={"bardia": "inf9", "ft-maddalone": "air3"},
        allied={"salum": "inf1 inf4 air2", "mersa-matruh": "inf2"},
    )
    game.enter_battle("ft-maddalone", "mersa-matruh")
    game.attack_location("bardia", "salum")
    game.defend_and_fight("inf1")
    game.lose_block("inf1")
    game.retreat_to("mersa-matruh")
    game.declare_attack("mersa-matruh")
    assert "no aircraft there" in capture_user_error(game.answer_interception, accept=True)
    game.answer_interception(accept=False)
    assert get_labels(game.get_last_event(Scouted).seen) == ["Infantry 2"]

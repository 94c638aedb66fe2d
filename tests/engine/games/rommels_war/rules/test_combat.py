import pytest

from engine.games.rommels_war.events import Fought
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, capture_user_error


def start_attack(attackers, defenders, reveal=None, card=0):
    """Return a game in which the Axis has attacked Gazala from Derna."""
    game = build_position(axis={"derna": attackers}, allied={"gazala": defenders}, card=card)
    game.attack_location("derna", "gazala", reveal, card=bool(card))
    return game


def start_base_attack(attackers, defenders=""):
    game = build_position(axis={"el-alamein": attackers}, allied={"alexandria": defenders})
    game.attack_location("el-alamein", "alexandria")
    return game


def get_totals(game):
    fought = game.get_last_event(Fought)
    return fought.attack, fought.defence


def test_an_attack_needs_a_battle():
    game = build_position(axis={"derna": "tank3"}, allied={"gazala": "inf2", "tobruk": "inf3"})
    assert "Move a group into an enemy location first" in capture_user_error(
        game.declare_attack, "gazala", "tank3"
    )
    game.enter_battle("derna", "gazala")
    assert "You can attack Gazala" in capture_user_error(game.declare_attack, "tobruk", "tank3")
    assert "no such location" in capture_user_error(game.declare_attack, "cairo", "tank3")


@pytest.mark.parametrize(
    ("reveal", "expected_message"),
    [
        ("", "An attack must reveal at least one ground block: Tank 3."),
        ("air3", "An attack must reveal at least one ground block: Tank 3."),
        ("tank3 fort2", "A fort never shows in an attack. You can reveal Tank 3 and Air 3."),
        ("tank3 air2", "Aircraft that came in with ground blocks cannot show. You can reveal"),
        ("tank3 inf4", "That Infantry 4 is not in Gazala. You can reveal Tank 3 and Air 3."),
    ],
)
def test_attack_error_lists_revealable_blocks(reveal, expected_message):
    game = build_position(axis={"derna": "tank3 fort2 air2 air3 inf4"}, allied={"gazala": "inf2"})
    game.move_blocks("tank3 fort2 air2", "gazala", via="derna")
    game.move_blocks("air3", "gazala", via="derna")
    assert capture_user_error(game.declare_attack, "gazala", reveal).startswith(expected_message)


def test_aircraft_that_came_with_a_fort_are_no_air_mission():
    game = build_position(axis={"derna": "tank3 fort2 air2"}, allied={"gazala": "inf2"})
    game.move_blocks("tank3", "gazala", via="derna")
    game.move_blocks("fort2 air2", "gazala", via="derna")
    assert "by a move of their own" in capture_user_error(
        game.declare_attack, "gazala", "tank3 air2"
    )


@pytest.mark.parametrize(("aircraft", "attack"), [("", 3), ("air2", 5), ("air2 air3", 8)])
def test_any_subset_of_an_air_mission_may_be_revealed(aircraft, attack):
    game = build_position(axis={"derna": "inf3 air2 air3"}, allied={"gazala": "inf4"})
    game.move_blocks("air2 air3", "gazala", via="derna")
    game.move_blocks("inf3", "gazala", via="derna")
    game.declare_attack("gazala", f"inf3 {aircraft}")
    game.defend_and_fight()
    assert get_totals(game) == (attack, 4)


def test_only_revealed_blocks_and_the_card_count():
    game = start_attack("inf3 inf4", "inf2 tank4 air2", reveal="inf3", card=2)
    game.defend_and_fight("inf2 air2")
    assert get_totals(game) == (5, 4)
    assert game.pending_decision == (ALLIED, "lose")


def test_the_defender_must_reveal_a_block_that_is_there():
    game = build_position(axis={"derna": "tank3"}, allied={"gazala": "inf2 inf3", "tobruk": "inf4"})
    game.attack_location("derna", "gazala")
    assert capture_user_error(game.reveal_defenders, "") == (
        "You must reveal at least one block. Reveal any of Infantry 3 and Infantry 2."
    )
    assert "Reveal any of Infantry 3 and Infantry 2" in capture_user_error(
        game.reveal_defenders, "inf4"
    )


@pytest.mark.parametrize(("reveal", "defence"), [("", 6), ("fort6", 6), ("inf2", 8)])
def test_face_up_fort_always_defends_and_satisfies_the_reveal_rule(reveal, defence):
    game = start_attack("inf3", "fort6^ inf2")
    game.defend_and_fight(reveal)
    assert get_totals(game) == (3, defence)


def test_revealed_fort_stays_face_up_after_attacker_withdraws():
    game = start_attack("tank3", "fort6 fort4")
    game.reveal_defenders("fort6")
    game.answer_withdrawal()
    game.end_turn()
    assert game.format_stacks(ALLIED) == {"gazala": "fort4 fort6^"}
    assert "never moves" in capture_user_error(game.move_blocks, "fort6", "tobruk")


def test_printed_fort_defends_but_does_not_satisfy_the_reveal_rule():
    game = start_base_attack("inf4", "inf3")
    assert "at least one block" in capture_user_error(game.reveal_defenders, "")
    game.defend_and_fight()
    assert get_totals(game) == (4, 5)


@pytest.mark.parametrize(
    ("attackers", "defence"),
    [("inf3", 2), ("at2/4", 2), ("tank3", 5), ("recon1", 5), ("inf3 recon1", 5)],
)
def test_anti_tank_is_strong_against_tanks_and_recon(attackers, defence):
    game = start_attack(attackers, "at2/5")
    game.defend_and_fight()
    assert get_totals(game)[1] == defence


@pytest.mark.parametrize(("reveal", "defence"), [("inf3 air2", 5), ("inf3", 2)])
def test_anti_tank_is_strong_against_aircraft_only_if_they_show(reveal, defence):
    game = build_position(axis={"derna": "inf3 air2"}, allied={"gazala": "at2/5"})
    game.move_blocks("air2", "gazala", via="derna")
    game.attack_location("derna", "gazala", reveal)
    game.defend_and_fight()
    assert get_totals(game)[1] == defence


def test_anti_tank_attacks_with_its_lower_value():
    game = start_attack("at2/5", "tank3")
    game.defend_and_fight()
    assert get_totals(game) == (2, 3)


@pytest.mark.parametrize(
    ("attackers", "defenders", "offered_to"),
    [
        ("inf3", "tank3", ALLIED),
        ("inf3", "at2/4", ALLIED),
        ("at2/4", "recon1", ALLIED),
        ("recon1", "air2", ALLIED),
        ("inf3 recon1", "tank3", ALLIED),
        ("tank3", "inf3", AXIS),
        ("tank3", "fort6", AXIS),
        ("recon1", "tank3 inf3", AXIS),
        ("tank3", "at2/4", None),
        ("inf3", "tank3 inf3", None),
        ("tank3 inf3", "inf3", None),
        ("tank3", "inf3 tank3", None),
    ],
)
def test_withdrawal_is_offered_only_to_the_faster_side(attackers, defenders, offered_to):
    game = start_attack(attackers, defenders)
    game.reveal_defenders()
    side, question = game.pending_decision
    assert (side if question == "withdraw" else None) == offered_to


def test_hiding_a_slow_attacker_pins_the_defender():
    game = start_attack("tank4 inf3", "tank3", reveal="tank4")
    game.reveal_defenders()
    assert game.pending_decision == (ALLIED, "lose")


def test_an_attacker_who_hides_anything_cannot_withdraw():
    game = start_attack("tank4 recon1", "inf3", reveal="tank4")
    game.reveal_defenders()
    assert game.pending_decision == (ALLIED, "lose")


def test_a_defender_who_hides_anything_cannot_withdraw():
    game = start_attack("inf4", "tank3 recon1")
    game.reveal_defenders("tank3")
    assert game.pending_decision == (ALLIED, "lose")


def test_a_hidden_defender_does_not_pin_the_attacker():
    game = start_attack("tank4", "inf3 recon1")
    game.reveal_defenders("inf3")
    assert game.pending_decision == (AXIS, "withdraw")


def test_a_defender_with_nowhere_to_go_cannot_withdraw():
    game = build_position(axis={"benghazi": "inf3", "gazala": "inf2"}, allied={"derna": "recon1"})
    game.attack_location("benghazi", "derna")
    game.reveal_defenders()
    assert game.pending_decision == (ALLIED, "lose")


def test_printed_fort_has_the_speed_of_infantry():
    game = start_base_attack("inf4", "recon1")
    game.reveal_defenders()
    assert game.pending_decision == (ALLIED, "lose")

    game = start_base_attack("tank3")
    game.reveal_defenders()
    assert game.pending_decision == (AXIS, "withdraw")


def test_a_disorganized_defender_fights_at_full_strength_and_may_withdraw():
    game = start_attack("inf3", "tank4~")
    game.reveal_defenders()
    assert game.pending_decision == (ALLIED, "withdraw")
    game.answer_withdrawal(accept=False)
    assert get_totals(game) == (3, 4)


def test_a_withdrawing_attacker_falls_back_whole_and_disorganized():
    game = start_attack("tank3 recon1", "fort6^")
    game.reveal_defenders()
    game.answer_withdrawal()
    assert game.format_stacks(AXIS) == {"derna": "recon1~ tank3~"}
    assert game.pending_decision == (AXIS, "turn")


def test_the_card_stays_spent_when_the_defender_withdraws():
    game = start_attack("inf3", "recon1", card=2)
    game.reveal_defenders()
    game.answer_withdrawal()
    game.retreat_to("tobruk")
    assert game.format_stacks(ALLIED) == {"tobruk": "recon1~"}
    assert game.public_state.card_spent


def test_the_loss_must_be_a_revealed_block():
    game = start_attack("inf2 inf3 tank3", "fort6", reveal="inf2 inf3")
    game.defend_and_fight()
    assert capture_user_error(game.lose_block, "tank3") == (
        "The loss must be a revealed block: Infantry 3 or Infantry 2."
    )


def test_defeat_disorganizes_all_attackers_including_hidden_blocks():
    game = start_attack("inf2 inf3 fort2", "fort6^", reveal="inf2 inf3")
    game.defend_and_fight()
    game.lose_block("inf2")
    assert game.format_stacks(AXIS) == {"derna": "fort2~ inf3~"}
    assert game.format_stacks(ALLIED) == {"gazala": "fort6^"}


def test_hidden_fort_retreats_with_its_stack():
    game = start_attack("inf3", "inf2 fort6")
    game.defend_and_fight("inf2")
    game.lose_block("inf2")
    game.retreat_to("tobruk")
    assert game.format_stacks(ALLIED) == {"tobruk": "fort6~"}
    assert game.format_stacks(AXIS) == {"gazala": "inf3"}


def test_surviving_fort_repels_the_winner_without_disorganizing_it():
    game = start_attack("inf9", "fort2 fort3 inf2")
    game.defend_and_fight()
    game.lose_block("fort3")
    assert game.format_stacks(AXIS) == {"derna": "inf9"}
    assert game.format_stacks(ALLIED) == {"gazala": "fort2^ inf2"}


def test_repelled_winner_cannot_move_again():
    game = start_attack("inf9", "fort2 inf2")
    game.defend_and_fight()
    game.lose_block("inf2")
    assert "already moved" in capture_user_error(game.enter_battle, "derna", "gazala")


def test_a_panzer_takes_two_losses():
    game = build_position(
        axis={"el-agheila": "panzer5"}, allied={"agedabia": "inf8 inf9"}, side=ALLIED
    )
    game.move_blocks("inf8", "el-agheila", via="agedabia")
    game.declare_attack("el-agheila")
    game.defend_and_fight()
    game.lose_block("panzer5")
    assert [
        block.face.label for block in game.get_side_view(AXIS).army.get_blocks_at("el-agheila")
    ] == ["Panzer 3"]
    game.move_blocks("inf9", "el-agheila", via="agedabia")
    game.declare_attack("el-agheila")
    game.defend_and_fight()
    game.lose_block("panzer5")
    assert game.format_stacks(AXIS) == {}


def test_empty_base_wins_a_tie():
    game = start_base_attack("inf2")
    game.reveal_defenders("")
    assert game.pending_decision == (AXIS, "lose")


def start_battle_after_retreat(attackers, defenders, retreating_blocks, reserve=""):
    """Return a game in which blocks have retreated from Salum into the battle in Mersa Matruh."""
    game = build_position(
        axis={"bardia": "inf9", "ft-maddalone": f"{attackers} {reserve}"},
        allied={"salum": f"inf1 {retreating_blocks}", "mersa-matruh": defenders},
        card=1,
    )
    game.move_blocks(attackers, "mersa-matruh", via="ft-maddalone")
    game.attack_location("bardia", "salum")
    game.defend_and_fight("inf1")
    game.lose_block("inf1")
    game.retreat_to("mersa-matruh")
    game.declare_attack("mersa-matruh")
    return game


def test_blocks_that_fled_into_a_battle_are_neither_revealed_nor_lost():
    game = start_battle_after_retreat("inf3", "inf2", retreating_blocks="inf4")
    assert "Reveal any of Infantry 2" in capture_user_error(game.reveal_defenders, "inf2 inf4")
    game.defend_and_fight()
    assert "must be a revealed block" in capture_user_error(game.lose_block, "inf4")


def test_blocks_that_fled_into_a_battle_shorten_its_retreat():
    game = start_battle_after_retreat("inf3", "tank3", retreating_blocks="inf4")
    game.reveal_defenders()
    game.answer_withdrawal()
    assert game.retreat_options == {"el-alamein"}


def test_blocks_that_fled_in_defend_normally_in_a_later_battle():
    game = start_battle_after_retreat("inf2", "inf3", retreating_blocks="inf4", reserve="inf5")
    game.defend_and_fight()
    game.lose_block("inf2")
    game.attack_location("ft-maddalone", "mersa-matruh")
    game.defend_and_fight("inf3 inf4")
    assert get_totals(game) == (5, 7)


def test_blocks_that_fled_into_their_base_do_not_save_it():
    game = build_position(
        axis={"salum": "inf3", "el-adem": "inf2"}, allied={"ft-maddalone": "air3"}
    )
    game.move_blocks("inf3", "alexandria", via="el-alamein")
    game.attack_location("el-adem", "ft-maddalone")
    game.reveal_defenders()
    game.answer_withdrawal()
    game.retreat_to("alexandria")
    game.declare_attack("alexandria")
    assert "Reveal nothing" in capture_user_error(game.reveal_defenders, "air3")
    game.reveal_defenders("")
    assert game.result == (AXIS, "decisive")

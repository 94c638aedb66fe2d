import pytest

from engine.games.rommels_war import orders as o
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, capture_user_error


def play_two_moves(card):
    game = build_position(
        axis={"derna": "inf1 inf2 inf3 inf4"}, allied={"gazala": "fort6"}, card=card
    )
    game.move_blocks("inf1", "benghazi")
    game.move_blocks("inf2", "gazala", via="derna")
    return game


def test_the_axis_and_then_the_allies_play_each_turn():
    game = build_position(turn=3)
    game.end_turn()
    assert (game.public_state.turn, game.pending_decision) == (3, (ALLIED, "turn"))
    game.end_turn()
    assert (game.public_state.turn, game.pending_decision) == (4, (AXIS, "turn"))


def test_zero_card_gives_no_move_or_strength():
    game = play_two_moves(card=0)
    assert capture_user_error(game.move_blocks, "inf3", "benghazi") == (
        "You have made your moves, and a 0 card buys no third. Attack, then end your turn."
    )
    assert (
        capture_user_error(game.declare_attack, "gazala", card=True)
        == "A 0 card adds nothing. Attack without it."
    )


@pytest.mark.parametrize("card", [1, 2])
def test_card_spent_on_a_third_move_cannot_be_used_again(card):
    game = play_two_moves(card)
    game.move_blocks("inf3", "benghazi")
    assert "your card is spent" in capture_user_error(game.move_blocks, "inf4", "benghazi")
    assert "already spent" in capture_user_error(game.declare_attack, "gazala", card=True)


def test_a_card_may_ship_a_third_block():
    game = build_position(allied={"alexandria": "inf1 inf2 inf3 inf4"}, side=ALLIED, card=1)
    for block in ("inf1", "inf2", "inf3"):
        game.ship_block(block)
    assert "your card is spent" in capture_user_error(game.ship_block, "inf4")


def test_a_card_helps_one_attack_and_leaves_the_second_move_free():
    game = build_position(axis={"derna": "inf1 inf2"}, allied={"gazala": "fort6"}, card=2)
    game.move_blocks("inf1", "gazala", via="derna")
    game.declare_attack("gazala", card=True)
    game.defend_and_fight()
    game.lose_block("inf1")
    game.enter_battle("derna", "gazala")
    assert "already spent" in capture_user_error(game.declare_attack, "gazala", card=True)


def test_a_card_is_not_saved_but_moves_are_renewed():
    game = build_position(axis={"derna": "inf1 inf2 inf3"}, card=2)
    game.move_blocks("inf1", "gazala")
    game.end_turn()
    game.end_turn()
    game.move_blocks("inf1", "tobruk")
    game.move_blocks("inf2", "gazala")
    assert "a 0 card buys no third" in capture_user_error(game.move_blocks, "inf3", "gazala")


def test_a_turn_cannot_end_with_a_battle_unresolved():
    game = build_position(axis={"derna": "inf1 inf2"}, allied={"gazala": "inf3"})
    game.move_blocks("inf1", "gazala", via="derna")
    assert "Attack Gazala first" in capture_user_error(game.end_turn)


def test_blocks_recover_at_the_end_of_their_own_turn():
    game = build_position(axis={"derna": "inf2~"}, allied={"tobruk": "inf3~"})
    game.end_turn()
    assert (game.format_stacks(AXIS), game.format_stacks(ALLIED)) == (
        {"derna": "inf2"},
        {"tobruk": "inf3~"},
    )
    game.end_turn()
    assert game.format_stacks(ALLIED) == {"tobruk": "inf3"}


def test_a_defender_that_retreated_recovers_at_the_end_of_its_coming_turn():
    game = build_position(axis={"derna": "inf3"}, allied={"gazala": "tank3"})
    game.attack_location("derna", "gazala")
    game.reveal_defenders()
    game.answer_withdrawal()
    game.retreat_to("tobruk")
    game.end_turn()
    assert game.format_stacks(ALLIED) == {"tobruk": "tank3~"}
    game.end_turn()
    assert game.format_stacks(ALLIED) == {"tobruk": "tank3"}


def test_a_failed_attacker_recovers_at_the_end_of_its_next_turn():
    game = build_position(axis={"derna": "tank3"}, allied={"gazala": "inf4"})
    game.attack_location("derna", "gazala")
    game.reveal_defenders()
    game.answer_withdrawal()
    game.end_turn()
    game.end_turn()
    assert "Disorganized" in capture_user_error(game.enter_battle, "derna", "gazala")
    game.end_turn()
    assert game.format_stacks(AXIS) == {"derna": "tank3"}


def test_out_of_turn_error_names_the_pending_decision():
    game = build_position(axis={"derna": "tank3"}, allied={"gazala": "inf4"})
    game.attack_location("derna", "gazala")
    assert capture_user_error(game.submit_order, o.EndTurn(), seat=0) == (
        "It is not your move. Wait for your opponent to choose the defenders to reveal."
    )
    assert capture_user_error(game.answer_withdrawal) == (
        "That cannot be done now. First choose the defenders to reveal."
    )


def test_only_move_and_ship_orders_do_not_commit_the_draft():
    drafted = [o.Move(("a",), "derna"), o.Ship("a")]
    committing = [
        o.Attack("derna", ("a",)),
        o.EndTurn(),
        o.Place(()),
        o.Mulligan(True),
        o.Lose("a"),
    ]
    assert not any(map(ROMMELS_WAR.commits_draft, drafted))
    assert all(map(ROMMELS_WAR.commits_draft, committing))

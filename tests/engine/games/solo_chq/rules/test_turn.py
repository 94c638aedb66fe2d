import pytest

from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.value_types import CommandRoll, DiceChain, Side
from tests.support.solo_chq.positions import build_position


def build_nine_blinds():
    return build_position(*[""] * 9)


def test_equal_dice_form_chains_sixes_are_wild_and_ones_are_discarded():
    game = build_nine_blinds().begin_turn("31632", sixes=2)
    assert game.get_only_event(e.TurnBegan).chains == (DiceChain(2, 1), DiceChain(3, 2))
    assert (game.public_state.command.wild_count, game.public_state.command.dice_left) == (1, 4)


@pytest.mark.parametrize(
    ("german_dice", "ones", "sixes", "first_side", "to_germans", "to_player"),
    [
        ("66234", 0, 1, Side.AXIS, 0, 0),
        ("62234", 0, 2, Side.ALLIED, 0, 0),
        ("62234", 1, 1, Side.AXIS, 0, 0),
        ("22345", 2, 1, Side.AXIS, 2, 0),
        ("11166", 0, 0, Side.ALLIED, 0, 3),
        ("12345", 1, 0, None, 0, 0),
    ],
    ids=["more-sixes", "fewer-sixes", "tie", "player-fails", "germans-fail", "both-fail"],
)
def test_initiative_depends_on_ones_and_sixes(
    german_dice, ones, sixes, first_side, to_germans, to_player
):
    game = build_nine_blinds().begin_turn(german_dice, ones, sixes)
    expected = e.InitiativeSettled(CommandRoll(ones, sixes), first_side, to_germans, to_player)
    assert game.get_only_event(e.InitiativeSettled) == expected
    assert len(game.get_events(e.ChainDrawn)) == (first_side is Side.AXIS)


def test_player_command_failure_gives_germans_wild_dice():
    assert build_nine_blinds().begin_turn("23456", ones=2).public_state.command.wild_count == 3


def test_double_command_failure_allows_only_ending_the_turn():
    game = build_nine_blinds().begin_turn("12345", ones=1)
    assert "no dice left" in game.get_error_message(o.NextChain())
    assert game.submit_order(o.EndTurn()).get_only_event(e.TurnEnded).turn == 1


def test_the_bot_can_roll_for_the_player():
    game = build_nine_blinds().submit_order(o.RollForMe(), allied_command=[6, 1, 6, 3])
    assert game.get_only_event(e.InitiativeSettled).own == CommandRoll(1, 2, (1, 3, 6, 6))
    assert "Only dice that you rolled" in game.get_error_message(o.CorrectDice(0, 0))


def test_germans_play_one_chain_per_request_until_none_remain():
    game = build_nine_blinds().begin_turn("22336", sixes=2)
    for chain in (DiceChain(2, 2), DiceChain(3, 2), DiceChain(6, 1)):
        assert "still have dice" in game.get_error_message(o.EndTurn())
        assert game.submit_order(o.NextChain()).get_only_event(e.ChainDrawn).chain == chain
    assert not game.view.germans_have_dice


def test_turn_is_one_exchange_and_resets_activations_at_its_end():
    game = build_nine_blinds()
    assert not SOLO_CHQ.is_in_exchange(game.state)
    assert SOLO_CHQ.is_in_exchange(game.begin_turn().state)
    assert "already rolled" in game.get_error_message(o.RollForMe())
    assert not SOLO_CHQ.is_in_exchange(game.finish_turn().state)
    assert len(game.public_state.unactivated_blinds) == 9


@pytest.mark.parametrize(("ones", "sixes"), [(3, 2), (-1, 0), (0, -1)])
def test_impossible_dice_are_rejected(ones, sixes):
    assert "between 0 and 4" in build_nine_blinds().get_error_message(o.ReportDice(ones, sixes))


def test_corrected_dice_can_give_the_germans_the_first_chain_without_a_new_roll():
    game = (
        build_nine_blinds()
        .begin_turn("12346", sixes=2)
        .submit_order(o.CorrectDice(ones=2, sixes=0))
    )
    assert game.public_state.command.german_roll.dice == (1, 2, 3, 4, 6)
    assert (game.public_state.command.wild_count, len(game.get_events(e.Ordered))) == (3, 1)


def test_dice_correction_keeps_an_already_played_chain():
    game = (
        build_nine_blinds().begin_turn("22345", ones=1, wild=[1]).submit_order(o.CorrectDice(0, 0))
    )
    assert not game.get_events(e.ChainDrawn)
    assert (game.public_state.command.wild_count, len(game.public_state.unactivated_blinds)) == (
        0,
        6,
    )


def test_a_mistaken_double_failure_can_be_corrected():
    game = build_nine_blinds().begin_turn("12345", ones=1).submit_order(o.CorrectDice(0, 0))
    assert game.view.germans_have_dice


@pytest.mark.parametrize("sixes", [0, 2])
def test_dice_cannot_be_corrected_after_asking_for_a_chain(sixes):
    game = build_nine_blinds().begin_turn(sixes=sixes)
    assert game.view.can_correct_dice
    assert "before you ask" in game.submit_order(o.NextChain()).get_error_message(
        o.CorrectDice(0, 0)
    )


def test_auto_played_chains_do_not_prevent_a_dice_correction():
    game = build_position("seen").begin_turn()
    assert len(game.get_events(e.ChainDrawn)) == 5
    assert game.submit_order(o.CorrectDice(0, 1)).get_only_event(
        e.InitiativeSettled
    ).own == CommandRoll(0, 1)

import pytest

from engine.core.game import Outcome
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, capture_user_error

TOBRUK_NEIGHBOURS = {"gazala": "inf2", "el-adem": "inf2", "bardia": "inf2"}


def build_finished_game(axis, allied):
    game = build_position(axis, allied, side=ALLIED, turn=10)
    game.end_turn()
    return game


def test_taking_the_axis_base_ends_the_game_at_once():
    game = build_position(axis={"tobruk": "inf2"}, allied={"agedabia": "inf3"}, side=ALLIED)
    game.attack_location("agedabia", "el-agheila")
    game.reveal_defenders("")
    assert (game.result, game.pending_decision) == ((ALLIED, "decisive"), None)
    assert capture_user_error(game.end_turn) == "The game is over."


def test_the_allies_still_play_the_last_turn():
    game = build_position(axis={"tobruk": "inf2"}, turn=10)
    game.end_turn()
    assert (game.result, game.pending_decision) == (None, (ALLIED, "turn"))


@pytest.mark.parametrize(
    ("axis", "allied", "result"),
    [
        ({"tobruk": "inf2"}, {"bardia": "inf2", "el-adem": "inf2"}, (AXIS, "standard")),
        ({"bardia": "inf2", "el-adem": "inf2"}, {"tobruk": "inf2"}, (ALLIED, "standard")),
        ({"tobruk": "inf2"}, TOBRUK_NEIGHBOURS, (ALLIED, "marginal")),
        (
            TOBRUK_NEIGHBOURS,
            {"tobruk": "inf2 inf2", "alexandria": "inf2 inf2"},
            (ALLIED, "marginal"),
        ),
        (TOBRUK_NEIGHBOURS, {"tobruk": "fort9 inf9"}, (AXIS, "marginal")),
        ({"derna": "inf9"}, {"salum": "inf1 inf1"}, (ALLIED, "marginal")),
        ({"derna": "inf1"}, {"salum": "inf9"}, (AXIS, "marginal")),
        ({}, {}, (AXIS, "marginal")),
    ],
)
def test_tobruk_decides_unless_it_is_surrounded_or_empty(axis, allied, result):
    assert build_finished_game(axis, allied).result == result


def test_blocks_lost_in_the_last_end_phase_do_not_count():
    game = build_finished_game({"el-alamein": "inf2"}, {"derna": "inf2 inf3"})
    assert game.result == (AXIS, "marginal")


def test_the_margin_is_the_winners_lead_in_blocks():
    game = build_finished_game({"derna": "inf2 inf3 inf4"}, {"tobruk": "inf2"})
    assert ROMMELS_WAR.get_outcome(game.state) == Outcome(winner=1, level="standard", margin=-2)

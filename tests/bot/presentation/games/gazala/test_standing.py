"""Who would win now, and the warning that Tobruk can be cut off."""

from random import Random

import pytest

from bot.presentation.games.gazala import standing
from engine.core.random_source import SeededRandomSource
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult
from engine.games.gazala.forces import Side
from engine.games.gazala.game import GAZALA
from engine.games.gazala.rules import forecast, victory
from engine.games.gazala.state import EndReason, Phase
from tests.support.gazala.panel_driver import GazalaPanelDriver
from tests.support.gazala.positions import AXIS, ORGANISER, build_position

ADVANCE = ["gazala", "acroma", "el-adem", "el-duda", "belhamed"]


@pytest.mark.parametrize(
    ("captured", "vp", "expected"),
    [
        ([], (9, 2), "the **Commonwealth** would win whatever the VP"),
        (["retma"], (9, 2), "**Axis** would win by 9 VP to 2. VP decide because the Commonwealth "),
        (["retma"], (2, 9), "**Commonwealth** would win by 9 VP to 2"),
        (["retma"], (3, 3), "3 VP each. VP decide because the Commonwealth has lost Retma."),
        (["bir-el-gubi"], (9, 2), "because the Commonwealth is cut off at Retma."),
    ],
)
def test_panel_shows_who_would_win_and_why(captured, vp, expected):
    game = build_position(["hex-1"], captured=captured, vp=vp)
    assert expected in GazalaPanelDriver(game, 2).refresh_panel()


def test_report_shows_that_a_lost_box_changes_the_winner():
    game = build_position(["hex-1"])
    game.resolve_turn({1: "alem-hamza"})
    driver = GazalaPanelDriver(game, 1)
    assert "**Commonwealth** would win" in driver.panel.text
    assert "**Axis** would win by 6 VP to 1" in driver.press_button("Axis 6–1")


def test_threat_to_tobruk_is_shown_whatever_the_axis_has_ordered():
    game = build_position(["belhamed", "hex-1"], captured=ADVANCE)
    text = GazalaPanelDriver(game, 3).refresh_panel()
    assert "If the Axis takes **Gambut** this turn" in text
    game.send_march(1, "gambut")
    assert GazalaPanelDriver(game, 3).refresh_panel() == text
    game.resolve_turn()
    assert forecast.find_tobruk_threat(game.public_state) == ["gambut"]
    assert "Tobruk is cut off" in standing.format_result_effect(
        game.public_state, game.last_battle, BattleResult(AXIS)
    )


@pytest.mark.parametrize(
    ("captured", "expected"), [(["belhamed", "gambut"], ["sidi-rezegh"]), (["belhamed"], [])]
)
def test_threat_includes_a_capture_that_restores_axis_supply(captured, expected):
    game = build_position(["hex-1", "bir-el-gubi"], captured=["retma", *captured])
    assert forecast.find_tobruk_threat(game.public_state) == expected


def test_forecasts_agree_with_random_campaigns():
    rng, cut_off_count = Random(0), 0
    for seed in range(12):
        game = build_position(rng.sample(ADVANCE[2:], 2), captured=ADVANCE[:3], turn=9)
        game.dice = SeededRandomSource(bytes([seed]))
        while game.public_state.phase is Phase.ORDERS:
            threat = forecast.find_tobruk_threat(game.public_state)
            turn = game.public_state.turn
            while (game.public_state.turn, game.public_state.phase) == (turn, Phase.ORDERS):
                seat = rng.choice(list(game.pending_decisions))
                game.execute_orders(seat, GAZALA.choose_random_order(game.get_view(seat), rng))
            for battle in game.public_state.open_battles:
                result = BattleResult(rng.choice([*Side, AXIS]))
                expected = forecast.apply_result(game.public_state, battle, result)
                game.execute_orders(ORGANISER, o.Settle(battle.number, result))
                if not game.public_state.open_battles:
                    assert game.public_state.position.held == expected.position.held
                    assert victory.compute_standing(game.public_state) == victory.compute_standing(
                        expected
                    )
            verdict = game.public_state.verdict
            if verdict and verdict.ground is EndReason.TOBRUK_CUT_OFF:
                assert threat
                cut_off_count += 1
    assert cut_off_count

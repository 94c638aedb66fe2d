"""The panel states the goals, teaches the rules, warns of losses and names the next action."""

import re
from random import Random

import pytest

from bot.presentation.components import HOME_STEP, STANDING_ORDERS, TUTORIAL, UNDO, Navigate
from bot.presentation.games.rommels_war.panels.common import PROMPT_PREFIX
from bot.presentation.games.rommels_war.panels.layout import MAX_COMPONENT_COUNT, count_components
from bot.presentation.games.rommels_war.panels.standing_orders_panel import STANCE_TEXTS
from engine.games.rommels_war.blocks import get_block_ids
from engine.games.rommels_war.events import Withdrew
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Defend
from engine.games.rommels_war.standing_orders import Stance, StandingOrder
from engine.games.rommels_war.state import Question
from tests.support.rommels_war.panel_driver import PRESENTER, PanelDriver, list_buttons
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game

MAX_TEXT_LENGTH = 1800
"""A message has 4000 characters, of which the heading may take 2000."""


def generate_random_panels(game_count):
    """Yield `(view, home panel, panel)` along a random walk from each decision of random games."""
    rng = Random(3)
    for seed in range(game_count):
        game = start_new_game("bidding", "mulligan", seed=seed)
        while decisions := game.public_state.pending_decisions:
            view = ROMMELS_WAR.get_view(game.state, decisions[0].seat)
            events = [ROMMELS_WAR.redact_event(event, view) for event in game.events]
            view = ROMMELS_WAR.attach_history(view, list(filter(None, events)))
            panel = home_panel = PRESENTER.build_panel(view, HOME_STEP, can_undo=seed % 2)
            yield view, home_panel, panel
            for _ in range(3):
                actions = [
                    button.action
                    for button in list_buttons(panel)
                    if button.enabled and button.action not in (UNDO, STANDING_ORDERS, TUTORIAL)
                ]
                result = PRESENTER.handle_action(view, rng.choice(actions), [])
                if isinstance(result, Navigate):
                    panel = PRESENTER.build_panel(view, result.step, can_undo=seed % 2)
                    yield view, home_panel, panel
            game.submit_order(ROMMELS_WAR.choose_random_order(view, rng), view.seat)


@pytest.fixture(scope="module")
def random_panels():
    panels = list(generate_random_panels(3))
    assert {view.question for view, _, _ in panels} == set(Question)
    return panels


def test_the_prompt_names_only_enabled_buttons(random_panels):
    for _, _, panel in random_panels:
        [prompt] = [line for line in panel.text.splitlines() if line.startswith(PROMPT_PREFIX)]
        labels = {button.label for button in list_buttons(panel) if button.enabled}
        assert set(re.findall(r"\*\*(.+?)\*\*", prompt)) <= labels, panel.text
        assert "End turn" not in panel.text or labels & {"End turn", "End turn anyway"}
        if "a stack" in prompt:
            assert any(button.action.startswith("from.") for button in list_buttons(panel))


def test_every_step_is_within_the_limits_of_discord(random_panels):
    for _, _, panel in random_panels:
        buttons = list_buttons(panel)
        assert len({button.action for button in buttons}) == len(buttons)
        assert all(len(button.label) <= 80 for button in buttons)
        assert count_components(panel.rows) <= MAX_COMPONENT_COUNT
        assert len(panel.text) <= MAX_TEXT_LENGTH


def test_navigation_keeps_the_picture(random_panels):
    for _, home_panel, panel in random_panels:
        assert panel.render.args == home_panel.render.args


@pytest.mark.parametrize("options", [(), ("mulligan",), ("bidding",)])
def test_each_players_first_panel_has_both_goals_and_the_tutorial(options):
    game, rng, first_panels = start_new_game(*options), Random(0), {}
    while len(first_panels) < 2:
        view = ROMMELS_WAR.get_view(game.state, game.public_state.pending_decisions[0].seat)
        panel = (
            PanelDriver(game, view.own_side).panel
            if view.own_side
            else PRESENTER.build_panel(view, HOME_STEP, can_undo=False)
        )
        first_panels.setdefault(view.seat, panel)
        game.submit_order(ROMMELS_WAR.choose_random_order(view, rng), view.seat)
    for panel in first_panels.values():
        assert "hold Tobruk, not surrounded, when turn 10 ends" in panel.text
        assert "take the enemy's base" in panel.text
        assert "and you lose" in panel.text
        assert TUTORIAL in [button.action for button in list_buttons(panel)]


def test_a_defence_that_is_the_first_panel_has_the_goals():
    game = build_position({"gazala": "inf4"}, {"tobruk": "inf2 inf3"})
    game.attack_location("gazala", "tobruk")
    assert "Lose yours, Alexandria" in PanelDriver(game, ALLIED).panel.text


def test_a_warning_replaces_the_supply_tip_and_the_leader():
    game = build_position(
        {"agedabia": "inf2", "gazala": "inf2"},
        {"benghazi": "inf2", "alexandria": "inf3"},
        side=ALLIED,
    )
    text = PanelDriver(game, ALLIED).press_buttons("Alexandria", "El Alamein").text
    assert "Out of supply" in text
    assert "Keep a path" not in text
    assert "If it ended now" not in text


@pytest.mark.parametrize(("attackers", "has_withdrawn"), [("inf2", False), ("inf4 inf3", True)])
def test_the_hold_stance_and_the_hold_button_defend_alike(attackers, has_withdrawn):
    results = []
    for uses_button in (True, False):
        game = build_position({"gazala": attackers}, {"el-adem": "tank3 recon1"})
        game.attack_location("gazala", "el-adem")
        if uses_button:
            PanelDriver(game, ALLIED).press_buttons("Hold")
        while game.pending_decision[0] is ALLIED:
            view = game.get_side_view(ALLIED)
            advice = ROMMELS_WAR.get_adjutant_advice(view, (StandingOrder(stance=Stance.HOLD),))
            game.submit_order(ROMMELS_WAR.get_forced_order(view) or advice.order)
        results.append(any(isinstance(event, Withdrew) for event in game.events))
    assert results == [has_withdrawn] * 2
    assert "If you would lose, withdraw" in STANCE_TEXTS[Stance.HOLD][1]


@pytest.mark.parametrize(
    ("attackers", "defenders", "side", "expected_text"),
    [
        ("inf4", "recon1", ALLIED, "are beaten, and lose Recon 1."),
        ("inf4 inf3", "recon1 tank3", ALLIED, "are beaten, lose Recon 1 and retreat."),
        ("tank4 tank3", "inf2", AXIS, "win."),
        ("tank4 tank3 tank3", "fort6 inf2", AXIS, "win, but still fall back if a fort is left."),
    ],
)
def test_the_choice_to_withdraw_states_the_result_of_a_fight(
    attackers, defenders, side, expected_text
):
    game = build_position({"gazala": attackers}, {"el-adem": defenders})
    game.attack_location("gazala", "el-adem")
    if game.pending_decision == (ALLIED, "defend"):
        game.submit_order(Defend(get_block_ids(game.state.armies[ALLIED].get_blocks_at("el-adem"))))
    assert f"**Fight:** you {expected_text}" in PanelDriver(game, side).panel.text


def test_a_free_move_that_no_block_can_make_is_explained():
    game = build_position({"el-agheila": "inf3"}, {"alexandria": "inf2"})
    text = PanelDriver(game, AXIS).press_buttons("El Agheila", "Agedabia").text
    assert "**No block can move.** Each moves only once a turn." in text
    assert "move left" not in text


def test_end_turn_asks_before_leaving_the_base_open():
    game = build_position({"mechili": "tank4"}, {"alexandria": "inf3 inf2 tank3"}, side=ALLIED)
    driver = PanelDriver(game, ALLIED)
    assert "could take" not in driver.panel.text
    panel = driver.press_buttons("Alexandria", "Tobruk", "End turn")
    assert "Axis could take Alexandria next turn and win,** from Mechili" in panel.text
    assert game.pending_decision == (ALLIED, "turn")
    driver.press_buttons("End turn anyway")
    assert game.pending_decision == (AXIS, "turn")


def test_end_turn_does_not_ask_when_the_base_is_safe():
    game = build_position({"mechili": "tank4"}, {"alexandria": "inf3 inf2"}, side=ALLIED)
    PanelDriver(game, ALLIED).press_buttons("Alexandria", "✓ Infantry 2", "Bardia", "End turn")
    assert game.pending_decision == (AXIS, "turn")


def test_an_attack_shows_the_base_warning_before_it_sends_the_draft():
    # Only a won battle leaves the way open. After a lost one, the attackers would block Agedabia.
    game = build_position({"el-agheila": "tank4 inf4"}, {"benghazi": "inf2", "mechili": "inf3"})
    panel = PanelDriver(game, AXIS).press_buttons("El Agheila", "⚔️ Benghazi")
    assert "could take El Agheila" in panel.text
    assert "cannot be undone" in panel.text
    assert "**Undo**" in panel.text


@pytest.mark.parametrize(("destination", "expected_result"), [("Derna", None), ("Tobruk", ALLIED)])
def test_the_last_turn_asks_only_before_a_defeat(destination, expected_result):
    game = build_position({"el-agheila": "inf2"}, {"bardia": "tank3"}, side=ALLIED, turn=10)
    panel = PanelDriver(game, ALLIED).press_buttons("Bardia", destination, "End turn")
    assert (game.result and game.result[0]) == expected_result
    assert expected_result or "the game ends with it. If it ended now, the Axis wins" in panel.text


def test_a_destination_without_supply_shows_its_cost():
    allied = dict.fromkeys(["el-adem", "tobruk", "bir-hacheim"], "inf2")
    driver = PanelDriver(build_position({"gazala": "air3", "bardia": "inf2"}, allied), AXIS)
    assert "are lost when your turn ends" in driver.press_buttons("Gazala").text
    assert "⚠️ Bardia" in driver.labels


def test_movement_and_supply_are_taught_in_the_first_turn_only():
    game = build_position({"el-agheila": "inf2 inf3 inf4"}, {"alexandria": "inf2"})
    for is_first_turn in (True, False):
        driver = PanelDriver(game, AXIS)
        move_text = driver.press_buttons(driver.labels[0]).text
        home_text = driver.press_buttons("Agedabia" if is_first_turn else "El Agheila").text
        assert ("after one dotted track" in move_text) == is_first_turn
        assert ("Keep a path to El Agheila" in home_text) == is_first_turn
        game.end_turn()
        game.end_turn()


def test_withdrawal_and_hidden_blocks_are_taught_at_the_first_attack_only():
    game = build_position({"gazala": "inf4", "bardia": "inf3"}, {"tobruk": "fort6^ inf2"}, turn=3)
    game.enter_battle("gazala", "tobruk")
    text = PanelDriver(game, AXIS).panel.text
    assert "can withdraw unhurt" in text
    assert "While their fort stands" in text
    game.declare_attack("tobruk")
    game.defend_and_fight()
    game.lose_block("inf4")
    game.enter_battle("bardia", "tobruk")
    assert "can withdraw unhurt" not in PanelDriver(game, AXIS).panel.text


def test_isolation_is_taught_when_a_stack_is_first_cut_off():
    game = build_position({"salum": "inf2"}, {"agedabia": "inf2"}, turn=4)
    assert "cut off cannot move" in PanelDriver(game, AXIS).panel.text


def test_port_supply_is_taught_to_both_sides_once():
    game = build_position(
        {"el-adem": "inf2", "bardia": "inf2", "gazala": "inf2"},
        {"tobruk": "inf2"},
        side=ALLIED,
        turn=4,
    )
    texts = []
    for side in (ALLIED, AXIS, ALLIED, AXIS):
        texts.append(PanelDriver(game, side).panel.text)
        game.end_turn()
    assert ["supplied by sea" in text for text in texts] == [True, True, False, False]

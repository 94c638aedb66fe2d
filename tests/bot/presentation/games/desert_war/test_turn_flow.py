"""The prompts, rule hints and costs that keep a newcomer out of the game's traps."""

import pytest

from bot.presentation.components import (
    HOME_STEP,
    ButtonStyle,
    DraftStatus,
    Navigate,
    SelectMenu,
    SubmitOrder,
)
from bot.presentation.games.desert_war.rendering.captions import format_battle_caption
from engine.games.desert_war.orders import EndTurn, Move, Retreat
from engine.games.desert_war.rules.odds import CombatResult
from tests.bot.presentation.games.desert_war.test_panels import PRESENTER, DesertPanelDriver
from tests.support.desert_war.positions import AGHEILA, ALLIED, AXIS, TOBRUCH, build_position


def get_buttons(panel):
    rows = (row for row in panel.rows if not isinstance(row, SelectMenu))
    return {button.label: button for row in rows for button in row}


def build_plan_panel(game, step=HOME_STEP):
    draft = DraftStatus(game.public_state.turn_log.moves, allows_plan=True, has_plan=True)
    return PRESENTER.build_draft_panel(game.view, step, draft)


def format_last_events(game):
    return "\n".join(PRESENTER.format_events(game.view, game.events, ["Ann", "Bob"])[0])


@pytest.mark.parametrize(
    ("side", "enemy_base", "own_base", "closing_text"),
    [
        (AXIS, "Alexandria", "Agheila", "you win if you hold El Alamein"),
        (ALLIED, "Agheila", "Alexandria", "you lose if the Axis holds El Alamein"),
    ],
)
def test_first_panel_states_how_to_win_and_lose(side, enemy_base, own_base, closing_text):
    text = DesertPanelDriver(build_position(active_side=side)).panel.text
    assert f"by taking {enemy_base}" in text
    assert f"the enemy takes {own_base}" in text
    assert closing_text in text


@pytest.mark.parametrize("allows_plan", [True, False])
def test_staff_plan_is_offered_only_if_the_match_allows_it(allows_plan):
    draft = DraftStatus(allows_plan=allows_plan)
    panel = PRESENTER.build_draft_panel(build_position().view, HOME_STEP, draft)
    assert ("Staff plan" in get_buttons(panel)) is ("Staff plan" in panel.text) is allows_plan


def test_walk_returns_to_a_stack_in_front_of_the_one_that_moved():
    game = build_position({805: "4-4-7"}, {1205: "1-2-6"})
    game.move_units(AGHEILA, 202)
    assert "Move 4-4-7" in DesertPanelDriver(game).panel.text


@pytest.mark.parametrize("first_label", ["4-4-7", "3-3-7", "1-1-1"])
def test_skipping_from_any_stack_offers_every_stack(first_label):
    driver = DesertPanelDriver(build_position({805: "4-4-7", 505: "3-3-7"}, {1205: "1-2-6"}))
    driver.click_button(first_label)
    offered_labels = set()
    for _ in range(3):
        offered_labels.add(driver.panel.text.split("**")[1].removeprefix("Move "))
        driver.click_button("Skip")
    assert offered_labels == {"4-4-7", "3-3-7", "1-1-1"}
    assert "3 stacks to move" in driver.panel.text


def test_end_turn_asks_about_unmoved_stacks_but_not_the_base_garrison():
    driver = DesertPanelDriver(build_position({805: "4-4-7", 505: "3-3-7"}))
    driver.game.move_units(805, 905)
    driver.click_button("End turn")
    assert "**Not moved:** 3-3-7." in driver.panel.text
    driver.click_button("Move 3-3-7")
    driver.game.move_units(505, 605)
    assert PRESENTER.handle_action(driver.game.view, "end", []) == SubmitOrder(EndTurn())


@pytest.mark.parametrize(("allied", "expected"), [({}, SubmitOrder), ({1005: "1-1-1"}, Navigate)])
def test_accepting_a_plan_asks_only_about_warnings(allied, expected):
    game = build_position({805: "4-4-7", 505: "3-3-7"}, allied)
    game.move_units(805, 905)
    panel = build_plan_panel(game)
    assert "Staying put: 3-3-7" in panel.text
    action = get_buttons(panel)["End turn"].action
    assert isinstance(PRESENTER.handle_action(game.view, action, []), expected)


def test_changing_a_move_removes_only_the_orders_of_its_route():
    game = build_position({805: "4-4-7 2-2-7", 505: "3-3-7"})
    moves = [Move((unit,), 905) for unit in game.get_unit_ids(805)]
    for move in (moves[0], Move(game.get_unit_ids(505), 605), moves[1]):
        game.submit_order(move)
    action = get_buttons(build_plan_panel(game, "changes"))["4-4-7, 2-2-7 → 0905"].action
    assert PRESENTER.handle_action(game.view, action, []).orders == moves


@pytest.mark.parametrize(
    ("axis", "allied", "turn", "rule", "is_expected"),
    [
        ({}, {}, 1, "Supply reaches", True),
        ({}, {}, 9, "Supply reaches", False),
        ({}, {1205: "1-2-6"}, 1, "zone of control", True),
        ({}, {}, 1, "zone of control", False),
        ({}, {905: "1-2-6"}, 9, "zone of control", True),
        ({705: "1-1-2 1-1-3 1-1-4"}, {}, 9, "A hex holds 3", True),
        ({705: "1-1-2 1-1-3"}, {}, 9, "A hex holds 3", False),
    ],
)
def test_move_panel_teaches_a_rule_where_it_applies(axis, allied, turn, rule, is_expected):
    driver = DesertPanelDriver(build_position({805: "4-4-7", **axis}, allied, turn=turn))
    driver.click_button("4-4-7")
    assert (rule in driver.panel.text) is is_expected


def test_end_turn_warns_of_a_weakly_guarded_base():
    driver = DesertPanelDriver(build_position({}, {502: "4-4-7"}))
    driver.click_button("End turn")
    assert "Agheila can be attacked** at up to 4-1" in driver.panel.text


@pytest.mark.parametrize(
    ("was_unsupplied", "expected_cost"),
    [(False, "leaves 7-7-7, 2-2-4 out of supply."), (True, "2-2-4 lost when your turn ends")],
)
def test_spending_a_dump_names_whom_it_cuts_off(was_unsupplied, expected_cost):
    game = build_position(
        {1105: "7-7-7 dump", 1005: "2-2-4"}, {1205: "1-1-6"}, unlimited_supply=False
    )
    if was_unsupplied:
        game.public_state = game.public_state._replace(unsupplied_last_turn=game.get_unit_ids(1005))
    driver = DesertPanelDriver(game)
    driver.click_button("Attack 1205 at 14-1")
    assert expected_cost in driver.panel.text


def test_attack_from_the_base_warns_of_losing_it():
    driver = DesertPanelDriver(
        build_position({AGHEILA: "4-4-7", 2005: "1-1-1"}, {103: "2-2-1", 502: "1-1-12"})
    )
    driver.click_button("Attack 0103 at 2-1")
    assert "the enemy could then take Agheila and win" in driver.panel.text


@pytest.mark.parametrize(("dump_hex", "is_cut_off"), [(805, True), (905, False)])
def test_advance_says_if_it_leaves_supply(dump_hex, is_cut_off):
    game = build_position(
        {1105: "7-7-7", dump_hex: "dump"}, {1205: "1-1-6"}, unlimited_supply=False
    )
    game.attack_hex(1205, 1105, die=1)
    assert ("leaves 7-7-7 out of supply" in DesertPanelDriver(game).panel.text) is is_cut_off


def test_choosing_attackers_keeps_the_picture():
    driver = DesertPanelDriver(build_position({1302: "7-7-7 5-5-7"}, {TOBRUCH: "2-2-6"}))
    renders = [driver.panel.render]
    for label in ("Attack Tobruch at 3-1", "✓ 7-7-7", "Back", "End turn"):
        driver.click_button(label)
        renders.append(driver.panel.render)
    assert all(render.args == renders[0].args for render in renders)


def test_first_retreat_button_is_the_adjutants_choice():
    game = build_position({1105: "9-9-7"}, {1205: "3-3-6"})
    game.attack_hex(1205, 1105, die=3)
    button = DesertPanelDriver(game).panel.rows[0][0]
    advice = PRESENTER.game.get_adjutant_advice(game.view, ())
    assert isinstance(advice.order, Retreat)
    assert PRESENTER.handle_action(game.view, button.action, []) == SubmitOrder(advice.order)


def test_battle_report_explains_doubled_and_halved_factors():
    game = build_position({1302: "8-8-7"}, {TOBRUCH: "2-2-6 dump"}, unlimited_supply=False)
    game.attack_hex(TOBRUCH, 1302, die=1)
    report = format_last_events(game)
    assert "The defence was doubled in a fortress. 8-8-7 fought at half strength" in report


def test_walk_does_not_offer_a_skipped_stack_again():
    game = build_position({805: "4-4-7", 505: "3-3-7"}, {1205: "1-2-6"})
    game.move_units(805, 905)
    driver = DesertPanelDriver(game)
    assert "Move 3-3-7" in driver.panel.text
    driver.click_button("Skip")
    assert "Move 1-1-1" in driver.panel.text
    game.move_units(AGHEILA, 202)
    assert "Skip" not in get_buttons(DesertPanelDriver(game).panel)


def test_end_turn_is_red_if_the_enemy_could_take_the_base():
    game = build_position(allied={405: "1-2-6"})
    game.move_units(AGHEILA, 1102)
    driver = DesertPanelDriver(game)
    driver.click_button("End turn")
    assert "is unguarded" in driver.panel.text
    assert get_buttons(driver.panel)["End turn anyway"].style is ButtonStyle.DANGER


def test_standing_order_buttons_each_change_one_policy():
    view, editor, orders = build_position().view, PRESENTER.adjutant, ()
    expected_labels = ["Retreat towards a fortress", "Spare the armour"]
    for label in expected_labels:
        action = get_buttons(editor.panel(view, orders, HOME_STEP))[label].action
        orders, _ = editor.amend(orders, action, [])
    labels = get_buttons(editor.panel(view, orders, HOME_STEP))
    assert [label[2:] for label in labels if label.startswith("✓")] == expected_labels


@pytest.mark.parametrize(
    ("axis", "expected_caption"),
    [({1204: "6-6-7"}, "defender back"), ({1204: "2-2-7", 1206: "1-1-7"}, "defender lost")],
)
def test_battle_caption_shows_a_trapped_defender_as_lost(axis, expected_caption):
    game = build_position(axis, {1205: "1-2-6"})
    game.attack_hex(1205, *axis, die=3)
    [battle] = game.public_state.turn_log.battles
    assert battle.result is CombatResult.DEFENDER_BACK
    assert format_battle_caption(game.public_state, battle) == expected_caption

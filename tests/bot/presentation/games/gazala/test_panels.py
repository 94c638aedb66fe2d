import pytest

from bot.presentation.components import Button, Navigate, SelectMenu, SelectOption, SubmitOrder
from bot.presentation.games.gazala import parsing
from bot.presentation.games.gazala.panels import orders_panel
from bot.presentation.games.gazala.panels.common import build_choice_rows
from bot.presentation.games.gazala.panels.router import STALE_STEP_MESSAGE
from engine.core.errors import UserError
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult, BattleStage, ChartShift, SettlementMethod
from engine.games.gazala.forces import MarchPlan
from tests.support.gazala.panel_driver import PRESENTER, GazalaPanelDriver
from tests.support.gazala.positions import (
    ALLIED,
    AXIS,
    ORGANISER,
    GazalaHarness,
    build_battle,
    build_position,
)


@pytest.mark.parametrize(
    "user_input", ["1500", " 1,500 ", "1.500", "1 500 PTS", "1500p", "1.5k", "1'500 points"]
)
def test_parse_points_accepts_common_formats(user_input):
    assert parsing.parse_points(user_input) == 1500


@pytest.mark.parametrize("user_input", ["", "lots", "15.00", "-1500", "1500 or 2000", "1e3"])
def test_parse_points_rejects_invalid_input(user_input):
    with pytest.raises(UserError, match="whole number"):
        parsing.parse_points(user_input)


def test_companies_are_registered_and_withdrawn():
    game = GazalaHarness()
    driver = GazalaPanelDriver(game, ORGANISER)
    driver.press_button("Join the Axis")
    driver.press_button("Register", " 5th\tLight ", "Armored Car Sqn", "900", "GERMAN")
    assert "5th Light (German recon, 900 points)" in driver.press_button("Companies")
    assert "Register a company" in driver.press_button("Withdraw 5th Light")


def test_join_button_is_stale_after_campaign_starts():
    driver = GazalaPanelDriver(GazalaHarness(), ORGANISER)
    driver.game = build_position(["gazala"])
    assert STALE_STEP_MESSAGE in driver.press_button("Join the Axis")
    assert driver.game.public_state.get_side(ORGANISER) is None


def test_a_march_shows_its_risk():
    text = GazalaPanelDriver(build_position(["segnali-rotunda"], is_mined=True), 1).refresh_panel()
    assert (
        "**150 Brigade:** 83% to lose a unit (track and 2 minefields) · a fortified box · opens "
        "a supply route\n"
    ) in text


def test_march_that_ends_out_of_supply_shows_a_warning():
    game = build_position(["bir-hacheim", "hex-1"], turn=1, is_mined=True)
    texts = [GazalaPanelDriver(game, seat).refresh_panel() for seat in (1, 2)]
    assert ["no supply there" in text for text in texts] == [True, False]


def test_first_panel_states_how_to_win():
    game = GazalaHarness()
    game.execute_orders(1, o.Enlist(AXIS))
    assert GazalaPanelDriver(game, 1).refresh_panel().startswith("**To win,** the Axis cuts Tobruk")


def test_draft_that_a_teammate_rules_out_leads_to_a_hold():
    game = build_position(["gazala", "151-brigade"])
    driver = GazalaPanelDriver(game, 1)
    driver.press_button("⚔️ Attack Acroma")
    game.send_march(2, "acroma")
    assert "rule out your march" in driver.press_button("End turn")
    driver.press_button("Hold")
    assert "Your orders are sent: hold" in driver.press_button("End turn")


def test_navigation_keeps_the_picture():
    driver = GazalaPanelDriver(build_battle(), 1)
    expected = driver.panel.render
    for label in ("Axis 6–1", "Back", "Overview", "Companies"):
        driver.press_button(label)
        render = driver.panel.render
        assert (render.func, render.args, render.keywords) == (expected.func, expected.args, {})


def test_choices_that_exceed_the_button_limit_become_a_menu():
    menu = SelectMenu("Deploy at…", "deploy", [SelectOption("A", "0"), SelectOption("B", "1")])
    assert build_choice_rows(menu, 1) == [menu]
    assert build_choice_rows(menu, 2) == [(Button("A", "deploy.0"), Button("B", "deploy.1"))]


def test_a_sent_order_is_shown_to_the_team_and_can_be_changed():
    game = build_position(["gazala", "hex-1"])
    driver = GazalaPanelDriver(game, 1)
    driver.press_button("⚔️ Attack Acroma")
    assert "Acroma" not in GazalaPanelDriver(game, 2).refresh_panel()
    driver.press_button("End turn")
    assert "Gazala → Acroma" in GazalaPanelDriver(game, 2).refresh_panel()
    assert (
        "→ Acroma"
        not in GazalaPanelDriver(game, 3).refresh_panel()
        + GazalaPanelDriver(game, ORGANISER).refresh_panel()
    )
    driver.press_button("Change orders")
    driver.press_button("Hold")
    assert "Your orders are sent: hold" in driver.press_button("End turn")


def test_the_commonwealth_chooses_where_to_start():
    driver = GazalaPanelDriver(build_position(["gazala"]), 2)
    driver.press_button("From Knightsbridge")
    driver.press_button("Move to Acroma")
    assert driver.game.get_view(2).draft == MarchPlan("knightsbridge", "acroma")


def test_control_from_previous_turn_has_no_effect():
    game = build_position(["gazala"])
    driver = GazalaPanelDriver(game, 1)
    game.resolve_turn()
    with pytest.raises(UserError, match="That was for turn 3"):
        driver.press_button("⚔️ Attack Acroma")
    assert STALE_STEP_MESSAGE in driver.press_button("End turn")


def test_move_command_is_parsed_and_autocompleted():
    game = build_position(["gazala"])
    assert list(
        PRESENTER.suggest_values(game.get_view(1), "move", "to", {"from": "gaz", "to": "ac"})
    ) == ["Acroma"]
    game.execute_orders(
        1,
        PRESENTER.parse_command(
            game.get_view(1), "move", {"from": "GAZALA", "to": "acroma "}
        ).order,
    )
    game.execute_orders(1, PRESENTER.parse_command(game.get_view(1), "end-turn", {}).order)
    assert game.get_view(1).orders == {1: MarchPlan("gazala", "acroma")}


def test_reorganize_panel_shows_cost_before_spending_vp():
    game = build_position(["gazala"], vp=(7, 0))
    driver = GazalaPanelDriver(game, 1)
    driver.press_button("Companies")
    driver.press_button("Reorganize First")
    driver.press_button("Make it recon")
    assert "5 of your side's 7 VP" in driver.press_button("Change the points", "1,200")
    assert game.public_state.compute_vp(AXIS) == 7
    driver.press_button("Spend 5 VP")
    [company] = game.public_state.participants[1].companies
    assert (game.public_state.compute_vp(AXIS), company.arm, company.points) == (2, "recon", 1200)


def test_stale_column_shift_spends_no_vp():
    game = build_battle(vp=(4, 2))
    defender = GazalaPanelDriver(game, 2)
    game.execute_orders(1, o.Adjust(1, ChartShift.UP))
    assert STALE_STEP_MESSAGE in defender.press_button("Spend 1 VP")
    assert game.public_state.compute_vp(ALLIED) == 2
    assert "Mission: **Counter Attack**" in defender.press_button("Spend 1 VP: Counter Attack")


def test_a_briefing_has_the_organisers_link():
    game = build_battle(company_types=("recon", "infantry"))
    organiser = GazalaPanelDriver(game, ORGANISER)
    organiser.press_button("Organise")
    organiser.select_option("Link", "Scout", " https://example.org/scout ")
    assert "[Scout](<https://example.org/scout>)" in GazalaPanelDriver(game, 1).press_button(
        "Play Scout"
    )


def test_a_report_is_disputed_settled_and_corrected():
    game = build_battle()
    attacker = GazalaPanelDriver(game, 1)
    attacker.press_button("5–2")
    assert "Axis earns 5 VP, and the Commonwealth 4" in attacker.select_option(
        "Commonwealth mission", "2"
    )
    attacker.press_button("Report it")
    assert game.last_battle.report == BattleResult(AXIS, 1, 0, 2)
    GazalaPanelDriver(game, 2).press_button("Dispute")
    organiser = GazalaPanelDriver(game, ORGANISER)
    assert "The Axis takes Acroma" in organiser.press_button("4–3")
    organiser.press_button("Settle it")
    organiser.press_button("Last battles")
    organiser.press_button("Battle 1")
    assert "are void" in organiser.press_button("Commonwealth 6–1")
    assert game.get_zone_holder("acroma") is AXIS
    organiser.press_button("Correct it")
    assert (game.get_zone_holder("acroma"), game.last_battle.vp) == (ALLIED, (1, 6))


def test_confirm_and_dispute_buttons_are_stale_after_report_changes():
    game = build_battle()
    game.execute_orders(1, o.Report(1, BattleResult(ALLIED)))
    defender = GazalaPanelDriver(game, 2)
    game.execute_orders(1, o.Report(1, BattleResult(AXIS)))
    with pytest.raises(UserError, match="report has changed"):
        defender.press_button("Confirm")
    assert STALE_STEP_MESSAGE in defender.press_button("Dispute")
    assert game.last_battle.stage is BattleStage.CONFIRM


def test_both_players_agree_to_dice():
    game = build_battle()
    for seat, label in ((1, "Offer a die roll"), (2, "Agree and roll")):
        driver = GazalaPanelDriver(game, seat)
        assert "the Commonwealth at +1" in driver.press_button("Settle by dice")
        driver.press_button(label)
    assert game.last_battle.manner is SettlementMethod.ROLLED


def test_sent_march_blocked_by_teammate_shows_warning():
    game = build_position(["gazala", "hex-1"])
    game.send_march(2, "gazala")
    assert "would hold too" not in GazalaPanelDriver(game, 2).refresh_panel()
    game.execute_orders(1, o.Send(3))
    assert "would hold too" in GazalaPanelDriver(game, 2).refresh_panel()


@pytest.mark.parametrize("axis", [["retma"], ["retma", "hex-1"]])
def test_unsupplied_force_panel_shows_attack_and_regroup_hints(axis):
    text = GazalaPanelDriver(build_position(axis, is_mined=True), 1).refresh_panel()
    assert ("cannot attack" in text, "regrouping" in text) == (True, True)


def test_deployment_option_warns_of_supply_loss():
    game = GazalaHarness()
    driver = GazalaPanelDriver(game, game.add_player(AXIS, "German"))
    assert [label for label in driver.buttons if "⚠️" in label] == ["⚠️ Bir Hacheim"]
    assert "⚠️ marks a zone that is out of supply after turn 1" in driver.panel.text


def test_force_with_no_forward_route_shows_regroup_hint():
    game = build_position(
        ["hex-a"], [None], captured=["150-brigade", "knightsbridge", "el-adem", "tobruk", "gambut"]
    )
    text = GazalaPanelDriver(game, 1).refresh_panel()
    assert ("cannot attack" in text, "regrouping" in text) == (False, True)


@pytest.mark.parametrize(
    ("axis", "expected"), [(["retma"], Navigate), (["retma", "hex-1"], SubmitOrder)]
)
def test_cut_off_force_confirms_a_hold_only_if_no_teammate_is_in_supply(axis, expected):
    view = build_position(axis, is_mined=True).get_view(1)
    assert isinstance(orders_panel.handle_end_turn(view, 3), expected)

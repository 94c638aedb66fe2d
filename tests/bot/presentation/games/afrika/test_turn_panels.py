from itertools import batched
from random import Random

import pytest

from bot.presentation.components import SelectMenu
from engine.core.errors import InvalidInputError
from engine.core.sides import Side
from engine.games.afrika.pack_config import MAX_COUNTER_COUNT
from engine.games.afrika.rules.supply import compute_supply_plan
from tests.support.afrika.panel_driver import PRESENTER, AfrikaPanelDriver
from tests.support.afrika.positions import (
    PACK,
    RACE,
    UNITS,
    build_position,
    resolve_location,
    start_scenario,
)
from tests.support.panel_limits import sample_interactions

DISTANT_ENEMY = {"Alexandria": "polish 9SP"}


def open_panel(axis, allied=DISTANT_ENEMY, **settings):
    return AfrikaPanelDriver(build_position(axis, allied, **settings))


def list_unfed(driver):
    return compute_supply_plan(driver.game.state, Side.AXIS).unfed_ids


def test_first_panel_states_the_goal_the_standing_and_the_supply_cost():
    text = AfrikaPanelDriver(start_scenario()).text
    assert "**you win** by holding 2 of Bardia, Tobruk and Benghazi" in text
    assert "If it ended now: an Italian Major Victory" in text
    assert "will be fed,** for" in text


def test_walk_offers_every_unmoved_stack_once():
    driver = open_panel({"Tobruk": "sirte 3SP", "Gambut": "cirene", "Derna": "pavia"})
    driver.click_controls("Sir", "A ·")
    titles = []
    while "Skip" in driver.actions:
        titles.append(driver.text.split("**")[1])
        driver.click_controls("Skip")
    assert titles == ["Move Pav", "Move Cir"]


def test_ending_the_turn_names_the_unmoved_units():
    driver = open_panel({"Tobruk": "sirte 3SP", "Gambut": "cirene"})
    driver.click_controls("Sir", "Gambut", "Overview", "End turn")
    assert "**Not moved:** Cir." in driver.text


def test_ending_movement_with_an_unfed_unit_asks_and_proposes_trucks():
    driver = open_panel({"Tobruk": "sirte 3SP", "Bir Hacheim": "cirene*"})
    driver.click_controls("End movement")
    assert "☠️ **Unfed, so eliminated:** Cir." in driver.text
    driver.click_controls("Feed the army")
    assert (list_unfed(driver), driver.game.decision) == ((), ("axis", "move"))
    assert "Accept" in driver.actions
    driver.click_controls("🚚 1 SP")
    assert list_unfed(driver) == ("cirene",)


def test_manual_truck_says_whom_it_feeds():
    driver = open_panel({"Tobruk": "sirte 3SP", "Bir Hacheim": "cirene"})
    assert "Feeds Cir." in driver.click_controls("Supply", "Tobruk · 3 SP").text
    assert list_unfed(driver.click_controls("Towards Cir")) == ()


def test_shipment_of_units_can_be_taken_back():
    driver = open_panel({"Tripoli": "pavia brescia 3SP"})
    driver.click_controls("Tripoli: Bre", "By sea", "Sail to Tobruk")
    assert driver.game.state.get_stack(resolve_location("Tobruk")) == ("pavia", "brescia")
    driver.click_controls("Supply", "🚢")
    assert driver.game.state.get_stack(resolve_location("Tobruk")) == ()


def test_identical_deliveries_are_counted():
    driver = open_panel({"Tripoli": "pavia 3SP"}).click_controls("Supply")
    for _ in range(2):
        driver.click_controls("Tripoli ·", "Ship to Tobruk")
    assert "🚢 1 SP Tripoli → Tobruk (2 times)" in driver.text


def test_box_is_priced_before_the_turn_ends():
    driver = open_panel({"Gambut": "sirte 3SP"})
    driver.click_controls("Supply", "Boxes and rations", "Box at Gambut")
    assert "for 2 of your 3 supply points (SP), with 1 for boxes" in driver.text
    assert "for 1 of your 3" in driver.click_controls("Cancel box").text


def test_overstacking_is_named_before_the_phase_ends():
    driver = open_panel({"Tobruk": "sirte cirene pavia brescia maletti* 3SP"})
    assert "eliminates Mal" in driver.click_controls("End movement").text
    assert driver.game.decision == ("axis", "move")


@pytest.mark.parametrize(("options", "passed_turn_count"), [((), 5), ((RACE,), 1)])
def test_reinforcements_that_overstack_alexandria_can_be_moved_out(options, passed_turn_count):
    driver = AfrikaPanelDriver(start_scenario(*options).pass_turns(passed_turn_count))
    warning = "**Alexandria has over 4 units.** Move 1 out"
    assert warning in "".join(PRESENTER.format_briefing(driver.game.view))
    assert warning in driver.click_controls("End turn").text
    assert "**Staying:** ☠️" in driver.click_controls("Move out of Alexandria").text
    driver.click_controls("A ·")
    assert "over 4" not in "".join(PRESENTER.format_briefing(driver.game.view))


def test_briefing_distinguishes_elimination_from_a_step_loss():
    view = build_position({"Tobruk": "3SP", "Msus": "sirte cirene*"}, DISTANT_ENEMY).view
    assert PRESENTER.format_briefing(view)[1:3] == [
        "⚠️ **Unfed, so losing a step:** Sir.",
        "☠️ **Unfed, so eliminated:** Cir.",
    ]


def test_overrun_and_advance_warn_of_the_hex_that_they_empty():
    warning = "Moving empties Tobruk: the enemy could enter its dump; it is a victory place."
    driver = open_panel({"Tobruk": "i-5-panzer 3SP"}, {"Gambut": "guards", **DISTANT_ENEMY})
    assert warning in driver.click_controls("Tobruk", "Overrun").text
    allied = {3507: "guards*", **DISTANT_ENEMY}
    driver = open_panel({"Tobruk": "i-5-panzer 3SP"}, allied, phase="combat")
    assert warning in driver.click_controls("⚔️", "Attack at", roll=12).text
    assert warning in driver.click_controls("Go further").text


def test_advance_by_24_attackers_in_the_largest_pack_fits_a_custom_id():
    unit_ids = [it.id for it in UNITS.values() if it.side is Side.AXIS and it.movement][:24]
    neighbours = PACK.board.neighbours[3416]
    axis = {
        at: " ".join(it)
        for at, it in zip(neighbours, batched(unit_ids, 4, strict=True), strict=True)
    }
    driver = open_panel(axis, {3416: "guards*", **DISTANT_ENEMY}, phase="combat")
    driver.click_controls("⚔️", "Attack at", roll=12)
    # The attackers take the highest bits of a group's code.
    scenario = driver.game.state.scenario
    padding_count = 2 * MAX_COUNTER_COUNT - len(UNITS)
    padding = {f"padding-{index}": UNITS["guards"] for index in range(padding_count)}
    units = padding | {key: UNITS[key] for key in UNITS if key not in unit_ids}
    units |= {key: UNITS[key] for key in unit_ids}
    driver.game.update_state(scenario=scenario.__replace__(units=units))
    for label in ("…", "Other hex", "Back", "A ·"):
        sample_interactions(driver.click_controls(label).panel, Random(0))


def test_entering_an_enemy_dump_shows_the_die_first():
    driver = open_panel({"Tobruk": "maletti 3SP"}, {"Gambut": "3SP", **DISTANT_ENEMY})
    assert "On 4–6 you capture 2" in driver.click_controls("Mal", "Enemy dump").text
    driver.click_controls("Enter and roll", dice=[4])
    assert driver.game.state.get_dumps(Side.AXIS)[resolve_location("Gambut")] == 2


@pytest.mark.parametrize("text", [" GAMBÛT ", "3807", "38 07", "to hex 3807"])
def test_typed_destination_is_normalised(text):
    driver = open_panel({"Tobruk": "maletti 3SP"}).click_controls("Mal")
    modal = PRESENTER.handle_action(driver.game.view, *driver.actions["By hex number"])
    with pytest.raises(InvalidInputError, match="nowhere"):
        driver.run_action(modal.action, ["nowhere"])
    driver.run_action(modal.action, [text])
    assert driver.game.state.positions["maletti"] == resolve_location("Gambut")


def open_attack(**settings):
    axis = {3807: "i-5-panzer ii-5-panzer 104-rifle 3SP"}
    driver = open_panel(axis, {3908: "guards", **DISTANT_ENEMY}, phase="combat", **settings)
    return driver.click_controls("⚔️")


def test_attack_preview_itemises_shifts_and_chances():
    text = open_attack().text
    assert "Axis 20 against British 5 is 4:1" in text
    assert text.count("+1") == 2
    assert "→ **7–8:1**" in text
    assert "- **17%** they lose 2, retreat 2" in text


def test_attacker_chooses_air_after_the_defender():
    driver = open_attack(air=(2, 0)).click_controls("Attack at 7–8:1")
    assert list(driver.actions) == ["No air, roll at 7–8:1", "1 air, roll at 9:1"]


def test_attackers_can_advance_to_different_hexes():
    driver = open_attack().click_controls("Attack at", roll=7)
    driver.click_controls("Go further", "Leave 104", "A ·", "B ·", "Confirm advance")
    positions = driver.game.state.positions
    assert positions["i-5-panzer"] == positions["ii-5-panzer"] == 3908
    assert positions["104-rifle"] not in (3807, 3908)


def test_several_losses_are_chosen_one_unit_at_a_time():
    allied = {3908: "guards 16-british 150-brigade", **DISTANT_ENEMY}
    driver = open_panel({3807: "sirte cirene pavia 3SP"}, allied, phase="combat")
    driver.click_controls("⚔️", "Attack at", roll=3)
    assert "Already losing a step: Pav" in driver.text
    driver.click_controls("Cirene")
    assert [driver.game.state.steps[unit] for unit in ("sirte", "cirene", "pavia")] == [2, 1, 1]


def test_standing_orders_offer_only_the_policies_that_the_options_need():
    editor, orders = PRESENTER.adjutant, ()
    assert len(editor.panel(start_scenario().view, orders, "").rows) == 3
    view = start_scenario("counterattack-at-end", "interactive").view
    for row in editor.panel(view, orders, "").rows:
        assert not isinstance(row, SelectMenu)
        orders, _ = editor.amend(orders, row[-1].action, [])
    rows = editor.panel(view, orders, "").rows
    assert [row[-1].label[0] for row in rows] == ["✓"] * 5

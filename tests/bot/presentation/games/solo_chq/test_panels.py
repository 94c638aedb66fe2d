"""The panel's text, and the orders that its buttons submit."""

from itertools import permutations

import pytest

from bot.presentation.components import HOME_STEP, SelectMenu, SubmitOrder
from bot.presentation.games.registry import PRESENTERS
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.value_types import RangeBand
from tests.support.solo_chq.positions import BattleDriver, build_position

PRESENTER = PRESENTERS["solo-chq"]


def get_home_text(game):
    return PRESENTER.build_panel(game.view, HOME_STEP, can_undo=False).text


def click_buttons(game, *labels):
    step = HOME_STEP
    for label in labels:
        rows = PRESENTER.build_panel(game.view, step, can_undo=False).rows
        buttons = (button for row in rows if not isinstance(row, SelectMenu) for button in row)
        action = next(button.action for button in buttons if button.label.startswith(label))
        result = PRESENTER.handle_action(game.view, action, [])
        if isinstance(result, SubmitOrder):
            game.submit_order(result.order)
        step = HOME_STEP if isinstance(result, SubmitOrder) else result.step
    return get_home_text(game)


def test_setup_panel_states_deployment_and_reserve_limits():
    panel_text = get_home_text(BattleDriver().submit_order(o.Count(13, 4)))
    assert "within 18 inches of your edge" in panel_text
    assert "half of your units (6)" in panel_text


@pytest.mark.parametrize(
    ("blind", "rolls", "sentence", "reason"),
    [
        ("out-of-range", {"action": [6]}, "makes a double move", "still a blind. Rolled 6"),
        ("out-of-range", {"action": [1]}, "stopping once it is in range", "Rolled 1"),
        ("long", {"action": [1]}, "stopping once it is at medium range", "still a blind"),
        ("short 2dp", {}, "disengages", "short range. Automatic with 2 disruption points"),
        ("short seen", {}, "fires at your nearest unit", "short range. Fire is automatic"),
        ("medium seen", {"action": [5]}, "moves towards your", "fire: rolled 6. Rolled 5"),
        ("medium 1dp", {"action": [1]}, "rallies", "with 1 disruption point"),
        ("medium 2dp", {}, "disengages", "2 disruption points. Automatic at medium range or less"),
        ("long seen", {"call": [1]}, "calls for fire", "long range. Rolled 1 for the call"),
    ],
)
def test_german_order_shows_its_reason_and_roll(blind, rolls, sentence, reason):
    lines = get_home_text(build_position(blind).begin_turn(**rolls)).splitlines()
    [order_index] = [index for index, line in enumerate(lines) if line.startswith("🔸")]
    assert sentence in lines[order_index]
    assert reason in lines[order_index + 1]


def test_opportunity_fire_is_shown_above_the_earlier_orders():
    game = build_position("medium seen", "long").begin_turn(action=[1])
    panel_text = click_buttons(game, "Blind 2", "I moved")
    assert panel_text.startswith("🔸 **Blind 2** holds its fire.")
    assert "(1)** fires at your nearest unit." in panel_text
    assert "takes opportunity fire at the unit that fired on it" in click_buttons(
        game, "Group 1", "I fired"
    )


def test_order_is_removed_when_its_blind_is_revealed_as_a_dummy():
    game = build_position(*[None] * 8, "long").begin_turn(action=[1])
    assert "**Blind 9** moves forward" in click_buttons(game, "Blind 9", "To left")
    assert "moves forward" not in click_buttons(game, "Blind 9", "I spotted", "Reveal it")


def test_loss_on_either_side_is_retracted_in_one_click():
    game = build_position("long 2dp")
    before = game.public_state
    assert "German morale falls" in click_buttons(game, "Group 1", "Kill")
    assert "Your morale falls" in click_buttons(game, "Take that back", "I lost a unit")
    click_buttons(game, "Take that back")
    assert game.public_state.blinds == before.blinds
    assert (game.public_state.germans.lost_count, game.public_state.own.lost_count) == (0, 0)


def test_intelligence_counts_hidden_groups_and_dummies():
    game = BattleDriver().submit_order(o.Deploy()).submit_order(o.Spot(1)).submit_order(o.Spot(9))
    assert (
        PRESENTER.format_intelligence(game.view)[0]
        == "**Still behind blinds:** 4 groups and 3 dummies."
    )


def test_move_prompts_for_the_new_range_and_is_not_repeated():
    game = build_position("out-of-range").begin_turn(action=[1])
    assert "a move changed a range" in get_home_text(game)
    panel_text = click_buttons(game, "Set 1 to long")
    assert game.public_state.get_blind(1).band is RangeBand.LONG
    assert "a move changed a range" not in panel_text
    assert ("Already ordered" in panel_text, "carry out" in panel_text, "🔸" in panel_text) == (
        True,
        False,
        False,
    )


def test_report_cannot_be_retracted_twice():
    game = build_position("long 2dp")
    assert "loss is taken back" in click_buttons(game, "Group 1", "Kill", "Take that back")
    with pytest.raises(StopIteration):
        click_buttons(game, "Take that back")


@pytest.mark.parametrize(("before", "after"), list(permutations(range(4), 2)))
def test_any_disruption_change_takes_two_clicks(before, after):
    game = build_position("long seen").submit_order(o.Disrupt(1, 0, before))
    labels = [
        [None, "Hit Panzer III", "Twice", "Kill"],
        ["Rally", None, "Hit Panzer III", "Kill"],
        ["Fully", "Rally Panzer III", None, "Kill"],
        ["Restore Panzer III", "At 1", "At 2", None],
    ]
    click_buttons(game, "Group 1", labels[before][after])
    assert game.public_state.get_blind(1).points == (after, 0)


def test_late_loss_that_breaks_a_side_can_be_retracted_or_confirmed():
    game = build_position("").begin_turn().finish_turn().submit_order(o.Count(1, 4))
    assert "The battle ends with turn 1." in click_buttons(game, "I lost a unit")
    click_buttons(game, "Take that back", "Roll for turn 2")
    game.finish_turn()
    click_buttons(game, "I lost a unit", "End the battle")
    assert (game.public_state.outcome.winner, game.public_state.turn) == (0, 2)


def test_log_does_not_name_a_group_before_its_reveal():
    game, report = build_position(""), o.ReportRange(1, RangeBand.LONG)
    events = [
        event for order in (report, o.Spot(1), report) for event in game.submit_order(order).events
    ]
    before, _, after = PRESENTER.format_events(game.view, events, [])
    assert before == ["📏 **Blind 1** is at long range."]
    assert after[0].endswith("(1)** is at long range.")


def test_setup_panel_states_the_goal_and_changes_the_fire_missions():
    game = BattleDriver()
    mission_count = game.public_state.fire_missions
    assert click_buttons(game, "Add a fire mission").startswith("**To win,**")
    assert game.public_state.fire_missions == mission_count + 1


@pytest.mark.parametrize("label", ["I spotted", "I moved", "I fired"])
def test_report_that_reveals_a_blind_is_confirmed_first(label):
    game = build_position("medium").begin_turn(sixes=2)
    click_buttons(game, "Blind 1", label, "Back")
    assert game.public_state.get_blind(1).hidden
    click_buttons(game, "Blind 1", label, "Reveal it")
    assert not game.public_state.get_blind(1).hidden


def test_prompt_asks_for_a_rally_until_it_is_reported():
    game = build_position("long 2dp").begin_turn()
    assert "**Group 1** to report the rally" in get_home_text(game)
    assert "report the rally" not in click_buttons(game, "Group 1", "Rally")


def test_zero_morale_warning_states_the_result():
    game = build_position("").begin_turn().submit_order(o.Count(1, 4))
    assert "As it stands, you lose." in click_buttons(game, "I lost a unit")

"""The staff plan's option and buttons, through Discord."""

import pytest

from tests.support.bot_harness import open_harness


@pytest.fixture
async def harness(tmp_path):
    async with open_harness(tmp_path, renders_pictures=False) as harness:
        yield harness


async def test_invitation_states_the_staff_plan_and_a_rated_match_cannot_have_it(harness):
    for options, expected_text in [
        ({"game": "desert-war"}, "The staff plan is on"),
        ({"game": "desert-war", "staff_plan": False}, "The staff plan is off"),
        ({"game": "desert-war", "rated": True}, "The staff plan is off"),
        ({"game": "desert-war", "rated": True, "staff_plan": True}, "rated match has no staff"),
        ({"game": "rommels-war", "staff_plan": True}, "has no staff plan"),
    ]:
        response = await harness.ann.run_command("play", at=harness.channel, **options)
        assert expected_text in response.text


async def test_plan_is_changed_and_taken_back_after_a_restart(harness):
    await harness.start_match(game="desert-war")
    await harness.ann.run_command("orders")
    assert "Your staff's plan" in (await harness.ann.click_button("Staff plan")).text
    first_label, *_ = (await harness.ann.click_button("Change a move")).buttons
    assert "**Move " in (await harness.ann.click_button(first_label)).text
    await harness.restart_bot()
    await harness.ann.run_command("orders")
    panel = await harness.ann.click_button("Undo plan")
    assert "Staff plan" in panel.buttons
    assert "Change a move" not in panel.buttons

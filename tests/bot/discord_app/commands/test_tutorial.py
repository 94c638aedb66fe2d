import pytest

from bot.presentation.games.rommels_war.lessons import LESSONS

PASS_STEPS = ["End turn", "End turn anyway"]
SOLUTIONS = {
    "Moving": ["El Agheila", "✓ Infantry 3", "Tobruk", "El Agheila", "Mechili", "End turn"],
    "Battle": ["Gazala", "⚔️ El Adem", "Attack El Adem"],
    "Hiding a block": ["Gazala", "⚔️ El Adem", "Hide blocks…", "✓ Infantry 2", "Attack El Adem"],
    "Withdrawing": ["Withdraw"],
    "Forts": [
        *("Gazala", "⚔️ Tobruk", "Attack Tobruk", "Fight"),
        *("El Adem", "⚔️ Tobruk", "Attack Tobruk"),
    ],
    "Supply": ["Agedabia", "✓ Infantry 2", "Gazala", "End turn"],
    "Tobruk": [
        *("Gazala", "✓ Infantry 3", "✓ Infantry 2", "Bardia"),
        *("Gazala", "✓ Infantry 2", "El Adem", "End turn"),
    ],
}
MISTAKES = {
    "Hiding a block": ["Gazala", "⚔️ El Adem", "Attack El Adem"],
    "Withdrawing": ["More choices…", "✓ Recon 1", "Hold"],
}


async def run_steps(player, steps):
    for step in steps:
        await player.click_button(step)
        assert player.last_response.is_private


@pytest.mark.renders_pictures
async def test_a_lesson_keeps_its_picture_until_the_position_changes(harness):
    panels = [await harness.cat.run_command("tutorial", at="dm")]
    for label in ("El Agheila", "Tobruk"):
        panels.append(await harness.cat.click_button(label))
    home_name, step_name, moved_name = (panel.attachments[0][0] for panel in panels)
    assert home_name == step_name != moved_name


@pytest.mark.renders_pictures
async def test_every_lesson_is_passed_with_the_real_panel_and_nothing_is_stored(harness):
    await harness.cat.run_command("tutorial", at="dm")
    for lesson in LESSONS:
        assert lesson.title in harness.cat.last_response.text
        await run_steps(harness.cat, SOLUTIONS[lesson.title])
        assert lesson.conclusion in harness.cat.last_response.text
        if lesson is not LESSONS[-1]:
            await harness.cat.click_button("Next lesson")
    assert "/play computer" in harness.cat.last_response.text
    assert await harness.database.run_read(lambda tx: tx.fetch_all("SELECT * FROM people")) == []


@pytest.mark.parametrize("lesson_index", range(len(LESSONS)))
async def test_failed_lesson_shows_a_hint_and_can_be_restarted(harness, lesson_index):
    opening = (
        await harness.cat.run_command("tutorial", at=harness.channel, lesson=lesson_index)
    ).text
    await run_steps(harness.cat, MISTAKES.get(LESSONS[lesson_index].title, PASS_STEPS))
    assert LESSONS[lesson_index].hint in harness.cat.last_response.text
    assert (await harness.cat.click_button("Start again")).text == opening


@pytest.mark.renders_pictures
async def test_undo_works_and_a_restart_begins_the_lesson_again(harness):
    opening = await harness.cat.run_command("tutorial", at=harness.channel)
    await run_steps(harness.cat, ["El Agheila", "Agedabia", "Undo"])
    assert harness.cat.last_response.attachments == opening.attachments
    await harness.restart_bot()
    assert "start again" in (await harness.cat.click_button("End turn")).text

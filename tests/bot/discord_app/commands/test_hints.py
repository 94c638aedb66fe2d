from bot.presentation.messages.hint_panel import DRAFT_NOTE, THINKING_TEXT
from bot.services.matches.hints import HintService
from tests.bot.discord_app.test_computer_opponent import start_computer_match


async def test_hint_is_shown_declined_accepted_and_then_stale(harness):
    ann = harness.ann
    panel = await start_computer_match(harness, side="axis")
    assert panel.shared_buttons == ["Last turn", "Notes", "Hint"]
    hint = await ann.click_button("Hint")
    assert "1. Move " in hint.text
    assert hint.buttons == ["Make these moves", "Back"]
    assert "Undo" not in (await ann.click_button("Back")).buttons
    old_hint = await ann.click_button("Hint")
    await ann.run_command("orders")
    await ann.click_button("Hint")
    accepted = await ann.click_button("Make these moves")
    assert "Not sent yet" in accepted.text
    assert "**Hint:**" in accepted.text
    assert DRAFT_NOTE not in hint.text + accepted.text
    assert DRAFT_NOTE in (await ann.click_button("Hint")).text
    before = await harness.services.match_repository.load_match(1)
    assert "out of date" in (await ann.click_button("Make these moves", message=old_hint)).text
    assert (await harness.services.match_repository.load_match(1)).record == before.record


async def test_progress_is_shown_and_a_later_click_supersedes_the_hint(harness, monkeypatch):
    async def compute_slowly(*arguments):
        await harness.clock.sleep_for(5)
        return await compute_hint(*arguments)

    compute_hint = HintService.compute_hint
    monkeypatch.setattr(HintService, "compute_hint", compute_slowly)
    await harness.ann.run_command("solitaire", at=harness.channel, pack="frozen")
    [harness.thread] = harness.channel.threads
    assert THINKING_TEXT in (await harness.ann.click_button("Hint")).text
    await harness.ann.click_button("Back")
    await harness.env.advance_time(10)
    panel = harness.list_visible_messages(harness.thread, harness.ann.id)
    assert not any("**Hint:**" in message.text for message in panel)
    assert "Press **Place them**" in (await harness.ann.click_button("Hint")).text


async def test_match_between_people_has_no_hint_button(harness):
    await harness.start_turn_one()
    assert "Hint" not in (await harness.ann.run_command("orders")).shared_buttons

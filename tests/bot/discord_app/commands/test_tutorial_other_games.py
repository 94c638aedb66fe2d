"""`/tutorial` in a match of a game that has no lessons."""

from bot.presentation.games.registry import PRESENTERS

NOTICE = "**Solo CHQ has no lessons.** The tutorial teaches Rommel's War"


async def test_tutorial_shows_the_games_introduction_and_offers_the_lessons(harness):
    await harness.ann.run_command("solo-chq", at=harness.channel)
    [thread] = harness.channel.threads
    text = (await harness.ann.run_command("tutorial", at=thread)).text
    assert text.startswith(NOTICE)
    assert PRESENTERS["solo-chq"].topics["overview"].text in text
    assert "Lesson 1 of" in (await harness.ann.click_button("Learn Rommel's War")).text

    text = (await harness.ann.run_command("tutorial", at=thread, lesson=1)).text
    assert (NOTICE in text, "Lesson 2 of" in text) == (True, True)
    assert NOTICE not in (await harness.ann.run_command("tutorial", at=harness.channel)).text

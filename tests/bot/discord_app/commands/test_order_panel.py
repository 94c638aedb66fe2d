import asyncio

import pytest

from bot.discord_app.interactions import responses
from bot.models.errors import StoreError
from bot.services.matches.repository import MatchRepository


async def draft_move(player):
    await player.run_command("orders")
    return await player.click_buttons("El Agheila", "✓ Panzer 5", "Agedabia")


@pytest.mark.renders_pictures
async def test_turn_begins_with_one_dm_containing_the_private_briefing(harness):
    await harness.start_turn_one()
    await harness.ann.end_turn()
    assert len(harness.bob.dms) == 2
    turn_dm = harness.bob.dms[-1]
    assert turn_dm.text.startswith("Your move as the Allies against Ann, turn 1 of 10:")
    assert "New this turn: **Recon 1 and Air 3**" in turn_dm.text
    assert "initiative card is **0**" in turn_dm.text
    assert turn_dm.attachments != harness.list_posts()[-1].attachments
    assert not turn_dm.is_silent
    assert not turn_dm.handle.flags.components_v2
    assert all(post.is_silent and "Play or watch" in post.buttons for post in harness.list_posts())


@pytest.mark.renders_pictures
async def test_a_plain_move_takes_four_clicks_from_a_dm(harness):
    await harness.start_turn_one()
    home_panel = await harness.ann.click_button("Orders", message=harness.ann.dms[-1])
    assert "**2 moves left.** Your initiative card is **2**" in home_panel.text
    assert "**To win,** hold Tobruk" in home_panel.text
    picked = await harness.ann.click_buttons("El Agheila", "✓ Panzer 5")
    assert picked.attachments == home_panel.attachments
    moved = await harness.ann.click_button("Agedabia")
    assert moved.attachments != home_panel.attachments
    assert "El Agheila → Agedabia" in moved.text
    assert "1 move left" in moved.text
    assert moved.handle.id == home_panel.handle.id


@pytest.mark.renders_pictures
async def test_a_draft_posts_nothing_is_marked_unsent_and_can_be_undone(harness):
    await harness.start_turn_one()
    before = [post.content for post in harness.list_posts()], len(harness.bob.dms)
    home_panel = await harness.ann.run_command("orders")
    drafted = await draft_move(harness.ann)
    assert "Not sent yet" in drafted.text
    assert "Not sent yet" in (await harness.ann.run_command("games")).text
    assert "Not sent" not in (await harness.bob.run_command("games")).text
    await harness.restart_bot()
    undone = await harness.ann.click_button("Undo", message=drafted)
    assert "Not sent" not in undone.text
    assert "Undo" not in undone.buttons
    assert undone.attachments == home_panel.attachments
    assert ([post.content for post in harness.list_posts()], len(harness.bob.dms)) == before


async def test_tutorial_button_opens_a_lesson_beside_the_panel(harness):
    await harness.start_turn_one()
    panel = await harness.ann.run_command("orders")
    lesson = await harness.ann.click_button("Tutorial")
    assert "Lesson 1" in lesson.text
    assert lesson.is_private
    assert lesson.handle.id != panel.handle.id


async def test_undo_is_unavailable_after_an_attack(harness):
    await harness.start_turn_one({"Benghazi": "Tank 3"})
    await harness.ann.run_move("el agheila", "benghazi", "panzer, infantry 3")
    assert "End turn" not in harness.ann.last_response.buttons
    assert "End turn" not in harness.ann.last_response.text
    assert "cannot be undone" in harness.ann.last_response.text
    await harness.ann.click_button("Attack Benghazi")
    await harness.bob.run_command("orders")
    await harness.bob.click_button("Fight")
    assert "nothing to undo" in (await harness.ann.run_command("undo")).text


async def test_battle_is_reported_in_the_thread_at_the_hand_over(harness):
    await harness.start_turn_one({"Mechili": "Infantry 3"})
    post_count = len(harness.list_posts())
    await harness.ann.run_move("el agheila", "mechili", "panzer, tank 4")
    await harness.ann.run_command("attack", card=True)
    await harness.ann.click_button("Fight")
    assert len(harness.list_posts()) == post_count
    assert len(harness.bob.dms) == 1  # A single block's decisions are forced, so Bob gets no DM.
    await harness.ann.end_turn()
    [post] = harness.list_posts()[post_count:]
    assert "Axis moved 2 blocks: El Agheila → Mechili via Agedabia." in post.text
    assert "Axis attacked Mechili** with a +2 card" in post.text
    assert "Axis revealed Panzer 5 and Tank 4. Allies revealed Infantry 3." in post.text
    assert "**Axis 11** (blocks 9 + card 2) against **Allies 3**" in post.text
    assert "against **Allies 3**: Axis won.\n> Allies lost Infantry 3." in post.text


async def test_end_turn_without_a_move_requires_confirmation(harness):
    await harness.start_turn_one()
    await harness.ann.run_command("orders")
    assert "You have not made a move" in (await harness.ann.click_button("End turn")).text
    await harness.ann.click_button("Back")
    await draft_move(harness.ann)
    assert "Waiting for **Bob (Allies)**" in (await harness.ann.click_button("End turn")).text


async def test_stale_panel_changes_nothing_and_is_refreshed(harness):
    await harness.start_turn_one()
    stale_panels = [await harness.ann.run_command("orders") for _ in range(4)]
    await draft_move(harness.ann)
    for change, panel in zip(["move", "undo", "restart", "end"], stale_panels, strict=True):
        if change == "undo":
            await harness.ann.run_command("undo")
        elif change == "restart":
            await harness.restart_bot()
        elif change == "end":
            await harness.ann.end_turn()
        before = await harness.services.gameplay.get_user_view(
            1, await harness.services.users.get_user_id(harness.ann.id)
        )
        assert "out of date" in (await harness.ann.click_button("End turn", message=panel)).text
        assert (
            await harness.services.gameplay.get_user_view(
                1, await harness.services.users.get_user_id(harness.ann.id)
            )
            == before
        )


@pytest.mark.renders_pictures
async def test_a_public_button_opens_the_panel_of_whoever_clicks(harness):
    await harness.start_turn_one()
    post = harness.list_posts()[0]
    assert "End turn" in (await harness.ann.click_button("Play or watch", message=post)).buttons
    assert (await harness.bob.click_button("Play or watch", message=post)).buttons == [
        "Refresh",
        "Standing orders",
    ]
    assert (
        "You are watching" in (await harness.cat.click_button("Play or watch", message=post)).text
    )
    [(_, *panel_picture)] = harness.cat.last_response.attachments
    [(_, *posted_picture)] = harness.list_posts()[-1].attachments
    assert panel_picture == posted_picture
    assert harness.list_posts()[0].content == post.content


@pytest.mark.fails_on_purpose
@pytest.mark.parametrize(
    ("error", "expected_text"),
    [(KeyError("x"), "went wrong on my side"), (StoreError("disk is full"), "disk is full")],
)
async def test_handler_error_is_reported_privately(harness, monkeypatch, error, expected_text):
    await harness.start_turn_one()

    async def raise_error(*args, **kwargs):
        raise error

    monkeypatch.setattr(MatchRepository, "load_match", raise_error)
    for response in (
        await harness.ann.run_command("hand"),
        await harness.ann.click_button("Play or watch", message=harness.list_posts()[0]),
    ):
        assert response.is_private
        assert expected_text in response.text


@pytest.mark.renders_pictures
async def test_slow_response_is_deferred_and_keeps_its_visibility(harness, monkeypatch):
    await harness.start_turn_one()
    post, load = harness.list_posts()[0], MatchRepository.load_match

    async def load_with_delay(*args, **kwargs):
        await asyncio.sleep(0.02)
        return await load(*args, **kwargs)

    monkeypatch.setattr(MatchRepository, "load_match", load_with_delay)
    monkeypatch.setattr(responses, "DEFER_TIMEOUT_SECONDS", 0.001)
    panel = await harness.ann.click_button("Play or watch", message=post)
    assert panel.is_private
    assert harness.list_posts()[0].content == post.content
    assert (await harness.ann.click_button("El Agheila")).handle.id == panel.handle.id
    assert "Tank 4" in (await harness.ann.run_command("hand")).text
    assert harness.ann.last_response.is_private
    assert not (await harness.ann.run_command("board")).is_private
    callbacks = [
        request.json["type"]
        for request in harness.env.http_requests
        if request.path.endswith("/callback")
    ]
    assert callbacks[-4:] == [6, 6, 5, 5]


async def test_reopened_panel_shows_new_events(harness):
    await harness.start_turn_one({"Benghazi": "Tank 3"})
    await harness.ann.run_move("el agheila", "benghazi", "panzer, infantry 3")
    await harness.ann.run_command("attack")
    assert "Axis moved 2 blocks" in (await harness.bob.run_command("orders")).text
    await harness.bob.click_button("Fight")
    assert "against **Allies 3**: Axis won" in (await harness.ann.click_button("Refresh")).text

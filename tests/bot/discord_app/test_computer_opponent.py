from random import Random

import pytest

from bot.services import computer_players
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.bot_harness import open_harness
from tests.support.rommels_war.positions import ALLIED


async def start_computer_match(harness, level="recruit", **options):
    await harness.ann.run_command(
        "play", at=harness.channel, computer=level, pack="frozen", **options
    )
    harness.thread = harness.channel.threads[-1]
    return harness.ann.last_response


async def play_until_finished(player, rng):
    """Return the text of every response."""
    texts = []
    while {"Refresh", "Replay"}.isdisjoint(player.last_response.buttons):
        await player.use_random_control(rng)
        texts.append(player.last_response.text)
    assert "🏁" in player.last_response.text
    return "\n".join(texts)


async def test_play_against_computer_opens_the_first_move_panel(harness):
    panel = await start_computer_match(harness, side="axis")
    assert panel.is_private
    assert "as the Axis against Computer Recruit, turn 1" in panel.text
    assert panel.buttons[0] == "El Agheila"
    assert "Untimed" in harness.list_posts()[0].text


@pytest.mark.parametrize("level", ROMMELS_WAR.levels)
async def test_a_whole_match_is_played_in_one_panel(tmp_path, level):
    async with open_harness(tmp_path, renders_pictures=False) as harness:
        await start_computer_match(harness, level, bidding=True, mulligan=True, face_up_cards=True)
        await play_until_finished(harness.ann, Random(1))
        assert harness.ann.dms == []
        _, final_post = harness.list_posts()
        assert "🏁" in final_post.text
        assert "**Turn" not in final_post.text
        assert "**Turn" in (await harness.ann.click_button("Log", message=final_post)).text
        assert (
            "**Match 2**"
            in (await harness.ann.click_button("Rematch", message=harness.list_posts()[-1])).text
        )


async def test_computer_receives_only_its_own_view(harness):
    received_views = []

    async def record_view(game, view, level):
        received_views.append(view)
        return await type(harness).choose_computer_orders(harness, game, view, level)

    harness.choose_computer_orders = record_view
    await harness.restart_bot()
    await start_computer_match(harness, side="axis", adjutant=True)
    await harness.ann.run_move("el agheila", "benghazi", "panzer, infantry 3")
    await harness.ann.run_command("attack")
    await harness.ann.end_turn()
    assert "adjutant" not in {
        log_entry.source
        for log_entry in (await harness.services.match_repository.load_match(1)).history.entries
    }
    assert {(view.own_side, view.revealed_armies) for view in received_views} == {(ALLIED, None)}
    assert "'x1'" not in repr(received_views)


async def test_slow_search_blocks_no_other_match_and_resumes_after_a_restart(harness, monkeypatch):
    async def block_forever(*args, **options):
        await harness.clock.sleep_for(1e9)

    monkeypatch.setattr(computer_players, "PANEL_TIMEOUT_SECONDS", 0.01)
    monkeypatch.setattr(harness.services.worker_pools.custom_pack, "run_job", block_forever)
    assert (
        "Waiting for **Computer Recruit" in (await start_computer_match(harness, side="axis")).text
    )
    await harness.start_turn_one(axis=harness.cat)
    assert "turn 1" in harness.cat.dms[-1].text
    await harness.restart_bot()
    [turn_dm] = harness.ann.dms
    assert "Your move as the Axis against Computer Recruit" in turn_dm.text
    assert len(harness.list_posts(harness.channel.threads[0])) == 2


async def test_solitaire_controls_both_sides_in_one_panel_and_rolls_a_die(tmp_path):
    async with open_harness(tmp_path, renders_pictures=False) as harness:
        await harness.ann.run_command("solitaire", at=harness.channel, pack="frozen")
        [harness.thread] = harness.channel.threads
        assert "as the Allies in solitaire" in harness.ann.last_response.text
        await harness.ann.click_button("Place them")
        axis_panel = await harness.ann.run_command("orders")
        assert "as the Allies" in (await harness.ann.end_turn()).text
        assert (
            "out of date" in (await harness.ann.click_button("End turn", message=axis_panel)).text
        )
        assert "🎲" in await play_until_finished(harness.ann, Random(4))
        assert harness.ann.dms == []

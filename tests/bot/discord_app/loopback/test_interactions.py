"""Interactions on a slow uplink, and after a gap in the gateway connection."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.support.loopback.interactions import NoResponseError
from tests.support.loopback.messages import BUTTON
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.polling import wait_until
from tests.support.loopback.requests import CALLBACK_ROUTE, RequestFault, fail_once
from tests.support.loopback_steps import start_turn_one


def count_log_entries(launcher):
    with closing(sqlite3.connect(launcher.database_path)) as database:
        return database.execute("SELECT count(*) FROM log").fetchone()[0]


def is_response_upload(request):
    return request.is_interaction_response and bool(request.body.upload_sizes)


async def reopen_panel(player, panel):
    """Replace the content of `panel` with the first step of the player's orders."""
    return await player.use_control({"custom_id": "orders:1", "type": BUTTON}, panel)


async def test_no_acknowledgement_carries_an_upload(discord, bot, players):
    ann, bob = players
    thread = await start_turn_one(discord, ann, bob)
    panel = await ann.run_command("orders")
    await reopen_panel(ann, await ann.press_button("Standing orders", panel))
    board = await bob.run_command("board", thread)
    assert (panel.is_ephemeral, board.is_ephemeral) == (True, False)
    assert panel.attachments
    assert board.attachments
    assert not any(r.body.upload_sizes for r in discord.requests if r.route == CALLBACK_ROUTE)


async def test_unchanged_picture_is_kept_in_one_request_after_a_restart(
    discord, launcher, bot, players
):
    ann, bob = players
    await start_turn_one(discord, ann, bob)
    panel = await ann.run_command("orders")
    attachments, components = panel.attachments, panel.components
    await bot.stop_process()
    await (await launcher.start_bot()).wait_until_online()
    request_count = len(discord.requests)
    await reopen_panel(ann, panel)
    [request] = [r for r in discord.requests[request_count:] if r.is_interaction_response]
    assert (request.route, request.body.upload_sizes) == (CALLBACK_ROUTE, ())
    assert panel.attachments == attachments
    assert components[1] in panel.components


async def test_picture_is_uploaded_again_if_its_attachment_is_gone(discord, bot, players):
    ann, bob = players
    await start_turn_one(discord, ann, bob)
    panel = await ann.run_command("orders")
    [removed], panel.attachments = panel.attachments, []
    assert await reopen_panel(ann, panel) is panel
    [uploaded] = panel.attachments
    assert (uploaded["filename"], uploaded["size"]) == (removed["filename"], removed["size"])


async def test_slow_edit_does_not_overwrite_a_newer_panel(discord, bot, players):
    ann, bob = players
    await start_turn_one(discord, ann, bob)
    panel = await ann.run_command("orders")
    [button] = [control for control in panel.controls if control.get("label") == "Standing orders"]
    await ann.use_control(button, panel)
    # The library retries this edit a second later, by when the newer panel is ready.
    discord.fault_policy = fail_once(RequestFault.ERROR_503, is_response_upload)
    older = asyncio.create_task(reopen_panel(ann, panel))
    await wait_until(lambda: any(request.fault for request in discord.requests))
    await ann.use_control(button, panel)
    newer_text = panel.text
    await older
    assert "adjutant" in newer_text
    assert panel.text == newer_text


async def test_stalled_edit_does_not_block_the_panel(discord, bot, players):
    ann, bob = players
    await start_turn_one(discord, ann, bob)
    panel = await ann.press_button("Standing orders", await ann.run_command("orders"))
    discord.fault_policy = fail_once(RequestFault.STORE_THEN_HANG, is_response_upload)
    await reopen_panel(ann, panel)
    new_panel = await reopen_panel(ann, panel)
    assert new_panel is not panel
    assert new_panel.is_ephemeral
    assert "End turn" in new_panel.button_labels


async def test_response_text_precedes_its_picture_while_the_uplink_is_busy(discord, bot, players):
    ann, bob = players
    discord.fault_policy = fail_once(RequestFault.HANG, is_response_upload)
    stalled = asyncio.create_task(ann.run_command("tutorial"))
    await wait_until(lambda: any(request.fault for request in discord.requests))
    panel = await bob.run_command("tutorial")
    assert panel.controls
    assert not panel.attachments
    discord.abort_hung_requests()
    await wait_until(lambda: panel.attachments)
    assert "on its way" not in panel.text
    assert (await stalled).controls


@pytest.mark.parametrize("clock_offset", [0, 600, -600])
async def test_replayed_click_runs_only_if_it_has_not_expired(
    discord, launcher, bot, players, clock_offset
):
    ann, bob = players
    interactions = discord.interactions
    interactions.clock_offset = clock_offset
    await bob.run_command("help")
    await start_turn_one(discord, ann, bob)
    question = await ann.run_command("resign")
    entry_count = count_log_entries(launcher)

    # The click occurs ten seconds before the bot receives it.
    interactions.response_timeout, interactions.clock_offset = 0, clock_offset - 10
    discord.gateway.abort_connection()
    with pytest.raises(NoResponseError):
        await ann.press_button("Resign", question)
    interactions.clock_offset = clock_offset
    await wait_until(lambda: any(request.status == 404 for request in discord.requests))
    interactions.response_timeout = 30
    assert "Waiting for" in (await bob.run_command("orders")).text
    assert count_log_entries(launcher) == entry_count

    discord.gateway.abort_connection()
    assert "by resignation" in (await ann.press_button("Resign", question)).text


async def test_move_submitted_as_labels_is_drafted(discord, bot, players):
    player = LoopbackPlayer(discord, players[0].default_channel, "2 Para")
    await player.run_command("solitaire", game="desert-war")

    panel = await player.submit_labels("move", match="1", from_="5pz", blocks="5pz", to="617")

    submitted = [option["value"] for option in player.last_interaction.data["options"]]
    assert all(label.endswith("]") for label in submitted)
    assert "→ 0617" in panel.text

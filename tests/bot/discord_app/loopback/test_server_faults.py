"""Discord's limits, filters and outages, against the real `sandtable serve` process."""

import asyncio

import pytest

from tests.support.loopback.entities import NO_PERMISSIONS, Permission
from tests.support.loopback.errors import ApiErrorCode
from tests.support.loopback.polling import wait_until
from tests.support.loopback_steps import end_turn, find_posts_containing, start_turn_one


async def wait_for_text(player, command, expected):
    for _ in range(300):
        if expected in (response := await player.run_command(command, match="1")).text:
            return response
        await asyncio.sleep(0.1)
    raise AssertionError(response.text)


async def test_throttled_dm_becomes_a_ping_at_once(discord, bot, players):
    ann, bob = players
    discord.channels.dms_throttled = True
    await bob.press_button("Accept", await ann.run_command("play", opponent=bob, side="axis"))
    [thread] = await wait_until(lambda: discord.state.threads)
    [ping] = await wait_until(lambda: find_posts_containing("Your move", thread))
    assert (ping.pinged_user_ids, ping.is_silent) == ([bob.user.id], False)
    assert "Privacy Settings" not in ping.text


@pytest.mark.parametrize("is_restarted", [False, True])
async def test_outage_stops_clocks_and_defers_posts(discord, launcher, bot, players, is_restarted):
    ann, bob = players
    thread = await start_turn_one(discord, ann, bob)
    await launcher.drain_outbox()
    if is_restarted:
        await bot.stop_process()
    discord.state.set_outage(thread.guild, unavailable=True)
    if is_restarted:
        await (await launcher.start_bot()).wait_until_online()
    ann.default_channel, bob.default_channel = (
        discord.state.get_dm_channel(ann.user),
        discord.state.get_dm_channel(bob.user),
    )
    await wait_for_text(ann, "clock", "clocks are stopped")
    await end_turn(ann, await ann.run_command("orders"))
    await wait_until(
        lambda: "Your move" in bob.direct_messages[-1].text and len(bob.direct_messages) == 2
    )
    assert not find_posts_containing("Axis ended the turn", thread)

    discord.state.set_outage(thread.guild, unavailable=False)
    await wait_until(lambda: find_posts_containing("Axis ended the turn", thread))
    await wait_for_text(bob, "clock", "The move is due")
    assert not any("cannot post" in dm.text for dm in [*ann.direct_messages, *bob.direct_messages])


@pytest.mark.parametrize("is_restarted", [False, True])
async def test_removal_while_offline_pauses_matches(discord, launcher, bot, players, is_restarted):
    ann, bob = players
    thread = await start_turn_one(discord, ann, bob)
    if is_restarted:
        await bot.stop_process()
    discord.gateway.end_session()
    discord.state.remove_bot(thread.guild)
    await (await launcher.start_bot() if is_restarted else bot).wait_until_online()
    ann.default_channel = discord.state.get_dm_channel(ann.user)
    assert "Resume" in (await wait_for_text(ann, "clock", "clocks are paused")).button_labels


@pytest.mark.parametrize("code", [ApiErrorCode.UPLOADS_LIMITED, ApiErrorCode.EXPLICIT_CONTENT])
async def test_boards_fall_back_to_text_when_uploads_are_rejected(discord, bot, players, code):
    ann, bob = players
    ann.default_channel.guild.upload_error = code
    thread = await start_turn_one(discord, ann, bob)
    panel = await ann.run_command("orders")
    assert "in words" in panel.text
    assert "Alexandria" in panel.text
    await end_turn(ann, panel)
    [turn_post] = await wait_until(lambda: find_posts_containing("Axis ended the turn", thread))
    assert "Alexandria" in turn_post.text
    assert "Alexandria" in (await bob.run_command("board", thread)).text
    assert not any("cannot post" in dm.text for dm in [*ann.direct_messages, *bob.direct_messages])


async def test_filtered_thread_name_and_post_use_fallback_text(discord, bot, players):
    ann, bob = players
    blocked_text = {"1: Ann": ApiErrorCode.FORBIDDEN_WORDS, "1: Bob": ApiErrorCode.FORBIDDEN_WORDS}
    ann.default_channel.guild.blocked_text = {
        **blocked_text,
        "ended the turn": ApiErrorCode.HARMFUL_LINK,
    }
    thread = await start_turn_one(discord, ann, bob)
    assert thread.name == "Rommel's War 1"
    await end_turn(ann, await ann.run_command("orders"))
    await wait_until(lambda: find_posts_containing("Discord refused my account", thread))


async def test_thread_limit_is_reported_and_finished_threads_are_archived(
    discord, launcher, bot, players
):
    ann, bob = players
    ann.default_channel.guild.max_active_threads = 1
    first = await start_turn_one(discord, ann, bob)
    await bob.press_button("Accept", await ann.run_command("play", opponent=bob, side="axis"))
    await wait_until(
        lambda: any("limit of active threads" in dm.text for dm in ann.direct_messages)
    )
    assert not first.archived

    await ann.press_button("Resign", await ann.run_command("resign", match="1"))
    await wait_until(lambda: find_posts_containing("by resignation", first))
    await bob.press_button("Place them", await bob.run_command("orders", match="2"))
    await wait_until(lambda: first.archived and len(discord.state.threads) == 2)
    assert await launcher.drain_outbox() == 0


async def test_campaign_members_are_added_to_the_thread(discord, launcher, bot, players):
    ann, bob = players
    await ann.run_command("campaign create", name="Cauldron")
    [thread] = await wait_until(lambda: discord.state.threads)
    await launcher.drain_outbox()
    discord.state.update_thread(thread, archived=True)
    await bob.run_command("campaign join", side="axis", match="1")
    await wait_until(lambda: bob.user in thread.members)


async def test_accept_and_join_name_the_missing_permission(discord, bot, players):
    ann, bob = players
    ann.user.permissions |= Permission.MANAGE_GUILD
    invitation = await ann.run_command("play")
    tournament = await ann.run_command("tournament create", name="Open")
    await ann.run_command("campaign create", name="Cauldron")
    [thread] = await wait_until(lambda: discord.state.threads)
    [opening] = await wait_until(lambda: thread.messages)
    buttons = [("Accept", invitation), ("Join", tournament), (opening.button_labels[-1], opening)]
    for permission, name in [
        (Permission.USE_APPLICATION_COMMANDS, "Use Application Commands"),
        (Permission.SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
        (Permission.READ_MESSAGE_HISTORY, "Read Message History"),
    ]:
        discord.state.deny_to_members(ann.default_channel, permission)
        for label, message in buttons:
            assert f"without **{name}**" in (await bob.press_button(label, message)).text
    discord.state.deny_to_members(ann.default_channel, NO_PERMISSIONS)
    assert "match 2" in (await bob.press_button("Accept", invitation)).text

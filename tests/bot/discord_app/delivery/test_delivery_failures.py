"""Delivery and retries under each Discord failure. Process termination is tested in loopback/."""

import sqlite3

import pytest

from bot import simcord_internals
from bot.discord_app.delivery import outbox_dispatcher
from engine.competition.time_controls import DAY, HOUR, MINUTE


def inject_post_error(harness, channel, status, code=0, times=None):
    path = f"/channels/{channel.id}/messages"
    harness.env.inject_error("POST", path, status=status, code=code, times=times)


def count_post_attempts(harness, channel):
    path = f"/channels/{channel.id}/messages"
    return sum(
        (request.method, request.path) == ("POST", path) for request in harness.env.http_requests
    )


def list_posted_turn_headings(harness):
    return [
        line for post in harness.list_posts() for line in post.text.splitlines() if "**Turn" in line
    ]


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_failed_thread_posts_are_retried_in_order_without_blocking_dms(harness, status):
    await harness.start_turn_one(pace="daily")
    inject_post_error(harness, harness.thread, status, times=4)
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    assert "turn 2" in harness.ann.dms[-1].text
    assert len(list_posted_turn_headings(harness)) == 1
    await harness.env.advance_time(MINUTE)
    assert [line[7:8] + line[-6:-2] for line in list_posted_turn_headings(harness)] == [
        "1Axis",
        "1lies",
        "2Axis",
    ]


async def test_failed_dm_is_retried_without_blocking_other_destinations(harness):
    await harness.start_turn_one(pace="daily")
    inject_post_error(harness, harness.bob.member.user.dm_channel, 503, times=2)
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    assert (
        len(list_posted_turn_headings(harness)),
        len(harness.ann.dms),
        len(harness.bob.dms),
    ) == (3, 2, 1)
    await harness.env.advance_time(MINUTE)
    assert len(harness.bob.dms) == 2


@pytest.mark.parametrize("code", [160005, 50013, 50001], ids=["locked", "no right", "no access"])
async def test_forbidden_thread_is_reported_once_and_retried_a_limited_number_of_times(
    harness, code
):
    await harness.start_turn_one(pace="relaxed")
    before = count_post_attempts(harness, harness.thread)
    inject_post_error(harness, harness.thread, 403, code)
    await harness.ann.end_turn()
    await harness.env.advance_time(3 * DAY)
    assert count_post_attempts(harness, harness.thread) - before <= 3 + len(
        outbox_dispatcher.REJECTION_RETRY_DELAYS
    )
    for player in (harness.ann, harness.bob):
        assert sum("I cannot post" in dm.text for dm in player.dms) == 1
    simcord_internals.clear_injected_errors(harness.env)
    await harness.bob.end_turn()
    assert len(list_posted_turn_headings(harness)) == 3


async def test_undeliverable_post_is_discarded_after_max_retry_age(harness):
    await harness.start_turn_one(pace="untimed")
    inject_post_error(harness, harness.thread, 403, 50013)
    await harness.ann.end_turn()
    await harness.env.advance_time(outbox_dispatcher.MAX_RETRY_AGE_SECONDS + HOUR)
    await harness.restart_bot()
    assert await harness.services.outbox.list_pending_keys() == []


async def test_match_continues_by_dm_until_its_deleted_thread_is_rebuilt(harness):
    await harness.start_turn_one(pace="daily")
    await (await harness.env.bot.fetch_channel(harness.thread.id)).delete()
    await harness.ann.run_command("end-turn", at="dm")
    await harness.ann.click_button("End turn anyway")
    assert "/admin rebuild-thread" in "".join(dm.text for dm in harness.bob.dms)
    await harness.add_member("Mod", can_manage_guild=True).run_command(
        "admin rebuild-thread", at=harness.guild.create_text_channel("staff"), match="1"
    )
    [harness.thread] = harness.channel.threads
    opening, ruling = harness.list_posts()
    assert "Waiting for **Bob" in opening.text
    assert "move the match to a new thread" in ruling.text
    await harness.bob.end_turn()
    assert "**Turn 2" in harness.list_posts()[-1].text
    assert f"/{harness.thread.id}>" in harness.ann.dms[-1].text


async def test_a_deleted_invitation_does_not_stop_the_thread_from_opening(harness):
    harness.env.inject_error("POST", "/channels/*/threads", status=404, code=10008)
    await harness.start_match()
    assert "Waiting for **Bob" in harness.list_posts()[0].text


async def test_a_player_who_has_left_is_pinged_and_can_lose_on_time(harness):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    harness.guild.remove_member(harness.bob.member)
    inject_post_error(harness, harness.bob.member.user.dm_channel, 403, 50278)
    await harness.ann.end_turn()
    assert f"<@{harness.bob.id}> Your move" in harness.list_posts()[-1].text
    await harness.env.advance_time(2 * DAY)
    assert (
        "wins on time"
        in (await harness.ann.click_button("Claim the win", message=harness.ann.dms[-1])).text
    )


async def test_clocks_pause_when_the_awaited_player_is_unreachable(harness):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    harness.bob.close_dms()
    inject_post_error(harness, harness.thread, 403, 160005)
    await harness.ann.end_turn()
    await harness.env.advance_time(2 * DAY)
    clock = await harness.ann.run_command("clock", at="dm")
    assert "Resume" in clock.buttons
    assert "Claim the win" not in clock.buttons
    await harness.ann.click_button("Resume")
    await harness.env.advance_time(2 * DAY)
    assert "Claim the win" in (await harness.ann.run_command("clock", at="dm")).buttons


async def test_the_clocks_stop_when_the_bot_is_removed(harness):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    await harness.env.bot.on_guild_remove(harness.env.bot.get_guild(harness.guild.id))
    await harness.env.advance_time(2 * DAY)
    assert "paused" in harness.bob.dms[-1].text
    assert not any("out of time" in dm.text for dm in harness.bob.dms)


@pytest.mark.fails_on_purpose
async def test_full_disk_reports_an_error_and_rolls_back_the_transaction(harness):
    async def simulate_full_disk(tx):
        # SQLite's own "disk is full", at the last write of an order's transaction.
        await tx.execute("CREATE TABLE ballast (weight)")
        await tx.execute(
            "CREATE TRIGGER overflow AFTER INSERT ON outbox "
            "BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END"
        )
        await tx.fetch_all("PRAGMA max_page_count = 1")

    await harness.start_turn_one()
    await harness.ann.run_move("el agheila", "agedabia")
    before = await harness.services.gameplay.get_user_view(
        1, await harness.services.users.get_user_id(harness.ann.id), include_all_events=True
    )
    await harness.database.run_write(simulate_full_disk)
    assert "could not be saved (database or disk is full)" in (await harness.ann.end_turn()).text
    assert (
        await harness.services.gameplay.get_user_view(
            1, await harness.services.users.get_user_id(harness.ann.id), include_all_events=True
        )
        == before
    )
    await harness.database.run_write(lambda tx: tx.execute("DROP TRIGGER overflow"))
    await harness.restart_bot()
    await harness.ann.end_turn()
    assert sum("El Agheila → Agedabia" in post.text for post in harness.list_posts()) == 1


async def test_retry_of_possibly_sent_post_waits_for_history_access(harness):
    await harness.start_turn_one(pace="daily")
    channel = harness.env.bot.get_channel(harness.channel.id)
    await channel.set_permissions(harness.guild.me, read_message_history=False)
    inject_post_error(harness, harness.thread, 503, times=1)
    await harness.ann.end_turn()
    await harness.env.advance_time(MINUTE)
    assert len(list_posted_turn_headings(harness)) == 1
    await channel.set_permissions(harness.guild.me, read_message_history=True)
    await harness.env.advance_time(HOUR)
    assert len(list_posted_turn_headings(harness)) == 2


async def test_text_blocked_by_automod_is_replaced_by_a_fallback(harness):
    harness.env.inject_error("POST", "/channels/*/threads", status=400, code=200001)
    await harness.start_turn_one(pace="daily")
    assert harness.thread.name == "Rommel's War 1"
    inject_post_error(harness, harness.thread, 400, 200000, times=1)
    await harness.ann.end_turn()
    assert "Discord refused my account" in harness.list_posts()[-1].text
    assert not any("I cannot post" in dm.text for dm in harness.bob.dms)


async def test_thread_limit_is_retried_hourly_however_many_moves_are_made(harness):
    await harness.start_turn_one(pace="untimed")
    inject_post_error(harness, harness.thread, 400, 160006)
    for player in (harness.ann, harness.bob) * 3:
        await player.end_turn()
    before = count_post_attempts(harness, harness.thread)
    await harness.env.advance_time(3 * HOUR + MINUTE)
    assert count_post_attempts(harness, harness.thread) - before == 3


@pytest.mark.fails_on_purpose
async def test_delivery_is_retried_after_a_read_error(harness, monkeypatch, caplog):
    async def fail_read(*_):
        raise sqlite3.OperationalError("disk I/O error")

    await harness.start_turn_one(pace="daily")
    with monkeypatch.context() as patch:
        patch.setattr(harness.services.outbox, "get_server", fail_read)
        await harness.ann.end_turn()
    assert "could not be processed" in caplog.text
    assert await harness.services.outbox.list_pending_keys()
    await harness.env.advance_time(MINUTE)
    assert await harness.services.outbox.list_pending_keys() == []

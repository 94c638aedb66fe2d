import re

from bot import simcord_internals
from bot.services.matches.unit_of_work import IDLE_TIMEOUT_SECONDS, IDLE_WARNING_SECONDS
from bot.services.uptime import HEARTBEAT_SECONDS
from engine.competition.time_controls import DAY, HOUR, MINUTE


def parse_deadline(message):
    return int(re.findall(r"runs out <t:(\d+):R>", message.text)[-1])


async def get_remaining_seconds(harness):
    return parse_deadline(await harness.cat.run_command("clock")) - int(harness.clock.get_time())


def count_dms_containing(player, substring):
    return sum(substring in dm.text for dm in player.dms)


async def test_only_the_awaited_players_clock_runs(harness):
    await harness.start_turn_one(pace="daily")
    assert (
        parse_deadline(harness.ann.dms[-1])
        == parse_deadline(harness.list_posts()[-1])
        == harness.clock.get_time() + 96 * HOUR
    )
    await harness.env.advance_time(30 * HOUR)
    await harness.ann.end_turn()
    assert await get_remaining_seconds(harness) == 96 * HOUR
    assert "Ann (Axis): 66 hours of extra time left" in harness.cat.last_response.text
    await harness.bob.end_turn()
    assert await get_remaining_seconds(harness) == 90 * HOUR


async def test_attack_does_not_reset_the_turn_allowance(harness):
    await harness.start_turn_one(pace="daily")
    await harness.env.advance_time(20 * HOUR)
    await harness.ann.run_move("el agheila", "mechili", "panzer, infantry 3")
    await harness.ann.run_command("attack")
    assert await get_remaining_seconds(harness) == 76 * HOUR


async def test_live_clocks_gain_their_increment(harness):
    await harness.start_turn_one()
    await harness.env.advance_time(5 * MINUTE)
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    assert await get_remaining_seconds(harness) == 16 * MINUTE


async def test_one_reminder_mentions_the_draft_and_the_deadline_fires_once(harness):
    await harness.start_turn_one(pace="daily")
    await harness.ann.run_move("el agheila", "agedabia")
    await harness.env.advance_time(20 * HOUR - HEARTBEAT_SECONDS)
    assert len(harness.ann.dms) == 1
    await harness.env.advance_time(HEARTBEAT_SECONDS)
    assert "You have a draft. **Not sent yet**" in harness.ann.dms[-1].text
    assert "Claim the win" not in (await harness.bob.run_command("clock")).buttons
    for _ in range(3):
        await harness.env.advance_time(30 * HOUR)
        await harness.restart_bot()
    assert (
        count_dms_containing(harness.ann, "A reminder"),
        count_dms_containing(harness.ann, "Your time is up"),
    ) == (1, 1)
    assert count_dms_containing(harness.bob, "is out of time") == 1
    [notification] = [post for post in harness.list_posts() if "out of time" in post.text]
    for ineligible_user, expected_text in [
        (harness.cat, "not playing"),
        (harness.ann, "not out of time"),
    ]:
        assert (
            expected_text
            in (await ineligible_user.click_button("Claim the win", message=notification)).text
        )
    await harness.bob.click_button("Claim the win", message=notification)
    assert "**Bob (Allies)** wins on time" in harness.list_posts()[-1].text


async def test_time_grant_or_late_move_invalidates_a_timeout_claim(harness):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    await harness.env.advance_time(2 * DAY)
    notification = harness.bob.dms[-1]
    await harness.bob.click_button("Give 24 hours", message=notification)
    assert await get_remaining_seconds(harness) == DAY
    assert "another 24 hours" in harness.ann.dms[-1].text
    assert (
        "not out of time"
        in (await harness.bob.click_button("Claim the win", message=notification)).text
    )
    await harness.env.advance_time(2 * DAY)
    assert count_dms_containing(harness.bob, "is out of time") == 2
    await harness.ann.end_turn()
    assert (
        "not out of time"
        in (await harness.bob.click_button("Claim the win", message=notification)).text
    )


async def test_quiet_hours_advance_a_reminder_and_silence_a_turn_dm(harness):
    assert harness.clock.get_time() % DAY == 0
    response = await harness.ann.run_command("settings", at="dm", quiet_hours="6-14")
    assert "need your time zone" in response.text
    await harness.start_turn_one(pace="daily")
    await harness.ann.run_command("settings", quiet_hours="10pm-7am", time_zone="tokyo")
    # The reminder would come at 20:00 UTC, which is five in the morning there.
    await harness.env.advance_time(13 * HOUR)
    assert count_dms_containing(harness.ann, "A reminder") == 1
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    assert [dm.is_silent for dm in (harness.ann.dms[-1], harness.bob.dms[-1])] == [True, False]


async def test_a_player_can_choose_pings_instead_of_dms(harness):
    await harness.bob.run_command("settings", at="dm", notify="thread")
    await harness.start_match()
    assert harness.bob.dms == []
    assert harness.list_posts()[-1].pings == [harness.bob.id]
    assert "Privacy Settings" not in harness.list_posts()[-1].text


async def test_absence_applies_to_every_match_and_unused_days_are_refunded(harness):
    threads = []
    for _ in range(2):
        await harness.start_turn_one(pace="daily")
        threads.append(harness.thread)
    assert "11 days left" in (await harness.ann.run_command("away", days=10)).text
    assert all("is away until" in harness.list_posts(thread)[-1].text for thread in threads)
    await harness.start_turn_one(pace="daily")
    for thread in harness.channel.threads:
        harness.thread = thread
        assert await get_remaining_seconds(harness) == 14 * DAY
    await harness.env.advance_time(6 * DAY)
    await harness.ann.run_command("away")
    assert "15 days left" in (await harness.ann.click_button("I am back")).text
    assert await get_remaining_seconds(harness) == 4 * DAY
    assert (
        "You have 15 days of absence left" in (await harness.ann.run_command("away", days=16)).text
    )
    assert count_dms_containing(harness.bob, "out of time") == 0


async def test_a_pause_needs_both_players_and_either_can_end_it(harness):
    await harness.start_turn_one()
    await harness.ann.run_command("pause")
    assert "one offer an hour" in (await harness.ann.run_command("pause")).text
    request = harness.bob.dms[-1]
    await harness.bob.click_button("Agree", message=request)
    await harness.env.advance_time(3 * DAY)
    assert "no longer open" in (await harness.bob.click_button("Decline", message=request)).text
    assert "paused" in (await harness.bob.run_command("clock")).text
    await harness.bob.click_button("Resume")
    assert await get_remaining_seconds(harness) == DAY  # Resuming gives Ann at least 24 hours.
    await harness.ann.end_turn()
    assert "Ann (Axis): 21 minutes left" in (await harness.ann.run_command("clock")).text


async def test_abandon_offer_expires_when_the_opponent_moves(harness):
    await harness.start_turn_one(pace="daily")
    await harness.bob.run_command("abandon")
    request = harness.ann.dms[-1]
    await harness.ann.end_turn()
    assert "no longer open" in (await harness.ann.click_button("Agree", message=request)).text
    await harness.env.advance_time(HOUR)
    await harness.bob.run_command("abandon")
    await harness.ann.run_command("abandon")
    assert "no winner, by agreement" in harness.list_posts()[-1].text


async def test_an_idle_match_is_closed_after_a_warning(harness):
    await harness.start_turn_one(pace="untimed")
    await harness.env.advance_time(IDLE_WARNING_SECONDS + DAY)
    await harness.bob.click_button("Keep it open", message=harness.bob.dms[-1])
    await harness.env.advance_time(IDLE_TIMEOUT_SECONDS - DAY)
    assert count_dms_containing(harness.ann, "I will close this match") == 2
    assert "Rematch" not in harness.list_posts()[-1].buttons
    await harness.env.advance_time(2 * DAY)
    assert "no winner, because nobody was playing" in harness.list_posts()[-1].text


async def test_gateway_downtime_is_credited_to_the_clock(harness):
    await harness.start_turn_one(pace="daily")
    await harness.env.advance_time(HOUR)
    await harness.env.bot.on_shard_disconnect(0)
    await harness.env.advance_time(5 * DAY)
    await harness.env.bot.on_shard_resumed(0)
    await harness.env.advance_time(HOUR)
    assert 94 * HOUR <= await get_remaining_seconds(harness) <= 94 * HOUR + HEARTBEAT_SECONDS


async def test_month_long_match_completes_despite_archiving_absence_and_downtime(harness):
    started = harness.clock.get_time()
    await harness.start_turn_one(pace="daily")
    for turn in range(1, 11):
        for player in (harness.ann, harness.bob):
            if (turn, player) == (3, harness.bob):
                await player.run_command("away", days=9)
                await harness.env.advance_time(9 * DAY)
                simcord_internals.archive_thread(harness.env, harness.thread.id)
                await harness.restart_bot()
            if (turn, player) == (7, harness.ann):
                await harness.env.advance_time(70 * HOUR)
                before = await get_remaining_seconds(harness)
                await harness.simulate_downtime(DAY)
                assert await get_remaining_seconds(harness) == before == 26 * HOUR
            await harness.env.advance_time(22 * HOUR)
            turn_dm = next(dm for dm in reversed(player.dms) if dm.text.startswith("Your move"))
            await player.click_button("Orders", message=turn_dm)
            await player.click_button("End turn")
            await player.click_button("End turn anyway")
    assert harness.clock.get_time() - started > 30 * DAY
    thread_text = "\n".join(post.text for post in harness.list_posts())
    assert re.findall(r"\*\*Turn (\d+) ", thread_text) == [str(n // 2) for n in range(2, 22)]
    assert "wins a standard victory" in thread_text
    assert "out of time" not in thread_text
    assert (
        count_dms_containing(harness.ann, "A reminder"),
        count_dms_containing(harness.bob, "A reminder"),
    ) == (10, 10)


async def test_absence_excludes_live_matches_and_matches_the_player_moves_in(harness):
    await harness.start_turn_one()
    live_thread = harness.thread
    reply = await harness.ann.run_command("away", days=5)
    assert "no days were spent" in reply.text
    assert "21 days left" in reply.text
    await harness.start_turn_one(pace="daily")
    assert await get_remaining_seconds(harness) == 4 * DAY
    await harness.ann.run_command("away", days=5)
    daily_thread, harness.thread = harness.thread, live_thread
    assert await get_remaining_seconds(harness) == 20 * MINUTE
    harness.thread = daily_thread
    assert await get_remaining_seconds(harness) == 9 * DAY
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    assert await get_remaining_seconds(harness) == 4 * DAY


async def test_pause_offer_is_closed_by_withdrawal_or_timeout(harness):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    await harness.bob.run_command("pause")
    await harness.bob.click_button("Withdraw your offer to pause")
    assert (
        "no longer open"
        in (await harness.ann.click_button("Agree", message=harness.ann.dms[-1])).text
    )
    await harness.env.advance_time(2 * HOUR)
    await harness.bob.run_command("pause")
    request = harness.ann.dms[-1]
    await harness.env.advance_time(DAY)
    assert "no longer open" in (await harness.ann.click_button("Agree", message=request)).text

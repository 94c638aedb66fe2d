"""The real `sandtable serve` process, against a fake Discord on 127.0.0.1."""

import signal
from pathlib import Path

from tests.support.loopback.launcher import BotLauncher
from tests.support.loopback.polling import wait_until
from tests.support.loopback.requests import (
    LOGIN_ROUTE,
    POST_MESSAGE_ROUTE,
    SYNC_COMMANDS_ROUTE,
    RequestFault,
    fail_once,
)
from tests.support.loopback.server import LoopbackDiscord
from tests.support.loopback_steps import (
    WRONG_TOKEN,
    end_turn,
    find_posts_containing,
    start_turn_one,
)

NORMAL_CLOSURE = 1000


def has_sigterm_handler(bot):
    status = Path(f"/proc/{bot.pid}/status").read_text()
    caught_signal_mask = int(status.partition("SigCgt:")[2].split()[0], 16)
    return caught_signal_mask >> (signal.SIGTERM - 1) & 1


async def test_serve_plays_a_turn_across_a_dropped_gateway_and_stops_on_sigterm(
    discord, launcher, players
):
    ann, bob = players
    bot = await launcher.start_bot()
    await bot.wait_until_online()
    assert f"https://discord.com/oauth2/authorize?client_id={discord.state.bot.id}&" in bot.stdout
    thread = await start_turn_one(discord, ann, bob)

    discord.gateway.abort_connection()
    panel = await ann.press_button("Orders", ann.direct_messages[-1])
    assert (discord.gateway.identify_count, discord.gateway.resume_count) == (1, 1)
    await end_turn(ann, panel)
    [turn_post] = await wait_until(lambda: find_posts_containing("Axis ended the turn", thread))
    [turn_dm] = await wait_until(lambda: bob.direct_messages[1:])
    assert turn_dm.text.startswith("Your move")
    assert turn_post.attachments[0]["size"] > 10_000

    assert await bot.stop_process(signal.SIGTERM) == 0
    assert "Traceback" not in bot.stderr
    assert "ERROR" not in bot.stderr
    await wait_until(lambda: NORMAL_CLOSURE in discord.gateway.close_codes)


async def test_a_rejected_token_is_tried_once_and_explained_in_one_line(discord, launcher):
    bot = await launcher.start_bot(token=WRONG_TOKEN)
    assert await bot.wait_for_exit() == 78
    assert [request.route for request in discord.requests] == [LOGIN_ROUTE]
    [line] = bot.stderr.splitlines()
    assert "rejected the token" in line


async def test_park_option_waits_for_sigterm_after_a_rejected_token(discord, launcher):
    bot = await launcher.start_bot("--park", token=WRONG_TOKEN)
    await wait_until(lambda: "rejected the token" in bot.stderr)
    # After reporting the error, only a bot started with --park handles the signal.
    await wait_until(lambda: not bot.is_running or has_sigterm_handler(bot))
    assert bot.is_running
    assert await bot.stop_process(signal.SIGTERM) == 78
    assert [request.route for request in discord.requests] == [LOGIN_ROUTE]


async def test_post_accepted_just_before_sigkill_is_not_duplicated(discord, launcher, players):
    ann, bob = players
    discord.channels.nonce_ttl_seconds = 0
    bot = await launcher.start_bot()
    await bot.wait_until_online()
    thread = await start_turn_one(discord, ann, bob)

    def is_turn_post(request):
        return request.route == POST_MESSAGE_ROUTE and (
            request.path_parameters["channel"] == str(thread.id)
            and "Axis ended the turn" in request.body.fields["content"]
        )

    discord.fault_policy = fail_once(RequestFault.STORE_THEN_HANG, is_turn_post)
    await end_turn(ann, await ann.run_command("orders"))
    await wait_until(lambda: find_posts_containing("Axis ended the turn", thread))
    await bot.stop_process(signal.SIGKILL)

    await (await launcher.start_bot()).wait_until_online()
    await end_turn(bob, await bob.run_command("orders"))
    # Posts keep their order, so a repeat would have come before this one.
    await wait_until(lambda: find_posts_containing("Allies ended the turn", thread))
    assert len(find_posts_containing("Axis ended the turn", thread)) == 1


async def test_the_bot_under_test_cannot_reach_another_server(discord, launcher):
    async with LoopbackDiscord() as other:
        other.token, discord.gateway_url = discord.token, other.gateway_url
        bot = await launcher.start_bot()
        await wait_until(
            lambda: "Only the loopback server" in bot.stderr or other.gateway.identify_count
        )
        assert other.gateway.identify_count == 0


def count_syncs(discord):
    return sum(request.route == SYNC_COMMANDS_ROUTE for request in discord.requests)


async def test_commands_are_synced_only_when_discord_has_different_ones(discord, launcher):
    sync_counts = []
    for is_command_deleted in (False, False, True):
        if is_command_deleted:
            del discord.interactions.commands["play"]
        bot = await launcher.start_bot()
        await bot.wait_until_online()
        await bot.stop_process()
        sync_counts.append(count_syncs(discord))
    assert sync_counts == [1, 1, 2]
    assert "play" in discord.interactions.commands
    assert "Public Bot" not in bot.stdout


async def test_rejected_sync_is_logged_and_the_bot_connects(discord, launcher):
    discord.interactions.has_entry_point = discord.is_bot_public = True
    bot = await launcher.start_bot()
    await bot.wait_until_online()
    assert "50240" in bot.stderr
    assert "Check the network" not in bot.stderr
    assert "Public Bot is on" in bot.stdout


async def test_nonces_differ_after_the_database_is_reset(discord, players, tmp_path, fork_server):
    ann, _ = players
    for thread_count in (1, 2):
        async with BotLauncher(
            discord, tmp_path / str(thread_count), fork_server=fork_server
        ) as new_launcher:
            await (await new_launcher.start_bot()).wait_until_online()
            await ann.run_command("solitaire")
            assert await new_launcher.drain_outbox() == 0
    assert [len(thread.messages) for thread in discord.state.threads] == [1, 1]

"""Jumping in a replay, and Play on from here, through Discord."""

import re

import discord

from engine.core.random_source import SeededRandomSource
from tests.bot.discord_app.commands.test_replay_commands import run_verify_command


async def test_player_jumps_to_a_turn_and_plays_on_in_the_hidden_channel(harness, tmp_path):
    harness.random_source_factory = SeededRandomSource
    ann, public_channel = harness.ann, harness.channel
    overwrites = {harness.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    for member in (ann.member, harness.bob.member, harness.simulation.client.user):
        overwrites[member] = discord.PermissionOverwrite(view_channel=True)
    harness.channel = harness.guild.create_text_channel("secret", overwrites=overwrites)
    await harness.start_turn_one(rated=True)
    await ann.end_turn()
    await ann.run_command("resign")
    await ann.click_button("Resign")
    await harness.services.server_settings.update_settings(
        harness.guild.id, match_channel_id=public_channel.id
    )

    await ann.click_buttons("Replay", "Allies")
    replay = await ann.select_labels("Jump to a turn", "Turn 1, Allies")
    assert "✓ Allies" in replay.buttons
    assert (await ann.click_buttons("Play on from here", "Cancel")).text == replay.text
    assert "✓ Play the Axis" in (await ann.click_button("Play on from here")).buttons
    assert "you move first" in (await ann.click_buttons("Recruit", "Play the Allies")).text
    panel = await ann.click_button("Start")
    assert "as the Allies against Computer Recruit" in panel.text
    assert "Played on from step 3 of match 1" in panel.text

    harness.thread = harness.channel.threads[-1]
    [opening_post] = harness.list_posts()
    assert "Played on from step 3 of match 1" in opening_post.text
    assert "ended the turn" not in opening_post.text + panel.text
    await harness.restart_bot()
    await ann.run_command("resign")
    await ann.click_button("Resign")
    assert "played in match 1" in (await ann.click_button("Replay")).text
    [(_, _, content)] = (await ann.run_command("export")).attachments
    [posted_hash] = re.findall("[0-9a-f]{64}", opening_post.text)
    result = run_verify_command(tmp_path, content, "--hash", posted_hash)
    assert (result.exit_code, "come from an earlier match" in result.stdout) == (0, True)

"""The final animation, `/replay`, `/export` and the verification of an export."""

import asyncio
import json
import re
from io import BytesIO
from random import Random

import discord
import pytest
from PIL import Image
from typer.testing import CliRunner

from bot.cli import app
from bot.models.match_config import MatchConfig
from bot.presentation.messages import posts
from tests.support.bot_harness import open_harness


async def play_random_orders(harness, until_turn):
    rng, gameplay = Random(3), harness.services.gameplay
    while (
        public_view := await gameplay.get_public_view(1)
    ).view.public_state.turn < until_turn and not public_view.outcome:
        await harness.submit_random_order(1, rng)


@pytest.fixture(scope="module")
def finished_match(tmp_path_factory):
    """The first and last posts of a match that ends by resignation, and its export."""

    async def play_match():
        async with open_harness(tmp_path_factory.mktemp("match")) as harness:
            await harness.start_match(pace="daily", bidding=True, mulligan=True)
            await play_random_orders(harness, until_turn=7)
            await harness.ann.run_command("resign")
            await harness.ann.click_button("Resign")
            [(_, _, content)] = (await harness.cat.run_command("export")).attachments
            return harness.list_posts()[0], harness.list_posts()[-1], content

    return asyncio.run(play_match())


def run_verify_command(tmp_path, content, *options):
    (tmp_path / "match.json").write_bytes(content)
    return CliRunner().invoke(app, ["verify", str(tmp_path / "match.json"), *options])


def test_the_last_post_has_the_animation_the_summary_and_the_seed(finished_match):
    _, last, _ = finished_match
    [(name, alt_text, content)] = last.attachments
    assert (name, bool(alt_text)) == ("replay.gif", True)
    assert Image.open(BytesIO(content)).n_frames > 12
    assert re.search(r"\d+ battles: the Axis won \d+ and the Allies won \d+", last.text)
    assert "Blocks lost" in last.text
    assert "The seed was" in last.text


def test_export_verifies_against_the_posted_hash_after_reformatting(finished_match, tmp_path):
    first, _, content = finished_match
    [posted_hash] = re.findall("[0-9a-f]{64}", first.text)
    assert b'"adjutant"' in content
    reformatted = (
        json.dumps(json.loads(content), indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    )
    for variant in (content, reformatted):
        result = run_verify_command(tmp_path, variant, "--hash", posted_hash.upper())
        assert (result.exit_code, "Verified" in result.stdout) == (0, True)
    assert (
        "hash that was posted" in run_verify_command(tmp_path, content, "--hash", "0" * 64).stderr
    )


def find_first_event(export, name):
    return next(event for entry in export["log"] for tag, event in entry["events"] if tag == name)


@pytest.mark.parametrize(
    ("tamper", "expected_text"),
    [
        (lambda data: find_first_event(data, "card-drawn/1").update(value=9), "other events"),
        (lambda data: find_first_event(data, "fought/1").update(attack=99), "other events"),
        (lambda data: data.update(seed="0" * 64), "does not match the hash"),
        (
            lambda data: data["result"].update(winner=1 - data["result"]["winner"]),
            "The result is not",
        ),
        (lambda data: data["log"][-1].update(seat=1 - data["log"][-1]["seat"]), "other events"),
        (lambda data: data["log"][0].update(orders=[["end/1", {}]]), "gives no orders"),
        (lambda data: data["log"].pop(), "stops before"),
        (lambda data: data["log"].pop(8), "log[9]"),
        (lambda data: data["log"].append(data["log"][-1]), "already over"),
        (lambda data: data["log"][3]["orders"].append(["fly/1", {}]), "cannot be read"),
        (lambda data: data["log"][3].update(events=[7]), "cannot be read"),
        (
            lambda data: data.update(pack=data["pack"].replace("strength = 3", "strength = 4")),
            "log[",
        ),
        (lambda data: data.update(pack="["), "not a valid pack"),
        (lambda data: data.update(rules_version=0), "rules version 0"),
        (lambda data: data.pop("seed"), "seed: Field required"),
    ],
)
def test_a_tampered_export_gets_a_clear_error(finished_match, tmp_path, tamper, expected_text):
    export = json.loads(finished_match[2])
    tamper(export)
    result = run_verify_command(tmp_path, json.dumps(export).encode())
    assert (result.exit_code, expected_text in result.stderr) == (1, True), result.stderr


def test_a_truncated_or_oversized_export_gets_a_clear_error(finished_match, tmp_path):
    for content, expected_text in [
        (finished_match[2][:5000], "not a whole"),
        (b" " * 5_000_000, "larger than"),
    ]:
        assert expected_text in run_verify_command(tmp_path, content).stderr


@pytest.mark.renders_pictures
async def test_replay_is_redacted_until_the_match_is_finished(harness):
    await harness.start_turn_one()
    await harness.ann.end_turn()
    assert "once it is over" in (await harness.ann.run_command("export")).text
    await harness.ann.run_command("replay")
    assert (await harness.ann.click_button("Next")).attachments == harness.ann.dms[0].attachments
    await harness.cat.run_command("replay", at=harness.channel, match="1")
    redacted_step = await harness.cat.click_button("Next")
    assert (redacted_step.attachments, "step 2 of 3" in redacted_step.text) == (
        harness.list_posts()[1].attachments,
        True,
    )
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Resign")
    await harness.cat.click_button("Replay", message=harness.list_posts()[-1])
    [(_, alt_text, _)] = (await harness.cat.click_button("Next")).attachments
    assert "Panzer 5" in alt_text
    assert "Fort 6" in alt_text


async def test_a_match_in_a_hidden_channel_cannot_be_looked_up(harness):
    hidden = {harness.cat.member: discord.PermissionOverwrite(view_channel=False)}
    lobby, harness.channel = (
        harness.channel,
        harness.guild.create_text_channel("secret", overwrites=hidden),
    )
    await harness.start_match()
    for command in ("replay", "board", "log", "export"):
        assert (
            "no match called" in (await harness.cat.run_command(command, at=lobby, match="1")).text
        )


def test_fingerprint_detects_a_legal_but_altered_export(finished_match, tmp_path):
    _, last, content = finished_match
    [fingerprint] = re.findall(r"Fingerprint: (\w+)", last.text)
    assert run_verify_command(tmp_path, content, "--fingerprint", fingerprint).exit_code == 0
    forged = content.replace(b'"resignation"', b'"ruling"')
    assert run_verify_command(tmp_path, forged).exit_code == 0
    assert (
        "not the one" in run_verify_command(tmp_path, forged, "--fingerprint", fingerprint).stderr
    )


async def test_animation_rendering_blocks_no_other_post(harness, monkeypatch):
    async def block_forever(*_):
        await harness.clock.sleep_for(1e9)

    monkeypatch.setattr(posts, "render_animation", block_forever)
    await harness.start_match()
    await harness.ann.run_command("resign")
    await harness.ann.click_button("Resign")
    await harness.start_turn_one(axis=harness.cat)
    assert "turn 1" in harness.cat.dms[-1].text


async def test_custom_pack_animation_blocks_no_standard_final_post(harness, monkeypatch):
    render_animation = posts.render_animation

    async def block_if_custom(presenter, views, has_standard_pack):
        if not has_standard_pack:
            await harness.clock.sleep_for(1e9)
        return await render_animation(presenter, views, has_standard_pack)

    monkeypatch.setattr(posts, "render_animation", block_if_custom)
    threads = []
    for player, is_standard in ((harness.ann, False), (harness.cat, True)):
        monkeypatch.setattr(MatchConfig, "has_standard_pack", is_standard)
        threads.append(await harness.start_match(axis=player))
        await player.run_command("resign")
        await player.click_button("Resign")
    assert ["Fingerprint" in harness.list_posts(it)[-1].text for it in threads] == [False, True]

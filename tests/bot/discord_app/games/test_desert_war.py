"""The Desert War through Discord, on the frozen pack shortened to two turns."""

import re
from random import Random

import pytest

from engine.core.random_source import SeededRandomSource
from tests.bot.discord_app.commands.test_replay_commands import run_verify_command
from tests.bot.discord_app.commands.tournaments.test_tournaments import (
    TournamentDriver,
    assert_champion,
)
from tests.bot.discord_app.test_complete_matches import is_match_over, play_by_buttons
from tests.support.bot_harness import FROZEN_DESERT_PACK_PATH, open_harness
from tests.support.scripted_random_source import ScriptedRandomSource

SHORT_MATCH_OPTIONS = {"game": "desert-war", "pack": "brief"}
PACK_REPLACEMENTS = {
    'name = "Frozen"': 'name = "Brief"',
    "turns = 38": "turns = 2",
    "turns = 18": "turns = 1",
    '{ at = "Bengasi", result = "narrow-allied" }': '{ at = "Bengasi", result = "draw" }',
    '1-7 = "AE AE AE AE AE AE"': '1-7 = "EX AE AE AE AE DB"',
}


@pytest.fixture
async def harness(tmp_path):
    source = FROZEN_DESERT_PACK_PATH.read_text()
    for old, new in PACK_REPLACEMENTS.items():
        source = source.replace(old, new)
    (tmp_path / "brief.toml").write_text(source)
    async with open_harness(
        tmp_path, random_source_factory=ScriptedRandomSource(), packs_directory=tmp_path
    ) as harness:
        yield harness


async def open_orders(harness, **options):
    await harness.start_match(**SHORT_MATCH_OPTIONS, **options)
    return await harness.ann.run_command("orders")


async def test_modal_drafts_valid_lines_and_reports_invalid_ones(harness):
    await open_orders(harness)
    lines = ["PANZER to Béngasi", "", "ariete to **@here**", "savona > 2002", " staff 0502 "]
    panel = await harness.ann.fill_modal("Type orders", "\r\n".join(lines))
    assert "I kept 2 of 4 orders" in panel.text
    assert re.search(r"Line 3, “ariete to \\\*\\\*.*no place called “here”", panel.text)
    assert re.search(r"Line 4, .*Matruh", panel.text)
    assert "Panzer: 0302 → Bengasi" in panel.text
    assert "Staff: 0302 → 0502" in panel.text
    assert "Staff: 0302" not in (await harness.ann.click_button("Undo")).text


async def test_counters_with_the_same_route_are_reported_as_one_move(harness):
    await open_orders(harness)
    await harness.ann.fill_modal("Type orders", "panzer 0502\nariete 0503\nstaff 0502")
    await harness.ann.end_turn()
    assert (
        "- Panz, Staf: 0302 → 0502 (1 NW of Bengasi)\n- Ariete: 0303"
        in harness.list_posts()[-1].text
    )


async def test_too_many_lines_are_rejected_and_echoed(harness):
    await open_orders(harness)
    response = await harness.ann.fill_modal("Type orders", "panzer to 0402\n" * 41)
    assert "at most 40 orders" in response.text
    assert response.text.count("panzer to 0402") == 41


async def test_modal_is_valid_after_a_restart_but_not_after_the_turn(harness):
    await open_orders(harness)
    await harness.ann.select_labels("Move", "↳ only Panzer")
    first_modal, expired_modal = [await harness.ann.open_modal("By hex number") for _ in range(2)]
    await harness.restart_bot()
    assert "Panzer: 0302 → 0504" in (await harness.ann.submit_modal(first_modal, " 504 ")).text
    await harness.ann.end_turn()
    assert "It is not your move" in (await harness.ann.submit_modal(expired_modal, "0505")).text


async def test_battle_runs_from_preview_to_thread_report(harness):
    harness.random_source_factory.script_dice("axis", 3)
    await open_orders(harness)
    await harness.ann.run_move("0302", "0902")
    assert "**17%** defender back" in (await harness.ann.run_command("attack", at="tanks")).text
    assert len(harness.list_posts()) == 1
    await harness.ann.click_button("Roll at 1-1")
    assert "choose where to retreat" in harness.bob.dms[-1].text
    panel = await harness.bob.click_button("Orders", message=harness.bob.dms[-1])
    await harness.bob.click_button(next(iter(panel.buttons)))
    await harness.ann.run_command("orders")
    await harness.ann.click_button("Advance Panz")
    await harness.ann.end_turn()
    thread_text = "\n".join(post.text for post in harness.list_posts())
    assert (
        "Axis Panzer (7) against Allied Tanks (4) at 1-1. 🎲 3: **the defence gives" in thread_text
    )
    assert "Advancing to 1002: Panzer" in thread_text
    assert "Corps, turn 2" in (await harness.ann.run_command("intel")).text
    assert "Panz 7-7-10" in (await harness.ann.run_command("hand")).text


async def test_a_match_by_controls_alone_is_replayed_exported_and_verified(harness, tmp_path):
    harness.random_source_factory = SeededRandomSource
    await harness.restart_bot()
    await harness.start_match(**SHORT_MATCH_OPTIONS)
    await play_by_buttons(harness, Random(1), lambda player: player.dms)
    assert re.search(
        r"wins a \w+ victory, .*\nThe fighting ended in", harness.list_posts()[-1].text
    )
    await harness.cat.run_command("replay")
    assert (await harness.cat.click_button("Next")).attachments
    [(_, _, content)] = (await harness.cat.run_command("export")).attachments
    assert "Verified" in run_verify_command(tmp_path, content).stdout


async def test_a_draw_is_posted_rated_and_counted(harness):
    await open_orders(harness, short=True, rated=True)
    await harness.ann.run_move("panzer", "bengasi")
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    assert is_match_over(harness)
    assert (
        "The match is drawn, with the Axis holding Bengasi at the close"
        in harness.list_posts()[-1].text
    )
    leaderboard_text = (await harness.ann.run_command("leaderboard", game="desert-war")).text
    [ann_rating, bob_rating] = re.findall(r"(?:Ann|Bob) · (\d+)", leaderboard_text)
    assert ann_rating == bob_rating
    profile = await harness.bob.run_command("profile", game="desert-war")
    assert f"Rating **{bob_rating}**" in profile.text
    assert "As the Allies: won 0, drew 1, lost 0" in profile.text


async def test_a_tournament_game_is_played_and_reported(harness):
    tournament = TournamentDriver(harness)
    tournament.entry_post = await tournament.run_subcommand(
        "create", name="Desert Cup", short=True, **SHORT_MATCH_OPTIONS
    )
    for player in (harness.ann, harness.bob):
        await tournament.add_entrant(player)
    await tournament.run_subcommand("start")
    [harness.thread], [(axis, allies)] = (
        harness.channel.threads,
        (await tournament.get_running_matches()).values(),
    )
    await axis.end_turn()
    await allies.end_turn()
    await tournament.advance_time()
    assert_champion(tournament, allies)


async def test_combat_table_uses_the_match_pack_and_fits_30_columns(harness):
    await harness.start_match(**SHORT_MATCH_OPTIONS)
    thread_response = await harness.cat.run_command("rules", topic="combat table")
    assert "Die 1-7 1-6 1-5 1-4 1-3 1-2\n  1  EX  AE  AE  AB  AB  DB" in thread_response.text
    assert max(map(len, thread_response.text.split("```")[1].splitlines())) <= 30
    dm_response = await harness.cat.run_command("rules", at="dm", game="desert-war", topic="crt")
    assert "\n  1  AE" in dm_response.text
    for title in dm_response.get_option_labels("Rules on"):
        assert title in (await harness.cat.select_labels("Rules on", title)).text


async def test_first_attack_warns_of_an_unguarded_base(harness):
    await harness.start_match(game="desert-war", pack="standard")
    await harness.ann.run_command("orders")
    await harness.ann.fill_modal(
        "Type orders", "0518 to 1015\n0418 to 1016\n0319 to 1117\nagheila to 1117"
    )
    assert (
        "Agheila is unguarded"
        in (await harness.ann.run_command("attack", at="Agedabia (0916)")).text
    )


async def test_every_rejected_line_is_echoed(harness):
    await open_orders(harness)
    lines = [f"nobody{n} to 0402" for n in range(40)]
    panel = await harness.ann.fill_modal("Type orders", "\n".join(lines))
    assert [line for line in lines if line not in panel.text] == []


async def test_default_game_is_inferred_from_the_thread_or_the_topic(harness):
    await open_orders(harness)
    assert "The Desert War ratings" in (await harness.cat.run_command("leaderboard")).text
    assert (
        "1-7"
        in (await harness.cat.run_command("rules", at=harness.channel, topic="combat table")).text
    )

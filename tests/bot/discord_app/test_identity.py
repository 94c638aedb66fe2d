"""Namesakes, renames, right-to-left names, and attribution after a substitution."""

import json
import sqlite3
from contextlib import closing

from bot import simcord_internals
from bot.models.match_metadata import MatchMetadata, Replacement
from bot.presentation.games.gazala import summary as gazala_summary
from bot.presentation.games.gazala.rendering.player_labels import build_player_labels
from bot.presentation.tournaments import export_results_csv, tournament_messages
from bot.presentation.tournaments.fonts import fit_text
from bot.store import migrations, users
from engine.competition.time_controls import DAY
from engine.core.bidi import FSI, PDI
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.attribution import build_credits
from engine.games.gazala.battles import BattleResult
from engine.games.gazala.forces import Side
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver
from tests.support.campaign_driver import CampaignDriver


async def find_person(harness, player):
    return await harness.services.match_repository.database.run_read(
        lambda tx: users.find_by_discord_id(tx, player.id)
    )


def rename_user(harness, player, name):
    simcord_internals.rename_user(harness.env, player.id, name)


async def substitute_player(campaign, player, newcomer):
    await campaign.run_subcommand("substitute", player=player.member, substitute=newcomer.member)
    request = next(
        post for post in reversed(campaign.harness.list_posts()) if "Agree" in post.buttons
    )
    await newcomer.click_button("Agree", message=request)


async def test_namesakes_have_one_label_throughout_the_server(harness):
    first, second = harness.add_member("Alex"), harness.add_member("alex")
    await harness.start_match(first, second)
    assert "Alex (1) v alex (2)" in harness.list_posts(harness.channel)[0].text
    assert "Alex (1)" in harness.thread.name
    assert "alex (2)" in harness.thread.name
    await harness.start_match(second, harness.bob)
    assert "alex (2)" in harness.thread.name
    assert "against alex (2)" in (await harness.bob.run_command("hand")).text


async def test_namesakes_differ_in_the_csv_the_leaderboard_and_a_profile(harness):
    event, namesakes = (
        TournamentDriver(harness),
        [harness.add_member("Alex"), harness.add_member("Alex")],
    )
    await event.create_tournament(0, check_in=False)
    for player in namesakes:
        await event.add_entrant(player)
    await event.run_subcommand("start")
    await event.advance_time()
    await event.play_until_finished(after_playing=True)
    expected = [f"Alex ({(await find_person(harness, player)).id})" for player in namesakes]
    tournament = await harness.services.tournaments.get_view(1)
    csv_text = export_results_csv(
        tournament.state, tournament_messages.get_plain_names(tournament), ["A", "B"]
    ).decode()
    leaderboard = (await harness.cat.run_command("leaderboard", at=harness.channel)).text
    profile = (await namesakes[0].run_command("profile", at=harness.channel)).text
    for output in (csv_text, leaderboard, profile):
        assert all(label in output for label in expected)


def test_a_truncated_table_name_keeps_its_number():
    assert fit_text("Alexander the Great of Macedon (12)", 24, 150, True)[0].endswith("… (12)")


async def test_a_rename_is_stored_once_and_only_for_known_people(harness):
    await harness.start_match()
    rename_user(harness, harness.ann, "דנה")
    await harness.ann.get_suggestions("hand", "match")
    assert f"against {FSI}דנה{PDI}," in (await harness.bob.run_command("hand")).text
    commits = []
    harness.services.match_repository.database.commit_listeners.append(lambda: commits.append(1))
    await harness.ann.run_command("help")
    await harness.cat.run_command("help")
    assert commits == []
    await harness.ann.run_command("forget-me")
    await harness.ann.click_button("Forget me")
    rename_user(harness, harness.ann, "Anna")
    await harness.ann.run_command("help")
    assert await find_person(harness, harness.ann) is None


async def test_actions_keep_the_name_of_the_replaced_player(harness):
    campaign = await CampaignDriver(harness).start_campaign()
    await campaign.submit_march(harness.ann, "Gazala")
    await campaign.submit_hold(harness.bob)
    await campaign.submit_order(campaign.organiser, o.Settle(1, BattleResult(Side.AXIS, 0)))
    await substitute_player(campaign, harness.ann, harness.cat)
    log = (await harness.bob.run_command("log")).text
    assert "Ann joins" in log
    assert "**Ann** (Axis) attacks" in log
    assert "Cat" not in log.partition("Waiting for")[0]
    view = (await harness.services.gameplay.get_public_view(1)).view
    summary = "\n".join(gazala_summary.format_summary(view))
    assert "Ann (Axis) won 1 of 1 battle" in summary
    assert "Cat (Axis) won 0 of 0 battles" in summary
    assert build_player_labels(view)[1] == "Cat"
    scene = await harness.services.replays.get_frame(
        1, await harness.services.users.get_user_id(harness.bob.id), 99
    )
    assert build_player_labels(scene.audience_view.view)[1] == "Ann"

    async with harness.services.match_repository.begin_unit_of_work(1) as change:
        [replacement] = change.metadata.replacements
        change.update_metadata(replacements=(replacement.with_changes(is_upper_bound=True),))
    log = (await harness.bob.run_command("log")).text
    assert "Ann joins" in log
    assert "**Ann or Cat** (Axis) attacks" in log

    await harness.ann.run_command("forget-me")
    await harness.ann.click_button("Forget me")
    log = (await harness.bob.run_command("log")).text
    assert "A former player joins" in log
    assert "Ann" not in log


def test_a_battle_is_credited_to_the_holders_at_its_first_report():
    report, settlement = e.Reported(1, None, None), e.Settled(1, 0, None, None, (0, 0))
    assert build_credits([(["Ann"], [report]), (["Cat"], [settlement])]).battles == {1: ("Ann",)}


def test_migration_bounds_a_replacement_by_the_last_request():
    conduct = json.dumps({"past_holders": [[7, 1]], "requests_made": 1000})
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.executescript(f"{migrations.MIGRATIONS[0]}; PRAGMA user_version = 1")
        connection.execute(
            "INSERT INTO matches (terms, pack, rules_version, seed, guild, channel, conduct) "
            "VALUES ('{}', 1, 1, x'00', 1, 1, ?)",
            (conduct,),
        )
        connection.executemany(
            "INSERT INTO log VALUES (1, ?, ?, 1, 'player', '[]', '[]')",
            enumerate([0, 1000 + 2 * DAY, 1000 + 4 * DAY]),
        )
        migrations.apply_migrations(connection)
        [stored] = connection.execute("SELECT conduct FROM matches").fetchone()
    expected = Replacement(seat=1, former=7, log_index=2, is_upper_bound=True)
    assert MatchMetadata.from_json(stored).replacements == (expected,)

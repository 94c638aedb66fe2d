"""The round view, the notices about a round, and the break and panels of live play."""

import pytest

from bot.discord_app.delivery.panel_alerts import ALERT_DELAY_SECONDS
from bot.services.tournaments.round_breaks import BREAK_SECONDS
from engine.competition.time_controls import DAY, HOUR
from tests.bot.discord_app.commands.tournaments.test_deadlines import place_blocks, start_game
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver


async def start_tournament(harness, entrant_count, **options):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(entrant_count, **options)
    await tournament.run_subcommand("start")
    return tournament


def read_panel(player):
    messages = player.harness.list_visible_messages(player.harness.thread, player.id)
    return [message for message in messages if message.is_private][-1]


async def find_bye_player(tournament):
    view = await tournament.harness.services.tournaments.get_view(1)
    return tournament.players[view.users_by_id[view.state.rounds[-1].byes[0]].discord_id]


async def test_round_view_byes_and_scores(harness):
    tournament = await start_tournament(harness, 3, cut=2)
    resting = await find_bye_player(tournament)
    assert "You have a bye in round 1, worth 1 point" in resting.dms[-1].text
    home = await resting.run_command("games", at="dm")
    assert "you have 1 pt. You have a bye in round 1" in home.text
    assert "no matches" not in home.text
    assert "Table 1" in (await resting.click_button("🏆 Spring Open")).text
    [(axis, allies)] = (await tournament.get_running_matches()).values()
    assert "**Spring Open**, round 1 of 4: you have 0 pts" in allies.dms[-1].text
    assert "**Cut:** the top 2" in (await tournament.run_subcommand("standings", axis)).text
    panel = await axis.click_button("Round")
    assert f"/{harness.channel.threads[0].id}>)" in panel.text
    assert f"Set-up · **{allies.member.name}** to move · time runs out <t:" in panel.text
    assert "You will skip round 2" in (await axis.click_button("Skip round 2 (0 points)")).text
    await tournament.resign_match(1, allies)
    await tournament.advance_time()
    assert any("Match over" in dm.text and "you have 1 pt" in dm.text for dm in axis.dms)
    assert "bye in round 2, as you asked" in axis.dms[-1].text


async def test_bye_is_a_ping_for_a_player_who_takes_no_dms(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(3)
    home = await tournament.first_entrant.run_command("games", at="dm")
    assert "**Spring Open**: you are entered" in home.text
    for player in tournament.players.values():
        await player.run_command("settings", at="dm", notify="thread")
    await tournament.run_subcommand("start")
    resting = await find_bye_player(tournament)
    [post] = [post for post in tournament.notification_posts if "You have a bye" in post.text]
    assert (list(post.pings), resting.dms) == ([resting.id], [])


async def test_league_round_view_lists_the_open_games_of_the_viewers_division(harness):
    tournament = await start_tournament(harness, 7, format="league", division_size=4)
    view = await harness.services.tournaments.get_view(1)
    player = tournament.players[view.users_by_id[view.state.divisions[1][0]].discord_id]
    assert ", division 2: you have 0 pts" in (await player.run_command("games", at="dm")).text
    assert (await player.click_button("🏆 Spring Open")).text.count("to move") == 3
    panel = await player.select_labels("Go to a division…", "Division 1")
    assert panel.text.count("to move") == 6


async def test_organiser_is_told_of_a_no_show(harness):
    tournament, axis, allies = await start_game(harness)
    await axis.run_command("orders")
    await tournament.advance_time(4 * DAY + HOUR)
    [notice] = tournament.organiser.dms
    assert f": {allies.member.name} did not turn up in round 1" in notice.text


@pytest.mark.parametrize("ready_count", [3, 4])
async def test_live_break_ends_when_everyone_is_ready_or_on_time(harness, ready_count):
    tournament = await start_tournament(harness, 4, pace="live")
    await tournament.play_round()
    post = tournament.notification_posts[-1]
    assert sorted(post.pings) == sorted(tournament.players)
    for index, player in enumerate(list(tournament.players.values())[:ready_count]):
        await player.click_button("I am ready", message=post)
        if index == 0:
            await harness.simulate_downtime(HOUR)
    await tournament.advance_time(10)
    assert len((await tournament.get_state()).rounds) == (2 if ready_count == 4 else 1)
    await tournament.advance_time(BREAK_SECONDS)
    assert len(await tournament.get_running_matches()) == 2


@pytest.mark.parametrize("reaction", ["tap", "leave", "restart"])
async def test_open_panel_shows_the_move_and_only_an_idle_player_gets_a_dm(harness, reaction):
    tournament, axis, allies = await start_game(harness, pace="live")
    await axis.run_command("orders")
    dm_count = len(axis.dms)
    await place_blocks(allies)
    await tournament.advance_time(5)
    assert "Refresh" not in read_panel(axis).buttons
    assert len(axis.dms) == dm_count
    if reaction == "tap":
        await axis.run_command("orders")
    elif reaction == "restart":
        await harness.simulate_downtime(1)
    await tournament.advance_time(ALERT_DELAY_SECONDS)
    assert len(axis.dms) - dm_count == (reaction != "tap")


async def test_panel_that_shows_something_else_is_not_overwritten(harness):
    _, axis, allies = await start_game(harness, pace="live")
    await axis.run_command("orders")
    before = (await axis.click_button("Standing orders")).text
    await place_blocks(allies)
    assert read_panel(axis).text == before
    assert axis.dms[-1].text.startswith("Your move")

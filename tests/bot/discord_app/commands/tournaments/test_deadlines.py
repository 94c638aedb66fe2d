"""A tournament game ends at its displayed deadline, and only a player who attended can win it."""

import re

import pytest

from bot.models.result import Ladder
from bot.services.tournaments import deadlines
from bot.services.uptime import HEARTBEAT_SECONDS
from bot.store import results
from engine.competition.ratings import Rating
from engine.competition.time_controls import DAY, HOUR, TIME_CONTROLS
from engine.competition.tournament import GameResult, list_active_players
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver


async def start_game(harness, **options):
    """Return the tournament, the Axis player, and the Allied player, who has the first decision."""
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, rounds=1, **options)
    await tournament.run_subcommand("start")
    harness.thread = harness.channel.threads[0]
    return tournament, *(await tournament.get_running_matches())[1]


async def place_blocks(player):
    await player.run_command("orders")
    await player.click_button("Place them")


def parse_deadline(message):
    return int(re.search(r"[Tt]ime runs out <t:(\d+)", message.text)[1])


async def assert_ends_at(harness, deadline):
    await harness.env.advance_time(deadline - harness.clock.get_time() - 1)
    assert (await harness.services.gameplay.get_public_view(1)).outcome is None
    await harness.env.advance_time(3 * HEARTBEAT_SECONDS)
    assert (await harness.services.gameplay.get_public_view(1)).outcome is not None


async def downgrade_to_format_1(harness, round_length):
    async def remove_new_fields(tx):
        await tx.execute(
            "UPDATE tournaments SET charter = json_set(json_remove(charter, '$.fixed_rounds'), "
            "'$.round_length', ?), schedule = json_remove(schedule, '$.games_prepared')",
            (round_length,),
        )
        await tx.execute("UPDATE matches SET conduct = json_remove(conduct, '$.round_timer')")
        await tx.execute("UPDATE seats SET clock = json_remove(clock, '$.unconfirmed')")

    await harness.database.run_write(remove_new_fields)
    await harness.simulate_downtime(HOUR)
    await harness.env.advance_time(2 * HEARTBEAT_SECONDS)


def test_default_round_length_includes_reserves_and_setup():
    assert deadlines.get_default_round_length(TIME_CONTROLS["daily"], 10) == (20 + 6 + 6) * DAY


@pytest.mark.parametrize("is_format_1", [False, True])
async def test_default_round_never_ends_before_a_clock(harness, is_format_1):
    tournament, _, allies = await start_game(harness, reserve_hours=21 * 24)
    assert "until its games end" in tournament.entry_post.text
    if is_format_1:
        await downgrade_to_format_1(harness, 21 * DAY)
    deadline = parse_deadline(await allies.run_command("clock"))
    assert deadline - harness.clock.get_time() > 22 * DAY - HOUR
    await assert_ends_at(harness, deadline)


async def test_round_end_is_shown_everywhere_and_the_waiting_player_is_reminded(harness):
    tournament, axis, allies = await start_game(harness, round_days=2.0)
    assert "lost by whoever has used more time" in tournament.entry_post.text
    deadline = parse_deadline(allies.dms[-1])
    await tournament.advance_time(30 * HOUR)
    await place_blocks(allies)
    for player in (axis, allies):
        for command in ("orders", "clock", "games"):
            assert parse_deadline(await player.run_command(command)) == deadline
    assert f"<t:{deadline}:f>" in (await tournament.run_subcommand("standings")).text
    await tournament.advance_time(15 * HOUR)
    assert parse_deadline(allies.dms[-1]) == deadline
    assert "(Allies)**, if nobody moves" in allies.dms[-1].text
    await assert_ends_at(harness, deadline)


async def test_grant_extension_and_outage_each_move_the_round_end(harness):
    tournament, axis, allies = await start_game(harness, round_days=2.0)
    deadline = parse_deadline(allies.dms[-1])
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await moderator.run_command("admin grant-time", player=allies.member, hours=30.0)
    await tournament.run_subcommand("extend", hours=2.0)
    await harness.services.servers.suspend_server(harness.guild.id)
    await tournament.advance_time(DAY)
    await harness.services.servers.resume_server(harness.guild.id)
    await tournament.advance_time(50 * HOUR)
    await place_blocks(allies)
    await axis.run_command("orders")
    deadline += 32 * HOUR + DAY
    assert parse_deadline(await allies.run_command("clock")) == deadline
    await assert_ends_at(harness, deadline)
    # The Allies used 50 hours, of which 30 were granted, and the Axis used 30.
    assert (await harness.services.gameplay.get_public_view(1)).outcome[:2] == (1, "time used")


async def test_format_1_game_keeps_the_deadline_that_it_showed(harness):
    tournament, _, allies = await start_game(harness, round_days=2.0)
    await downgrade_to_format_1(harness, 2 * DAY)
    deadline = parse_deadline(await allies.run_command("clock"))
    assert deadline - harness.clock.get_time() > 4 * DAY - HOUR
    await tournament.advance_time(4 * DAY - HOUR)
    assert "reminder of the round's end" in allies.dms[-1].text
    await assert_ends_at(harness, deadline)


async def test_game_has_no_winner_when_neither_player_attends(harness):
    tournament, axis, _ = await start_game(harness, reserve_hours=0)
    await tournament.advance_time(DAY + 3 * HEARTBEAT_SECONDS)
    state = await tournament.get_state()
    assert state.results == {1: GameResult(None, forfeit=True, ending="no-show", attendees=())}
    assert ["show that you came" in dm.text for dm in axis.dms] == [True, True, False]
    assert all("no winner" in post.text for post in (axis.dms[-1], harness.list_posts()[-1]))
    assert await harness.database.run_read(lambda tx: tx.fetch_all("SELECT * FROM results")) == []


@pytest.mark.parametrize("sides", ["one-game", "both-sides"])
async def test_waiting_player_who_attended_wins_by_forfeit(harness, sides):
    tournament, axis, _ = await start_game(harness, reserve_hours=0, sides=sides)
    if sides == "one-game":
        assert "marked as present" in (await axis.click_button("Orders", message=axis.dms[0])).text
    else:
        await axis.run_command("orders", at="dm", match="2")
        await axis.click_button("Place them")
    await tournament.advance_time(DAY + 3 * HEARTBEAT_SECONDS)
    view = await harness.services.tournaments.get_view(1)
    winners = {view.users_by_id[result.winner].discord_id for result in view.state.results.values()}
    assert winners == {axis.id}
    assert view.state.results[1].forfeit


async def test_only_the_absent_player_is_dropped_after_a_double_loss(harness):
    tournament, _, allies = await start_game(harness, reserve_hours=0)
    await allies.run_command("orders")
    await tournament.advance_time(DAY + 3 * HEARTBEAT_SECONDS)
    view = await harness.services.tournaments.get_view(1)
    assert view.state.results[1].winner is None
    assert [view.users_by_id[player].discord_id for player in list_active_players(view.state)] == [
        allies.id
    ]


async def test_seeds_use_the_displayed_rating_at_the_start(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2)
    uncertain, established = (await tournament.get_state()).entrants
    ratings = {uncertain: Rating(30, 8), established: Rating(28, 1)}
    ladder = Ladder(harness.guild.id, "rommels-war")
    await harness.database.run_write(lambda tx: results.save_ratings(tx, ladder, ratings))
    await tournament.run_subcommand("start")
    assert list((await tournament.get_state()).entrants) == [established, uncertain]


async def test_second_reminder_precedes_the_end_of_the_reserve(harness):
    tournament, _, allies = await start_game(harness)
    reminder_counts = []
    for hours in (21, 70, 2):
        await tournament.advance_time(hours * HOUR)
        reminder_counts.append(sum("A reminder" in dm.text for dm in allies.dms))
    assert reminder_counts == [1, 1, 2]


async def test_resignation_crowns_a_winner_who_was_not_yet_due(harness):
    event, axis, allies = await start_game(harness)
    await allies.run_command("resign", at="dm")
    await allies.click_button("Resign")
    await event.advance_time()
    tournament = await harness.services.tournaments.get_view(1)
    assert tournament.users_by_id[tournament.state.champion].discord_id == axis.id


@pytest.mark.parametrize("options", [{"starts": "in 3 days"}, {}])
async def test_official_who_plays_cannot_cut_check_in_short(harness, options):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, check_in=True, **options)
    await tournament.run_subcommand("start")
    await tournament.add_entrant(tournament.organiser)
    await tournament.add_entrant(harness.ann)
    assert "2 entrants can still check in" in (await tournament.run_subcommand("start")).text
    assert len((await tournament.get_state()).entrants) == 4

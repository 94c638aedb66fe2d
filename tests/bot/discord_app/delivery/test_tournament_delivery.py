"""Tournament notifications are delivered despite unavailable channels, and respect quiet hours."""

from bot.services.uptime import HEARTBEAT_SECONDS
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, HOUR
from tests.bot.discord_app.commands.tournaments.test_tournaments import (
    TournamentDriver,
    assert_champion,
)
from tests.support.campaign_driver import CampaignDriver


async def set_quiet_hours(player, hours="22:00-07:00"):
    """The simulation starts at midnight UTC."""
    await player.run_command("settings", at="dm", quiet_hours=hours, time_zone="UTC")


async def test_check_in_falls_back_to_dms_when_the_channel_is_deleted(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, starts="in 25 hours", check_in=True)
    await harness.env.bot.get_channel(harness.channel.id).delete()
    await tournament.advance_time(2 * HOUR)
    for player in tournament.players.values():
        [turn_dm] = player.dms
        await player.click_button("Check in", message=turn_dm)
    await tournament.advance_time(23 * HOUR + HEARTBEAT_SECONDS)
    assert (await tournament.get_state()).phase is rules.TournamentPhase.RUNNING


async def test_running_games_move_to_the_new_match_channel(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, rounds=1)
    await tournament.run_subcommand("start")
    await harness.env.bot.get_channel(harness.channel.id).delete()
    harness.channel = harness.guild.create_text_channel("new-home")
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await moderator.run_command("admin channel", at=harness.channel, channel=harness.channel)
    await tournament.advance_time()
    assert len(harness.channel.threads) == 1
    await tournament.play_until_finished()
    assert_champion(tournament, tournament.first_entrant)


async def test_rejected_notification_is_retried_in_the_match_channel(harness):
    tournament, forbidden_channel = TournamentDriver(harness), harness.channel
    await tournament.create_tournament(2, check_in=True)
    harness.channel = harness.guild.create_text_channel("new-home")
    await harness.services.server_settings.update_settings(
        harness.guild.id, match_channel_id=harness.channel.id
    )
    path = f"/channels/{forbidden_channel.id}/messages"
    harness.env.inject_error("POST", path, status=403, code=50013, times=None)
    await tournament.run_subcommand("start")
    assert sorted(harness.list_posts(harness.channel)[-1].pings) == sorted(tournament.players)


async def test_member_who_left_the_server_is_not_paired(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(5)
    first, _, _, _, last = tournament.players.values()
    harness.guild.remove_member(last.member)
    await tournament.run_subcommand("start")
    assert len((await tournament.get_state()).entrants) == 4
    assert f"left the server.\n<@{last.id}>" in tournament.notification_posts[0].text
    await tournament.play_round(skipped_match_ids=[2])
    harness.guild.remove_member(first.member)
    await tournament.resign_match(
        2, max((await tournament.get_running_matches())[2], key=lambda player: player.id)
    )
    await tournament.advance_time()
    [players] = (await tournament.get_running_matches()).values()
    assert first not in players


async def test_check_in_and_champion_pings_are_silent_in_quiet_hours(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, rounds=1, check_in=True)
    quiet_player, audible_player = tournament.players.values()
    await set_quiet_hours(quiet_player)
    await tournament.run_subcommand("start")
    pings = [(post.pings, post.is_silent) for post in tournament.notification_posts]
    assert pings == [([audible_player.id], False), ([quiet_player.id], True)]
    for player in (quiet_player, audible_player):
        await player.click_button("Check in", message=tournament.entry_post)
    await tournament.run_subcommand("start")
    await tournament.play_until_finished()
    assert (
        tournament.notification_posts[-1].pings,
        tournament.notification_posts[-1].is_silent,
    ) == ([quiet_player.id], True)


async def test_substitute_is_pinged_silently_in_quiet_hours(harness):
    await harness.start_match(pace="daily")
    await set_quiet_hours(harness.cat)
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=harness.cat.member
    )
    assert (harness.list_posts()[-1].pings, harness.list_posts()[-1].is_silent) == (
        [harness.cat.id],
        True,
    )


async def test_campaign_reminder_comes_before_quiet_hours(harness):
    campaign = await CampaignDriver(harness).start_campaign()
    await campaign.run_subcommand("deadline", when="in 3 days")
    await set_quiet_hours(harness.ann)

    def count_reminders():
        return [
            sum("A reminder" in dm.text for dm in player.dms)
            for player in (harness.ann, harness.bob)
        ]

    await harness.env.advance_time(2 * DAY - 2 * HOUR - 60)
    assert count_reminders() == [1, 0]
    await harness.env.advance_time(12 * HOUR)
    assert count_reminders() == [1, 1]

"""What a server's outage or the bot's removal does to clocks and deadlines."""

from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, HOUR
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver
from tests.support.campaign_driver import CampaignDriver


async def simulate_outage(harness, seconds):
    # SimCord does not wait for a task that `dispatch` creates for a test, so await the handlers.
    guild = harness.env.bot.get_guild(harness.guild.id)
    await harness.env.bot.on_guild_unavailable(guild)
    await harness.env.advance_time(1)
    await harness.env.advance_time(seconds - 1)
    await harness.env.bot.on_guild_available(guild)
    await harness.env.advance_time(0)


async def get_deadline(harness):
    match_view = await harness.services.gameplay.get_public_view(1)
    return match_view.deadline or match_view.clocks[match_view.awaited_seats[0]].deadline


async def test_outage_extends_a_match_clock(harness):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    deadline = await get_deadline(harness)
    await simulate_outage(harness, 3 * DAY)
    assert await get_deadline(harness) == deadline + 3 * DAY
    assert not any("time is up" in dm.text for dm in harness.ann.dms)
    await harness.env.advance_time(DAY + HOUR)
    assert "time is up" in harness.ann.dms[-1].text


async def test_outage_extends_a_campaign_deadline(harness):
    campaign = await CampaignDriver(harness).start_campaign()
    await campaign.run_subcommand("deadline", when="in 2 days")
    deadline = await get_deadline(harness)
    await simulate_outage(harness, 3 * DAY)
    assert await get_deadline(harness) == deadline + 3 * DAY
    assert (await campaign.get_public_state()).turn == 1


async def test_deadline_set_during_an_outage_counts_from_its_end(harness):
    campaign = await CampaignDriver(harness).start_campaign()
    await harness.services.servers.suspend_server(harness.guild.id)
    await harness.env.advance_time(3 * DAY)
    await campaign.run_subcommand("deadline", when="in 2 hours")
    await harness.services.servers.resume_server(harness.guild.id)
    assert await get_deadline(harness) == int(harness.clock.get_time()) + 2 * HOUR


async def test_outage_extends_a_tournament_round(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, round_days=2, check_in=False)
    await tournament.run_subcommand("start")
    await tournament.advance_time()
    round_end = (await harness.services.tournaments.get_view(1)).round_end
    await simulate_outage(harness, 5 * DAY)
    await tournament.advance_time()
    assert (await harness.services.tournaments.get_view(1)).round_end == round_end + 5 * DAY
    assert len(await tournament.get_running_matches()) == 1


async def test_outage_extends_check_in(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, starts="in 12 hours", check_in=True)
    await tournament.advance_time()
    await simulate_outage(harness, DAY)
    await harness.env.advance_time(11 * HOUR)
    assert (await tournament.get_state()).phase is rules.TournamentPhase.ENTRY
    await harness.env.advance_time(2 * HOUR)
    assert (await tournament.get_state()).phase is not rules.TournamentPhase.ENTRY


async def test_thread_is_archived_a_day_after_its_match_ends(harness):
    finished_thread = await harness.start_match(pace="untimed")
    await harness.ann.run_command("resign")
    await harness.ann.click_button("Resign")
    running_thread = await harness.start_match(pace="untimed")

    async def list_archived():
        return [
            (await harness.env.bot.fetch_channel(thread.id)).archived
            for thread in (finished_thread, running_thread)
        ]

    await harness.env.advance_time(DAY - HOUR)
    assert await list_archived() == [False, False]
    await harness.env.advance_time(8 * HOUR)
    assert await list_archived() == [True, False]

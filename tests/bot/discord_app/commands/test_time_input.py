"""Each command that parses a time or a zone shows the value that it stored."""

from datetime import UTC, datetime, timedelta

from tests.support.campaign_driver import CampaignDriver


def get_utc_time(harness):
    return datetime.fromtimestamp(
        harness.services.match_repository.uptime.read_time().wall_time, UTC
    )


async def test_settings_shows_the_zone_with_its_local_time(harness):
    response = await harness.ann.run_command(
        "settings", at=harness.channel, time_zone="+05:45", quiet_hours="22-7"
    )
    local_time = get_utc_time(harness) + timedelta(hours=5, minutes=45)
    assert f"UTC+05:45, where it is now {local_time:%A %H:%M}" in response.text.replace("\\", "")


async def test_tournament_start_and_campaign_deadline_are_echoed_as_timestamps(harness):
    campaign = CampaignDriver(harness)
    await campaign.start_campaign()
    expected = get_utc_time(harness).replace(hour=14, minute=30, second=0) + timedelta(days=3)
    text = f"{expected:%d %B} 8pm India"
    timestamp = f"<t:{int(expected.timestamp())}:f>"
    assert timestamp in (await campaign.run_subcommand("deadline", when=text)).text
    organiser = harness.add_member("Organiser", can_manage_guild=True)
    post = await organiser.run_command(
        "tournament create", at=harness.channel, name="Open", starts=text
    )
    assert timestamp in post.text

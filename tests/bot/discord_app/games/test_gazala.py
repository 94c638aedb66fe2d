"""The Gazala campaign, played through Discord's controls."""

import re
from random import Random

import pytest

from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult
from engine.games.gazala.forces import Side
from tests.bot.discord_app.commands.test_replay_commands import run_verify_command
from tests.support.bot_harness import open_harness
from tests.support.campaign_driver import CampaignDriver
from tests.support.gazala.positions import PACK_TOML

CHOICE_PREFIXES = ("⚔️ Attack", "Move to", "Redeploy to", "Axis ", "Commonwealth ", "Draw ")
ADVANCING_PREFIXES = ("End turn", "Keep", "Play", "Report it", "Settle it", "Confirm", "Close")


@pytest.fixture
async def harness(tmp_path):
    """A harness with the frozen pack shortened to three turns."""
    source = re.sub(
        r"dates = \[.*?\]", 'dates = ["May", "June", "July"]', PACK_TOML, flags=re.DOTALL
    )
    (tmp_path / "brief.toml").write_text(source.replace('name = "Frozen"', 'name = "Brief"'))
    async with open_harness(tmp_path, packs_directory=tmp_path) as harness:
        yield harness


async def start_four_player_campaign(harness):
    """Ann organises, and plays the Axis with Bob against Cat and Dan."""
    harness.dan = harness.add_member("Dan")
    await harness.ann.run_command(
        "campaign create", at=harness.channel, name="Summer", pack="brief"
    )
    harness.thread = harness.channel.threads[-1]
    await harness.ann.click_button("Join the Axis")
    await harness.bob.run_command("campaign join", side="axis")
    for player in (harness.cat, harness.dan):
        await player.click_button("Join the Commonwealth", message=harness.list_posts()[0])
    for player, company_fields, zone in (
        (harness.ann, ("Panzers", "Tank Company", "2,500", "german"), "⚠️ Bir Hacheim"),
        (harness.bob, ("Ariete", "RECCE", "1500 pts", "Italian"), "Hex 1"),
        (harness.cat, ("Guards", "motorised infantry", "2k", "british"), "Gazala"),
        (harness.dan, ("Springboks", "inf", " 1 750 ", "south african"), "🛡️ Retma"),
    ):
        await player.fill_modal("Register a company", *company_fields)
        await player.click_button(zone)
    await harness.ann.click_button("Refresh")
    assert "cannot be undone" in (await harness.ann.click_button("Start the campaign")).text
    await harness.ann.click_button("Start")
    return {player.id: player for player in (harness.ann, harness.bob, harness.cat, harness.dan)}


async def use_advancing_control(player, rng):
    """Use one control that advances the campaign."""
    labels = player.last_response.buttons
    choices = [label for label in labels if label.startswith(CHOICE_PREFIXES)]
    advancing_labels = [label for label in labels if label.startswith(ADVANCING_PREFIXES)]
    return await player.click_button(rng.choice(choices) if choices else advancing_labels[0])


async def test_four_players_finish_a_campaign_across_a_restart(harness, tmp_path):
    players, rng, is_restarted = await start_four_player_campaign(harness), Random(1), False
    while not (public_view := await harness.services.gameplay.get_public_view(1)).outcome:
        player = players[public_view.players[public_view.awaited_seats[0]].discord_id]
        await player.run_command("orders")
        while (await harness.services.gameplay.get_public_view(1)).view == public_view.view:
            await use_advancing_control(player, rng)
            if (
                "Draft:" in player.last_response.text
                and public_view.view.public_state.turn > 1
                and not is_restarted
            ):
                await harness.restart_bot()
                is_restarted = True
    assert is_restarted
    thread_text = "\n".join(post.text for post in harness.list_posts())
    assert "The history of the campaign" in thread_text
    assert len(public_view.view.public_state.battles) == thread_text.count("⚔️ **Battle") > 3
    await harness.cat.run_command("replay")
    assert (await harness.cat.click_button("Next")).attachments
    [(_, _, content)] = (await harness.cat.run_command("export")).attachments
    assert "Verified" in run_verify_command(tmp_path, content).stdout


async def test_organiser_names_a_deputy_who_settles_the_organisers_dispute(harness):
    campaign = await CampaignDriver(harness).start_campaign()
    await campaign.submit_order(campaign.organiser, o.HandOver(1))
    await campaign.submit_march(harness.ann, "Gazala")
    await campaign.submit_hold(harness.bob)
    await campaign.submit_order(harness.ann, o.Report(1, BattleResult(Side.AXIS)))
    await campaign.submit_order(campaign.dan, o.Dispute(1))
    assert "name a deputy" in harness.ann.dms[-1].text
    assert "`/campaign deputy`" in harness.list_posts()[-1].text
    assert "**Next:** type `/campaign deputy`" in (await harness.ann.run_command("orders")).text

    await harness.ann.run_command("campaign deputy", person=harness.cat.member)
    request = next(post for post in reversed(harness.list_posts()) if "Agree" in post.buttons)
    for player in (harness.cat, campaign.dan):
        await player.click_button("Agree", message=request)
    await harness.cat.run_command("orders")
    await harness.cat.click_button("Commonwealth 6–1")
    await harness.cat.click_button("Settle it")
    assert (await campaign.get_public_state()).get_battle(1).result == BattleResult(Side.ALLIED)

import discord

from bot.presentation.games.registry import SOLO_GAMES, TEAM_GAMES
from engine.core.game import SOLITAIRE
from tests.support.campaign_driver import CampaignDriver


async def open_more_page(user, at=None):
    await user.run_command("games", at=at or user.harness.channel)
    return await user.click_button("More")


async def test_buttons_start_a_solo_game_in_a_dm_and_solitaire_in_a_server(harness):
    ann, get_view = harness.ann, harness.services.gameplay.get_public_view
    assert (await open_more_page(ann, "dm")).buttons == ["Solo CHQ", "Away", "Home"]
    await ann.click_button("Solo CHQ")
    assert (await get_view(1)).config.game == "solo-chq"

    await open_more_page(ann)
    await ann.click_buttons("Solitaire", "The Desert War")
    config = (await get_view(2)).config
    assert (config.game, config.options) == ("desert-war", (SOLITAIRE,))


async def test_games_that_are_not_on_offer_have_no_button(harness):
    await harness.services.server_settings.update_settings(
        harness.guild.id, disabled_games=frozenset([*SOLO_GAMES, *TEAM_GAMES, "desert-war"])
    )
    assert (await open_more_page(harness.ann)).buttons == ["Solitaire", "Away", "Home"]
    assert "The Desert War" not in (await harness.ann.click_button("Solitaire")).buttons


async def test_campaigns_page_lists_only_visible_campaigns_that_have_not_begun(harness):
    await CampaignDriver(harness).start_campaign()
    ann, cat = harness.ann, harness.cat
    overwrites = {cat.member: discord.PermissionOverwrite(view_channel=False)}
    hidden_channel = harness.guild.create_text_channel("back-room", overwrites=overwrites)
    await ann.run_command("campaign create", at=harness.channel, name="Crusader")
    await ann.run_command("campaign create", at=hidden_channel, name="Secret")
    await harness.bob.run_command("solo-chq", at=harness.channel)
    await open_more_page(cat)
    page = await cat.click_button("Campaigns")
    assert page.buttons == ["Crusader", "Home"]
    assert "/campaign create" in page.text
    assert "as the Axis" in (await cat.click_buttons("Crusader", "Join the Axis")).text


async def test_away_page_stops_the_clocks_for_the_selected_days(harness):
    ann = harness.ann
    await harness.start_match(pace="daily")
    await open_more_page(ann)
    await ann.click_button("Away")
    assert "18 days left" in (await ann.select_labels("Stop my clocks", "3 days")).text
    assert "New match" in (await ann.click_buttons("I am back", "Home")).buttons

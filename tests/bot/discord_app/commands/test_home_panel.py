from unittest.mock import Mock

import discord

from bot.models.admission import EntryRestrictions
from bot.models.user import DiscordIdentity
from bot.presentation.messages.home_pages import is_joinable
from bot.presentation.tournaments import ranking_cache


async def open_home(user):
    return await user.run_command("games", at=user.harness.channel)


async def create_tournament(harness, name, channel=None):
    organiser = harness.add_member("Organiser", can_manage_guild=True)
    await organiser.run_command("tournament create", at=channel or harness.channel, name=name)


async def test_new_member_finds_an_opponent_and_a_tournament_from_games_alone(harness):
    await create_tournament(harness, "Spring Cup")
    await open_home(harness.ann)
    assert not (await harness.ann.click_buttons("New match", "Play anyone")).is_private

    newcomer = harness.add_member("Dee")
    home = await open_home(newcomer)
    assert "**Ann** waits" in home.text
    assert "Spring Cup" in home.text
    assert "against Ann" in (await newcomer.click_buttons("Open seats (1)", "Play Ann")).text
    assert len(harness.channel.threads) == 1

    await open_home(newcomer)
    await newcomer.click_buttons("Tournaments", "Spring Cup", "Join")
    tournament = await harness.services.tournaments.get_view(1)
    assert [tournament.users_by_id[it].name for it in tournament.state.entrants] == ["Dee"]


async def test_new_match_page_challenges_a_member_with_the_selected_terms(harness):
    ann = harness.ann
    await open_home(ann)
    await ann.click_button("New match")
    await ann.select_labels("Pace", "Relaxed")
    page = await ann.select_labels("Game", "The Desert War")
    custom_id = "home-challenge:desert-war:relaxed"
    result = await ann.member.select(page.handle, [harness.bob.member], custom_id=custom_id)
    assert f"<@{harness.bob.id}>" in result.response.content
    assert "The Desert War" in result.response.content
    assert "Relaxed" in result.response.content


async def test_every_page_leads_back_home_and_only_a_manager_has_the_setup_button(harness):
    manager = harness.add_member("Max", can_manage_guild=True)
    assert "Server set-up" in (await open_home(manager)).buttons
    home = await open_home(harness.ann)
    assert "Server set-up" not in home.buttons
    for label in (
        "New match",
        "Open seats",
        "Tournaments",
        "Watch",
        "Ratings",
        "Rules",
        "Settings",
    ):
        assert (await harness.ann.click_button(label)).text != home.text
        assert (await harness.ann.click_button("Home")).text == home.text


async def test_settings_are_changed_by_a_menu_and_a_modal(harness):
    ann = harness.ann
    await open_home(ann)
    await ann.click_button("Settings")
    await ann.select_labels("Notifications", "By DM, with no sound or push")
    await ann.fill_modal("Quiet hours", "22:00-07:00", "berlin")
    await ann.fill_modal("Quiet hours", "", (await ann.get_modal_defaults("Quiet hours"))[1])
    user = await harness.services.users.find_user(ann.id)
    assert (user.notify, user.quiet_from, user.zone) == ("silent-dm", 22 * 60, "Europe/Berlin")


async def test_spectator_finds_a_match_by_its_player(harness):
    thread, cat = await harness.start_match(), harness.cat
    assert f"/{thread.id}>) Ann v Bob" in (await open_home(cat)).text
    await cat.click_button("Watch")
    assert "**Match 1**" in (await cat.select_labels("Show the", "Match 1 · Ann v Bob")).text
    assert await cat.get_suggestions("board", "match", "an") == ["Match 1 [Ann v Bob]"]
    assert await cat.get_suggestions("hand", "match", "an") == []
    for query in ("ann", f"<@{harness.bob.id}>", "Match 1 [Ann v Bob]"):
        assert "**Match 1**" in (await cat.run_command("log", at=harness.channel, match=query)).text


async def test_hidden_channel_contributes_nothing_to_the_panel(harness):
    cat = harness.cat
    empty_home = await open_home(cat)
    overwrites = {cat.member: discord.PermissionOverwrite(view_channel=False)}
    hidden_channel = harness.guild.create_text_channel("back-room", overwrites=overwrites)
    await create_tournament(harness, "Secret Cup", hidden_channel)
    challenge = await harness.ann.run_command(
        "play", at=hidden_channel, opponent=harness.bob.member
    )
    await harness.bob.click_button("Accept", message=challenge)
    await harness.ann.run_command("play", at=hidden_channel)
    visible_text = (await open_home(harness.add_member("Dee"))).text
    assert all(part in visible_text for part in ("Secret Cup", "Match 1", "**Ann** waits"))

    assert (await open_home(cat)).content == empty_home.content
    assert await cat.get_suggestions("board", "match", at=harness.channel) == []
    by_mention = await cat.run_command("log", at=harness.channel, match=f"<@{harness.ann.id}>")
    assert "no match" in by_mention.text
    assert not (await cat.run_command("play", at=harness.channel)).is_private


async def test_member_opts_in_only_to_a_seat_role_without_privileges(harness):
    update_settings, guild = harness.services.server_settings.update_settings, harness.guild
    privileged_role = guild.create_role("Mods", permissions=discord.Permissions(ban_members=True))
    role = guild.create_role("Opponents", permissions=discord.Permissions.none())
    await update_settings(guild.id, seat_role_id=role.id)
    stale_home = await open_home(harness.bob)
    await open_home(harness.ann)
    await harness.ann.click_button("Ping me for seats")
    await open_home(harness.ann)
    await harness.ann.click_button("Stop seat pings")
    assert "Ping me for seats" in (await open_home(harness.ann)).buttons

    overwrites = {role: discord.PermissionOverwrite(manage_messages=True)}
    guild.create_text_channel("news", overwrites=overwrites)
    for unsafe_role in (privileged_role, role):
        await update_settings(guild.id, seat_role_id=unsafe_role.id)
        assert "Ping me for seats" not in (await open_home(harness.ann)).buttons
        refusal = await harness.bob.click_button("Ping me for seats", message=stale_home)
        assert "cannot assign" in refusal.text


async def test_restricted_tournament_is_suggested_only_to_those_whom_it_admits(harness):
    await create_tournament(harness, "Masters")
    state = (await harness.services.tournaments.get_view(1)).state
    assert is_joinable(state, EntryRestrictions(role_id=7), 99, [7])
    assert not is_joinable(state, EntryRestrictions(role_id=7), 99, [8])
    assert not is_joinable(state, EntryRestrictions(invitation_only=True), 99, [7])


async def test_oldest_tournament_is_suggested_if_no_newer_one_is_joinable(harness):
    for number in range(1, 7):
        await create_tournament(harness, f"Cup {number}")
    for tournament_id in range(2, 7):
        await harness.services.tournaments.join_tournament(
            tournament_id, DiscordIdentity(harness.ann.id, "Ann"), []
        )
    assert "Cup 1" in (await open_home(harness.ann)).text


async def test_nested_pages_lead_back_home(harness):
    ann = harness.ann
    await create_tournament(harness, "Cup")
    await open_home(ann)
    await ann.click_buttons("Tutorial", "El Agheila", "Home", "Rules")
    await ann.select_labels("Rules on", "Supply")
    await ann.click_buttons("Home", "Tournaments", "Champions", "Home", "Tournaments", "Cup")
    assert "You are in" in (await ann.click_button("Join")).text
    assert "New match" in (await ann.click_button("Home")).buttons
    await ann.click_buttons("Tournaments", "Cup", "Standings")
    assert "New match" in (await ann.click_button("Home")).buttons


async def test_repeated_standings_rank_an_unchanged_tournament_once(harness, monkeypatch):
    ann, compute_standings = harness.ann, Mock(wraps=ranking_cache.compute_standings)
    monkeypatch.setattr(ranking_cache, "compute_standings", compute_standings)
    await create_tournament(harness, "Cup")
    for _ in range(2):
        await ann.run_command("tournament standings", at=harness.channel)
    assert compute_standings.call_count == 1

    await open_home(ann)
    await ann.click_buttons("Tournaments", "Cup", "Join")
    assert "Ann" in (await ann.run_command("tournament standings", at=harness.channel)).text

import discord
import pytest

from bot.models.server_settings import HouseDefaults, ServerSettings
from tests.support.bot_harness import SimulatedUser


async def open_setup(harness, **permissions):
    role = harness.guild.create_role(
        "Staff", permissions=discord.Permissions(manage_guild=True, **permissions)
    )
    member = harness.guild.add_member(harness.env.create_user("Dan"), roles=[role])
    manager = SimulatedUser(harness, member)
    await manager.run_command("admin setup", at=harness.channel)
    return manager, role


async def get_settings(harness):
    return await harness.services.server_settings.get_settings(harness.guild.id)


async def choose_entity(manager, page_label, handle):
    await manager.click_button(page_label)
    return await manager.select_entities("Choose a", handle)


async def test_manager_sets_everything_from_the_panel(harness):
    manager, _ = await open_setup(harness, manage_roles=True)
    organisers = harness.guild.create_role("Organisers")
    seekers = harness.guild.create_role("Seekers", mentionable=True)
    await choose_entity(manager, "Channel", harness.channel)
    await choose_entity(manager, "Organiser role", organisers)
    await choose_entity(manager, "Open-seat role", seekers)
    await manager.click_button("Games")
    await manager.select_labels("Games on offer", "Rommel's War", "The Desert War")
    await manager.click_button("House defaults")
    await manager.select_labels("Game", "The Desert War")
    await manager.select_labels("Pace", "Relaxed pace")
    await manager.select_labels("Optional rules", "Short scenario")
    overview = await manager.click_buttons("Rated: off", "Staff plan: on", "Back")
    assert "⚠️" not in overview.text
    await harness.restart_bot()
    assert await get_settings(harness) == ServerSettings(
        harness.channel.id,
        organisers.id,
        seekers.id,
        frozenset({"afrika", "gazala", "solo-chq"}),
        HouseDefaults(
            game="desert-war", pace="relaxed", rated=True, staff_plan=False, options=("short",)
        ),
    )
    assert "Not saved" in (await choose_entity(manager, "Organiser role", seekers)).text
    await manager.click_buttons("Use none", "Channel", "Use none")
    assert (await get_settings(harness))[:3] == (None, None, seekers.id)


async def test_panel_checks_manage_server_on_every_click(harness):
    manager, role = await open_setup(harness)
    page = await manager.click_button("House defaults")
    await harness.simulation.client.get_guild(harness.guild.id).get_role(role.id).delete()
    assert "Manage Server" in (await manager.click_button("Rated: off", message=page)).text
    assert await get_settings(harness) == ServerSettings()


async def test_seat_role_must_be_harmless_and_assignable_by_the_manager(harness):
    guild = harness.guild
    senior_role = guild.create_role("Veterans")
    manager, _ = await open_setup(harness, manage_roles=True)
    channel_moderators = guild.create_role("Wardens")
    overwrites = {channel_moderators: discord.PermissionOverwrite(manage_messages=True)}
    channel = guild.create_text_channel("news", overwrites=overwrites)
    await manager.click_button("Open-seat role")
    for role, expected in [
        (senior_role, "not below your highest role"),
        (
            guild.create_role("Mods", permissions=discord.Permissions(ban_members=True)),
            "Ban Members",
        ),
        (channel_moderators, f"**Manage Messages** in <#{channel.id}>"),
    ]:
        assert expected in (await manager.select_entities("Choose a role", role)).text
    other_manager, _ = await open_setup(harness)
    reply = await choose_entity(other_manager, "Open-seat role", guild.create_role("Seekers"))
    assert "needs **Manage Roles**" in reply.text
    assert await get_settings(harness) == ServerSettings()


async def test_role_cannot_be_both_the_seat_role_and_a_champions_role(harness):
    manager, _ = await open_setup(harness, manage_roles=True, manage_events=True)
    seekers, champion = map(harness.guild.create_role, ("Seekers", "Champion"))
    await choose_entity(manager, "Open-seat role", seekers)
    for role, is_refused in ((seekers, True), (champion, False)):
        reply = await manager.run_command(
            "tournament create", at=harness.channel, name="Cup", champion_role=role
        )
        assert ("two different roles" in reply.text) == is_refused
    await manager.run_command("admin setup", at=harness.channel)
    assert "two different roles" in (await choose_entity(manager, "Open-seat role", champion)).text
    assert (await get_settings(harness)).seat_role_id == seekers.id


async def test_check_warns_of_a_private_channel_that_the_seat_role_unlocks(harness):
    manager, _ = await open_setup(harness, manage_roles=True)
    role = harness.guild.create_role("Committee")
    overwrites = {
        harness.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        role: discord.PermissionOverwrite(view_channel=True),
    }
    channel = harness.guild.create_text_channel("committee", overwrites=overwrites)
    overview = await choose_entity(manager, "Open-seat role", role)
    assert f"private channel <#{channel.id}>." in overview.text
    assert (await manager.click_buttons("Packs", "Server set-up")).text == overview.text


@pytest.mark.parametrize(
    ("denied", "expected"),
    [
        ("create_public_threads", "I lack **Create Public Threads** in <#{channel}>"),
        ("send_messages", "I lack **Send Messages** in <#{channel}>"),
        ("view_channel", "`@everyone` lacks **View Channel** in <#{channel}>"),
    ],
)
async def test_check_names_the_missing_permission_and_its_channel(harness, denied, expected):
    manager, _ = await open_setup(harness)
    overwrites = {harness.guild.default_role: discord.PermissionOverwrite(**{denied: False})}
    overwrites[manager.member] = discord.PermissionOverwrite(view_channel=True)
    channel = harness.guild.create_text_channel("locked", overwrites=overwrites)
    await harness.services.server_settings.update_settings(
        harness.guild.id,
        match_channel_id=channel.id,
        organiser_role_id=1,
        seat_role_id=harness.guild.create_role("Seekers").id,
    )
    overview = await manager.click_button("Check again")
    assert expected.format(channel=channel.id) in overview.text
    assert "organiser role was deleted" in overview.text
    assert "Not saved" in (await choose_entity(manager, "Channel", channel)).text


async def test_everyone_can_be_the_organiser_role(harness):
    manager, _ = await open_setup(harness)
    await manager.run_command(
        "admin organisers", at=harness.channel, role=harness.guild.default_role
    )
    post = await harness.ann.run_command("tournament create", at=harness.channel, name="Cup")
    assert "Join" in post.buttons

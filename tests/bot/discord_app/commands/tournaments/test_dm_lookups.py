import discord


async def create_joined_tournament(harness):
    organiser = harness.add_member("Organiser", can_manage_guild=True)
    post = await organiser.run_command("tournament create", at=harness.channel, name="Spring Cup")
    await harness.ann.click_button("Join", message=post)
    return organiser


async def test_entrant_and_organiser_look_up_their_tournament_in_a_dm(harness):
    organiser = await create_joined_tournament(harness)
    for command in ("standings", "export", "info"):
        assert (
            "Spring Cup" in (await harness.ann.run_command(f"tournament {command}", at="dm")).text
        )
    assert "**0 of" in (await harness.ann.click_button("Leave")).text
    assert "You are in" in (await harness.ann.click_button("Join")).text
    assert "Spring Cup" in (await organiser.run_command("tournament info", at="dm")).text
    assert "not in a DM" in (await organiser.click_button("Manage")).text
    stranger_response = await harness.bob.run_command("tournament info", at="dm", tournament="#1")
    assert "You are in no tournament" in stranger_response.text
    for command, options in (("create", {"name": "Other"}), ("start", {})):
        response = await organiser.run_command(f"tournament {command}", at="dm", **options)
        assert "does not work in DMs" in response.text


async def test_dm_shows_nothing_after_losing_the_channel_or_leaving_the_server(harness):
    organiser = await create_joined_tournament(harness)
    old_panels = {
        user: await user.run_command("tournament info", at="dm")
        for user in (harness.ann, organiser)
    }
    channel = harness.env.bot.get_channel(harness.channel.id)
    member = await channel.guild.fetch_member(organiser.id)
    await channel.set_permissions(member, overwrite=discord.PermissionOverwrite(view_channel=False))
    harness.guild.remove_member(harness.ann.member)
    await harness.env.settle()
    for user, old_panel in old_panels.items():
        assert "no tournament" in (await user.run_command("tournament info", at="dm")).text
        assert "not in a channel" in (await user.click_button("Standings", message=old_panel)).text

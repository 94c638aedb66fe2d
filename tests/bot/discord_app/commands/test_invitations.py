import discord
import pytest

from assets import ASSETS_DIRECTORY
from bot import simcord_internals
from bot.services import lobby
from tests.support.bot_harness import open_harness


async def send_challenge(harness, **options):
    return await harness.ann.run_command(
        "play", at=harness.channel, opponent=harness.bob.member, **options
    )


async def test_a_challenge_states_its_terms_and_pings_only_the_guest(harness):
    invitation = await send_challenge(harness, mulligan=True, face_up_cards=True, side="allied")
    assert not invitation.is_private
    assert invitation.pings == [harness.bob.id]
    for expected_text in ("Ann plays the Allies", "Mulligan", "Face-up cards", "send you DMs"):
        assert expected_text in invitation.text
    assert "Bidding" not in invitation.text


@pytest.mark.renders_pictures
async def test_accepting_opens_a_thread_and_notifies_the_first_player(harness):
    thread = await harness.start_match()
    [opening] = harness.list_posts()
    assert thread.name == "Rommel's War 1: Ann v Bob"
    assert opening.buttons == ["Play or watch", "See the pack"]
    assert opening.attachments[0][1]
    assert opening.is_silent
    assert harness.ann.dms == []
    [turn_dm] = harness.bob.dms
    assert turn_dm.text.startswith("Your move as the Allies against Ann, set-up:")
    assert f"/{thread.id}>" in turn_dm.text
    assert harness.list_posts(harness.channel)[0].buttons == ["Play or watch"]


async def test_anyone_but_the_host_can_take_an_open_seat_and_only_once(harness):
    open_invitation = await harness.ann.run_command("play", at=harness.channel)
    assert (
        "your own invitation"
        in (await harness.ann.click_button("Accept", message=open_invitation)).text
    )
    await harness.cat.click_button("Accept", message=open_invitation)
    [thread] = harness.channel.threads
    assert "Cat" in thread.name


async def test_only_host_and_guest_can_respond_to_a_challenge(harness):
    invitation = await send_challenge(harness)
    for label in invitation.buttons:
        assert (await harness.cat.click_button(label, message=invitation)).is_private
    assert harness.channel.threads == []
    assert (
        "was declined"
        in (await harness.bob.click_button("Decline or withdraw", message=invitation)).text
    )


async def test_invitation_persists_across_a_restart_and_expires_after_a_week(harness):
    first, second = await send_challenge(harness), await send_challenge(harness)
    await harness.restart_bot()
    await harness.bob.click_button("Accept", message=first)
    await harness.env.advance_time(lobby.INVITATION_TTL_SECONDS)
    await harness.env.advance_time(10)
    assert "has expired" in second.handle.content
    assert len(harness.channel.threads) == 1


async def test_invalid_challenges_are_rejected_privately(harness):
    bot_member = harness.guild.add_member(harness.env.create_user("Robot", bot=True))
    overwrites = {harness.bob.member: discord.PermissionOverwrite(view_channel=False)}
    hidden_channel = harness.guild.create_text_channel("back-room", overwrites=overwrites)
    for expected_text, options in [
        ("yourself", {"opponent": harness.ann.member}),
        ("Bots do not play", {"opponent": bot_member}),
        ("bids decide the sides", {"side": "axis", "bidding": True}),
        ("no pack called “nope”", {"pack": "nope"}),
        ("cannot see", {"opponent": harness.bob.member, "at": hidden_channel}),
    ]:
        response = await harness.ann.run_command("play", **{"at": harness.channel, **options})
        assert response.is_private
        assert expected_text in response.text


async def test_missing_permissions_are_named_before_anything_is_posted(harness):
    denied = discord.PermissionOverwrite(attach_files=False, create_public_threads=False)
    channel = harness.guild.create_text_channel("strict", overwrites={harness.guild.me: denied})
    response = await harness.ann.run_command("play", at=channel)
    assert "**Attach Files and Create Public Threads**" in response.text
    assert harness.list_posts(channel) == []


async def test_permissions_are_checked_again_on_acceptance(harness):
    invitation = await send_challenge(harness)
    channel = harness.env.bot.get_channel(harness.channel.id)
    await channel.set_permissions(harness.guild.me, send_messages_in_threads=False)
    await harness.env.settle()
    assert (
        "Send Messages in Threads"
        in (await harness.bob.click_button("Accept", message=invitation)).text
    )
    assert (
        await harness.services.gameplay.list_user_views(
            await harness.services.users.get_user_id(harness.bob.id)
        )
        == []
    )


async def test_invitations_are_rate_limited_for_each_member(harness):
    for _ in range(2):
        for _ in range(lobby.MAX_OPEN_INVITATIONS):
            assert not (await send_challenge(harness)).is_private
        assert "5 open invitations" in (await send_challenge(harness)).text
        await harness.ann.run_command("games", at=harness.channel)
        await harness.ann.click_button("Withdraw 5 open invitations")
    assert "10 invitations an hour" in (await send_challenge(harness)).text
    await harness.env.advance_time(3601)
    assert not (await send_challenge(harness)).is_private


async def finish_by_resignation(harness):
    await harness.start_turn_one()
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Resign")
    return next(post for post in harness.list_posts() if "Rematch" in post.buttons)


async def test_a_rematch_swaps_sides_in_a_new_thread(harness):
    final_post = await finish_by_resignation(harness)
    assert (
        "Only the two players"
        in (await harness.cat.click_button("Rematch", message=final_post)).text
    )
    offer = await harness.ann.click_button("Rematch", message=final_post)
    assert offer.pings == [harness.bob.id]
    assert (
        "your own invitation"
        in (await harness.ann.click_button("Rematch", message=final_post)).text
    )
    await harness.bob.click_button("Accept", message=offer)
    assert [thread.name[-9:] for thread in harness.channel.threads] == ["Ann v Bob", "Bob v Ann"]
    assert "already begun" in (await harness.bob.click_button("Rematch", message=final_post)).text


async def test_both_players_pressing_rematch_starts_one_match(harness):
    final_post = await finish_by_resignation(harness)
    offer = await harness.ann.click_button("Rematch", message=final_post)
    await harness.bob.click_button("Rematch", message=final_post)
    assert "match 2" in (await harness.bob.click_button("Accept", message=offer)).text
    assert len(harness.channel.threads) == 2


async def test_one_thread_mode_sends_no_dms_and_reuses_the_thread_for_a_rematch(tmp_path):
    async with open_harness(tmp_path, one_thread=True) as harness:
        offer = await harness.ann.click_button(
            "Rematch", message=await finish_by_resignation(harness)
        )
        await harness.bob.click_button("Accept", message=offer)
        assert len(harness.channel.threads) == 1
        assert harness.ann.dms == harness.bob.dms == []
        assert "Privacy Settings" not in "".join(post.text for post in harness.list_posts())
        assert "**Match 2**" in (await harness.ann.run_command("orders")).text


@pytest.mark.parametrize(
    ("name", "expected_name"),
    [
        ("@everyone", "@\u200beveryone"),
        ("<@&1> **x** `y`", r"\<@" + "\u200b" + r"&1\> \*\*x\*\* \`y\`"),
        ("[a](https://b.c)", r"\[a\](https\://b.c)"),
        ("a\u202eb\nc", "abc"),
    ],
)
async def test_names_are_escaped_and_ping_nobody(harness, name, expected_name):
    player = harness.add_member(name)
    await harness.start_match(axis=player)
    assert f"against {expected_name}," in harness.bob.dms[0].text
    await player.run_command("resign")
    await player.click_button("Resign")
    await harness.bob.click_button("Rematch", message=harness.list_posts()[-1])
    stored = simcord_internals.list_stored_messages(harness.env)
    assert not any(message.mention_everyone or message.ping_role_ids for message in stored)


async def test_a_match_keeps_the_pack_that_it_began_with(tmp_path):
    directory = tmp_path / "packs"
    directory.mkdir()
    standard_source = (ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text()
    custom_source = standard_source.replace("Standard (reconstructed)", "House").replace(
        '"Derna"', '"Tmimi"'
    )
    (directory / "house.toml").write_text(custom_source)
    async with open_harness(tmp_path, packs_directory=directory) as harness:
        assert await harness.ann.get_suggestions("play", "pack", "ho", at=harness.channel) == [
            "House"
        ]
        await harness.start_turn_one(pack="house")
        (directory / "house.toml").unlink()
        await harness.restart_bot()
        assert "Pack: House" in harness.list_posts()[0].text
        assert "Tmimi" in (await harness.ann.run_move("el agheila", "nowhere")).text

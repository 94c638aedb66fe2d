"""A manager's pack is played in its own server, and is invisible everywhere else."""

import discord
import pytest

from bot import simcord_internals
from bot.models.match_config import STANDARD_PACK_NAME
from bot.models.server_pack import PackOwner
from bot.presentation.packs import trial
from bot.services.packs import limits, upload_queue
from tests.support.bot_harness import PLACEHOLDER_PICTURE, SimulatedUser
from tests.support.pack_sources import edit_pack

RENAMED_TOWN = ('name = "Benghazi"', 'name = "Berenice"')


@pytest.fixture
def inline_check(monkeypatch):
    """Validate in this process, without the trial game."""

    async def run_inline(check, content):
        return check(content)

    monkeypatch.setattr(upload_queue, "run_in_worker", run_inline)
    monkeypatch.setattr(trial, "run_trial", lambda file: (PLACEHOLDER_PICTURE, {}))


@pytest.fixture
async def manager(harness):
    manager = harness.add_member("Meg", can_manage_guild=True)
    await manager.run_command("admin packs", at=harness.channel)
    return manager


async def upload_pack(user, source, label="Upload a pack"):
    modal = await user.open_modal(label)
    result = await user.member.submit_modal(modal, {"file": ("pack.toml", source.encode())})
    return user._record_response(result)


async def add_pack(manager, source):
    await manager.run_command("admin packs", at=manager.harness.channel)
    await upload_pack(manager, source)
    return await manager.click_button("Add to this server")


async def click_custom_id(user, custom_id):
    """Click a button of the user's last panel, as if it had `custom_id`."""
    stored = simcord_internals.get_stored_message(user.last_response.handle)
    button = {"type": 2, "style": 2, "label": "Forged", "custom_id": custom_id}
    stored.components = [{"type": 1, "components": [button]}]
    actor = user._get_actor(user.last_response)
    return user._record_response(await actor.click(user.last_response.handle, custom_id=custom_id))


def join_other_server(harness, user):
    """Return `user` as a manager of a new server, and that server's channel."""
    guild = harness.env.create_guild("Rivals")
    channel = guild.create_text_channel("games")
    role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    return SimulatedUser(harness, guild.add_member(user.member.user, roles=[role])), channel


async def test_uploaded_pack_is_played_in_its_server_and_invisible_in_another(harness, manager):
    ann, bob, channel = harness.ann, harness.bob, harness.channel
    template = await manager.select_labels("Download a template", "Rommel's War")
    source = template.attachments[0][2].decode().replace(*RENAMED_TOWN)
    preview = await upload_pack(manager, source)
    assert "Map · Benghazi · name: Berenice (standard: Benghazi)" in preview.text.replace("\\", "")
    assert preview.attachments[0][2].startswith(b"\x89PNG")
    assert await ann.get_suggestions("play", "pack", "print", at=channel) == []
    await harness.restart_bot()
    await manager.click_button("Add to this server")
    assert await ann.get_suggestions("play", "pack", "print", at=channel) == ["Printed edition"]

    invitation = await ann.run_command(
        "play", at=channel, opponent=bob.member, side="axis", pack="printed"
    )
    assert "Berenice" in (await bob.click_button("See the pack", message=invitation)).text
    assert (await bob.click_button("Download")).attachments[0][2].decode() == source
    await bob.click_button("Accept", message=invitation)
    harness.thread = channel.threads[-1]
    assert any("Berenice" in label for label in (await bob.run_command("orders")).buttons)
    await bob.click_button("Place them")
    assert "Berenice" in "".join(
        (await ann.run_command("orders")).text + repr(ann.last_response.controls)
    )

    rival, other_channel = join_other_server(harness, manager)
    assert await rival.get_suggestions("play", "pack", "print", at=other_channel) == []
    refusal = await rival.run_command("play", at=other_channel, pack="Printed edition")
    assert "There is no pack called" in refusal.text
    for custom_id in (
        *(f"{prefix}:{owner}:1" for prefix in ("pack-view", "pack-file") for owner in PackOwner),
        "pack-default:1:1",
        "pack-confirm:1:",
        "pack-upload:1",
        "pack-remove:1",
        "confirm-pack-removal:1",
    ):
        await rival.run_command("admin packs", at=other_channel)
        response = await click_custom_id(rival, custom_id)
        assert "Printed edition" not in repr(response.content), custom_id
    assert [
        pack.is_default for pack in await harness.services.server_packs.list_packs(harness.guild.id)
    ] == [False]


@pytest.mark.usefixtures("inline_check")
async def test_default_applies_in_its_server_but_not_in_a_dm(harness, manager):
    await add_pack(manager, edit_pack("solo-chq"))
    await manager.click_button("Make it the default")
    await harness.ann.run_command("solo-chq", at=harness.channel)
    await harness.bob.run_command("solo-chq", at="dm")
    views = [await harness.services.gameplay.get_public_view(match_id) for match_id in (1, 2)]
    assert [view.config.pack_name for view in views] == ["Club box", STANDARD_PACK_NAME]
    assert "Club box" not in (await click_custom_id(harness.bob, "pack-view:match:1")).text
    refusal = await harness.cat.run_command("solo-chq", at="dm", pack="Club box")
    assert "There is no pack called" in refusal.text


@pytest.mark.usefixtures("inline_check")
async def test_invitation_and_tournament_keep_a_replaced_and_removed_pack(harness, manager):
    ann, bob, channel = harness.ann, harness.bob, harness.channel
    await add_pack(manager, edit_pack("rommels-war", RENAMED_TOWN))
    panel = await manager.click_button("Make it the default")
    invitation = await ann.run_command("play", at=channel, opponent=bob.member)
    await manager.run_command("tournament create", at=channel, name="Cup")
    [post] = [post for post in harness.list_posts(channel) if "Join" in post.buttons]

    manager.last_response = panel
    await upload_pack(manager, edit_pack(name="Second printing"), "Replace…")
    assert "Stop being the default" in (await manager.click_button("Replace it")).buttons
    await manager.click_buttons("Remove…", "Remove it")
    assert "0 of 8 packs" in manager.last_response.text

    assert "Berenice" in (await bob.click_button("See the pack", message=post)).text
    await bob.click_button("Accept", message=invitation)
    opening_post = harness.list_posts(channel.threads[-1])[0]
    assert "Berenice" in (await bob.click_button("See the pack", message=opening_post)).text
    assert "See the pack" not in (await ann.run_command("play", at=channel)).buttons


@pytest.mark.usefixtures("inline_check")
async def test_errors_are_escaped_and_limits_are_refused(harness, manager, monkeypatch):
    errors = await upload_pack(manager, edit_pack("solo-chq") + '"@everyone **x**" = 1')
    assert "there is no such field" in errors.text
    assert "@everyone" not in errors.text
    assert "**x**" not in errors.text
    oversized = await upload_pack(manager, "#" * (limits.MAX_UPLOAD_BYTES + 1), "Upload again")
    assert "at most 64 kB" in oversized.text
    monkeypatch.setattr(harness.services.pack_uploads._rate_limiter, "max_count", 1)
    assert "1 uploads an hour" in (await manager.click_button("Upload again", message=errors)).text
    await harness.ann.run_command("help", at=harness.channel)
    assert "Manage Server" in (await click_custom_id(harness.ann, "packs")).text


@pytest.mark.usefixtures("inline_check")
async def test_rematch_from_another_server_stays_with_its_pack(harness, manager):
    await add_pack(manager, edit_pack())
    await harness.start_match(pack="Club box")
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Resign")
    ann, other_channel = join_other_server(harness, harness.ann)
    await ann.run_command("help", at=other_channel)
    assert "Club box" not in (await click_custom_id(ann, "rematch:1")).text
    offer = await harness.services.lobby.get_invitation(2)
    assert (offer.config.pack_name, offer.match_channel.guild_id) == ("Club box", harness.guild.id)
    assert harness.list_posts(other_channel) == []

"""The member query, over a real gateway connection."""

from tests.support.loopback.entities import Permission
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.polling import wait_until
from tests.support.loopback_steps import find_posts_containing


async def test_member_who_left_is_dropped_at_the_start(discord, bot, players):
    ann, bob = players
    cat = LoopbackPlayer(discord, ann.default_channel, "Cat")
    ann.user.permissions |= Permission.MANAGE_GUILD
    post = await ann.run_command("tournament create", name="Open")
    for player in (ann, bob, cat):
        await player.press_button("Join", post)
    discord.state.remove_member(ann.default_channel.guild, cat.user)
    await ann.run_command("tournament start")
    [notification] = await wait_until(
        lambda: find_posts_containing("left the server", ann.default_channel)
    )
    assert notification.text.endswith(f"server.\n<@{cat.user.id}>")

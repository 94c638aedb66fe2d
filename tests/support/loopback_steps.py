"""Steps of a match on the loopback Discord."""

from tests.support.loopback.polling import wait_until

WRONG_TOKEN = "a-token-that-was-reset"


async def start_turn_one(discord, axis, allies):
    """Return the thread, once the Axis player's DM and the first turn's post have arrived."""
    await allies.press_button(
        "Accept", await axis.run_command("play", opponent=allies, side="axis")
    )
    [turn_dm] = await wait_until(lambda: allies.direct_messages)
    await allies.press_button("Place them", await allies.press_button("Orders", turn_dm))
    [thread] = await wait_until(lambda: discord.state.threads)
    await wait_until(lambda: axis.direct_messages and find_posts_containing("Turn 1", thread))
    return thread


async def end_turn(player, panel):
    response = await player.press_button("End turn", panel)
    if "End turn anyway" in response.button_labels:
        await player.press_button("End turn anyway", response)


def find_posts_containing(substring, thread):
    return [post for post in thread.messages if substring in post.text]

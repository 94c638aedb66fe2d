"""Solo CHQ, played only through Discord's controls."""

from random import Random

import pytest

from tests.bot.discord_app.commands.test_replay_commands import run_verify_command
from tests.support.bot_harness import open_harness

ADVANCING_LABELS = ("Roll for", "Next German chain", "End turn", "End the battle")


@pytest.fixture
async def harness(tmp_path):
    async with open_harness(tmp_path) as harness:
        yield harness


async def click_advancing_button(player):
    [label] = [
        label for label in player.last_response.buttons if label.startswith(ADVANCING_LABELS)
    ]
    return await player.click_button(label)


def parse_german_orders(response):
    lines = response.text.replace("▫️", "🔸").splitlines()
    return [line for line in lines if line.startswith("🔸")]


@pytest.mark.parametrize("in_dm", [False, True], ids=["thread", "dm"])
async def test_a_battle_is_played_to_its_end_across_a_restart(harness, tmp_path, in_dm):
    ann = harness.ann
    await ann.run_command("solo-chq", at="dm" if in_dm else harness.channel)
    channel = "dm" if in_dm else harness.channel.threads[-1]
    await ann.fill_modal("Change the Germans", *(f"Kampfgruppe {n}: Panzer III" for n in "ABCDE"))
    await ann.click_button("Accept and place the blinds")
    await click_advancing_button(ann)
    while not parse_german_orders(ann.last_response):
        await click_advancing_button(ann)
    orders = parse_german_orders(ann.last_response)
    assert len(set(orders)) == len(orders)
    await ann.click_button("Blind 1")
    await ann.click_button("Long")
    assert ann.last_response.text.count("**Blind 1** is at long range") == 1

    await harness.restart_bot()
    assert parse_german_orders(await ann.run_command("orders", at=channel)) == orders

    for number in Random(1).sample(range(1, 10), 9):
        await ann.click_button(f"Blind {number}")
        await ann.click_button("I spotted it…")
        if "is a dummy" not in (await ann.click_button("Reveal it")).text:
            await ann.click_button(f"Group {number}")
            await ann.click_button("Kill")
        if "German morale is at zero" in ann.last_response.text:
            break
    while "🏁" not in ann.last_response.text:
        await click_advancing_button(ann)
    assert "**Ann (Commonwealth)** wins by breaking the German morale" in ann.last_response.text
    final_message = ann.last_response if in_dm else harness.list_posts(channel)[-1]
    assert final_message.text.count("was **Kampfgruppe") == 5

    assert (await ann.run_command("replay", at=channel)).attachments
    [(_, _, content)] = (await ann.run_command("export", at=channel)).attachments
    assert "Verified" in run_verify_command(tmp_path, content).stdout


async def test_rejected_force_is_echoed_verbatim(harness):
    await harness.ann.run_command("solo-chq", at="dm")
    inputs = ["Tanks: 6 x Panzer III", "PaK 38", "Flak 88", "Mortars", "Scouts: SdKfz 222"]
    response = await harness.ann.fill_modal("Change the Germans", *inputs)
    assert "Group 1 has 6 units. Give it 1 to 5." in response.text
    assert "\n".join(inputs) in response.text

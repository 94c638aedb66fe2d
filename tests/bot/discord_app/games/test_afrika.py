"""Afrika through Discord, on the standard pack."""

import pytest

from tests.bot.discord_app.test_complete_matches import is_match_over
from tests.support.bot_harness import open_harness

PREFERRED_LABELS = ("Do not extend", "End turn anyway", "End turn")


@pytest.fixture
async def harness(tmp_path):
    async with open_harness(tmp_path, renders_pictures=False) as harness:
        yield harness


async def start_match(harness, **options):
    await harness.start_match(game="afrika", pack="standard", **options)


async def click_by_prefix(player, panel, prefix):
    return await player.click_button(next(it for it in panel.buttons if it.startswith(prefix)))


async def list_seats(harness):
    return (await harness.services.match_repository.load_match(1)).record.seats


async def play_sitting(player):
    """Play from the newest DM until the move passes, feeding the army if it is offered."""
    panel = await player.click_button("Orders", message=player.dms[-1])
    if "🚚 Feed the army" in panel.buttons:
        panel = await player.click_button("🚚 Feed the army")
        panel = await player.click_button("Accept" if "Accept" in panel.buttons else "Back")
    while label := next((label for label in PREFERRED_LABELS if label in panel.buttons), None):
        panel = await player.click_button(label)


@pytest.mark.parametrize(
    ("scenario", "turn_count"), [("oconnors-offensive", 7), ("race-for-tobruk", 6)]
)
async def test_scenario_is_played_to_its_end_in_one_sitting_a_turn(harness, scenario, turn_count):
    await start_match(harness, scenario=scenario)
    for _ in range(turn_count):
        assert not is_match_over(harness)
        await play_sitting(harness.ann)
        await play_sitting(harness.bob)
    assert is_match_over(harness)
    assert "Victory, holding" in "\n".join(post.text for post in harness.list_posts()[-3:])


async def test_attack_does_not_wait_for_the_defender_with_the_default_options(harness):
    invitation = await harness.ann.run_command(
        "play", at=harness.channel, opponent=harness.bob.member, game="afrika", side="axis"
    )
    await harness.bob.click_button("Accept", message=invitation)
    harness.thread = harness.channel.threads[-1]
    panel, dm_count = await harness.ann.run_command("orders"), len(harness.bob.dms)
    for prefix in ("Fort Capuzzo", "A · Next to enemy", "Overview", "End movement"):
        panel = await click_by_prefix(harness.ann, panel, prefix)
    if "End movement anyway" in panel.buttons:
        panel = await harness.ann.click_button("End movement anyway")
    for prefix in ("⚔️", "Attack at"):
        panel = await click_by_prefix(harness.ann, panel, prefix)
    assert "The defender adds 1." in panel.text
    panel = await click_by_prefix(harness.ann, panel, "No air")
    assert "🎲" in panel.text
    assert [it.awaiting is not None for it in await list_seats(harness)] == [True, False]
    assert len(harness.bob.dms) == dm_count


async def test_invitation_says_that_an_option_adds_sittings(harness):
    invitation = await harness.ann.run_command(
        "play",
        at=harness.channel,
        opponent=harness.bob.member,
        game="afrika",
        counterattack="counterattack-at-once",
        interactive=True,
        malta=True,
        length="length-by-extension",
    )
    assert invitation.text.count("Adds sittings") == 3


async def test_proposed_deliveries_are_drafted_in_a_rated_match_and_can_be_changed(harness):
    await start_match(harness, rated=True)
    assert "Staff plan" not in (await harness.ann.run_command("orders")).buttons
    panel = await harness.ann.click_button("🚚 Feed the army")
    label = panel.get_menu("Take back")["options"][0]["label"]
    assert label in panel.text
    assert label not in (await harness.ann.select_labels("Take back", label)).text
    assert len(harness.list_posts()) == 1

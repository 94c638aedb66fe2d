"""A single-player match, including in a DM, where it has no thread."""

from tests.support.bot_harness import open_harness


async def test_a_battle_in_a_dm_posts_nothing_and_is_listed_with_its_link(harness):
    await harness.ann.run_command("settings", at="dm", notify="thread")
    assert "in Solo CHQ" in (await harness.ann.run_command("solo-chq", at="dm")).text
    assert "Solo CHQ" in (await harness.ann.run_command("rules", at="dm")).text
    await harness.ann.run_command("away", at="dm", days=1)
    assert "/channels/@me/" in (await harness.ann.run_command("games", at="dm")).text
    assert (
        harness.channel.threads,
        harness.ann.dms,
        await harness.services.outbox.list_pending_keys(),
    ) == ([], [], [])


async def test_a_battle_has_no_rematch_and_no_rating(harness):
    await harness.ann.run_command("solo-chq", at=harness.channel)
    [harness.thread] = harness.channel.threads
    await harness.ann.run_command("resign")
    await harness.ann.click_button("Resign")
    assert harness.list_posts()[-1].buttons == ["Replay", "Log"]
    assert await harness.database.run_read(lambda tx: tx.fetch_all("SELECT * FROM results")) == []


async def test_server_allow_list_disables_matches_in_dms(tmp_path):
    async with open_harness(tmp_path, servers=frozenset({1})) as harness:
        assert (
            "not allowed new matches in DMs"
            in (await harness.ann.run_command("solo-chq", at="dm")).text
        )

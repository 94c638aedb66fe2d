"""A `match` option accepts a player's displayed label as well as their name."""


async def test_label_selects_one_namesake_and_raw_name_is_ambiguous(harness):
    for _ in range(2):
        await harness.start_match(allies=harness.add_member("Alex"))
    for match_id, label in ((1, "Alex (2)"), (2, "Alex (3)")):
        reply = await harness.ann.run_command("resign", match=label, at=harness.channel)
        assert f"Match {match_id}" in reply.text
        assert label in reply.text
    reply = await harness.ann.run_command("resign", match="Alex", at=harness.channel)
    assert "which match?" in reply.text

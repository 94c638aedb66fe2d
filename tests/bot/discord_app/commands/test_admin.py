import pytest

from bot import simcord_internals
from engine.competition.time_controls import DAY
from tests.support.bot_harness import SimulatedUser, open_harness


@pytest.fixture
def moderator(harness):
    return harness.add_member("Mod", can_manage_guild=True)


def find_latest_request(harness):
    return next(post for post in reversed(harness.list_posts()) if "Agree" in post.buttons)


async def test_admin_requires_manage_server_in_the_server_of_the_match(harness):
    await harness.start_turn_one()
    command_id = simcord_internals.get_global_command_id(harness.env, "admin")
    harness.guild.set_command_permissions(command_id, {harness.cat.member: True})
    assert (
        "needs the Manage Server" in (await harness.cat.run_command("admin end", reason="x")).text
    )
    assert await harness.cat.get_suggestions("admin end", "match") == []
    other_guild = harness.env.create_guild("Other")
    owner = SimulatedUser(harness, other_guild.add_member(other_guild.owner))
    other_channel = other_guild.create_text_channel("lobby")
    response = await owner.run_command("admin end", at=other_channel, reason="x", match="1")
    assert "no such match" in response.text
    assert await owner.get_suggestions("admin end", "match", "1", at=other_channel) == []


async def test_a_match_is_ended_with_a_stated_reason(harness, moderator):
    await harness.start_turn_one()
    assert await moderator.get_suggestions("admin end", "match", "bo") == ["Match 1 [Ann v Bob]"]
    assert (
        "does not play"
        in (await moderator.run_command("admin end", reason="x", winner=moderator.member)).text
    )
    await moderator.run_command("admin end", reason="@everyone **rude**", winner=harness.bob.member)
    ruling, result = harness.list_posts()[-2:]
    assert "**Mod** has decided to end the match as a win for Bob" in ruling.text
    assert "wins by a ruling: “@\u200beveryone \\*\\*rude\\*\\*”" in result.text
    assert all("Match over" in player.dms[-1].text for player in (harness.ann, harness.bob))


async def test_moderator_ruling_on_own_match_requires_opponent_consent(harness, moderator):
    await harness.start_match(axis=moderator, pace="daily")
    for label, reserve in [("Decline", "72 hours"), ("Agree", "4 days")]:
        await harness.env.advance_time(3600)
        response = await moderator.run_command(
            "admin grant-time", player=moderator.member, hours=24.0
        )
        assert "I have asked" in response.text
        for user in (moderator, harness.cat):
            assert (
                "not waiting for your"
                in (await user.click_button("Agree", message=find_latest_request(harness))).text
            )
        await harness.bob.click_button(label, message=harness.bob.dms[-1])
        assert f"Mod (Axis): {reserve} of extra" in (await harness.cat.run_command("clock")).text


async def test_replacement_requires_consent_of_player_and_substitute(harness, moderator):
    await harness.start_turn_one(pace="daily")
    old_panel = await harness.ann.run_move("el agheila", "agedabia")
    await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=harness.cat.member
    )
    request = find_latest_request(harness)
    assert request.pings == [harness.cat.id]
    assert "Someone else has yet" in (await harness.cat.click_button("Agree", message=request)).text
    assert "not playing" in (await harness.cat.run_command("hand")).text
    await harness.ann.click_button("Agree", message=request)
    assert "replace Ann with Cat. The match is now unrated" in harness.list_posts()[-1].text
    assert harness.cat.dms[-1].text.startswith("Your move as the Axis against Bob")
    assert "Agedabia" not in (await harness.cat.run_command("hand")).text
    assert (
        "You are watching" in (await harness.ann.click_button("End turn", message=old_panel)).text
    )
    assert (await harness.services.gameplay.get_public_view(1)).metadata.unrated


@pytest.mark.parametrize("resumes_play", [False, True])
async def test_consent_is_waived_only_while_the_clock_is_expired(harness, moderator, resumes_play):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    await harness.env.advance_time(2 * DAY)
    await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=harness.cat.member
    )
    if resumes_play:
        await harness.ann.end_turn()
    await harness.cat.click_button("Agree", message=find_latest_request(harness))
    assert ("Panzer 5" in (await harness.cat.run_command("hand")).text) != resumes_play
    assert "Claim the win" not in (await harness.bob.run_command("clock")).buttons


async def test_replacement_rejects_opponent_and_unapproved_self_substitution(harness, moderator):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    await harness.env.advance_time(2 * DAY)
    response = await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=harness.bob.member
    )
    assert "already has a place" in response.text
    await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=moderator.member
    )
    assert "not playing" in (await moderator.run_command("hand")).text
    await harness.bob.click_button("Agree", message=harness.bob.dms[-1])
    assert "Panzer 5" in (await moderator.run_command("hand")).text


async def test_threads_open_in_the_match_channel(harness, moderator):
    arena = harness.guild.create_text_channel("arena")
    assert not (
        await moderator.run_command("admin channel", at=harness.channel, channel=arena)
    ).is_private
    invitation = await harness.ann.run_command("play", at=harness.channel)
    await harness.bob.click_button("Accept", message=invitation)
    assert (len(arena.threads), len(harness.channel.threads)) == (1, 0)


async def test_the_host_can_limit_which_servers_start_matches(tmp_path):
    async with open_harness(tmp_path, servers=frozenset({1})) as harness:
        assert "has not allowed" in (await harness.ann.run_command("play", at=harness.channel)).text
        harness.env.bot.servers = frozenset({harness.guild.id})
        assert "Accept" in (await harness.ann.run_command("play", at=harness.channel)).buttons


async def test_forget_me_erases_the_user_and_keeps_opponent_history(harness):
    erased_user = harness.add_member("Zenobia")
    await harness.start_match(axis=erased_user)
    invitation = await erased_user.run_command("play", at=harness.channel)
    await erased_user.run_command("settings", time_zone="Damascus")
    await erased_user.run_command("away", days=3)
    assert "You will resign" in (await erased_user.run_command("forget-me")).text
    await erased_user.click_button("Forget me")
    history = await harness.bob.run_command("games")
    assert "against A former player" in history.text
    assert "wins by resignation" in history.text
    assert "no matches" in (await erased_user.run_command("games")).text
    assert "was withdrawn" in (await harness.bob.click_button("Accept", message=invitation)).text
    assert (
        "asked to be forgotten"
        in (await harness.bob.click_button("Rematch", message=harness.list_posts()[-1])).text
    )
    database_bytes = b"".join(
        path.read_bytes() for path in harness.path.parent.glob(f"{harness.path.name}*")
    )
    assert harness.bob.id.to_bytes(8) in database_bytes
    for personal_data in (b"Zenobia", b"Damascus", erased_user.id.to_bytes(8)):
        assert personal_data not in database_bytes


async def test_consent_to_replacement_can_be_revoked(harness, moderator):
    await harness.start_turn_one(pace="daily")
    for revocation in ("Decline", "play on", "wait"):
        await moderator.run_command(
            "admin replace", player=harness.ann.member, substitute=harness.cat.member
        )
        request = find_latest_request(harness)
        await harness.ann.click_button("Agree", message=request)
        if revocation == "Decline":
            await harness.ann.click_button("Decline", message=request)
        await (harness.ann.end_turn() if revocation == "play on" else harness.env.settle())
        await harness.env.advance_time(3 * DAY if revocation == "wait" else 0)
        assert "no longer open" in (await harness.cat.click_button("Agree", message=request)).text


async def test_replaced_player_is_notified_and_cannot_join_the_other_side(harness, moderator):
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    await harness.env.advance_time(2 * DAY)
    await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=harness.cat.member
    )
    await harness.cat.click_button("Agree", message=find_latest_request(harness))
    assert harness.list_posts()[-1].pings == [harness.ann.id]
    response = await moderator.run_command(
        "admin replace", player=harness.bob.member, substitute=harness.ann.member
    )
    assert "knows its secrets" in response.text

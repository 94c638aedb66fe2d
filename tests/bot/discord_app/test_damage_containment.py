"""Damaged data blocks no other command, and changes neither names nor ratings."""

import pytest

from bot.models.result import Ladder
from engine.competition.tournament import TournamentPhase
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver
from tests.bot.discord_app.test_damage import BAD_LOG, corrupt_database, get_errors

pytestmark = pytest.mark.fails_on_purpose


async def test_malformed_array_elements_do_not_block_erasure(harness):
    event = TournamentDriver(harness)
    await event.create_tournament(2)
    await event.run_subcommand("start")
    await harness.cat.run_command("away", at=harness.channel, days=1)
    for sql in (
        """UPDATE matches SET conduct = '{"past_holders": ["x", 1, null, {}]}'""",
        """UPDATE tournament_log SET events = '["x", 1, null, {}]'""",
    ):
        await corrupt_database(harness, sql)
    assert "is damaged" in (await event.run_subcommand("info")).text
    await harness.cat.run_command("forget-me", at=harness.channel)
    assert "Done" in (await harness.cat.click_button("Forget me")).text


@pytest.mark.parametrize("terms", ["'x'", "json_set(terms, '$.game', 'removed')"])
async def test_damaged_invitation_is_skipped_and_logged_once(harness, caplog, terms):
    await harness.ann.run_command("play", at=harness.channel, opponent=harness.bob.member)
    await corrupt_database(harness, f"UPDATE invitations SET terms = {terms}")
    await harness.ann.run_command("games", at=harness.channel)
    await harness.ann.run_command("play", at=harness.channel, opponent=harness.cat.member)
    [invitation] = await harness.services.lobby.list_open_invitations(
        await harness.services.users.get_user_id(harness.ann.id)
    )
    assert invitation.guest.discord_id == harness.cat.id
    [error] = get_errors(caplog)
    assert "Invitation 1 is damaged" in error


async def test_damaged_match_keeps_namesake_labels(harness):
    first, second = harness.add_member("Alex"), harness.add_member("Alex")
    await harness.start_match(axis=first, allies=second)
    await corrupt_database(harness, BAD_LOG)
    assert "Alex (1) v Alex (2)" in (await first.run_command("games")).text
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await moderator.run_command("admin end", reason="x", winner=second.member)
    assert "**Alex (2)** wins" in first.dms[-1].text


@pytest.mark.parametrize(("rated", "has_orders"), [(True, True), (True, False), (False, True)])
async def test_resignation_is_rated_as_its_confirmation_states(harness, rated, has_orders):
    await harness.start_turn_one(rated=rated)
    if has_orders:
        await harness.ann.run_move("el agheila", "agedabia")
        await harness.ann.end_turn()
    record = (await harness.services.match_repository.load_match(1)).record
    await corrupt_database(harness, BAD_LOG)
    is_rated = rated and has_orders
    question = await harness.ann.run_command("resign")
    assert f"will be {'rated' if is_rated else 'unrated'}" in question.text
    await harness.ann.click_button("Resign")
    ladder = Ladder(record.match_channel.guild_id, record.config.game)
    entries = await harness.services.ratings.list_top_entries(ladder, 0, 2)
    assert [entry.user.name for entry in entries] == (["Bob", "Ann"] if is_rated else [])


async def test_manage_server_cancels_a_damaged_tournament(harness, caplog):
    event, rival = TournamentDriver(harness), harness.add_member("Rival", can_manage_guild=True)
    await event.create_tournament(1)
    await event.add_entrant(rival)
    await event.run_subcommand("start")
    await corrupt_database(harness, "UPDATE tournaments SET charter = 'x' || charter")
    options = {"at": harness.channel, "reason": "x"}
    for user, expected in ((harness.cat, "needs Manage Server"), (rival, "Another official")):
        assert expected in (await user.run_command("tournament cancel", **options)).text
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await moderator.run_command("tournament cancel", confirm=False, **options)
    assert await event.get_running_matches()
    await moderator.click_button("Cancel the tournament")
    assert await event.get_running_matches() == {}
    assert "It is over" in (await moderator.run_command("tournament cancel", **options)).text
    await event.run_subcommand("create", name="Autumn", pack="frozen")
    assert "Autumn" in (await event.run_subcommand("info")).text
    assert len(get_errors(caplog)) == 1
    await corrupt_database(
        harness, "UPDATE tournaments SET charter = substr(charter, 2) WHERE id = 1"
    )
    assert (await harness.services.tournaments.get_view(1)).state.phase is TournamentPhase.CANCELLED

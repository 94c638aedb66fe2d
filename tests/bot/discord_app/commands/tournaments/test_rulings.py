"""Officials cannot benefit from their own rulings, and a correction appears in every view."""

import re

import pytest

from bot.models.match_metadata import MatchAction, MatchActionType
from bot.services.matches import exports, rulings
from engine.core.errors import UserError
from engine.core.random_source import SeededRandomSource
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver
from tests.bot.store.releases.fixtures import open_services


async def start_with_playing_moderator(harness):
    """Return the tournament, the moderator, their match's id and the other match's id."""
    tournament, moderator = (
        TournamentDriver(harness),
        harness.add_member("Mod", can_manage_guild=True),
    )
    await tournament.create_tournament(3)
    await tournament.add_entrant(moderator)
    await tournament.run_subcommand("start")
    games = await tournament.get_running_matches()
    return tournament, moderator, *sorted(games, key=lambda match: moderator not in games[match])


async def test_official_who_plays_cannot_rule_by_any_command(harness):
    tournament, moderator, own_match_id, other_match_id = await start_with_playing_moderator(
        harness
    )
    games, state = await tournament.get_running_matches(), await tournament.get_state()
    opponent = games[other_match_id][0].member
    for command, options in [
        ("tournament correct", {"match": str(other_match_id), "reason": "x"}),
        ("tournament remove", {"player": opponent, "reason": "x"}),
        ("tournament extend", {"hours": 1.0}),
        ("tournament cancel", {"reason": "x"}),
        ("admin end", {"match": str(other_match_id), "reason": "x"}),
        ("admin grant-time", {"match": str(other_match_id), "player": opponent, "hours": 1.0}),
        (
            "admin grant-time",
            {"match": str(own_match_id), "player": moderator.member, "hours": 1.0},
        ),
    ]:
        response = await moderator.run_command(command, at=harness.channel, **options)
        assert "Another official" in response.text, command
    assert (await tournament.get_running_matches(), await tournament.get_state()) == (games, state)


async def test_pending_request_of_an_official_who_plays_is_refused(harness):
    tournament, moderator, own_match_id, _ = await start_with_playing_moderator(harness)
    async with harness.services.match_repository.begin_unit_of_work(own_match_id) as unit_of_work:
        seat = unit_of_work.match.find_seat(await harness.services.users.get_user_id(moderator.id))
        author, opponent = unit_of_work.seats[seat].user, unit_of_work.seats[1 - seat].user
        rulings.request_consent(
            unit_of_work,
            MatchAction(action_type=MatchActionType.END, by=author.id, seat=seat),
            [opponent.id],
        )
    [request] = unit_of_work.metadata.requests
    with pytest.raises(UserError, match="Another official"):
        await harness.services.clocks.answer_request(
            own_match_id,
            await harness.services.users.get_user_id(opponent.discord_id),
            request.number,
            consents=True,
        )
    assert own_match_id in await tournament.get_running_matches()


async def test_official_who_has_ruled_cannot_enter_late(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(4)
    await tournament.run_subcommand("start")
    await tournament.run_subcommand("extend", hours=1.0)
    assert "cannot enter" in (await tournament.add_entrant(tournament.organiser)).text


async def test_correction_shows_everywhere_and_the_export_still_verifies(harness):
    harness.random_source_factory = SeededRandomSource
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, rounds=1)
    await tournament.run_subcommand("start")
    await tournament.play_until_finished()
    [harness.thread], (first, second) = harness.channel.threads, tournament.players.values()
    fingerprint = re.search(r"Fingerprint: (\w+)", harness.list_posts()[-1].text)[1]
    await tournament.run_subcommand("correct", match="1", winner=second.member, reason="Misclick")
    messages = [first.dms[-1], second.dms[-1], harness.list_posts()[-1]]
    messages += [await first.run_command("games"), await first.run_command("log")]
    for message in messages:
        assert re.search(r"Player 1 \(\w+\)\*\* wins by a correction.*Misclick", message.text)
    assert "Won 1, lost 0" in (await second.run_command("profile")).text
    [(_, _, content)] = (await first.run_command("export")).attachments
    games = harness.services.match_repository.catalogue.games
    assert exports.verify_export(content, games, None, fingerprint).result.level == "resignation"


async def test_correction_from_format_1_shows_in_its_match():
    async with open_services("tournaments.sqlite") as services:
        query = "SELECT match FROM tournament_games WHERE tournament = 1 AND fixture = 2"
        [match] = await services.match_repository.database.run_read(lambda tx: tx.fetch_one(query))
        match_view, view = (
            await services.gameplay.get_public_view(match),
            await services.tournaments.get_view(1),
        )
        assert match_view.outcome.level == "ruling"
        assert match_view.players[match_view.outcome.winner].id == view.state.results[2].winner


async def test_endings_of_format_1_games_come_from_their_stored_results():
    async with open_services("tournaments.sqlite") as services:
        endings = await services.tournaments.get_endings(1)
    assert endings[2] == "ruling"

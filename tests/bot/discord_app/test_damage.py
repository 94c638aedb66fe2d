"""A damaged match or tournament is isolated, reported once, and can be ended or repaired."""

import asyncio
import logging
import sqlite3

import pytest

from bot.logs import RedactingFormatter
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches.repository import MatchRepository
from bot.store import damage
from engine.competition.time_controls import DAY, MINUTE
from engine.competition.tournament import TournamentPhase
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver
from tests.bot.discord_app.test_outages import get_deadline, simulate_outage

pytestmark = pytest.mark.fails_on_purpose

SECRET = "Fort 6 in Tobruk"
BAD_LOG = f"UPDATE log SET events = '{SECRET}' WHERE match = 1"
BAD_TERMS = f"UPDATE matches SET terms = '{SECRET}' WHERE id = 1"
BAD_OUTBOX_ROW = f"INSERT INTO outbox VALUES (1, 99, 'notice', 0, 0, 0, 0, '{SECRET}', 0, 0)"
CORRUPTIONS = [
    BAD_LOG,
    BAD_TERMS,
    f"""UPDATE log SET events = '[["{SECRET}/1", {{}}]]' WHERE match = 1""",
    f"UPDATE log SET events = '{SECRET}' || CAST(x'ff' AS TEXT) WHERE match = 1",
    # A later event then moves a block that does not exist.
    "UPDATE log SET events = '[]' WHERE match = 1 AND sequence = 0",
    "DELETE FROM log WHERE match = 1 AND sequence = 0",
    "DELETE FROM log WHERE match = 1 AND sequence > 0",
    "DELETE FROM seats WHERE match = 1 AND seat = 1",
    "UPDATE seats SET draft = (SELECT orders FROM log WHERE match = 1 AND sequence = 1)",
    *(f"UPDATE seats SET {column} = '{SECRET}'" for column in ("draft", "standing", "clock")),
    f"UPDATE matches SET conduct = '{SECRET}'",
    f"UPDATE packs SET source = '{SECRET}'",
]


async def corrupt_database(harness, sql):
    """Run `sql`, and restart to discard the cached logs."""
    await harness.database.run_write(lambda tx: tx.execute(sql))
    await harness.restart_bot()


def get_errors(caplog):
    records = (record for record in caplog.records if record.levelno >= logging.ERROR)
    return [RedactingFormatter("token").format(record) for record in records]


async def test_each_corruption_is_detected_and_logged_without_secrets(harness, caplog):
    await harness.start_turn_one()
    await harness.ann.run_move("el agheila", "agedabia")
    await harness.ann.end_turn()
    await harness.simulation.stop()
    snapshot = sqlite3.connect(":memory:")
    connection = sqlite3.connect(harness.path)
    connection.backup(snapshot)
    await harness.restart_bot()
    running = harness.services.match_repository
    for sql in CORRUPTIONS:
        caplog.clear()
        snapshot.backup(connection)
        await harness.database.run_write(lambda tx, sql=sql: tx.execute(sql))
        repository = MatchRepository(harness.database, running.catalogue, running.uptime)
        for _ in range(2):
            [outcome] = await asyncio.gather(repository.load_match(1), return_exceptions=True)
            assert isinstance(outcome, DamagedMatchError), sql
        [error] = get_errors(caplog)
        assert "Match 1 is damaged" in error, sql
        assert "repository.py" in error, sql
        assert SECRET not in error, sql
    connection.close()
    snapshot.close()


@pytest.mark.parametrize("sql", [BAD_LOG, BAD_TERMS], ids=["log", "terms"])
async def test_everything_else_works_and_an_admin_ends_the_match(harness, caplog, sql):
    moderator, thread = (
        harness.add_member("Mod", can_manage_guild=True),
        await harness.start_match(pace="daily"),
    )
    await harness.start_match(allies=harness.cat, pace="daily")
    await corrupt_database(harness, sql)
    listing = (await harness.ann.run_command("games")).text
    assert "Ann v Bob\n> ⚠️ **Damaged.**" in listing
    assert "against Cat" in listing
    for command in ("settings", "forget-me", "leaderboard", "profile", "rules"):
        assert "is damaged" not in (await harness.ann.run_command(command, at=thread)).text, command
    assert "You are away" in (await harness.ann.run_command("away", days=1)).text
    assert len(await harness.ann.get_suggestions("hand", "match")) == 1
    assert len(await moderator.get_suggestions("admin end", "match")) == 2
    assert "/admin end" in (await harness.bob.run_command("orders", at=thread)).text
    await simulate_outage(harness, MINUTE)
    await harness.env.advance_time(5 * DAY)
    for messages in (harness.ann.dms, harness.bob.dms, harness.list_posts(thread)):
        assert sum("is damaged" in message.text for message in messages) == 1
    assert not any("time is up" in dm.text for dm in harness.bob.dms)

    await moderator.run_command("admin end", match="1", winner=harness.bob.member, reason="Lost")
    for message in (
        harness.bob.dms[-1],
        harness.list_posts(thread)[-1],
        await harness.ann.run_command("games"),
    ):
        assert "**Bob** wins by a ruling: “Lost”" in message.text
    await harness.restart_bot()
    assert "It is over" in (await moderator.run_command("admin end", match="1", reason="x")).text
    assert len(get_errors(caplog)) == 1


async def test_repair_is_found_at_start_up_and_returns_the_time(harness, caplog):
    await harness.start_turn_one(pace="daily")
    deadline = await get_deadline(harness)
    await corrupt_database(harness, "UPDATE log SET events = 'x' || events")
    await harness.ann.run_command("games")
    await harness.restart_bot()
    await harness.env.advance_time(10 * DAY)
    await corrupt_database(harness, "UPDATE log SET events = substr(events, 2)")
    assert await get_deadline(harness) == pytest.approx(deadline + 10 * DAY, abs=MINUTE)
    assert "is repaired" in harness.ann.dms[-1].text
    assert len(get_errors(caplog)) == 2


async def test_unreadable_outbox_row_stops_the_match_until_the_next_start(harness, caplog):
    await harness.start_match(pace="daily")
    await corrupt_database(harness, BAD_OUTBOX_ROW)
    assert "Damaged" in (await harness.ann.run_command("games")).text
    assert "is damaged" in harness.ann.dms[-1].text
    await harness.restart_bot()
    assert "Damaged" not in (await harness.ann.run_command("games")).text
    assert len(get_errors(caplog)) == 1


async def test_disk_error_is_logged_with_the_match_but_is_not_damage(harness, caplog, monkeypatch):
    def raise_disk_error(*args):
        raise sqlite3.OperationalError("disk I/O error")

    await harness.start_match()
    with monkeypatch.context() as patch:
        patch.setattr("bot.services.matches.repository.read_snapshot", raise_disk_error)
        await harness.ann.run_command("hand")
    [error] = get_errors(caplog)
    assert "An interaction failed in match 1" in error
    assert await harness.database.run_read(damage.list_damaged) == {}


async def test_player_can_resign_or_be_forgotten_but_cannot_rule(harness):
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await harness.start_match()
    await harness.start_match(axis=moderator, allies=harness.cat)
    await corrupt_database(harness, "UPDATE matches SET conduct = 'x'")
    assert "another moderator" in (await moderator.run_command("admin end", reason="x")).text
    await moderator.run_command("resign")
    await moderator.click_button("Resign")
    await harness.ann.run_command("forget-me")
    assert "Done" in (await harness.ann.click_button("Forget me")).text
    assert "**Cat** wins by resignation" in harness.cat.dms[-1].text
    assert "**Bob** wins by resignation" in harness.bob.dms[-1].text


@pytest.mark.parametrize("command", ["admin end", "tournament correct"])
async def test_tournament_continues_after_a_ruling_on_its_damaged_game(harness, command):
    event, rival = TournamentDriver(harness), harness.add_member("Rival", can_manage_guild=True)
    await event.create_tournament(3, rounds=2)
    await event.add_entrant(rival)
    await event.run_subcommand("start")
    games = await event.get_running_matches()
    await corrupt_database(harness, BAD_TERMS)
    await event.run_subcommand("extend", hours=1.0)
    await harness.services.gameplay.resign_match(
        2, await harness.services.users.get_user_id(games[2][0].id)
    )
    await event.advance_time()
    assert len((await event.get_state()).results) == 1

    winner = games[1][1]
    options = {"at": harness.channel, "match": "1", "winner": winner.member, "reason": "Lost"}
    assert "Another official" in (await rival.run_command(command, **options)).text
    await harness.add_member("Mod", can_manage_guild=True).run_command(command, **options)
    view = await harness.services.tournaments.get_view(1)
    assert view.users_by_id[view.state.results[1].winner].discord_id == winner.id
    assert len(view.state.rounds) == 2
    assert any("wins by a ruling" in dm.text for dm in winner.dms)


async def test_cancelling_a_tournament_ends_its_damaged_game(harness):
    event = TournamentDriver(harness)
    await event.create_tournament(2)
    await event.run_subcommand("start")
    await corrupt_database(harness, BAD_LOG)
    await event.run_subcommand("cancel", reason="x")
    assert (await event.get_state()).phase is TournamentPhase.CANCELLED
    assert await event.get_running_matches() == {}


async def test_damaged_tournament_harms_neither_its_games_nor_another(harness, caplog):
    event = TournamentDriver(harness)
    await event.create_tournament(2)
    await event.run_subcommand("start")
    await event.run_subcommand("create", name="Autumn", pack="frozen")
    await corrupt_database(
        harness, "UPDATE tournaments SET charter = 'x', schedule = 'x' WHERE id = 1"
    )
    await simulate_outage(harness, MINUTE)
    assert "is damaged" in (await event.run_subcommand("info", tournament="#1")).text
    assert "Autumn" in (await event.run_subcommand("info", tournament="Autumn")).text
    await harness.add_member("Mod", can_manage_guild=True).run_command(
        "admin end", at=harness.channel, match="1", reason="x"
    )
    await event.advance_time()
    assert await event.get_running_matches() == {}
    [error] = get_errors(caplog)
    assert "Tournament 1 is damaged" in error

"""A restore carries erasures and match endings over from the database that it replaces."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from bot.models.match_metadata import MatchActionType
from bot.models.tournament import TournamentConfig
from bot.services.matches.exports import verify_export
from bot.services.moderation import ProposedAction
from bot.services.tournaments.officials import TournamentOfficial
from bot.store import files
from engine.competition.tournament import (
    TournamentFormat,
    TournamentPhase,
    TournamentRules,
    cancel_tournament,
)
from tests.bot.discord_app.test_backups import restore_backup
from tests.bot.services.test_erasure import USER, find_identifiers, store_identifiers
from tests.bot.store.releases import scenarios
from tests.bot.store.releases.fixtures import FIXTURE_DIRECTORY, fetch_rows
from tests.bot.store.releases.record_requests import MODERATOR, answer_request
from tests.bot.store.releases.record_tournaments import start_tournament
from tests.support.service_harness import open_service_harness


@pytest.fixture
def database_path(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "live.db"


@pytest.fixture
def backup_path(tmp_path):
    return tmp_path / "backup.db"


def execute_sql(database_path, sql):
    with closing(sqlite3.connect(database_path, isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


async def forget_after_backup(database_path, backup_path):
    async with open_service_harness(database_path) as harness:
        await harness.start_match()
        files.create_backup(database_path, backup_path)
        await harness.services.users.erase_user(1)


async def test_erasure_is_carried_over_after_user_registers_again(database_path, backup_path):
    async with open_service_harness(database_path) as harness:
        await store_identifiers(harness.services)
        files.create_backup(database_path, backup_path)
        await harness.services.users.erase_user(USER.discord_id)
        await harness.services.users.update_settings(USER)
    assert (
        "1 erasure and 2 match endings" in (await restore_backup(database_path, backup_path)).stdout
    )
    for replaced in files.list_replaced(database_path):
        for file in database_path.parent.glob(f"{replaced.name}*"):
            file.unlink()
    assert find_identifiers(database_path) == set()
    async with open_service_harness(database_path) as harness:
        campaign = await harness.services.match_repository.load_match(3)
        assert not campaign.game.teams.get_players(campaign.history.state, "axis")


async def test_ended_matches_keep_export_and_ratings_and_tournament_advances(
    database_path, backup_path
):
    queries = ["SELECT * FROM results", "SELECT * FROM ratings"]
    async with open_service_harness(database_path) as harness:
        services = harness.services
        tournament_id = await start_tournament(
            services, "Cup", TournamentRules(TournamentFormat.SWISS, rounds=1), 4
        )
        match_ids = await scenarios.fetch_tournament_match_ids(
            services, tournament_id, finished=False
        )
        files.create_backup(database_path, backup_path)
        for match_id in match_ids:
            await scenarios.play_random_orders(services, match_id, Random(1), 30)
            await scenarios.resign_at_random(services, match_id, Random(1))
        fingerprint = (await services.replays.export_match(match_ids[0])).fingerprint
        expected = [await fetch_rows(services, query) for query in queries]
    assert all(expected)
    await restore_backup(database_path, backup_path)
    async with open_service_harness(database_path) as harness:
        services = harness.services
        content = (await services.replays.export_match(match_ids[0])).model_dump_json().encode()
        verify_export(content, services.match_repository.catalogue.games, fingerprint=fingerprint)
        assert [await fetch_rows(services, query) for query in queries] == expected
        await services.tournament_scheduler.advance_due_tournaments()
        assert (
            await services.tournaments.get_view(tournament_id)
        ).state.phase is TournamentPhase.FINISHED


async def test_substitute_who_joined_after_backup_is_copied(database_path, backup_path):
    async with open_service_harness(database_path) as harness:
        services, match_id = harness.services, await harness.start_match()
        files.create_backup(database_path, backup_path)
        proposed_action = ProposedAction(
            MatchActionType.REPLACE, await services.users.get_user_id(2), scenarios.get_identity(9)
        )
        await services.moderation.submit_action(match_id, 1, MODERATOR, proposed_action)
        for user_id in (2, 9):
            await answer_request(services, match_id, user_id, agrees=True)
        await services.gameplay.resign_match(match_id, await services.users.get_user_id(1))
    await restore_backup(database_path, backup_path)
    assert execute_sql(
        database_path, "SELECT name FROM results JOIN people ON people.id = winner"
    ) == [("Player 9",)]
    assert execute_sql(
        database_path, f"SELECT 1 FROM people WHERE discord_id = {MODERATOR.discord_id}"
    )


async def test_format_1_backup_is_recognized(database_path, backup_path):
    for file in (database_path, backup_path):
        file.write_bytes((FIXTURE_DIRECTORY / "format-1.sqlite").read_bytes())
    [(user_id,), *_] = execute_sql(
        database_path,
        "SELECT discord_id FROM seats JOIN people ON id = person WHERE NOT finished AND discord_id",
    )
    async with open_service_harness(database_path) as harness:
        await harness.services.users.erase_user(user_id)
    assert "Carried over 1 erasure" in (await restore_backup(database_path, backup_path)).stdout
    assert execute_sql(database_path, f"SELECT 1 FROM people WHERE discord_id = {user_id}") == []


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("PRAGMA user_version = 99", "1 erasure and 1 match ending"),
        ("UPDATE log SET events = '[[\"future/1\", {}]]'", "Match 1 had ended"),
    ],
)
async def test_newer_or_damaged_database_still_ends_the_match(
    database_path, backup_path, sql, expected
):
    await forget_after_backup(database_path, backup_path)
    execute_sql(database_path, sql)
    assert expected in (await restore_backup(database_path, backup_path)).stdout
    assert execute_sql(database_path, "SELECT finished FROM matches") == [(1,)]
    assert execute_sql(database_path, "SELECT discord_id FROM people WHERE discord_id") == [(2,)]


async def test_unrelated_database_changes_nothing(database_path, backup_path, tmp_path):
    await forget_after_backup(database_path, tmp_path / "unused.db")
    async with open_service_harness(backup_path, seed=1) as harness:
        await harness.start_match()
    assert "unrelated to the backup" in (await restore_backup(database_path, backup_path)).stdout
    assert execute_sql(database_path, "SELECT finished FROM matches") == [(0,)]
    assert execute_sql(database_path, "SELECT count(discord_id) FROM people") == [(2,)]


async def test_unreadable_database_is_reported_and_earlier_replaced_one_is_used(
    database_path, backup_path
):
    await forget_after_backup(database_path, backup_path)
    await restore_backup(database_path, backup_path)
    database_path.write_text("damaged " * 100)
    assert (
        "Could not carry over from the replaced"
        in (await restore_backup(database_path, backup_path)).stdout
    )
    assert execute_sql(database_path, "SELECT discord_id FROM people WHERE discord_id") == [(2,)]


async def test_user_registered_after_a_restore_gets_an_unused_id(database_path, backup_path):
    later_backup = backup_path.with_name("later.db")
    async with open_service_harness(database_path) as harness:
        files.create_backup(database_path, backup_path)
        await harness.services.users.update_settings(scenarios.get_identity(1))
        files.create_backup(database_path, later_backup)
    await restore_backup(database_path, backup_path)
    async with open_service_harness(database_path) as harness:
        await harness.services.users.update_settings(USER)
        await harness.services.users.erase_user(USER.discord_id)
    assert "Carried over 0 erasures" in (await restore_backup(database_path, later_backup)).stdout


@pytest.mark.parametrize(
    ("is_cancelled", "is_corrupt", "expected_phase"),
    [
        (False, False, TournamentPhase.FINISHED),
        (True, False, TournamentPhase.CANCELLED),
        (False, True, TournamentPhase.CANCELLED),
    ],
)
async def test_ended_tournament_stays_ended(
    database_path, backup_path, is_cancelled, is_corrupt, expected_phase
):
    async with open_service_harness(database_path) as harness:
        services = harness.services
        id = await start_tournament(
            services, "Cup", TournamentRules(TournamentFormat.SWISS, rounds=2), 4
        )
        files.create_backup(database_path, backup_path)
        if is_cancelled:
            async with services.tournament_scheduler._repository.begin_unit_of_work(id) as session:
                session.apply_transition(cancel_tournament(session.state))
        for _ in range(6):
            async with services.tournament_scheduler._repository.begin_unit_of_work(id) as session:
                session.update_schedule(next_batch=0)
            await services.tournament_scheduler.advance_tournament(id)
            for match_id in await scenarios.fetch_tournament_match_ids(
                services, id, finished=False
            ):
                await scenarios.resign_at_random(services, match_id, Random(1))
        expected_state = (await services.tournaments.get_view(id)).state
    if is_corrupt:
        execute_sql(database_path, "UPDATE tournament_log SET events = 'corrupt'")
    await restore_backup(database_path, backup_path)
    async with open_service_harness(database_path) as harness:
        await harness.services.tournament_scheduler.advance_due_tournaments()
        state = (await harness.services.tournaments.get_view(id)).state
    assert state.phase is expected_phase
    assert is_corrupt or state == expected_state
    assert execute_sql(database_path, "SELECT id FROM matches WHERE NOT finished") == []
    assert execute_sql(database_path, "PRAGMA foreign_key_check") == []


async def test_erasure_covers_kept_copies_and_survives_a_second_restore(database_path, backup_path):
    later_backup = backup_path.with_name("later.db")
    async with open_service_harness(database_path) as harness:
        files.create_backup(database_path, backup_path)
        await store_identifiers(harness.services)
        files.create_backup(database_path, later_backup)
        files.create_backup(
            database_path, database_path.with_name(f"{database_path.name}.format-1.bak")
        )
    await restore_backup(database_path, backup_path)
    async with open_service_harness(database_path) as harness:
        assert await harness.services.users.erase_user(USER.discord_id)
    for file in database_path.parent.iterdir():
        assert USER.name.encode() not in file.read_bytes()
        assert USER.discord_id.to_bytes(8) not in file.read_bytes()
    await restore_backup(database_path, later_backup)
    assert (
        execute_sql(database_path, f"SELECT 1 FROM people WHERE discord_id = {USER.discord_id}")
        == []
    )


async def test_erasure_is_incomplete_only_if_a_corrupt_copy_has_the_id(database_path):
    database_path.with_name(f"{database_path.name}.replaced-1").write_bytes(
        USER.discord_id.to_bytes(8) * 100
    )
    async with open_service_harness(database_path) as harness:
        assert not await harness.services.users.erase_user(USER.discord_id)
        assert await harness.services.users.erase_user(USER.discord_id + 1)


async def test_ended_tournament_keeps_its_edits_and_a_new_deputy(database_path, backup_path):
    official = TournamentOfficial(MODERATOR, manages_server=True)
    async with open_service_harness(database_path) as harness:
        services = harness.services
        await harness.start_match()
        match = await services.match_repository.load_match(1)
        config = TournamentConfig(
            name="Cup",
            rules=TournamentRules(),
            match_config=match.record.config,
            organiser=0,
            round_length=1,
            fixed_rounds=False,
        )
        pack = services.catalogue.get_standard_pack(config.match_config.game)
        await services.tournaments.create_tournament(
            MODERATOR, None, config, pack, match.record.match_channel
        )
        files.create_backup(database_path, backup_path)
        await services.organising.set_deputy(1, official, USER)
        await services.organising.edit_config(
            1, official, lambda config: config.with_changes(rules=TournamentRules(cap=2))
        )
        expected = await services.tournaments.cancel_tournament(1, official, "Rain")
    await restore_backup(database_path, backup_path)
    async with open_service_harness(database_path) as harness:
        restored = await harness.services.tournaments.get_view(1)
    assert (restored.config, restored.state) == (expected.config, expected.state)
    assert restored.users_by_id[restored.config.deputy].discord_id == USER.discord_id


async def test_ended_season_opens_the_next_one_again(database_path, backup_path):
    league_rules = TournamentRules(TournamentFormat.LEAGUE, cap=2, recurring=True)
    async with open_service_harness(database_path) as harness:
        services = harness.services
        await start_tournament(services, "League", league_rules, 2)
        files.create_backup(database_path, backup_path)
        await scenarios.resign_at_random(services, 1, Random(1))
        await services.tournament_scheduler.advance_tournament(1)
        expected = await services.tournaments.get_view(2)
    await restore_backup(database_path, backup_path)
    async with open_service_harness(database_path) as harness:
        await harness.services.tournament_scheduler.advance_due_tournaments()
        await harness.services.tournament_scheduler.advance_tournament(1)
        [(next_id,)] = execute_sql(database_path, "SELECT id FROM tournaments WHERE NOT over")
        assert (await harness.services.tournaments.get_view(next_id)).state == expected.state

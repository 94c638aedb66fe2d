import sqlite3
from contextlib import closing

import pytest

from bot.models.match_metadata import MatchActionType
from bot.services.errors import NotAPlayerError
from bot.services.moderation import ProposedAction
from bot.services.notes import MAX_NOTES_LENGTH
from bot.services.restore import restore_backup
from bot.store import files
from engine.core.errors import InvalidInputError
from tests.bot.services.test_erasure import OTHER_USER, USER, start_match
from tests.bot.store.releases.record_requests import MODERATOR, answer_request
from tests.bot.store.releases.scenarios import GUILD_ID, get_identity
from tests.support.service_harness import open_service_harness

SECRET = "Feint at Mechili'); --"


async def start_match_with_notes(services):
    match_id = await start_match(services)
    user_id = await services.users.get_user_id(USER.discord_id)
    await services.notes.save_notes(match_id, user_id, f" {SECRET}\n")
    return match_id, user_id


def list_files_with_secret(directory):
    return [path.name for path in directory.iterdir() if SECRET.encode() in path.read_bytes()]


@pytest.fixture
async def services(tmp_path):
    async with open_service_harness(tmp_path / "test.db") as harness:
        yield harness.services


async def test_notes_over_the_limit_are_rejected_and_empty_notes_are_deleted(services):
    match_id, user_id = await start_match_with_notes(services)
    with pytest.raises(InvalidInputError, match="1,001"):
        await services.notes.save_notes(match_id, user_id, "x" * (MAX_NOTES_LENGTH + 1))
    assert await services.notes.get_notes(match_id, user_id) == SECRET
    await services.notes.save_notes(match_id, user_id, " ")
    assert await services.notes.get_notes(match_id, user_id) == ""


async def test_notes_reach_no_opponent_substitute_or_export(services):
    match_id, user_id = await start_match_with_notes(services)
    substitute = get_identity(3)
    action = ProposedAction(MatchActionType.REPLACE, user_id, substitute)
    await services.moderation.submit_action(match_id, GUILD_ID, MODERATOR, action)
    for identity in (substitute, USER):
        await answer_request(services, match_id, identity.discord_id, agrees=True)
    for identity in (OTHER_USER, substitute):
        other_id = await services.users.get_user_id(identity.discord_id)
        assert await services.notes.get_notes(match_id, other_id) == ""
    with pytest.raises(NotAPlayerError):
        await services.notes.save_notes(match_id, user_id, "Late")
    await services.gameplay.resign_match(match_id, other_id)
    assert "Feint" not in (await services.replays.export_match(match_id)).model_dump_json()


async def test_erasure_removes_notes_from_the_database_its_copies_and_a_restored_backup(tmp_path):
    (data_directory := tmp_path / "data").mkdir()
    path, backup = data_directory / "test.db", tmp_path / "backup.db"
    async with open_service_harness(path) as harness:
        services = harness.services
        match_id, user_id = await start_match_with_notes(services)
        files.create_backup(path, backup)
        files.create_backup(path, data_directory / "test.db.replaced-1")
        assert len(list_files_with_secret(data_directory)) >= 2
        assert await services.users.erase_user(USER.discord_id)
        assert list_files_with_secret(data_directory) == []
        with pytest.raises(NotAPlayerError):
            await services.notes.save_notes(match_id, user_id, SECRET)
    await restore_backup(backup, path, services.catalogue)
    assert list_files_with_secret(data_directory) == []
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute("SELECT content FROM notes").fetchall() == [(SECRET,)]

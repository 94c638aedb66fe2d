"""After an erasure, no column or file holds an identifier, and the user holds no active seat."""

import asyncio
import sqlite3
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from bot.discord_app.commands.user_settings import COMPONENT_HANDLERS
from bot.models.match_config import NO_SERVER, MatchChannel
from bot.models.match_metadata import MatchActionType
from bot.models.user import DiscordIdentity
from bot.services.moderation import ProposedAction
from bot.store import erasure, users
from bot.store.database import open_database
from engine.competition.tournament import TournamentFormat, TournamentRules
from engine.core.errors import UserError
from tests.bot.store.releases.fixtures import fetch_rows
from tests.bot.store.releases.record_requests import MODERATOR, answer_request
from tests.bot.store.releases.record_tournaments import ORGANISER, create_tournament
from tests.bot.store.releases.scenarios import GUILD_ID, MATCH_CHANNEL, build_proposal, get_identity
from tests.support.service_harness import open_service_harness

USER, OTHER_USER = DiscordIdentity(812345678901234567, "Zenobia"), get_identity(2)
DM_CHANNEL_ID = 823456789012345678
IDENTIFIERS = {USER.discord_id, USER.name, DM_CHANNEL_ID, "Asia/Damascus"}


def find_identifiers(database_path):
    """Scan the raw bytes of the database and its WAL, and then every column."""
    content = b"".join(
        file.read_bytes() for file in database_path.parent.glob(f"{database_path.name}*")
    )
    with closing(sqlite3.connect(database_path)) as connection:
        content += "\n".join(connection.iterdump()).encode()
    return {
        value
        for value in IDENTIFIERS
        if str(value).encode() in content or (type(value) is int and value.to_bytes(8) in content)
    }


async def start_match(services, **config):
    invitation = await services.lobby.create_invitation(
        OTHER_USER, build_proposal(services, "rommels-war", **config)
    )
    return (await services.lobby.accept_invitation(invitation.id, USER, None)).match_id


async def store_identifiers(services):
    dm_channel = MatchChannel(NO_SERVER, DM_CHANNEL_ID)
    await services.users.update_settings(USER, zone="Asia/Damascus")
    for game, start in [
        ("solo-chq", "start_without_invitation"),
        ("rommels-war", "create_invitation"),
    ]:
        proposal = build_proposal(services, game)._replace(match_channel=dm_channel)
        await getattr(services.lobby, start)(USER, proposal)
    await start_match(services)
    campaign_id = await services.lobby.start_without_invitation(
        OTHER_USER, build_proposal(services, "gazala")
    )
    await services.campaigns.join_campaign(campaign_id, USER, "axis")
    await services.tournaments.join_tournament(
        await create_tournament(services, "Cup", TournamentRules(TournamentFormat.SWISS), 0), USER
    )


@contextmanager
def open_reader(database_path):
    with closing(sqlite3.connect(database_path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM people").fetchall()
        yield


@pytest.fixture
def database_path(tmp_path):
    return tmp_path / "test.db"


@pytest.fixture
async def services(database_path):
    async with open_service_harness(database_path) as harness:
        yield harness.services


async def test_forget_leaves_no_identifier(services, database_path):
    await store_identifiers(services)
    assert find_identifiers(database_path) == IDENTIFIERS
    assert await services.users.erase_user(USER.discord_id)
    assert find_identifiers(database_path) == set()
    assert await fetch_rows(services, "PRAGMA foreign_key_check") == []


async def test_forget_removes_stale_copies_from_unused_page_space(services, database_path):
    async def leave_stale_copy(tx):
        await users.upsert_user(tx, USER)
        # Rebalancing leaves such a copy only in a table of thousands of rows, so simulate it.
        await tx.execute("PRAGMA secure_delete=OFF")
        await tx.execute("INSERT INTO people (id, name) VALUES (99, ?)", (USER.name + "x" * 1000,))
        await tx.execute("DELETE FROM people WHERE id = 99")
        await tx.execute("PRAGMA secure_delete=ON")

    await services.match_repository.database.run_write(leave_stale_copy)
    await services.users.erase_user(USER.discord_id)
    assert find_identifiers(database_path) == set()


async def test_startup_purges_users_erased_by_an_earlier_release(database_path):
    async with open_service_harness(database_path) as harness:
        await store_identifiers(harness.services)
        await harness.services.match_repository.database.run_write(
            lambda tx: users.erase_user(tx, 1)
        )
    assert DM_CHANNEL_ID in find_identifiers(database_path)
    async with open_database(database_path):
        assert find_identifiers(database_path) == set()


async def test_blocked_erasure_is_reported_and_completed_by_a_later_commit(services, database_path):
    client, user = SimpleNamespace(services=services), SimpleNamespace(id=USER.discord_id)
    interaction = SimpleNamespace(client=client, user=user)
    await services.users.update_settings(USER)
    with open_reader(database_path):
        for _ in range(2):
            assert "not finished" in repr(await COMPONENT_HANDLERS["forget"](interaction))
            await services.match_repository.uptime.record_heartbeat()
    await services.match_repository.uptime.record_heartbeat()
    assert find_identifiers(database_path) == set()
    assert "Done." in repr(await COMPONENT_HANDLERS["forget"](interaction))


async def test_blocked_erasure_is_retried_after_restart_without_waiting(database_path, monkeypatch):
    async with open_service_harness(database_path) as harness:
        await harness.services.users.update_settings(USER)
    timeouts, truncate_wal = [], erasure.truncate_wal
    with closing(sqlite3.connect(database_path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM people").fetchall()
        async with open_service_harness(database_path) as harness:
            assert not await harness.services.users.erase_user(USER.discord_id)
        monkeypatch.setattr(
            erasure,
            "truncate_wal",
            lambda tx, ms: timeouts.append(ms) or truncate_wal(tx, ms),
        )
        async with open_service_harness(database_path) as harness:
            assert timeouts == [0, 0]  # At start-up, and after the first heartbeat.
            reader.rollback()
            await harness.services.match_repository.uptime.record_heartbeat()
            assert find_identifiers(database_path) == set()


async def prepare_accept(services):
    invitation = await services.lobby.create_invitation(
        USER, build_proposal(services, "rommels-war")
    )
    return lambda: services.lobby.accept_invitation(invitation.id, OTHER_USER, None)


async def prepare_rematch(services):
    match_id = await start_match(services)
    await services.gameplay.resign_match(
        match_id, await services.users.get_user_id(USER.discord_id)
    )
    await services.lobby.request_rematch(match_id, USER, MATCH_CHANNEL)
    return lambda: services.lobby.request_rematch(match_id, OTHER_USER, MATCH_CHANNEL)


async def prepare_campaign_join(services):
    campaign_id = await services.lobby.start_without_invitation(
        OTHER_USER, build_proposal(services, "gazala")
    )
    await services.users.update_settings(USER)
    return lambda: services.campaigns.join_campaign(campaign_id, USER, "axis")


async def prepare_substitution(services):
    invitation = await services.lobby.create_invitation(
        OTHER_USER, build_proposal(services, "rommels-war")
    )
    match_id = (
        await services.lobby.accept_invitation(invitation.id, get_identity(3), None)
    ).match_id
    await services.moderation.submit_action(
        match_id,
        GUILD_ID,
        MODERATOR,
        ProposedAction(MatchActionType.REPLACE, await services.users.get_user_id(3), USER),
    )
    await answer_request(services, match_id, USER.discord_id, agrees=True)
    return lambda: answer_request(services, match_id, 3, agrees=True)


async def prepare_tournament_game(services):
    tournament_id = await create_tournament(
        services, "Cup", TournamentRules(TournamentFormat.SWISS, rounds=1), 3
    )
    await services.tournaments.join_tournament(tournament_id, USER)
    return lambda: services.tournaments.start_tournament(tournament_id, ORGANISER)


@pytest.mark.parametrize("forget_first", [True, False])
@pytest.mark.parametrize(
    "prepare",
    [
        prepare_accept,
        prepare_rematch,
        prepare_campaign_join,
        prepare_substitution,
        prepare_tournament_game,
    ],
)
async def test_forget_concurrent_with_seating_leaves_no_seat(
    services, monkeypatch, prepare, forget_first
):
    take_seat, database = await prepare(services), services.match_repository.database
    write, forget_tasks = database.run_write, []

    async def count_seats(tx):
        query = "SELECT count(*) FROM seats JOIN people ON id = person WHERE discord_id = ?"
        return await tx.fetch_value(query, (USER.discord_id,))

    async def probe_seating(tx, operation):
        before = await count_seats(tx)
        result = await operation(tx)
        if await count_seats(tx) > before:
            raise InterruptedError
        return result

    async def write_with_concurrent_forget(operation):
        try:
            return await write(lambda tx: probe_seating(tx, operation))
        except InterruptedError:
            monkeypatch.undo()
        forget_tasks.append(asyncio.create_task(services.users.erase_user(USER.discord_id)))
        if forget_first:
            await forget_tasks[0]
        return await write(operation)

    monkeypatch.setattr(database, "run_write", write_with_concurrent_forget)
    [outcome] = await asyncio.gather(take_seat(), return_exceptions=True)
    assert not isinstance(outcome, Exception) or isinstance(outcome, UserError)
    assert await asyncio.gather(*forget_tasks) == [True]
    query = "SELECT match, seat FROM seats JOIN people ON id = person WHERE NOT finished AND "
    for match_id, seat in await fetch_rows(services, query + erasure.IS_FORGOTTEN):
        # A campaign keeps the seat of a player who has left, on no side.
        match = await services.match_repository.load_match(match_id)
        assert match.game.teams
        assert seat not in match.game.teams.get_players(match.history.state, "axis")

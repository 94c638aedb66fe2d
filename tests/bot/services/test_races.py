"""Concurrent interactions, which the simulated Discord cannot produce."""

import asyncio

import pytest

from bot.models.entity_ref import EntityRef
from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import DiscordIdentity
from bot.presentation.games.registry import GAMES
from bot.services.catalogue import Catalogue
from bot.services.clock import SystemClock
from bot.services.container import build_services
from bot.services.lobby import MatchProposal
from bot.services.matches.drafts import StaleRevisionError
from bot.services.matches.repository import MatchRepository
from bot.services.outbox import DeliveryCancelledError
from bot.services.uptime import UptimeClock
from bot.store.database import open_database
from engine.games.rommels_war.orders import Mulligan

ANN, BOB, CAT = DiscordIdentity(1, "Ann"), DiscordIdentity(2, "Bob"), DiscordIdentity(3, "Cat")


@pytest.fixture
async def services(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        yield build_services(
            MatchRepository(database, Catalogue(GAMES), UptimeClock(database, SystemClock()))
        )


async def create_open_invitation(services):
    pack = services.match_repository.catalogue.get_standard_pack("rommels-war")
    config = MatchConfig(game="rommels-war", pack_name=pack.name, options=("mulligan",))
    return (
        await services.lobby.create_invitation(
            ANN, MatchProposal(config, pack, MatchChannel(10, 20))
        )
    ).id


async def test_concurrent_acceptances_create_one_match(services):
    invitation_id = await create_open_invitation(services)
    results = await asyncio.gather(
        *(
            services.lobby.accept_invitation(invitation_id, identity, 5)
            for identity in (BOB, BOB, CAT)
        )
    )
    assert {(result.match_id, result.guest.name) for result in results} == {(1, "Bob")}
    assert (
        len(
            await services.gameplay.list_user_views(
                await services.users.get_user_id(ANN.discord_id)
            )
        )
        == 1
    )


async def test_concurrent_orders_are_stored_once_per_seat(services):
    await services.lobby.accept_invitation(await create_open_invitation(services), BOB, 5)
    revision = (
        await services.gameplay.get_user_view(1, await services.users.get_user_id(ANN.discord_id))
    ).revision
    submissions = [
        services.gameplay.submit_order(
            1, await services.users.get_user_id(discord_id), Mulligan(True), revision
        )
        for discord_id in (1, 1, 2)
    ]
    results = await asyncio.gather(*submissions, return_exceptions=True)
    assert [isinstance(result, StaleRevisionError) for result in results] == [False, True, False]
    entries = (await services.match_repository.load_match(1)).history.entries
    assert [entry.orders for entry in entries] == [(), (Mulligan(True),), (Mulligan(True),)]


async def start_match(services):
    invitation_id = await create_open_invitation(services)
    return (await services.lobby.accept_invitation(invitation_id, BOB, 5)).match_id


@pytest.mark.parametrize("cancel_count", [1, 2])
async def test_cancelled_unit_of_work_holds_its_lock_and_notifies(services, cancel_count):
    match_id, repository = await start_match(services), services.match_repository
    notified_entities, has_started, can_finish = [], asyncio.Event(), asyncio.Event()
    repository.listeners.append(notified_entities.append)

    async def block_write(_):
        has_started.set()
        await can_finish.wait()

    async def pause_match():
        async with repository.begin_unit_of_work(match_id, block_write) as unit_of_work:
            unit_of_work.update_metadata(paused=True)

    task = asyncio.create_task(pause_match())
    await has_started.wait()
    for _ in range(cancel_count):
        task.cancel()
        await asyncio.sleep(0)
    can_finish.set()
    async with repository.begin_unit_of_work(match_id) as unit_of_work:
        assert unit_of_work.metadata.paused
        assert notified_entities == [EntityRef.for_match(match_id)]
    assert task.cancelled()


async def test_new_thread_does_not_overwrite_a_concurrent_rebuild(services):
    match_id, repository = await start_match(services), services.match_repository
    old_channel = (await repository.load_match(match_id)).record.match_channel
    async with repository.begin_unit_of_work(match_id) as unit_of_work:
        unit_of_work.reopen_thread(21)
    with pytest.raises(DeliveryCancelledError):
        await services.outbox.replace_match_channel(
            match_id, old_channel, old_channel._replace(thread_id=30)
        )
    assert (await repository.load_match(match_id)).record.match_channel == MatchChannel(10, 21)

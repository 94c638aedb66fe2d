"""With one player, the thread gets every log entry once, but never while the panel is in use."""

from itertools import pairwise
from random import Random

import pytest

from bot.models.entity_ref import EntityRef
from bot.models.outbox_message import MessageKind
from bot.services import scheduler
from bot.services.ai_workers import create_worker_pools
from bot.services.container import build_services
from bot.services.matches.unit_of_work import DEFERRED_POST_DELAY_SECONDS
from engine.core.game import SOLITAIRE
from tests.bot.store.releases.scenarios import build_proposal, get_identity
from tests.support.service_harness import VirtualClock, open_service_harness

USER = get_identity(1)


async def choose_computer_orders(search):
    return search.game.choose_orders(search.view, search.level, "seed", 1)


async def start_match(services, mode):
    if mode == "solo":
        await services.lobby.start_without_invitation(USER, build_proposal(services, "solo-chq"))
    elif mode == "solitaire":
        proposal = build_proposal(services, "rommels-war", options=(SOLITAIRE,))
        await services.lobby.create_invitation(USER, proposal)
    else:
        proposal = build_proposal(services, "rommels-war")._replace(computer_level="recruit")
        await services.lobby.create_invitation(USER, proposal)


async def play_entries(services, entry_count):
    rng, user_id = Random(1), await services.users.get_user_id(USER.discord_id)
    match_view = await services.gameplay.get_opening_view(1, user_id)
    while (
        len((match := await services.match_repository.load_match(1)).history.entries) < entry_count
    ):
        order = match.game.choose_random_order(match_view.view, rng)
        match_view = await services.gameplay.submit_order(1, user_id, order, match_view.revision)


async def list_messages(services):
    await scheduler.process_due_matches(services.match_repository)
    return [it.message for it in await services.outbox.list_pending(EntityRef.for_match(1))]


async def advance_time(services, seconds):
    await services.clock.sleep_for(seconds)
    await services.uptime.record_heartbeat()


@pytest.mark.parametrize("mode", ["computer", "solitaire", "solo"])
async def test_turns_are_posted_once_after_a_break_and_at_the_end(tmp_path, mode):
    def open_services():
        return open_service_harness(tmp_path / "test.db", 0, clock, DEFERRED_POST_DELAY_SECONDS)

    clock = VirtualClock()
    async with open_services() as harness:
        services = build_services(
            harness.services.match_repository,
            lambda: bytes(32),
            create_worker_pools(run_search=choose_computer_orders),
        )
        await start_match(services, mode)
        await play_entries(services, 6)
        await advance_time(services, DEFERRED_POST_DELAY_SECONDS - 1)
        assert [it.kind for it in await list_messages(services)] == [MessageKind.OPENING]
    for _ in range(2):
        async with open_services() as harness:
            await advance_time(harness.services, 60)
            assert len(await list_messages(harness.services)) == 2
    async with open_services() as harness:
        services = harness.services
        await services.gameplay.resign_match(1, await services.users.get_user_id(USER.discord_id))
        messages = await list_messages(services)
        log_length = len((await services.match_repository.load_match(1)).history.entries)
    assert [it.seat for it in messages] == [None] * 3
    assert (messages[0].since, messages[-1].until) == (0, log_length)
    assert all(earlier.until == later.since for earlier, later in pairwise(messages))

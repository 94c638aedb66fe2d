"""Writes that commit after another task has read, but before that task uses what it read."""

import asyncio
from random import Random
from types import SimpleNamespace

import pytest

from bot.discord_app.delivery.outbox_dispatcher import OutboxDispatcher
from bot.discord_app.interactions.burst_detector import BurstDetector
from bot.models.entity_ref import EntityRef
from bot.models.match_metadata import MatchActionType
from bot.services.ai_workers import create_worker_pools
from bot.services.computer_players import ComputerPlayerService, find_awaited_computer
from bot.services.matches import creation
from bot.services.moderation import ProposedAction
from bot.services.outbox import DeliveryCancelledError
from bot.services.tournaments.repository import TournamentRepository
from engine.competition.tournament import TournamentFormat, TournamentRules
from engine.core.errors import UserError
from tests.bot.store.releases.fixtures import fetch_rows
from tests.bot.store.releases.record_requests import MODERATOR, answer_request
from tests.bot.store.releases.record_tournaments import create_tournament
from tests.bot.store.releases.scenarios import (
    GUILD_ID,
    build_proposal,
    get_identity,
    play_random_orders,
    start_duel,
)
from tests.support.service_harness import open_service_harness

SWISS = TournamentRules(TournamentFormat.SWISS)


@pytest.fixture
async def services(tmp_path):
    async with open_service_harness(tmp_path / "test.db") as harness:
        yield harness.services


def run_after_next_call(monkeypatch, target, method_name, concurrent_action):
    """Make the method's next call return its result only after `concurrent_action`."""
    method = getattr(target, method_name)

    async def call_then_interleave(*args):
        monkeypatch.setattr(target, method_name, method)
        result = await method(*args)
        await concurrent_action()
        return result

    monkeypatch.setattr(target, method_name, call_then_interleave)


async def test_computer_moves_if_woken_during_its_last_load(services, monkeypatch):
    repository, rng = services.match_repository, Random(0)

    async def choose_orders(search):
        return [search.game.choose_random_order(search.view, rng)]

    async def play_until_computer_is_awaited():
        while find_awaited_computer(match := await repository.load_match(match_id)) is None:
            await play_random_orders(services, match_id, rng, 1)
        return match

    async def wake_computer():
        waiters.append(
            asyncio.create_task(computer.wait_for_computer(await play_until_computer_is_awaited()))
        )
        await asyncio.sleep(0)

    # The player's orders must not start the container's own computer.
    monkeypatch.setattr(
        services.computer_players, "wait_for_computer", lambda match: asyncio.sleep(0, match)
    )
    pools = create_worker_pools(run_search=choose_orders)
    computer, waiters = ComputerPlayerService(repository, pools), []
    proposal = build_proposal(services, "rommels-war")._replace(computer_level="recruit")
    match_id = (await services.lobby.create_invitation(get_identity(1), proposal)).match_id
    stale_match = await play_until_computer_is_awaited()
    await computer.wait_for_computer(stale_match)
    run_after_next_call(monkeypatch, repository, "load_match", wake_computer)
    await computer.wait_for_computer(stale_match)
    assert find_awaited_computer(await waiters[0]) is None


async def test_slow_load_does_not_replace_a_newer_cached_history(services, monkeypatch):
    repository, match_id = services.match_repository, await start_duel(services, 1, 2)
    host_id = await services.users.get_user_id(1)
    run_after_next_call(
        monkeypatch,
        repository.database,
        "run_query",
        lambda: services.gameplay.resign_match(1, host_id),
    )
    stale_match = await repository.load_match(match_id)
    assert not stale_match.record.finished
    assert len(repository._history_cache[match_id].entries) > len(stale_match.history.entries)


async def test_slow_load_does_not_replace_a_newer_cached_tournament(services, monkeypatch):
    tournament_id = await create_tournament(services, "Cup", SWISS, 1)
    repository = TournamentRepository(services.match_repository)

    async def join_and_load():
        await services.tournaments.join_tournament(tournament_id, get_identity(2))
        await repository.get_view(tournament_id)

    run_after_next_call(monkeypatch, repository.database, "run_read", join_and_load)
    assert len((await repository.get_view(tournament_id)).state.entrants) == 1
    assert len(repository._state_cache[tournament_id].state.entrants) == 2


async def test_tournament_marked_due_while_it_advances_stays_due(services, monkeypatch):
    tournament_id = await create_tournament(services, "Cup", SWISS, 1)
    scheduler = services.tournament_scheduler
    run_after_next_call(
        monkeypatch,
        services.match_repository.database,
        "run_read",
        lambda: scheduler.check_channels(GUILD_ID),
    )
    for expected_due in (0, None):
        await scheduler.advance_tournament(tournament_id)
        assert await fetch_rows(services, "SELECT due FROM tournaments") == [(expected_due,)]


async def test_concurrent_campaign_joins_respect_the_match_limit(services, monkeypatch):
    proposal = build_proposal(services, "gazala")
    first_id, second_id = [
        await services.lobby.start_without_invitation(get_identity(host_id), proposal)
        for host_id in (1, 2)
    ]

    def join_campaign(match_id):
        return services.campaigns.join_campaign(match_id, get_identity(3), "axis")

    monkeypatch.setattr(creation, "MAX_RUNNING_MATCHES", 1)
    database = services.match_repository.database
    run_after_next_call(monkeypatch, database, "run_read", lambda: join_campaign(first_id))
    with pytest.raises(UserError, match="You have"):
        await join_campaign(second_id)


async def test_substitution_respects_a_match_limit_reached_after_its_check(services, monkeypatch):
    match_id = await start_duel(services, 1, 2)
    replacement = ProposedAction(
        MatchActionType.REPLACE, await services.users.get_user_id(2), get_identity(3)
    )
    await services.moderation.submit_action(match_id, GUILD_ID, MODERATOR, replacement)
    await answer_request(services, match_id, 3, agrees=True)
    monkeypatch.setattr(creation, "MAX_RUNNING_MATCHES", 1)
    run_after_next_call(
        monkeypatch, services.clocks, "_load_substitute", lambda: start_duel(services, 3, 4)
    )
    with pytest.raises(UserError, match="The substitute has"):
        await answer_request(services, match_id, 2, agrees=True)


async def test_dispatcher_finds_a_message_committed_while_it_starts(services, monkeypatch):
    client = SimpleNamespace(services=services, burst_detector=BurstDetector())
    dispatcher, owners = OutboxDispatcher(client), []
    monkeypatch.setattr(dispatcher, "schedule_dispatch", owners.append)
    run_after_next_call(
        monkeypatch, services.outbox, "list_pending_keys", lambda: start_duel(services, 1, 2)
    )
    await dispatcher.start_dispatching()
    assert owners == [EntityRef.for_match(1)]


async def test_message_for_a_replaced_thread_is_not_sent_to_the_new_one(services):
    owner = EntityRef.for_match(await start_duel(services, 1, 2))
    old_delivery, *_ = await services.outbox.list_pending(owner)
    async with services.match_repository.begin_unit_of_work(owner.id) as unit_of_work:
        unit_of_work.reopen_thread(channel_id=7)
    with pytest.raises(DeliveryCancelledError):
        await services.outbox.load_delivery_context(old_delivery)
    *_, new_delivery = await services.outbox.list_pending(owner)
    context = await services.outbox.load_delivery_context(new_delivery)
    assert context.audience_view.match_channel.channel_id == 7

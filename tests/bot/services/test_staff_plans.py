import asyncio
from dataclasses import replace

import pytest

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import DiscordIdentity
from bot.services.ai_workers import create_worker_pools
from bot.services.lobby import MatchProposal
from bot.services.matches import staff_plans, suggestions
from bot.services.matches.drafts import StaleRevisionError
from engine.core.errors import InvalidStateError, UserError
from engine.games.desert_war.orders import EndTurn, Move
from tests.support.service_harness import open_service_harness

ARIETE_MOVE = Move(("axis-ari",), 617)


class PlanDriver:
    """Acts for the Axis player of a Desert War match, with the search in this process."""

    def __init__(self, services):
        self.services, self.scripted_orders, self.during_search = services, None, None
        pools = create_worker_pools(run_search=self.run_search)
        self.plans = staff_plans.StaffPlanService(services.match_repository, pools)

    async def start_match(self, **overrides):
        pack = self.services.catalogue.get_standard_pack("desert-war")
        config = MatchConfig(game="desert-war", pack_name=pack.name, staff_plan=True)
        proposal = MatchProposal(
            config.with_changes(**overrides), pack, MatchChannel(1, 2), host_side="axis"
        )
        offer = await self.services.lobby.create_invitation(DiscordIdentity(1, "Ann"), proposal)
        offer = await self.services.lobby.accept_invitation(
            offer.id, DiscordIdentity(2, "Bob"), None
        )
        self.match_id, self.user_id, self.opponent_id = (
            offer.match_id,
            offer.host.id,
            offer.guest.id,
        )

    async def run_search(self, search):
        if self.during_search:
            await self.during_search()
        return self.scripted_orders or replace(search, seed="seed")()

    async def get_view(self):
        return await self.services.gameplay.get_user_view(self.match_id, self.user_id)

    async def get_draft(self):
        return (await self.services.match_repository.load_match(self.match_id)).get_draft(0)

    async def add_plan(self):
        revision = (await self.get_view()).revision
        return await self.plans.add_plan(self.match_id, self.user_id, revision)

    async def remove_orders(self, orders=None):
        revision = (await self.get_view()).revision
        return await self.plans.remove_orders(self.match_id, self.user_id, revision, orders)

    async def submit_order(self, order):
        revision = (await self.get_view()).revision
        return await self.services.gameplay.submit_order(
            self.match_id, self.user_id, order, revision
        )


@pytest.fixture
async def driver(tmp_path):
    async with open_service_harness(tmp_path / "sandtable.db") as harness:
        yield PlanDriver(harness.services)


async def test_plan_extends_the_draft_and_commits_nothing(driver):
    await driver.start_match()
    public_view = await driver.services.gameplay.get_public_view(driver.match_id)
    await driver.submit_order(ARIETE_MOVE)
    assert (await driver.add_plan()).has_staff_plan
    first_order, *planned_orders = await driver.get_draft()
    assert first_order == ARIETE_MOVE
    assert {type(order) for order in planned_orders} == {Move}
    assert (await driver.services.gameplay.get_public_view(driver.match_id)).view == (
        public_view.view
    )


async def test_removing_the_plan_keeps_the_players_own_moves(driver):
    await driver.start_match()
    await driver.submit_order(ARIETE_MOVE)
    await driver.add_plan()
    draft, changed_move = await driver.get_draft(), Move(("axis-5pz",), 617)
    [planned_move] = [order for order in draft if order.units == changed_move.units]
    await driver.remove_orders([planned_move])
    assert list(await driver.get_draft()) == [order for order in draft if order != planned_move]
    await driver.submit_order(changed_move)
    assert not (await driver.remove_orders()).match_view.has_staff_plan
    assert await driver.get_draft() == (ARIETE_MOVE, changed_move)


async def test_a_removed_move_made_again_is_the_players_own(driver):
    await driver.start_match()
    driver.scripted_orders = [ARIETE_MOVE, EndTurn()]
    await driver.add_plan()
    await driver.remove_orders()
    assert not (await driver.submit_order(ARIETE_MOVE)).has_staff_plan


async def test_a_move_that_needs_a_removed_one_is_removed_and_reported(driver):
    await driver.start_match()
    departure, arrival = Move(("axis-5pz",), 617), Move(("axis-ari",), 518)
    await driver.submit_order(departure)
    await driver.submit_order(arrival)
    [lost_event] = (await driver.remove_orders([departure])).lost_events
    assert (lost_event.units, await driver.get_draft()) == (arrival.units, ())


@pytest.mark.parametrize("overrides", [{"staff_plan": False}, {"rated": True}])
async def test_plan_is_refused_unless_the_match_allows_it(driver, overrides):
    await driver.start_match(**overrides)
    with pytest.raises(InvalidStateError, match="without the staff plan"):
        await driver.add_plan()


async def test_plan_is_refused_on_the_opponents_turn(driver):
    await driver.start_match()
    driver.user_id = driver.opponent_id
    with pytest.raises(UserError, match="nothing to move"):
        await driver.add_plan()


async def test_plan_is_discarded_if_the_player_moves_during_the_search(driver):
    await driver.start_match()
    driver.during_search = lambda: driver.submit_order(ARIETE_MOVE)
    with pytest.raises(StaleRevisionError):
        await driver.add_plan()
    assert await driver.get_draft() == (ARIETE_MOVE,)


async def test_search_timeout_leaves_the_draft_unchanged(driver, monkeypatch):
    await driver.start_match()
    monkeypatch.setattr(suggestions, "PANEL_TIMEOUT_SECONDS", 0)
    driver.during_search = asyncio.Event().wait
    with pytest.raises(InvalidStateError, match="busy"):
        await driver.add_plan()
    assert await driver.get_draft() == ()


def test_config_stored_without_the_setting_has_no_staff_plan():
    assert not MatchConfig.from_json('{"game":"desert-war","pack_name":"x"}').allows_staff_plan

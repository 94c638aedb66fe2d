import asyncio
from dataclasses import replace

import pytest

from bot.services.ai_workers import create_worker_pools
from bot.services.errors import CooldownError, NotAPlayerError
from bot.services.matches import hints, suggestions
from bot.services.matches.drafts import StaleRevisionError
from engine.core.errors import InvalidStateError
from engine.games.rommels_war.orders import EndTurn, Move
from tests.bot.store.releases.scenarios import build_proposal, get_identity, start_duel
from tests.support.service_harness import VirtualClock, open_service_harness


class HintDriver:
    """Acts for the host of a match, with every search in this process."""

    def __init__(self, services):
        self.services, self.searches, self.during_search = services, [], None
        pools = create_worker_pools(run_search=self.run_search)
        self.hints = hints.HintService(services.match_repository, pools)
        services.computer_players._pools = pools

    async def start_match(self, **overrides):
        proposal = build_proposal(self.services, "rommels-war")._replace(
            **{"computer_level": "recruit", "host_side": "axis", **overrides}
        )
        offer = await self.services.lobby.create_invitation(get_identity(1), proposal)
        self.match_id, self.user_id = offer.match_id, offer.host.id
        await self.services.gameplay.get_opening_view(self.match_id, self.user_id)

    async def run_search(self, search):
        if search.seed is None:
            return replace(search, seed="computer")()
        self.searches.append(search)
        if self.during_search:
            await self.during_search()
        if search.view.public_state.turn == 0:
            return search()
        return [build_move(search.view), EndTurn()]

    async def get_view(self):
        return await self.services.gameplay.get_user_view(self.match_id, self.user_id)

    async def call_method(self, method):
        return await method(self.match_id, self.user_id, (await self.get_view()).revision)

    async def compute_hint(self):
        return await self.call_method(self.hints.compute_hint)

    async def submit_move(self):
        view = await self.get_view()
        await self.services.gameplay.submit_order(
            self.match_id, self.user_id, build_move(view.view), view.revision
        )


def build_move(view):
    movable = (it for it in view.army.blocks.values() if it.at == "el-agheila" and it.face.speed)
    return Move((next(movable).id,), "agedabia")


@pytest.fixture
async def driver(tmp_path):
    async with open_service_harness(tmp_path / "test.db", clock=VirtualClock()) as harness:
        yield HintDriver(harness.services)


async def test_hint_searches_the_players_own_view_and_changes_nothing(driver):
    await driver.start_match()
    view = await driver.get_view()
    assert (await driver.call_method(driver.hints.find_hint)).orders is None
    await driver.compute_hint()
    [search] = driver.searches
    assert (search.view, search.level) == (view.view, search.game.hint_level)
    assert search.view.history
    assert search.view.revealed_armies is None
    assert await driver.get_view() == view


async def test_position_is_searched_once_even_after_an_undo(driver):
    await driver.start_match()
    first_hint, second_hint = await asyncio.gather(driver.compute_hint(), driver.compute_hint())
    await driver.submit_move()
    assert (await driver.call_method(driver.hints.find_hint)).orders is None
    await driver.call_method(driver.services.gameplay.undo_order)
    assert (await driver.compute_hint()).orders == first_hint.orders == second_hint.orders
    assert len(driver.searches) == 1


async def test_accepting_extends_the_draft_and_commits_nothing(driver):
    await driver.start_match()
    await driver.submit_move()
    before = await driver.services.match_repository.load_match(driver.match_id)
    move, last_order = (await driver.compute_hint()).orders
    hint = await driver.call_method(driver.hints.accept_hint)
    after = await driver.services.match_repository.load_match(driver.match_id)
    assert after.get_draft(hint.match_view.seat) == (*before.get_draft(hint.match_view.seat), move)
    assert after.history.entries == before.history.entries
    assert (hint.orders, hint.match_view.has_staff_plan) == ([last_order], False)


async def test_uncached_or_stale_hint_is_not_accepted(driver):
    await driver.start_match()
    assert await driver.call_method(driver.hints.accept_hint) is None
    revision = (await driver.compute_hint()).match_view.revision
    await driver.submit_move()
    view = await driver.get_view()
    with pytest.raises(StaleRevisionError):
        await driver.hints.accept_hint(driver.match_id, driver.user_id, revision)
    assert await driver.get_view() == view


async def test_hint_is_withheld_if_the_player_moves_during_the_search(driver):
    await driver.start_match()
    driver.during_search = driver.submit_move
    with pytest.raises(StaleRevisionError):
        await driver.compute_hint()


async def test_search_that_outlasts_the_timeout_serves_the_next_click(driver, monkeypatch):
    await driver.start_match()
    driver.during_search = (resumed := asyncio.Event()).wait
    with monkeypatch.context() as patch:
        patch.setattr(suggestions, "PANEL_TIMEOUT_SECONDS", 0)
        with pytest.raises(InvalidStateError, match="busy"):
            await driver.compute_hint()
    resumed.set()
    assert (await driver.compute_hint()).orders
    assert len(driver.searches) == 1


async def test_rate_limit_counts_only_searches_and_expires(driver, monkeypatch):
    monkeypatch.setattr(driver.hints._rate_limiter, "max_count", 1)
    await driver.start_match()
    await driver.compute_hint()
    await driver.compute_hint()
    await driver.submit_move()
    for method in (driver.hints.find_hint, driver.hints.compute_hint):
        with pytest.raises(CooldownError) as error:
            await driver.call_method(method)
    monkeypatch.setattr(driver.services.clock, "get_time", lambda: error.value.retry_time)
    assert (await driver.compute_hint()).orders


async def assert_hints_are_refused(driver):
    for method in (driver.hints.find_hint, driver.hints.compute_hint, driver.hints.accept_hint):
        with pytest.raises(InvalidStateError, match="only for games against the computer"):
            await driver.call_method(method)


async def test_match_between_people_has_no_hints(driver):
    driver.match_id = await start_duel(driver.services, 1, 2)
    for discord_id in (1, 2):
        driver.user_id = await driver.services.users.get_user_id(discord_id)
        await assert_hints_are_refused(driver)
    assert driver.searches == []


async def test_hint_is_withheld_once_a_person_takes_the_computers_seat(driver):
    async def replace_computer():
        person = await driver.services.users.update_settings(get_identity(2))
        async with driver.services.match_repository.begin_unit_of_work(driver.match_id) as work:
            work.update_seat(1 - work.match.find_seat(driver.user_id), user=person)

    await driver.start_match()
    driver.during_search = replace_computer
    with pytest.raises(InvalidStateError, match="only for games against the computer"):
        await driver.compute_hint()
    await assert_hints_are_refused(driver)


@pytest.mark.parametrize("overrides", [{"rated": True}, {"tournament": 1}])
async def test_rated_or_tournament_match_has_no_hints(driver, overrides):
    await driver.start_match()
    view = await driver.get_view()
    assert hints.allows_hints(view)
    assert not hints.allows_hints(view._replace(config=view.config.with_changes(**overrides)))


async def test_spectator_gets_no_hint(driver):
    await driver.start_match()
    await driver.compute_hint()
    with pytest.raises(NotAPlayerError):
        await driver.hints.find_hint(driver.match_id, driver.user_id + 100, 0)

import asyncio
import os
import time
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import active_children

import pytest

from bot.services import worker_process
from bot.services.ai_workers import (
    AiWorkerPool,
    InProcessWorker,
    ObsoleteJobError,
    Search,
    create_worker_pools,
)
from bot.services.computer_players import ComputerPlayerService, find_awaited_computer
from bot.services.fair_queue import MAX_BACKGROUND_DELAY_SECONDS, Priority
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.bot.store.releases.scenarios import build_proposal, get_identity
from tests.support.rommels_war.positions import ALLIED, start_new_game
from tests.support.service_harness import open_service_harness


class PoolDriver:
    """Runs jobs on a virtual clock. A job's name is its owner's letter, and it ends on request."""

    def __init__(self, worker_count=1):
        self.now, self.started_names, self.running_jobs, self.tasks = 0, "", [], []
        workers = [InProcessWorker(self.run_search) for _ in range(worker_count)]
        self.pool = AiWorkerPool(workers, lambda: self.now)

    async def run_search(self, search):
        self.started_names += search.level
        self.running_jobs.append(finished := asyncio.Event())
        await finished.wait()
        self.now += search.view
        return search.level

    async def submit_jobs(self, names, seconds=1, **options):
        for name in names:
            job = self.pool.run_job(Search(None, seconds, name), ord(name.lower()), **options)
            self.tasks.append(asyncio.create_task(job))
        await run_ready_tasks()

    async def finish_jobs(self, max_count=1000):
        for _ in range(max_count):
            if self.running_jobs:
                self.running_jobs.pop(0).set()
                await run_ready_tasks()
        return self.started_names


async def run_ready_tasks():
    for _ in range(4):
        await asyncio.sleep(0)


@pytest.fixture
def driver():
    return PoolDriver()


async def test_25_waiting_jobs_delay_another_user_by_only_the_running_job(driver):
    await driver.submit_jobs("a" * 25)
    await driver.finish_jobs(3)
    await driver.submit_jobs("b")
    assert await driver.finish_jobs() == "aaaab" + "a" * 21
    assert [task.result() for task in driver.tasks] == [*"a" * 25, "b"]


async def test_owners_share_by_time_not_by_job_count(driver):
    await driver.submit_jobs("aaa", seconds=3)
    await driver.submit_jobs("b" * 7)
    assert await driver.finish_jobs() == "abbbabbbab"


async def test_idle_owner_saves_no_credit(driver):
    await driver.submit_jobs("a" * 8)
    await driver.finish_jobs(4)
    await driver.submit_jobs("bbbb")
    assert await driver.finish_jobs() == "aaaaabababab"


async def test_used_time_is_reset_when_the_pool_is_idle(driver):
    await driver.submit_jobs("a", seconds=100)
    await driver.finish_jobs()
    await driver.submit_jobs("bbba")
    assert await driver.finish_jobs() == "ababb"


async def test_second_worker_goes_to_the_owner_with_no_running_job():
    driver = PoolDriver(worker_count=2)
    await driver.submit_jobs("aaab")
    assert driver.started_names == "ab"


async def test_background_jobs_wait_for_interactive_ones_and_are_charged_separately(driver):
    await driver.submit_jobs("AAB", seconds=5, priority=Priority.BACKGROUND)
    await driver.submit_jobs("abab")
    assert await driver.finish_jobs() == "AababBA"


async def test_background_jobs_are_not_starved(driver):
    await driver.submit_jobs("a" * 5, seconds=MAX_BACKGROUND_DELAY_SECONDS / 2)
    await driver.submit_jobs("BBB", priority=Priority.BACKGROUND)
    assert await driver.finish_jobs() == "aaBaaBaB"


async def test_cancelled_job_is_dropped_and_a_running_one_keeps_its_worker(driver):
    await driver.submit_jobs("abc")
    driver.tasks[0].cancel()
    driver.tasks[1].cancel()
    await run_ready_tasks()
    assert driver.started_names == "a"
    assert await driver.finish_jobs() == "ac"
    assert driver.tasks[2].result() == "c"


async def test_obsolete_job_is_dropped(driver):
    await driver.submit_jobs("a")
    await driver.submit_jobs("b", is_obsolete=lambda: asyncio.sleep(0, driver.now > 0))
    await driver.submit_jobs("c")
    assert await driver.finish_jobs() == "ac"
    assert isinstance(driver.tasks[1].exception(), ObsoleteJobError)


async def test_close_cancels_running_and_waiting_jobs(driver):
    await driver.submit_jobs("ab")
    driver.pool.close()
    await run_ready_tasks()
    assert [task.cancelled() for task in driver.tasks] == [True, True]


async def test_queued_turn_of_a_resigned_match_is_not_searched(tmp_path, driver, monkeypatch):
    async with open_service_harness(tmp_path / "test.db") as harness:
        services = harness.services
        proposal = build_proposal(services, "rommels-war")._replace(
            computer_level="recruit", host_side="axis"
        )
        offer = await services.lobby.create_invitation(get_identity(1), proposal)
        match = await services.match_repository.load_match(offer.match_id)
        assert find_awaited_computer(match) is not None
        await driver.submit_jobs("a")
        owner_ids, submit = asyncio.Queue(), driver.pool.run_job

        def record_owner(function, owner_id, **options):
            owner_ids.put_nowait(owner_id)
            return submit(function, owner_id, **options)

        monkeypatch.setattr(driver.pool, "run_job", record_owner)
        pools = services.worker_pools._make([driver.pool] * 2)
        computer = ComputerPlayerService(services.match_repository, pools)
        waiter = asyncio.create_task(computer.wait_for_computer(match))
        assert await owner_ids.get() == offer.host.id
        await services.gameplay.resign_match(offer.match_id, offer.host.id)
        await driver.finish_jobs()
        assert (await waiter).record.finished
        assert driver.started_names == "a"


async def test_crash_timeout_or_error_fails_only_its_own_job(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    game, pool = start_new_game(), create_worker_pools().standard_pack
    view = ROMMELS_WAR.attach_history(game.get_side_view(ALLIED), game.get_visible_events(ALLIED))
    functions = [
        partial(os._exit, 1),
        partial(worker_process._call_with_timeout, partial(time.sleep, 60), 0),
        partial(int, "x"),
        partial(os.getenv, "OPENBLAS_NUM_THREADS"),
        Search(ROMMELS_WAR, view, "recruit"),
    ]
    try:
        *errors, thread_count, [order] = await asyncio.gather(
            *map(pool.run_job, functions, range(5), strict=True), return_exceptions=True
        )
    finally:
        pool.close(wait=True)
    assert list(map(type, errors)) == [BrokenProcessPool, BrokenProcessPool, ValueError]
    assert thread_count == "1"
    game.submit_order(order)
    assert game.public_state.turn == 1


async def test_closed_pool_starts_no_process():
    pool, other_children = create_worker_pools().standard_pack, set(active_children())
    pool.close()
    pool.warm_up(None)
    with pytest.raises(asyncio.CancelledError):
        await pool.run_job(os.getpid, 1)
    assert set(active_children()) <= other_children


async def test_warm_up_starts_the_process_that_runs_the_first_job():
    pool, other_children = create_worker_pools().standard_pack, set(active_children())
    try:
        pool.warm_up(None)
        [child] = set(active_children()) - other_children
        assert await pool.run_job(os.getpid, 1) == child.pid
    finally:
        pool.close(wait=True)

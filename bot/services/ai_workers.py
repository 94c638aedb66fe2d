"""Runs searches and other slow jobs outside the event loop, sharing the workers among users."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from bot.models.match_config import MatchConfig
from bot.services.fair_queue import JobQueue, Priority
from bot.services.search_job import Search
from bot.services.worker_process import WorkerProcess
from engine.core.game import AnyGame

ObsolescenceCheck = Callable[[], Awaitable[bool]]


class ObsoleteJobError(Exception):
    """The job was dropped before it started, because its result was no longer needed."""


SearchRunner = Callable[[Search], Awaitable[Sequence[Any]]]


class Worker(Protocol):
    def warm_up(self, value: object) -> None: ...

    async def run_job[Result](self, function: Callable[[], Result]) -> Result: ...

    def close(self, *, wait: bool = False) -> None: ...


class InProcessWorker:
    """Runs jobs on the event loop, for tests. `run_search` replaces each `Search`."""

    def __init__(self, run_search: SearchRunner) -> None:
        self._run_search = run_search

    def warm_up(self, value: object) -> None:
        pass

    async def run_job(self, function: Callable[[], Any]) -> Any:
        return await self._run_search(function) if isinstance(function, Search) else function()

    def close(self, *, wait: bool = False) -> None:
        pass


@dataclass(frozen=True, eq=False)
class _Job:
    function: Callable[[], Any]
    owner_id: int
    priority: Priority
    is_obsolete: ObsolescenceCheck | None
    future: asyncio.Future[Any]


class AiWorkerPool:
    def __init__(
        self, workers: Sequence[Worker], get_time: Callable[[], float] = time.perf_counter
    ) -> None:
        self._workers = workers
        self._get_time = get_time
        self._queue = JobQueue[_Job]()
        self._tasks: dict[Worker, asyncio.Task[None]] = {}
        """The task of each busy worker."""
        self._is_closed = False

    async def run_job[Result](
        self,
        function: Callable[[], Result],
        owner_id: int,
        priority: Priority = Priority.INTERACTIVE,
        is_obsolete: ObsolescenceCheck | None = None,
    ) -> Result:
        """Return `function()` from a worker, whose time is charged to the user `owner_id`.

        `function` must be picklable, such as a `partial` of a module-level function. Cancelling
        the call drops the job unless it has started. If `is_obsolete` returns true when the job is
        about to start, raise `ObsoleteJobError`.
        """
        if self._is_closed:
            raise asyncio.CancelledError
        job = _Job(function, owner_id, priority, is_obsolete, asyncio.Future())
        self._queue.add_job(job)
        if worker := next((worker for worker in self._workers if worker not in self._tasks), None):
            self._tasks[worker] = asyncio.create_task(self._drain_queue(worker))
        try:
            result: Result = await job.future
            return result
        finally:
            self._queue.discard_job(job)

    def warm_up(self, game: AnyGame) -> None:
        """Start the first worker in the background, so that a search of `game` need not wait."""
        if not self._is_closed:
            self._workers[0].warm_up(game)

    def close(self, *, wait: bool = False) -> None:
        """Cancel every job, including any that is submitted later.

        If `wait` is true, block until the worker processes have exited.
        """
        self._is_closed = True
        while job := self._queue.start_next_job():
            job.future.cancel()
        for task in self._tasks.values():
            task.cancel()
        for worker in self._workers:
            worker.close(wait=wait)

    async def _drain_queue(self, worker: Worker) -> None:
        try:
            while job := self._queue.start_next_job():
                start_time = self._get_time()
                try:
                    await _run_job(worker, job)
                finally:
                    job.future.cancel()  # No effect unless this task was cancelled.
                    self._queue.finish_job(job, self._get_time() - start_time)
        finally:
            del self._tasks[worker]


async def _run_job(worker: Worker, job: _Job) -> None:
    """Resolve the future of `job`, unless it is cancelled."""
    try:
        if (job.is_obsolete and await job.is_obsolete()) or job.future.cancelled():
            raise ObsoleteJobError
        result = await worker.run_job(job.function)
    except Exception as error:
        if not job.future.cancelled():
            job.future.set_exception(error)
    else:
        if not job.future.cancelled():
            job.future.set_result(result)


class WorkerPools(NamedTuple):
    """Two pools, so that a slow custom pack delays no job on a standard one."""

    standard_pack: AiWorkerPool
    custom_pack: AiWorkerPool

    def select_pool(self, config: MatchConfig) -> AiWorkerPool:
        return self.standard_pack if config.has_standard_pack else self.custom_pack


def create_worker_pools(
    worker_count: int = 1, run_search: SearchRunner | None = None
) -> WorkerPools:
    """Return pools of `worker_count` processes each, or in-process ones that use `run_search`."""
    create_worker = partial(InProcessWorker, run_search) if run_search else WorkerProcess
    return WorkerPools._make(
        AiWorkerPool([create_worker() for _ in range(worker_count)]) for _ in WorkerPools._fields
    )

"""A low-priority process that runs one job at a time, and is replaced if it exits."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.context import SpawnContext
lazy import asyncio

JOB_TIMEOUT_SECONDS = 120


class WorkerProcess:
    """The process starts on first use."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None

    def warm_up(self, value: object) -> None:
        """Start the process if there is none, and import the modules that `value` needs."""
        if self._executor is None:
            self._submit_call(partial(id, value))

    async def run_job[Result](self, function: Callable[[], Result]) -> Result:
        """Return `function()`. Raise `BrokenProcessPool` after a crash or a timeout."""
        try:
            future = self._submit_call(function)
        except BrokenProcessPool:
            # The process exited before this job was submitted.
            self.close()
            future = self._submit_call(function)
        return await asyncio.wrap_future(future)

    def close(self, *, wait: bool = False) -> None:
        """If `wait` is true, block until the process has exited."""
        if self._executor:
            self._executor.shutdown(wait=wait, cancel_futures=True)
        self._executor = None

    def _submit_call[Result](self, function: Callable[[], Result]) -> Future[Result]:
        if self._executor is None:
            self._executor = ProcessPoolExecutor(1, prepare_spawn_context(), initialise_worker)
        return self._executor.submit(_call_with_timeout, function, JOB_TIMEOUT_SECONDS)


def prepare_spawn_context() -> SpawnContext:
    """Return a context whose processes run numpy on one thread.

    Forking is unsafe in a process that has threads.
    """
    # A child imports the main module, and perhaps numpy, before any initialiser runs. It must
    # therefore inherit the variable.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    return multiprocessing.get_context("spawn")


def initialise_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _call_with_timeout[Result](function: Callable[[], Result], timeout_seconds: float) -> Result:
    # Exiting the process is the only way to stop a job.
    watchdog = threading.Timer(timeout_seconds, os._exit, [1])
    watchdog.start()
    try:
        return function()
    finally:
        watchdog.cancel()

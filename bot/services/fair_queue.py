"""Decides which job a worker runs next: by priority, then by its owner's used worker time."""

from collections import Counter
from enum import Enum, auto
from typing import Protocol

MAX_BACKGROUND_DELAY_SECONDS = 10
"""The worker time that interactive jobs may use before one waiting background job runs."""


class Priority(Enum):
    INTERACTIVE = auto()
    """A computer's turn, a hint or a staff plan."""
    BACKGROUND = auto()
    """A job is never preempted, so background work must be split into short jobs."""


class QueuedJob(Protocol):
    @property
    def owner_id(self) -> int: ...

    @property
    def priority(self) -> Priority: ...


class FairQueue[Job: QueuedJob]:
    """Start-time fair queuing. The jobs of one owner start in the order of their arrival."""

    def __init__(self) -> None:
        self.waiting_jobs: list[Job] = []
        self._running_counts: Counter[int] = Counter()
        self._used_seconds: dict[int, float] = {}
        self._virtual_time = 0.0
        """The lower bound of every owner's used time, so that an idle owner saves no credit."""

    def start_next_job(self) -> Job:
        job = min(self.waiting_jobs, key=self._get_sort_key)
        self.waiting_jobs.remove(job)
        self._virtual_time = self._used_seconds[job.owner_id] = self._get_used_seconds(job)
        self._running_counts[job.owner_id] += 1
        return job

    def finish_job(self, job: Job, seconds: float) -> None:
        self._running_counts -= Counter([job.owner_id])
        self._used_seconds[job.owner_id] += seconds
        if not self.waiting_jobs and not self._running_counts:
            self._used_seconds.clear()
            self._virtual_time = 0.0

    def _get_used_seconds(self, job: Job) -> float:
        return max(self._used_seconds.get(job.owner_id, 0.0), self._virtual_time)

    def _get_sort_key(self, job: Job) -> tuple[int, float]:
        # The time of a running job is not known yet, so its owner yields to the others.
        return self._running_counts[job.owner_id], self._get_used_seconds(job)


class JobQueue[Job: QueuedJob]:
    """One `FairQueue` for each priority, so background jobs never cost their owner a turn."""

    def __init__(self) -> None:
        self._queues = {priority: FairQueue[Job]() for priority in Priority}
        self._background_delay_seconds = 0.0

    def add_job(self, job: Job) -> None:
        self._queues[job.priority].waiting_jobs.append(job)

    def discard_job(self, job: Job) -> None:
        """Remove `job`, unless it has started."""
        if job in (waiting_jobs := self._queues[job.priority].waiting_jobs):
            waiting_jobs.remove(job)

    def start_next_job(self) -> Job | None:
        """Remove and return the next job, if any. The caller must pass it to `finish_job`."""
        interactive, background = self._queues.values()
        is_overdue = self._background_delay_seconds >= MAX_BACKGROUND_DELAY_SECONDS
        if background.waiting_jobs and (is_overdue or not interactive.waiting_jobs):
            self._background_delay_seconds = 0.0
            return background.start_next_job()
        return interactive.start_next_job() if interactive.waiting_jobs else None

    def finish_job(self, job: Job, seconds: float) -> None:
        """Charge `seconds` of worker time to the owner of `job`."""
        self._queues[job.priority].finish_job(job, seconds)
        if not self._queues[Priority.BACKGROUND].waiting_jobs:
            self._background_delay_seconds = 0.0
        elif job.priority is Priority.INTERACTIVE:
            self._background_delay_seconds += seconds

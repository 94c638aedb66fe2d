"""Admission control for uploads, which share the host's uplink with acknowledgements."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median_low
from time import monotonic

MAX_QUEUE_DELAY_SECONDS = 0.8
"""The bytes in flight are limited to what the uplink carries in this time, or else to one file."""
MAX_CONCURRENT_UPLOADS = 32
MIN_LEASE_SECONDS = 1
MIN_BYTES_PER_SECOND = 60_000
"""A slower upload is treated as stalled or rate-limited, and stops blocking the others."""
RESPONSES_PER_POST = 4
"""The ratio while both are queued, so that constant clicking cannot starve a turn DM."""
THROUGHPUT_SAMPLE_COUNT = 5


class UploadPriority(Enum):
    RESPONSE = auto()
    POST = auto()


@dataclass(eq=False)
class UploadReservation:
    byte_count: int
    granted: asyncio.Event = field(default_factory=asyncio.Event)
    lease_timer: asyncio.TimerHandle | None = None


class UploadScheduler:
    """Limits the uplink's queue by its measured throughput, and admits responses first."""

    def __init__(self) -> None:
        self._waiting = {priority: deque[UploadReservation]() for priority in UploadPriority}
        self._active: set[UploadReservation] = set()
        self._consecutive_responses = 0
        self._throughput_samples = deque[float](maxlen=THROUGHPUT_SAMPLE_COUNT)
        self._transfer_count = 0
        self._seconds_per_transfer = 0.0
        self._accounted_at = 0.0

    @contextmanager
    def reserve_capacity(
        self, byte_count: int, priority: UploadPriority
    ) -> Iterator[UploadReservation]:
        """Queue for the uplink. The upload may start once the reservation's `granted` is set."""
        reservation = UploadReservation(byte_count)
        self._waiting[priority].append(reservation)
        self._grant_waiting()
        try:
            yield reservation
        finally:
            if reservation.lease_timer:
                reservation.lease_timer.cancel()
                self._release_reservation(reservation)
            else:
                self._waiting[priority].remove(reservation)

    @contextmanager
    def measure_throughput(self, byte_count: int) -> Iterator[None]:
        """Record the throughput of the request in the block, unless it raises or has no file."""
        if not byte_count:
            yield
            return
        started = self._account_time(1)
        try:
            yield
        finally:
            seconds = self._account_time(-1) - started
        if seconds > 0:
            self._throughput_samples.append(byte_count / seconds)

    def _account_time(self, transfer_count_change: int) -> float:
        """Return a running total of time in which concurrent transfers share each second."""
        now = monotonic()
        if self._transfer_count:
            self._seconds_per_transfer += (now - self._accounted_at) / self._transfer_count
        self._accounted_at = now
        self._transfer_count += transfer_count_change
        return self._seconds_per_transfer

    def _release_reservation(self, reservation: UploadReservation) -> None:
        self._active.discard(reservation)
        self._grant_waiting()

    def _grant_waiting(self) -> None:
        responses, posts = (
            self._waiting[UploadPriority.RESPONSE],
            self._waiting[UploadPriority.POST],
        )
        while responses or posts:
            is_response = responses and not (
                posts and self._consecutive_responses >= RESPONSES_PER_POST
            )
            queue = responses if is_response else posts
            if not self._has_capacity(queue[0].byte_count):
                return
            self._consecutive_responses = (
                self._consecutive_responses + 1 if is_response and posts else 0
            )
            reservation = queue.popleft()
            self._active.add(reservation)
            reservation.lease_timer = asyncio.get_running_loop().call_later(
                MIN_LEASE_SECONDS + reservation.byte_count / MIN_BYTES_PER_SECOND,
                self._release_reservation,
                reservation,
            )
            reservation.granted.set()

    def _has_capacity(self, byte_count: int) -> bool:
        if not self._active:
            return True
        in_flight = byte_count + sum(reservation.byte_count for reservation in self._active)
        limit = median_low(self._throughput_samples or [0]) * MAX_QUEUE_DELAY_SECONDS
        return in_flight <= limit and len(self._active) < MAX_CONCURRENT_UPLOADS

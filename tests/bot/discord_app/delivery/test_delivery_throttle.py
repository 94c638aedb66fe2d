"""Deliveries wait for the end of a burst of interactions, but not indefinitely."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.discord_app.delivery import delivery_throttle
from bot.discord_app.delivery.delivery_throttle import DeliveryThrottle
from bot.discord_app.interactions.burst_detector import (
    BURST_INTERACTION_COUNT,
    BURST_WINDOW_SECONDS,
    BurstDetector,
)


@pytest.fixture
def clock():
    return SimpleNamespace(now=0.0)


@pytest.fixture
def detector(clock, monkeypatch):
    monkeypatch.setattr(delivery_throttle, "POLL_INTERVAL_SECONDS", 0)
    monkeypatch.setattr(delivery_throttle, "RELEASE_INTERVAL_SECONDS", 0)
    return BurstDetector(lambda: clock.now)


def run_interactions(detector, count=BURST_INTERACTION_COUNT):
    for _ in range(count):
        with detector.track_interaction():
            pass


def start_burst(detector):
    with detector.track_interaction():
        run_interactions(detector)


def test_sequential_interactions_are_no_burst(detector):
    run_interactions(detector, 5 * BURST_INTERACTION_COUNT)
    assert not detector.is_burst


def test_burst_needs_enough_overlapping_interactions_within_the_window(detector, clock):
    with detector.track_interaction():
        run_interactions(detector, BURST_INTERACTION_COUNT - 1)
        assert not detector.is_burst
        run_interactions(detector, 1)
        assert detector.is_burst
        clock.now += BURST_WINDOW_SECONDS
        assert not detector.is_burst


async def test_deliveries_start_in_order_when_the_burst_ends(detector, clock):
    throttle, started = DeliveryThrottle(detector), []

    async def start_delivery(index):
        await throttle.wait_for_capacity()
        started.append(index)

    await start_delivery(0)
    start_burst(detector)
    tasks = [asyncio.create_task(start_delivery(index)) for index in (1, 2)]
    for _ in range(20):
        await asyncio.sleep(0)
    assert started == [0]
    clock.now += BURST_WINDOW_SECONDS
    await asyncio.gather(start_delivery(3), *tasks)
    assert started == [0, 1, 2, 3]


async def test_delivery_starts_during_a_burst_after_the_maximum_delay(detector, monkeypatch):
    monkeypatch.setattr(delivery_throttle, "MAX_DELAY_SECONDS", 0)
    start_burst(detector)
    await asyncio.wait_for(DeliveryThrottle(detector).wait_for_capacity(), timeout=10)
    assert detector.is_burst

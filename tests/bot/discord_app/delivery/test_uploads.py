import asyncio
from contextlib import ExitStack

from bot.discord_app.delivery import upload_scheduler
from bot.discord_app.delivery.upload_scheduler import UploadPriority, UploadScheduler
from bot.discord_app.interactions.clock_skew import ClockSkewEstimator
from bot.presentation.messages import text
from bot.presentation.messages.message import Message
from bot.presentation.messages.text_board import (
    MAX_PANEL_TEXT_LENGTH,
    TRUNCATION_NOTE,
    format_text_board,
    insert_text,
)
from bot.presentation.rendering.picture import Picture

BOARD_BYTES = 250_000


def count_granted(scheduler, request_count):
    with ExitStack() as stack:
        return sum(
            stack.enter_context(
                scheduler.reserve_capacity(BOARD_BYTES, UploadPriority.POST)
            ).granted.is_set()
            for _ in range(request_count)
        )


async def test_concurrency_follows_measured_throughput(monkeypatch):
    scheduler, now = UploadScheduler(), [0.0]
    monkeypatch.setattr(upload_scheduler, "monotonic", lambda: now[0])
    granted_counts = [count_granted(scheduler, 50)]
    for seconds_per_board in (0.001, 0.19, 2.0):
        for _ in range(upload_scheduler.THROUGHPUT_SAMPLE_COUNT):
            with scheduler.measure_throughput(BOARD_BYTES):
                now[0] += seconds_per_board
        granted_counts.append(count_granted(scheduler, 50))
    assert granted_counts == [1, upload_scheduler.MAX_CONCURRENT_UPLOADS, 4, 1]


async def test_responses_have_priority_without_starving_posts():
    scheduler, grant_order = UploadScheduler(), []

    async def run_upload(priority):
        with scheduler.reserve_capacity(BOARD_BYTES, priority) as reservation:
            await reservation.granted.wait()
            grant_order.append("P" if priority is UploadPriority.POST else "R")
            await asyncio.sleep(0)

    await asyncio.gather(
        *map(run_upload, [UploadPriority.POST] * 3 + [UploadPriority.RESPONSE] * 6)
    )
    assert "".join(grant_order) == "PRRRRPRRP"


async def test_stalled_upload_stops_blocking_others(monkeypatch):
    monkeypatch.setattr(upload_scheduler, "MIN_LEASE_SECONDS", 0)
    scheduler = UploadScheduler()
    with (
        scheduler.reserve_capacity(1, UploadPriority.POST),
        scheduler.reserve_capacity(1, UploadPriority.POST) as second,
    ):
        assert not second.granted.is_set()
        await asyncio.wait_for(second.granted.wait(), 30)


def test_age_estimate_recovers_from_a_step_of_the_host_clock():
    estimator = ClockSkewEstimator()
    assert estimator.estimate_age(-600) == 600
    estimator.record_acknowledged(-600)
    assert estimator.estimate_age(-590) == 10
    estimator.record_acknowledged(0)
    assert estimator.estimate_age(0) == 0
    assert estimator.estimate_age(-20) == 20


def test_text_board_is_escaped_and_fits_a_full_panel():
    board = format_text_board(Picture(b"", "board.jpg", "Unit **@everyone**. " * 50))
    assert "**" not in board
    assert "@everyone" not in board
    panel = insert_text(Message("x" * 1800, heading="y" * 1900), board, is_panel=True)
    assert "Unit" in panel.heading
    assert text.count_utf16_units(panel.heading + panel.text) <= MAX_PANEL_TEXT_LENGTH
    assert panel.heading.endswith(TRUNCATION_NOTE)


def test_text_board_is_not_limited_to_the_length_of_alt_text():
    picture = Picture(b"", "board.jpg", "A long list; " * 200 + "The last force.")
    assert "The last force" not in picture.alt_text
    assert "The last force" in format_text_board(picture)

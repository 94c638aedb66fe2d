"""The storage baseline: the `eventsourcing` library on SQLite, with Sandtable's durability."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from eventsourcing.sqlite import SQLiteFactory


class CountingAggregate(Aggregate):
    """Only counts its events, so the baseline does less work than Sandtable."""

    def __init__(self) -> None:
        self.event_count = 0

    @event("Noted")
    def append_payload(self, payload: str) -> None:
        self.event_count += 1


def open_baseline(path: Path) -> Application[UUID]:
    baseline = Application[UUID](
        {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    )
    assert isinstance(baseline.factory, SQLiteFactory)
    with baseline.factory.datastore.transaction(commit=False) as cursor:
        cursor.execute("PRAGMA synchronous")
        assert cursor.fetchone()[0] == 2, "the baseline is not using synchronous=FULL"
    return baseline


MeasureRates = Callable[[Path], Coroutine[Any, Any, list[tuple[float, float]]]]


def compare_rates(measure_rates: MeasureRates, sandtable_unit: str, baseline_unit: str) -> float:
    """Print both median rates, and return the median of the rounds' ratios."""
    with TemporaryDirectory() as directory:
        rates = asyncio.run(measure_rates(Path(directory)))
    print(
        f"{'Sandtable':16}{median(sandtable_rate for sandtable_rate, _ in rates):10,.0f} "
        f"{sandtable_unit}"
    )
    print(
        f"{'eventsourcing':16}{median(baseline_rate for _, baseline_rate in rates):10,.0f} "
        f"{baseline_unit}"
    )
    return median(sandtable_rate / baseline_rate for sandtable_rate, baseline_rate in rates)

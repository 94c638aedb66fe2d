"""Plays Rommel's War with a log in the form that a review reads, and runs reviews in process."""

import asyncio
import pickle
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.services.selfplay import SeatHistory
from engine.core.game import Seat
from engine.core.random_source import SeededRandomSource
from engine.core.review import Review, ReviewEntry
from engine.games.rommels_war.coach import review
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View

OrderChooser = Callable[[State, View, int], Sequence[Order]]
"""Takes the state, the awaited seat's view with history, and the index of the next log entry."""


class LoggedGame(NamedTuple):
    initial_state: State
    entries: list[tuple[Seat | None, Sequence[Order], list]]
    final_state: State

    def list_review_entries(self, seat: Seat) -> list[ReviewEntry]:
        return [
            ReviewEntry(orders, events, author == seat) for author, orders, events in self.entries
        ]


def play_logged_game(initial_state: State, seed: str, choose_orders: OrderChooser) -> LoggedGame:
    """Play to the end. As in a match, a forced order is logged with no author."""
    random_source = SeededRandomSource(seed.encode())
    opening_events, state = ROMMELS_WAR.start_game(initial_state, random_source)
    events, histories = list(opening_events), [SeatHistory(ROMMELS_WAR) for _ in range(2)]
    entries = [(None, (), list(opening_events))]
    while decisions := state.public_state.pending_decisions:
        seat, event_count = decisions[0].seat, len(events)
        view = histories[seat].attach_history(ROMMELS_WAR.get_view(state, seat), events)
        forced_order = ROMMELS_WAR.get_forced_order(view)
        orders = [forced_order] if forced_order else choose_orders(state, view, len(entries))
        for order in orders:
            new_events, state = ROMMELS_WAR.execute_order(state, seat, order, random_source)
            events += new_events
        entries.append((None if forced_order else seat, orders, events[event_count:]))
    return LoggedGame(initial_state, entries, state)


def run_review(
    initial_state: State, entries: Sequence[ReviewEntry], seat: Seat, effort: int
) -> Review:
    """Return the review. Each job is pickled, as it is for a worker."""

    async def run_job(job, progress):
        return pickle.loads(pickle.dumps(job))()

    return asyncio.run(review.review_match(initial_state, entries, seat, run_job, effort))

"""Random matches, as the units of work that the match service would store for them."""

from random import Random
from typing import Any

from bot.models.log_entry import EntrySource
from bot.services.matches.match import LogEntry
from bot.services.matches.transitions import apply_entry
from bot.services.matches.unit_of_work import MatchUnitOfWork
from engine.core import features
from tests.support.service_harness import ServiceHarness


async def simulate_match(harness: ServiceHarness, rng: Random) -> list[MatchUnitOfWork]:
    """Play a new daily match at random to its end.

    Return an unsaved unit of work per submission.
    """
    match = await harness.services.match_repository.load_match(await harness.start_match())
    game, units_of_work = match.game, []
    while decisions := game.get_pending_decisions(state := match.history.state):
        seat, orders, events = decisions[0].seat, list[Any](), list[Any]()
        while not (orders and features.commits_draft(game, orders[-1])):
            orders.append(game.choose_random_order(game.get_view(state, seat), rng))
            new_events, state = game.execute_order(state, seat, orders[-1], match.random_source)
            events += new_events
        unit_of_work = MatchUnitOfWork(match)
        apply_entry(unit_of_work, LogEntry(seat, EntrySource.PLAYER, orders, events), state)
        units_of_work.append(unit_of_work)
        match = unit_of_work.match
    return units_of_work

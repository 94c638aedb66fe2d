"""Whole games between automatic players, each checked by replaying its stored events."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial, reduce
from random import Random
from typing import Any, NamedTuple

from bot.services.catalogue import get_initial_state
from bot.services.matches.modes.selection import select_mode
from bot.services.worker_process import prepare_spawn_context
from engine.core import features
from engine.core.game import AnyGame, Seat
from engine.core.random_source import SeededRandomSource

RANDOM_PLAYER = "random"
MAX_EVENT_COUNT = 100_000
# Random games take milliseconds, so they go to a worker in batches.
RANDOM_BATCH_SIZE = 50


class SelfplayResult(NamedTuple):
    finished: bool
    replayed: bool
    winner: str | None
    """The winning side's key."""
    log: str
    """The game's events, serialised."""


def play_games(
    game: AnyGame,
    pack_source: str,
    players: Mapping[str, str],
    game_count: int,
    seed: int,
    effort: int | None,
) -> Iterator[SelfplayResult]:
    """Play `game_count` games, each with its own seed, so the CPU count does not affect results."""
    initial_state = get_initial_state(game, pack_source)
    play_seed = partial(play_game, game, initial_state, players=dict(players), effort=effort)
    batch_size = RANDOM_BATCH_SIZE if set(players.values()) <= {RANDOM_PLAYER} else 1
    return map_in_parallel(
        play_seed, [f"{seed}/{number}" for number in range(game_count)], batch_size
    )


def map_in_parallel[Job, Result](
    function: Callable[[Job], Result], jobs: Sequence[Job], batch_size: int = 1
) -> Iterator[Result]:
    """Yield the result of `function` for each of `jobs`, in order."""
    worker_count = min(_count_cpus(), len(jobs) // batch_size)
    if worker_count < 2:
        yield from map(function, jobs)
        return
    pool = ProcessPoolExecutor(worker_count, prepare_spawn_context())
    try:
        yield from pool.map(function, jobs, chunksize=batch_size)
    finally:
        pool.shutdown(cancel_futures=True)


def _count_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_game(
    game: AnyGame,
    initial_state: Any,
    seed: str,
    players: Mapping[str, str],
    effort: int | None = None,
) -> SelfplayResult:
    """Play one game from `initial_state`. `players` maps each side to a level or "random"."""
    rng, random_source = Random(seed), SeededRandomSource(seed.encode())
    opening_events, state = game.start_game(initial_state, random_source)
    events, seat_histories = list(opening_events), dict[Seat, SeatHistory]()
    for seat, order in select_mode(game).choose_random_join_orders(rng):
        new_events, state = game.execute_order(state, seat, order, random_source)
        events += new_events
    while (decisions := game.get_pending_decisions(state)) and len(events) < MAX_EVENT_COUNT:
        seat = decisions[0].seat
        view = game.get_view(state, seat)
        player = players[game.get_side(state, seat) or game.sides[seat]]
        if player == RANDOM_PLAYER:
            orders = [game.choose_random_order(view, rng)]
        else:
            assert isinstance(game, features.HasComputerOpponent)
            view = seat_histories.setdefault(seat, SeatHistory(game)).attach_history(view, events)
            orders = game.choose_orders(view, player, str(rng.getrandbits(64)), effort)
        for order in orders:
            new_events, state = game.execute_order(state, seat, order, random_source)
            events += new_events
    log = game.events.encode_items(events)
    replayed_state = reduce(game.apply_event, game.events.decode_items(log), initial_state)
    outcome = game.get_outcome(state)
    winner = (
        game.get_side(state, outcome.winner) if outcome and outcome.winner is not None else None
    )
    return SelfplayResult(outcome is not None, replayed_state == state, winner, log)


class SeatHistory:
    """The events of a game that are visible to one seat."""

    def __init__(self, game: AnyGame) -> None:
        self._game, self._processed_count, self._visible_events = game, 0, list[Any]()

    def attach_history(self, view: Any, events: list[Any]) -> Any:
        if not isinstance(self._game, features.HasViewHistory):
            return view
        redacted_events = (
            self._game.redact_event(event, view) for event in events[self._processed_count :]
        )
        self._visible_events += [event for event in redacted_events if event is not None]
        self._processed_count = len(events)
        return self._game.attach_history(view, self._visible_events)

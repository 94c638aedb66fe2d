"""Plays random orders on a pack, and measures the CPU time of each kind of work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from itertools import islice
from random import Random
from time import process_time
from typing import Any

from bot.presentation.components import HOME_STEP, MAX_MENU_OPTIONS, SelectMenu
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.rendering.picture import Picture
from bot.services.catalogue import PackError, PackFile, get_initial_state, parse_pack
from bot.services.matches.modes.selection import select_mode
from bot.services.selfplay import SeatHistory
from engine.core import features
from engine.core.game import PUBLIC
from engine.core.random_source import SeededRandomSource

ORDER_COUNT = 120
MAX_GAME_COUNT = 20
CLICK_INTERVAL = 5
"""One position in this many is sampled as a click."""
PICTURE_INTERVAL, SEARCH_INTERVAL = 8, 2
"""One sampled click in this many is also rendered, or searched."""
MAX_COST_RATIO = 3
"""A cost over its allowance may be this multiple of the standard pack's, for a slow host."""


class Work(Enum):
    """A description, and the CPU seconds that are always allowed."""

    LOAD = "loading it", 0.05
    FIRST_PICTURE = "drawing its map", 0.5
    CLICK = "a click", 0.05
    PICTURE = "drawing a position", 0.1
    SEARCH = "the computer's turn", 0.15


Costs = Mapping[Work, float]
"""The CPU seconds of the slowest sample."""


def render_opening_board(file: PackFile) -> Picture:
    game, random_source = file.game, SeededRandomSource(b"")
    state = game.start_game(get_initial_state(game, file.source), random_source).state
    return PRESENTERS[game.key].render_board(game.get_view(state, PUBLIC))


def run_trial(file: PackFile) -> tuple[Picture, Costs]:
    """Return the opening board of `file`, and its costs."""
    game, costs = file.game, defaultdict[Work, float](float)

    @contextmanager
    def measure_cost(work: Work) -> Iterator[None]:
        start_time = process_time()
        yield
        costs[work] = max(costs[work], process_time() - start_time)

    parse_pack(game, file.source)  # The first call also builds the game's loader.
    with measure_cost(Work.LOAD):
        game.create_initial_state(parse_pack.function(game, file.source), frozenset())
    with measure_cost(Work.FIRST_PICTURE):
        board = render_opening_board(file)
    # The second level plans as the higher ones do, but does not simulate.
    levels = list(features.get_levels(game))[:2]
    samples = islice(_iter_positions(file), 0, ORDER_COUNT, CLICK_INTERVAL)
    for index, (view, events) in enumerate(samples):
        with measure_cost(Work.CLICK):
            view = SeatHistory(game).attach_history(view, events)
            panel = PRESENTERS[game.key].build_panel(view, HOME_STEP, can_undo=False)
        menus = (row for row in panel.rows if isinstance(row, SelectMenu))
        if any(len(menu.options) > MAX_MENU_OPTIONS for menu in menus):
            raise PackError(f"a menu would have over {MAX_MENU_OPTIONS} choices; list fewer")
        if index % PICTURE_INTERVAL == 0:
            with measure_cost(Work.PICTURE):
                panel.render()
        if isinstance(game, features.HasComputerOpponent) and index % SEARCH_INTERVAL == 0:
            with measure_cost(Work.SEARCH):
                game.choose_orders(view, levels[-1], str(index))
    return board, dict(costs)


def _iter_positions(file: PackFile) -> Iterator[tuple[Any, list[Any]]]:
    """Yield the awaited seat's view and the events so far, in one random game after another."""
    game, rng = file.game, Random(0)
    for number in range(MAX_GAME_COUNT):
        random_source = SeededRandomSource(bytes([number]))
        opening, state = game.start_game(get_initial_state(game, file.source), random_source)
        events = list(opening)
        for seat, order in select_mode(game).choose_random_join_orders(rng):
            new_events, state = game.execute_order(state, seat, order, random_source)
            events += new_events
        while decisions := game.get_pending_decisions(state):
            view = game.get_view(state, decisions[0].seat)
            yield view, events
            order = game.choose_random_order(view, rng)
            new_events, state = game.execute_order(state, decisions[0].seat, order, random_source)
            events += new_events


def find_cost_errors(costs: Costs, standard_costs: Costs) -> Iterator[str]:
    for work, seconds in costs.items():
        description, allowance = work.value
        if seconds > (limit := max(allowance, MAX_COST_RATIO * standard_costs.get(work, 0))):
            yield (
                f"{description} takes {seconds * 1000:,.0f} ms, and the limit is "
                f"{limit * 1000:,.0f} ms; use fewer links, units or map lines"
            )

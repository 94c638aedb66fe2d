"""Random games of both scenarios, with every option."""

from functools import reduce
from random import Random

import pytest

from engine.core.random_source import SeededRandomSource
from engine.games.afrika import events as e
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.options import CounterattackRule, LengthRule, ScenarioKey
from tests.support.afrika.positions import (
    PACK,
    RACE,
)

OPTION_SETS = [
    (
        scenario,
        length,
        list(CounterattackRule)[index % 4],
        *[(), ("interactive", "malta")][index % 2],
    )
    for scenario in ScenarioKey
    for index, length in enumerate(LengthRule)
]


def play_random_game(options, seed):
    """Return the initial state, events, final state, and what the waiting side had to answer."""
    rng, random_source = Random(seed), SeededRandomSource(seed.encode())
    initial_state = AFRIKA.create_initial_state(PACK, frozenset(options))
    (events, state), unadvised = AFRIKA.start_game(initial_state, random_source), []
    while decisions := AFRIKA.get_pending_decisions(state):
        view = AFRIKA.get_view(state, decisions[0].seat)
        advice = AFRIKA.get_adjutant_advice(view, ())
        if advice is None and view.side is not state.active_side:
            unadvised.append(view.decision_type)
        order = advice.order if advice else AFRIKA.choose_random_order(view, rng)
        new_events, state = AFRIKA.execute_order(state, decisions[0].seat, order, random_source)
        events = [*events, *new_events]
    return initial_state, events, state, unadvised


@pytest.mark.parametrize("options", OPTION_SETS, ids="+".join)
def test_random_game_finishes_and_replays(options):
    initial_state, events, state, _ = play_random_game(options, "+".join(options))
    stored = AFRIKA.events.decode_items(AFRIKA.events.encode_items(events))
    assert reduce(AFRIKA.apply_event, stored, initial_state) == state
    assert state.outcome.level in (*AFRIKA.victory_levels, "draw")


def test_turn_is_one_sitting_with_the_default_options():
    _, events, _, unadvised = play_random_game((RACE,), "sitting")
    assert any(isinstance(event, e.Fought) for event in events)
    assert unadvised == []


def test_every_option_is_played():
    assert {option for options in OPTION_SETS for option in options} == set(AFRIKA.options)


def test_option_that_adds_sittings_says_so():
    assert {key for key, it in AFRIKA.options.items() if "Adds sittings" in it.description} == {
        *list(CounterattackRule)[1:],
        "interactive",
        "length-by-extension",
    }

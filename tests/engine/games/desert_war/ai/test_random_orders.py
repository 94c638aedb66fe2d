from collections import Counter
from typing import get_args

from engine.games.desert_war import events as e
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Order
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.units import Side
from tests.support.desert_war import subject
from tests.support.playthroughs import iter_order_records


def test_random_play_covers_every_order_type_and_elimination_cause():
    steps = list(iter_order_records(subject))
    events = [event for sample in steps for event in sample.transition.events]
    assert {type(sample.order) for sample in steps} == set(get_args(Order))
    assert {
        elimination.cause for elimination in events if type(elimination) is e.Eliminated
    } == set(get_args(e.EliminationCause))


def test_random_turns_average_more_than_three_moves():
    order_counts = Counter(type(sample.order).__name__ for sample in iter_order_records(subject))
    assert order_counts["Move"] > 3 * order_counts["EndTurn"]


def test_no_hex_is_ever_shared_or_overstacked():
    for sample in iter_order_records(subject):
        axis, allied = map(sample.transition.state.get_stacks, Side)
        assert not axis.keys() & allied.keys()
        for stack in (axis | allied).values():
            assert sum(unit.is_formation for unit in stack) <= STACKING_LIMIT


def test_adjutant_advice_is_legal_for_every_defender_decision():
    defender_steps = [
        sample
        for sample in iter_order_records(subject)
        if sample.seat != sample.state.active_side.seat
    ]
    assert len(defender_steps) > 10
    for public_state, seat, _, _, random_source in defender_steps:
        advice = DESERT_WAR.get_adjutant_advice(DESERT_WAR.get_view(public_state, seat), ())
        assert DESERT_WAR.execute_order(public_state, seat, advice.order, random_source).events

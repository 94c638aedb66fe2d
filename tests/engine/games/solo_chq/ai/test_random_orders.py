from random import Random
from typing import get_args

from engine.games.solo_chq.events import Event
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.orders import Order
from engine.games.solo_chq.value_types import PLAYER_SEAT
from tests.support.playthroughs import MAX_ORDER_COUNT, get_playthroughs, iter_order_records
from tests.support.solo_chq import subject
from tests.support.solo_chq.positions import BattleDriver


class AlwaysOneRandomSource:
    def draw_index(self, stream, counter, option_count):
        return 0


def test_both_sides_win_some_random_battles():
    assert {
        playthrough.final_state.public_state.outcome.winner
        for playthrough in get_playthroughs(subject)
    } >= {0, 1}


def test_playthroughs_cover_every_order_and_event_type():
    assert {type(record.order) for record in iter_order_records(subject)} == set(get_args(Order))
    transitions = [playthrough.opening for playthrough in get_playthroughs(subject)] + [
        order_record.transition for order_record in iter_order_records(subject)
    ]
    assert {type(event) for transition in transitions for event in transition.events} == set(
        get_args(Event)
    )


def test_a_battle_ends_even_if_every_die_is_a_one():
    state, rng = BattleDriver().state, Random(0)
    for _ in range(MAX_ORDER_COUNT):
        if SOLO_CHQ.get_pending_decisions(state):
            order = SOLO_CHQ.choose_random_order(SOLO_CHQ.get_view(state, PLAYER_SEAT), rng)
            state = SOLO_CHQ.execute_order(state, PLAYER_SEAT, order, AlwaysOneRandomSource()).state
    assert SOLO_CHQ.get_outcome(state)

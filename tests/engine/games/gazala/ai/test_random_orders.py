from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from engine.core.errors import UserError
from engine.core.random_source import SeededRandomSource
from engine.games.gazala import orders as o
from engine.games.gazala.game import GAZALA
from engine.games.gazala.state import Phase
from tests.support.gazala.positions import ALLIED, AXIS, GazalaHarness
from tests.support.gazala.subject import choose_plausible_order


def assert_map_invariants(public_state):
    placements = [
        (public_state.get_side(seat), force.at)
        for seat, force in public_state.position.forces.items()
        if force.at
    ]
    assert max(Counter(placements).values(), default=1) == 1
    if public_state.phase in (Phase.ORDERS, Phase.CLOSING):
        assert all(public_state.position.held[zone] is side for side, zone in placements)


def play_with_arbitrary_orders(seed):
    """Play a random campaign in which any seat may also try any order, join late or retire."""
    game, rng = GazalaHarness(), Random(seed)
    game.dice = SeededRandomSource(bytes([seed % 256]))
    for seat in range(seed % 2, rng.choice([2, 4, 10]) + seed % 2):
        game.add_player((AXIS, ALLIED)[seat % 2], seat=seat)
    for _ in range(3000):
        if game.public_state.outcome:
            break
        seat = rng.choice(list(game.pending_decisions))
        game.execute_orders(seat, GAZALA.choose_random_order(game.get_view(seat), rng))
        random_seat = rng.randint(0, len(game.public_state.participants))
        should_retire = game.public_state.turn and rng.random() < 0.01
        with suppress(UserError):
            game.execute_orders(
                random_seat,
                o.Retire()
                if should_retire
                else choose_plausible_order(game.get_view(random_seat), rng),
            )
        assert_map_invariants(game.public_state)
        assert not any(
            game.public_state.participants[pending_seat].retired
            for pending_seat in game.pending_decisions
        )
    return game


@pytest.mark.parametrize("seed", range(10))
def test_campaign_finishes_and_keeps_map_invariants_under_arbitrary_orders(seed):
    assert play_with_arbitrary_orders(seed).public_state.outcome

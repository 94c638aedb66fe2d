"""The arrays that the network reads must agree with the rules."""

from functools import cache
from random import Random

import numpy as np
import pytest

from engine.games.rommels_war.ai.marshal import encoding
from engine.games.rommels_war.ai.marshal.features import compute_features
from engine.games.rommels_war.ai.marshal.topology import get_topology
from engine.games.rommels_war.game import ROMMELS_WAR as GAME
from engine.games.rommels_war.orders import EndTurn
from engine.games.rommels_war.rules import routes, supply, victory
from tests.support.rommels_war.positions import AXIS, start_new_game


@cache
def get_turn_ends():
    """Return the states before and after each End turn of a few random games."""
    pairs, rng = [], Random(1)
    for seed in range(8):
        game = start_new_game(seed=seed)
        while decisions := game.public_state.pending_decisions:
            before, seat = game.state, decisions[0].seat
            order = GAME.choose_random_order(GAME.get_view(before, seat), rng)
            game.submit_order(order, seat)
            if isinstance(order, EndTurn):
                pairs.append((before, game.state))
    return pairs


def test_topology_matches_routes_and_supply():
    for state, _ in get_turn_ends()[::4]:
        public_state, side = state.public_state, state.public_state.mover
        board, enemy = public_state.board, public_state.occupied[side.enemy]
        names = np.array(list(board.locations))
        topology = get_topology(board, side, np.isin(names, list(enemy))[:, None])
        line = supply.get_land_line(public_state, side)
        assert set(names[topology.land_line[:, 0]]) == line
        assert set(names[topology.supply[:, 0]]) == line | supply.compute_port_supply(
            board, side, enemy
        )
        for index, name in enumerate(board.locations):
            changed_line = supply.compute_land_line(board, side, enemy ^ {name})
            assert set(names[topology.dependence[:, index, 0]]) == line ^ changed_line
            for speed, reach in ((1, topology.slow_reach), (2, topology.fast_reach)):
                expected = routes.find_land_routes(board, name, speed, routes.ROAD_BONUS, enemy)
                assert set(names[reach[index, :, 0]]) == set(expected)


def test_final_value_matches_the_victory_rules():
    results = set()
    for state, next_state in get_turn_ends():
        side, context = state.public_state.mover, encoding.encode_context(state)
        if encoding.count_turns_left(state) > 3:
            continue
        features = compute_features(
            state.public_state.board, side, encoding.encode_position(state)[None], context[None]
        )
        winner, level = victory.get_projected_result(next_state.public_state)
        assert round(features.final_value[0]) == (winner is side)
        results.add((winner is AXIS, level))
    assert len(results) >= 3


def test_opening_blocks_are_not_encoded_as_arrivals():
    game = start_new_game(seed=1)
    seat = game.public_state.pending_decisions[0].seat
    game.submit_order(GAME.choose_random_order(GAME.get_view(game.state, seat), Random(1)), seat)
    position, context = encoding.encode_previous_turn_end(game.state)
    assert position[:, :, encoding.SIZE].sum(axis=1).tolist() == [4, 4]
    assert context[encoding.NEXT_ARRIVALS].tolist() == [2, 0]


def test_a_turn_start_encodes_as_the_previous_turn_end():
    for state, next_state in get_turn_ends():
        if next_state.public_state.outcome:
            continue
        position, context = encoding.encode_previous_turn_end(next_state)
        assert position[1] == pytest.approx(encoding.encode_position(state)[1])
        # The decks differ by the card that has been drawn.
        expected_context = encoding.encode_context(state)
        assert context[: encoding.MEAN_CARDS.start] == pytest.approx(
            expected_context[: encoding.MEAN_CARDS.start]
        )
        if not supply.list_unsupplied_locations(state.public_state, state.public_state.mover):
            assert position[0] == pytest.approx(encoding.encode_position(state)[0])

from collections import Counter
from random import Random

from engine.games.rommels_war.ai.simulation import simulate_orders
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.intel.knowledge import build_intel
from engine.games.rommels_war.intel.sampling import sample_state
from engine.games.rommels_war.orders import Attack
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game


def start_turn_one(*options):
    game = start_new_game(*options)
    game.submit_order(ROMMELS_WAR.choose_random_order(game.get_side_view(ALLIED), Random(0)))
    return game


def sample_states(game, view, sample_count):
    intel = build_intel(ROMMELS_WAR.attach_history(view, game.get_visible_events(AXIS)))
    return [sample_state(intel, Random(seed)) for seed in range(sample_count)]


def test_solitaire_samples_have_the_visible_enemy_army_and_its_real_pool():
    game = start_turn_one("solitaire")
    expected_pool = Counter(block.face for block in game.state.reserves[ALLIED].pool)
    for state in sample_states(game, game.get_side_view(AXIS), 3):
        assert state.armies == game.state.armies
        assert Counter(block.face for block in state.reserves[ALLIED].pool) == expected_pool


def test_full_view_of_another_match_is_sampled_without_the_enemy_army():
    game = start_turn_one()
    view = game.get_side_view(AXIS)
    full_view = ROMMELS_WAR.get_full_view(game.state, view.seat)
    assert sample_states(game, full_view, 3) == sample_states(game, view, 3)


def test_simulated_solitaire_attack_rolls_the_die():
    game = build_position(
        axis={"gazala": "inf4"}, allied={"el-adem": "inf2"}, options=["solitaire"]
    )
    game.enter_battle("gazala", "el-adem")
    order = Attack("el-adem", game.get_ids("inf4"))
    reserve = start_turn_one().state.reserves[AXIS]
    losses = set()
    for seed in range(40):
        pool = tuple(Random(seed).sample(reserve.pool, len(reserve.pool)))
        reserves = {**game.state.reserves, AXIS: reserve._replace(pool=pool)}
        state = simulate_orders(game.state._replace(reserves=reserves), [order])
        losses.add(tuple(len(state.public_state.losses[side]) for side in (AXIS, ALLIED)))
    assert losses == {(0, 1), (1, 0), (0, 0)}

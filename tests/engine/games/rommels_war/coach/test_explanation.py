"""The sentence on why, for forecasts whose states are played by hand."""

from engine.games.rommels_war import orders as o
from engine.games.rommels_war.ai.analysis import Forecast
from engine.games.rommels_war.ai.simulation import simulate_orders
from engine.games.rommels_war.coach.explanation import (
    FOLLOW_UP_TEXT,
    POSITIONAL_TEXT,
    explain_difference,
)
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position

END = o.EndTurn()


def build_forecast(game, orders, *continuations):
    """Return `orders` with one state for each continuation: the orders that follow, by battle."""
    states = []
    for continuation in continuations:
        state = simulate_orders(game.state, orders)
        for order in continuation:
            state = simulate_orders(state, [order])
        states.append(state)
    return Forecast(tuple(orders), 0.5, tuple(states))


def build_move(game, side, blocks, destination):
    return o.Move(game.get_ids(blocks, side), destination)


def build_attack(game, side, blocks, via, location):
    ids = game.get_ids(blocks, side)
    return [o.Move(ids, location, via), o.Attack(location, ids)]


def explain_orders(game, played, best):
    return explain_difference(game.get_side_view(game.public_state.mover), played, best)


def test_fallen_base_is_counted_exactly():
    game = build_position({"el-agheila": "panzer5 tank4"}, {"benghazi": "tank4"}, turn=4)
    capture = build_attack(game, ALLIED, "tank4", "agedabia", "el-agheila")
    orders = [build_move(game, AXIS, "panzer5 tank4", "mechili"), END]
    played = build_forecast(game, orders, capture, capture, [END])
    assert explain_orders(game, played, build_forecast(game, [END], [END], [END], [END])) == (
        "After your order, your base at El Agheila falls in 2 of 3 simulations; after the better "
        "one, in none."
    )


def test_missed_capture_of_the_base_is_credited_to_the_better_order():
    game = build_position({"el-alamein": "panzer5"}, {"tobruk": "inf3"}, turn=4)
    best = build_forecast(game, build_attack(game, AXIS, "panzer5", "el-alamein", "alexandria"), [])
    text = explain_orders(game, build_forecast(game, [END], [END]), best)
    assert text.startswith("After the better order, you take Alexandria and win at once in")


def test_lost_port_is_named():
    game = build_position({"gazala": "inf3"}, {"tobruk": "inf4"}, side=ALLIED, turn=4)
    orders = [build_move(game, ALLIED, "inf4", "bardia"), END]
    played = build_forecast(game, orders, [build_move(game, AXIS, "inf3", "tobruk"), END])
    assert "the enemy takes Tobruk" in explain_orders(
        game, played, build_forecast(game, [END], [END])
    )


def test_surrounded_port_is_named():
    axis = {"gazala": "inf3", "el-adem": "inf2 inf4"}
    game = build_position(axis, {"tobruk": "inf4", "salum": "inf3"}, side=ALLIED, turn=4)
    played = build_forecast(game, [END], [build_move(game, AXIS, "inf2", "bardia"), END])
    best = build_forecast(game, [build_move(game, ALLIED, "inf3", "bardia"), END], [END])
    assert "Tobruk ends up surrounded" in explain_orders(game, played, best)


def test_cut_names_the_location_unless_the_better_order_is_cut_off_elsewhere():
    game = build_position({"el-agheila": "inf3 inf4"}, {"mechili": "inf2"}, turn=4)
    cut = [build_move(game, ALLIED, "inf2", "agedabia"), END]
    played, elsewhere = (
        build_forecast(game, [build_move(game, AXIS, "inf3 inf4", destination), END], cut)
        for destination in ("derna", "benghazi")
    )
    safe = build_forecast(game, [END], cut)
    assert "your force at Derna is cut off" in explain_orders(game, played, safe)
    assert explain_orders(game, played, elsewhere) == POSITIONAL_TEXT


def test_blocks_left_out_of_supply_are_named():
    game = build_position(
        {"derna": "inf3 inf4", "el-agheila": "panzer5"}, {"agedabia": "inf2"}, turn=4
    )
    relief = build_attack(game, AXIS, "panzer5", "el-agheila", "agedabia")
    played, best = build_forecast(game, [END], [END]), build_forecast(game, relief, [END, END])
    text = explain_orders(game, played, best)
    assert "your force at Derna is lost, out of supply" in text
    assert text.endswith(FOLLOW_UP_TEXT)


def test_loss_that_the_better_order_sometimes_shares_is_counted_for_both():
    game = build_position(
        {"derna": "inf3 inf4", "el-agheila": "panzer5"}, {"agedabia": "inf2"}, turn=4
    )
    relief = build_attack(game, AXIS, "panzer5", "el-agheila", "agedabia")
    played = build_forecast(game, [END], [END], [END])
    best = build_forecast(game, relief, [END, END])
    best = best._replace(states=(*best.states, played.states[0]))
    assert (
        "Your order loses Infantry 4 and Infantry 3 in all 2 simulations; the better one, one or "
        "more in 1."
    ) in explain_orders(game, played, best)


def test_missed_cut_is_named():
    game = build_position({"derna": "inf3 inf4"}, {"mechili": "inf2"}, side=ALLIED, turn=4)
    best = build_forecast(game, [build_move(game, ALLIED, "inf2", "agedabia"), END], [END])
    text = explain_orders(game, build_forecast(game, [END], [END]), best)
    assert text.startswith("After the better order, the enemy force at Derna is cut off and lost")


def test_failed_attack_is_named_but_a_recaptured_location_is_not_one():
    game = build_position({"gazala": "inf2 inf4"}, {"el-adem": "inf3", "tobruk": "tank5"}, turn=4)
    best = build_forecast(game, [END], [END])
    failure = build_forecast(game, build_attack(game, AXIS, "inf2", "gazala", "el-adem"), [END] * 2)
    assert explain_orders(game, failure, best).startswith(
        "After your order, the attack fails to take El"
    )
    counterattack = [END, *build_attack(game, ALLIED, "tank5", "tobruk", "el-adem"), END]
    success = build_attack(game, AXIS, "inf4", "gazala", "el-adem")
    text = explain_orders(game, build_forecast(game, success, counterattack), best)
    assert "the enemy drives you out of El Adem" in text


def test_blocks_that_only_the_played_order_loses_are_named():
    game = build_position({"gazala": "inf2", "derna": "inf4"}, {"el-adem": "tank5"}, turn=4)
    failure = build_attack(game, AXIS, "inf2", "gazala", "el-adem")
    played = build_forecast(game, failure, [END] * 2, [END] * 2)
    assert explain_orders(game, played, build_forecast(game, [END], [END], [END])) == (
        "After your order, the attack fails to take El Adem in all 2 simulations. Your order "
        "loses Infantry 2 in all 2 simulations; the better one, in none."
    )


def test_lost_block_is_not_named_if_the_better_order_loses_another():
    game = build_position({"gazala": "inf2 inf4"}, {"el-adem": "tank5"}, turn=4)
    played, best = (
        build_forecast(game, build_attack(game, AXIS, block, "gazala", "el-adem"), [END] * 2)
        for block in ("inf4", "inf2")
    )
    assert explain_orders(game, played, best) == POSITIONAL_TEXT


def test_block_that_both_orders_lose_is_not_named():
    game = build_position({"derna": "inf3", "gazala": "inf2"}, {"agedabia": "inf2"}, turn=4)
    played = build_forecast(game, [END], [END])
    survivor_state = build_position({"gazala": "inf2"}, {"agedabia": "inf2"}).state
    losses = {AXIS: (game.get_side_view(AXIS).army.get_blocks_at("derna")[0].face,), ALLIED: ()}
    state = survivor_state._replace(
        public_state=survivor_state.public_state._replace(losses=losses)
    )
    text = explain_orders(game, played, played._replace(states=(state,)))
    assert text.endswith(
        "Your order loses Infantry 2 in all 1 simulations; the better one, in none."
    )

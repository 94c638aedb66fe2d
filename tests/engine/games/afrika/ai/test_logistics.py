from random import Random

import pytest

from engine.core.sides import Side
from engine.games.afrika import orders as o
from engine.games.afrika.ai.logistics import plan_logistics
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.rules.supply import compute_supply_plan
from tests.support.afrika.positions import RACE, build_position, resolve_location, start_scenario


def list_unfed_ids(game):
    return compute_supply_plan(game.state, game.state.active_side).unfed_ids


def accept_proposal(game):
    orders = plan_logistics(game.view)
    game.execute_orders(*orders)
    return orders


def test_a_point_is_shipped_and_then_trucked_to_units_out_of_range():
    game = build_position({"Tripoli": "1SP", "Sidi Barrani": "sirte"})
    assert list_unfed_ids(game) == ("sirte",)
    orders = accept_proposal(game)
    assert orders[0] == o.Ship(resolve_location("Tripoli"), resolve_location("Bardia"), 1)
    assert list_unfed_ids(game) == ()


def test_a_point_in_use_is_moved_to_where_it_feeds_both_stacks():
    game = build_position({"Gazala": "sirte 1SP", "Sidi Barrani": "cirene"})
    assert list_unfed_ids(game) == ("cirene",)
    accept_proposal(game)
    assert list_unfed_ids(game) == ()


def test_a_single_point_feeds_the_larger_of_two_distant_stacks():
    game = build_position({"Tripoli": "1SP", "Agedabia": "maletti", "Bardia": "sirte cirene"})
    accept_proposal(game)
    assert list_unfed_ids(game) == ("maletti",)


def test_everyone_within_reach_is_fed():
    game = build_position({"Tripoli": "4SP", "Derna": "pavia", 3414: "flak", "Siwa": "recam"})
    assert {type(order) for order in accept_proposal(game)} == {o.Ship, o.Truck}
    assert list_unfed_ids(game) == ("recam",)
    assert plan_logistics(game.view) == []


def test_a_besieged_port_is_fed_by_sea():
    game = build_position(
        {"Tripoli": "1SP", "Tobruk": "sirte"}, {3306: "guards", 3407: "kdg", 3507: "polish"}
    )
    assert accept_proposal(game) == [
        o.Ship(resolve_location("Tripoli"), resolve_location("Tobruk"), 1)
    ]


def test_no_supply_is_sent_to_a_unit_from_which_the_player_withholds_it():
    game = build_position({"Tripoli": "1SP", "Sidi Barrani": "sirte"}, turn=7)
    game.execute_orders(o.PlanSupply(unfed=("sirte",)))
    assert plan_logistics(game.view) == []


def test_surplus_goes_forward_to_a_guarded_hex_and_not_to_an_exposed_port():
    game = build_position(
        {"Bardia": "maletti"},
        {"Alexandria": "9SP", "Fuka": "4-armoured guards"},
        side="allied",
    )
    game.execute_orders(o.Move(("4-armoured", "guards"), resolve_location("5211")))
    accept_proposal(game)
    dumps = game.state.get_dumps(Side.ALLIED)
    assert dumps[5211] >= 2
    assert dumps.get(resolve_location("Matruh"), 0) <= 1


def test_nothing_is_proposed_outside_the_movement_phase_or_to_the_waiting_side():
    game = start_scenario()
    assert plan_logistics(AFRIKA.get_view(game.state, Side.ALLIED.seat)) == []
    assert plan_logistics(game.execute_orders(o.EndPhase()).view) == []


@pytest.mark.parametrize("options", [(), (RACE,)])
def test_in_random_positions_a_proposal_is_legal_and_never_feeds_less(options):
    game, rng, proposal_count = start_scenario(*options), Random(1), 0

    def count_unfed_demand():
        return sum(game.state.scenario.units[it].supply_demand for it in list_unfed_ids(game))

    while game.decision:
        order = AFRIKA.choose_random_order(game.view, rng)
        if game.decision[1] == "move" and isinstance(order, o.EndPhase):
            previous_demand = count_unfed_demand()
            orders = accept_proposal(game)
            assert not any(map(AFRIKA.commits_draft, orders))
            assert count_unfed_demand() <= previous_demand
            proposal_count += bool(orders)
        game.execute_orders(order)
    assert proposal_count

"""Feeding, attrition, boxes, trucks and shipping."""

import pytest

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.board import MP, TRIPOLI
from engine.games.afrika.rules import (
    movement,
    odds,
    supply,
    transport,
    zones,
)
from tests.support.afrika.positions import (
    build_position,
    resolve_location,
)

SEVEN_DIVISIONS = {3314: "pavia sirte cirene trento", 3315: "brescia savona bologna"}


def get_plan(game):
    return supply.compute_supply_plan(game.state, game.state.active_side)


@pytest.mark.parametrize(("extra_unit", "expected_cost"), [("", 1), ("maletti", 2)])
def test_one_point_feeds_fourteen_and_divisions_count_double(extra_unit, expected_cost):
    game = build_position({**SEVEN_DIVISIONS, 3316: f"5SP tobruk-garrison {extra_unit}"})
    assert (get_plan(game).cost, get_plan(game).unfed_ids) == (expected_cost, ())
    assert game.pass_turns(1).state.get_dumps(Side.AXIS) == {3316: 5 - expected_cost}


def test_shortage_is_distinguished_from_distance():
    plan = get_plan(build_position({**SEVEN_DIVISIONS, 3316: "1SP maletti", 1010: "flak"}))
    assert (plan.unfed_ids, plan.out_of_range_ids) == (("flak", "bologna"), ("flak",))


def test_plan_spends_one_point_where_one_dump_reaches_everyone():
    plan = get_plan(build_position({3310: "flak 4SP", 3313: "1SP", 3316: "recam 4SP"}))
    assert plan.feedings == (e.Feeding(3313, ("flak", "recam")),)


def test_units_in_tripoli_are_free():
    plan = get_plan(build_position({"Tripoli": "pavia 1SP"}))
    assert (plan.cost, plan.free_ids) == (0, ("pavia",))


@pytest.mark.parametrize(("turn", "expected"), [(6, ("flak", "recam")), (7, ("recam",))])
def test_axis_range_grows_from_three_points_to_five(turn, expected):
    game = build_position({3310: "1SP", 3313: "8-mg", 3315: "flak", 3316: "recam"}, turn=turn)
    assert get_plan(game).unfed_ids == expected


@pytest.mark.parametrize(("guard", "expected"), [("", ("flak",)), ("8-mg", ())])
def test_enemy_zone_blocks_traces_and_trucks_unless_occupied(guard, expected):
    game = build_position({3311: "1SP", 3313: guard, 3314: "flak"}, {3413: "guards"})
    assert get_plan(game).unfed_ids == expected
    assert (3313 in transport.compute_truck_reach(game.state, 3311).costs) == bool(guard)


def test_unfed_unit_loses_a_step_and_most_of_its_factors():
    game = build_position({3314: "104-rifle"}).pass_turns(2)
    state, unit = game.state, "104-rifle"
    assert (odds.get_attack(state, unit), odds.get_defence(state, unit)) == (0.5, 1.5)
    assert movement.get_remaining_movement(state, (unit,)) == 5 * MP
    assert zones.get_zones(state, Side.AXIS) == set()
    assert game.pass_turns(1).state.steps[unit] == 0


def test_instructions_withhold_supply_and_spare_dumps():
    game = build_position({3314: "flak recam 1SP", 3315: "5SP"})
    game.execute_orders(o.PlanSupply(unfed=("recam",), spared_dumps=(3315,)))
    assert get_plan(game).feedings == (e.Feeding(3314, ("flak",)),)


@pytest.mark.parametrize(("stock", "expected_steps"), [("2SP", 2), ("1SP", 1)])
def test_box_costs_a_point_that_feeds_nobody(stock, expected_steps):
    game = build_position({3314: "flak", 3315: stock}).execute_orders(
        o.PlanSupply((3314,)), o.EndTurn()
    )
    assert (game.state.boxes, game.state.dumps.get(3315)) == ({3314: "axis"}, None)
    assert game.state.steps["flak"] == expected_steps


def test_box_needs_a_supplied_unmoved_unit_outside_forts_and_zones_and_a_point_in_range():
    axis = {3314: "flak", 3010: "recam!", "Tobruk": "sirte 2SP", 2010: "8-mg", 2510: "pavia"}
    game = build_position(axis, {3315: "guards"}).execute_orders(o.Move(("8-mg",), 2011))
    assert supply.list_box_sites(game.state) == [2510]
    with pytest.raises(IllegalOrderError, match="in range"):
        game.execute_orders(o.PlanSupply((2510,)))


def test_abandoned_box_vanishes():
    game = build_position({3314: "flak box"}).execute_orders(o.Move(("flak",), 3315), o.EndPhase())
    assert game.state.boxes == {}


@pytest.mark.parametrize(("points", "distance"), [(1, 10), (2, 5), (10, 1)])
def test_truck_point_is_shared_in_proportion(points, distance):
    game = build_position({4010: "10SP"})
    game.update_state(turn_log=game.state.turn_log._replace(trucks=10 * MP))
    with pytest.raises(IllegalOrderError):
        game.execute_orders(o.Truck(4010, 4011 + distance, points))
    game.execute_orders(o.Truck(4010, 4010 + distance, points))
    assert (game.state.dumps[4010 + distance].points, game.state.turn_log.trucks) == (points, 0)


def test_trucks_and_ships_work_only_in_the_movement_phase():
    game = build_position({"Tobruk": "2SP"}, phase="exploitation")
    for order in (o.Truck(3406, 3407, 1), o.Ship(3406, 4209, 1)):
        with pytest.raises(IllegalOrderError, match="cannot be done now"):
            game.execute_orders(order)


def test_axis_ships_three_loads_each_turn_within_port_capacities():
    game = build_position({"Tripoli": "pavia 9SP"})
    benghazi, tobruk, bardia = map(resolve_location, ["Benghazi", "Tobruk", "Bardia"])
    assert transport.list_ship_destinations(game.state, TRIPOLI) == {
        benghazi: 2,
        tobruk: 2,
        bardia: 1,
    }
    game.execute_orders(o.Ship(TRIPOLI, benghazi, 1, ("pavia",)))
    assert movement.get_remaining_movement(game.state, ("pavia",)) == 4 * MP
    with pytest.raises(IllegalOrderError, match="1 more arrival"):
        game.execute_orders(o.Ship(TRIPOLI, tobruk, 2))
    game.execute_orders(o.Ship(benghazi, tobruk, 1))
    assert transport.list_ship_destinations(game.state, TRIPOLI) == {}
    assert game.pass_turns(2).state.turn_log.shipping == 3


def test_british_shipping_is_unlimited_and_skips_a_port_taken_this_turn():
    game = build_position({}, {"Sollum": "kdg 1SP", "Alexandria": "5SP"}, side="allied")
    alexandria, matruh, bardia = map(resolve_location, ["Alexandria", "Matruh", "Bardia"])
    game.execute_orders(o.Move(("kdg",), bardia))
    assert transport.list_ship_destinations(game.state, matruh) == {alexandria: None}
    game.pass_turns(2)
    assert transport.list_ship_destinations(game.state, alexandria) == {bardia: 1, matruh: 1}


def test_unit_that_is_fed_again_regains_its_zone():
    game = build_position({3314: "flak*! 1SP"}).pass_turns(1)
    assert (game.state.steps["flak"], len(zones.get_zones(game.state, Side.AXIS))) == (1, 6)


def test_truck_legs_share_one_allowance():
    game = build_position({4010: "1SP"}).execute_orders(
        o.Truck(4010, 4020, 1), o.Truck(4020, 4010, 1)
    )
    with pytest.raises(IllegalOrderError, match="0 MP more"):
        game.execute_orders(o.Truck(4010, 4011, 1))


def test_trucks_unload_in_no_enemy_place_or_dump():
    game = build_position({"Fort Capuzzo": "1SP"}, {4211: "1SP"})
    costs = transport.compute_truck_reach(game.state, resolve_location("Fort Capuzzo")).costs
    assert {resolve_location("Sollum"), 4410, 4211}.intersection(costs) == {4410}


def test_unoccupied_dump_in_an_enemy_zone_feeds_nobody():
    assert get_plan(build_position({3314: "1SP", 3313: "flak"}, {3315: "guards"})).unfed_ids == (
        "flak",
    )


def test_port_closes_when_an_enemy_retreats_into_it():
    game = build_position({3409: "i-5-panzer", "Tripoli": "1SP"}, {3407: "guards kdg"})
    game.execute_orders(
        o.Overrun(3407, ("i-5-panzer",), 3408), o.Retreat(3406), o.Advance(), roll=9
    )
    assert 3406 not in transport.list_ship_destinations(game.state, TRIPOLI)

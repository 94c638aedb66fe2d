"""Arrivals, replacements and Malta."""

import pytest

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.board import TRIPOLI
from engine.games.afrika.rules import (
    reinforcements,
)
from tests.support.afrika.positions import (
    RACE,
    build_position,
    resolve_location,
    start_scenario,
)


def test_axis_gains_three_points_each_turn_and_no_malta_by_default():
    game = start_scenario().pass_turns(4)
    assert game.state.dumps[TRIPOLI].points == 9
    with pytest.raises(IllegalOrderError, match="Malta option"):
        game.execute_orders(o.RaidMalta(1))


@pytest.mark.parametrize(
    ("air", "points", "has_half"), [(1, 0, True), (2, 1, False), (3, 1, True), (4, 2, False)]
)
def test_each_air_point_against_malta_yields_half_a_point(air, points, has_half):
    state = start_scenario(RACE, "malta").execute_orders(o.RaidMalta(air)).state
    assert (state.dumps[TRIPOLI].points - 3, state.has_half_point) == (points, has_half)
    assert state.air["axis"] == 4 - air


def test_half_point_is_held_until_another_completes_it():
    game = start_scenario(RACE, "malta").execute_orders(o.RaidMalta(3))
    assert game.state.dumps[TRIPOLI].points == 4
    assert game.pass_turns(2).execute_orders(o.RaidMalta(3)).state.dumps[TRIPOLI].points == 4 + 5


def test_reinforcements_arrive_at_the_base_on_schedule():
    game = start_scenario(RACE)
    assert (game.state.positions["33-recon"], "i-8-panzer" in game.state.positions) == (
        TRIPOLI,
        False,
    )
    assert game.pass_turns(2).state.positions["i-8-panzer"] == TRIPOLI
    assert game.state.positions["18-australian"] == resolve_location("Alexandria")


def test_reinforcements_and_supply_wait_while_the_enemy_holds_the_base():
    game, alexandria = start_scenario(RACE), resolve_location("Alexandria")
    control = game.state.control
    game.update_state(control={**control, alexandria: Side.AXIS}).pass_turns(1)
    assert game.list_events(e.BaseBlocked) == [e.BaseBlocked(Side.ALLIED, ("18-australian",))]
    assert "18-australian" in game.update_state(control=control).pass_turns(2).state.positions


def test_brigade_comes_early_one_step_down_and_only_once():
    game = start_scenario().pass_turns(1)
    assert len(reinforcements.list_call_up_options(game.state)) == 7
    assert game.execute_orders(o.CallUp("5-indian")).pass_turns(4).state.steps["5-indian"] == 1


def test_replacement_rates_are_fixed_and_steps_are_not_saved():
    game, rates = start_scenario(), []
    for _ in range(8):
        rates.append(game.state.turn_log.replacements)
        game.pass_turns(1)
    assert (rates[0::2], rates[1::2]) == ([1, 1, 1, 1], [2, 2, 1, 1])


def test_no_unit_is_withdrawn():
    game = build_position({"Tripoli": "pavia"}, {"Alexandria": "guards"}).pass_turns(14)
    assert (game.decision, set(game.state.positions)) == (None, {"pavia", "guards"})


def test_replacement_goes_to_a_supplied_unit():
    game = build_position({3314: "pavia* sirte*! flak"})
    assert reinforcements.list_replacement_options(game.state) == ("pavia",)
    assert game.execute_orders(o.Replace("pavia")).state.steps["pavia"] == 2
    assert game.state.turn_log.replacements == 0


def test_eliminated_unit_returns_at_the_base_with_one_step():
    state = (
        build_position({3314: "i-5-panzer**"})
        .pass_turns(2)
        .execute_orders(o.Replace("i-5-panzer"))
        .state
    )
    assert (state.positions["i-5-panzer"], state.steps["i-5-panzer"]) == (TRIPOLI, 1)
    assert state.turn_log.replacements == 0


def test_interactive_replacement_needs_a_point_or_port_in_range():
    axis = {3314: "pavia*", 2010: "sirte* 1SP", 3407: "trento*"}
    assert len(reinforcements.list_replacement_options(build_position(axis).state)) == 3
    state = build_position(axis, options=["interactive"]).state
    assert reinforcements.list_replacement_options(state) == ("sirte", "trento")


def test_malta_takes_at_most_four_air_points_in_a_turn():
    game = start_scenario(RACE, "malta")
    scenario, allowances = game.state.scenario, game.state.get_allowances(Side.AXIS)
    scenario = scenario.__replace__(allowances={Side.AXIS: {8: allowances._replace(air=6)}})
    game.update_state(scenario=scenario, air={Side.AXIS: 6}).execute_orders(o.RaidMalta(3))
    assert reinforcements.get_max_malta_air(game.state) == 1


def test_each_side_has_one_replacement_in_the_second_scenario():
    game = start_scenario(RACE)
    assert game.state.turn_log.replacements == game.pass_turns(1).state.turn_log.replacements == 1


def test_reinforcement_orders_are_refused_after_an_overrun():
    axis = {3312: "i-5-panzer", 3010: "pavia*"}
    game = build_position(axis, {3315: "20-australian"}, options=["malta"], air=(1, 0))
    game.execute_orders(o.Overrun(3315, ("i-5-panzer",), 3314, air=0), roll=7)
    for order in (o.Replace("pavia"), o.RaidMalta(1)):
        with pytest.raises(IllegalOrderError, match="first overrun"):
            game.execute_orders(order)


def test_unit_rebuilt_in_an_enemy_zone_cannot_overrun():
    game = build_position({7413: "flak"}, side="allied")
    game.update_state(steps={**game.state.steps, "kdg": 0}).execute_orders(o.Replace("kdg"))
    with pytest.raises(IllegalOrderError, match="enemy zone"):
        game.execute_orders(o.Overrun(7413, ("kdg",), resolve_location("Alexandria")))


def test_garrison_and_unit_that_has_moved_get_no_replacement():
    game = build_position({3314: "pavia* sirte*"}).execute_orders(o.Move(("sirte",), 3315))
    game.update_state(steps={**game.state.steps, "tobruk-garrison": 0})
    assert reinforcements.list_replacement_options(game.state) == ("pavia",)

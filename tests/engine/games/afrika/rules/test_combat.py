"""Odds, shifts, losses, retreats, advances and barrages."""

import pytest

from engine.core.errors import IllegalOrderError
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.combat_table import COLUMN_NAMES, compute_column
from engine.games.afrika.rules import (
    attacks,
    losses,
    odds,
    retreats,
)
from tests.support.afrika.positions import (
    build_position,
    resolve_location,
    start_scenario,
)


def resolve_battle(axis, allied, roll, at=3315, **settings):
    """Return the game after every Axis unit that can has attacked `at`."""
    game = build_position(axis, allied, phase="combat", **settings)
    return game.execute_orders(
        o.Attack(resolve_location(at), attacks.list_attacks(game.state)[resolve_location(at)]),
        roll=roll,
    )


def get_summary(game):
    [roll] = game.list_events(e.Fought)
    return roll.odds.attack, roll.odds.defence, COLUMN_NAMES[roll.odds.column], str(roll.result)


def get_shifts(axis, allied, at=3315):
    state = build_position(axis, allied, phase="combat").state
    shifts = odds.compute_odds(state, at, attacks.list_attacks(state)[at]).shifts
    return [(shift.reason, shift.columns) for shift in shifts]


def test_half_rounds_up_for_the_attacker():
    game = resolve_battle({3314: "sirte cirene trento"}, {3315: "24-australian"}, 7)
    assert get_summary(game) == (15, 6, "3:1", "A1D1r1")


def test_half_rounds_up_for_the_defender():
    assert get_summary(resolve_battle({3314: "1-libyan"}, {3315: "24-australian"}, 8)) == (
        4,
        6,
        "1:2",
        "A1D1",
    )


def test_box_doubles_defence_and_five_shifts_count_as_three():
    axis = {3314: "i-5-panzer rommel 104-rifle german-artillery", 3316: "i-8-panzer"}
    game = build_position(axis, {3315: "guards box"}, phase="combat", air=(2, 0))
    game.execute_orders(o.Attack(3315, attacks.list_attacks(game.state)[3315], air=1), roll=7)
    assert sum(shift.columns for shift in game.list_events(e.Fought)[0].odds.shifts) == 5
    assert get_summary(game) == (20, 10, "5–6:1", "D2r2")


def test_pass_divides_attack_by_three_uphill_and_two_downhill():
    uphill = resolve_battle({4411: "sirte 1-libyan"}, {"Halfaya": "kdg"}, 6, at="Halfaya")
    assert get_summary(uphill) == (3, 3, "1:1", "A1D1")
    assert (
        get_summary(resolve_battle({"Halfaya": "sirte 1-libyan"}, {4411: "kdg"}, 6, at=4411))[0]
        == 4.5
    )


def test_ratio_is_clamped_to_the_table():
    ratios = [(1, 50), (2, 5), (13, 2), (17, 2), (50, 1)]
    names = [COLUMN_NAMES[compute_column(*ratio)] for ratio in ratios]
    assert names == ["1:4", "1:3", "7–8:1", "9:1", "9:1"]


def test_outcome_chances_count_all_rolls():
    state = build_position({3314: "sirte"}, {3315: "guards"}).state
    chances = odds.get_outcome_chances(state, odds.compute_odds(state, 3315, ("sirte",)))
    assert {str(result): count for result, count in chances.items()} == {
        "A2r1": 1,
        "A2": 9,
        "A1D1": 11,
        "A1D1r1": 5,
        "A1D2r1": 4,
        "D2r2": 3,
        "D3r2": 2,
        "D3r3": 1,
    }


def test_forts_boxes_and_cities_multiply_defence():
    state = build_position({}, {"Alexandria": "guards box"}).state
    assert odds.list_multipliers(state, resolve_location("Alexandria")) == (("box", 2), ("city", 3))
    assert odds.list_multipliers(state, resolve_location("Benghazi")) == (("city", 2),)
    assert odds.list_multipliers(state, resolve_location("Bardia")) == (("fort", 2),)


def test_division_shifts_only_if_all_of_its_counters_fight():
    assert get_shifts({3314: "1-medium", 3316: "2-medium"}, {3315: "guards"}) == [("division", 1)]
    assert get_shifts({3314: "1-medium", 3010: "2-medium"}, {3315: "guards"}) == []
    assert get_shifts({3314: "1-medium"}, {3315: "guards"}) == []


def test_combined_arms_counts_at_most_three_attacking_stacks():
    axis = {
        3314: "flak sirte",
        3316: "recam pavia",
        3214: "maletti trento",
        3414: "1-medium savona",
    }
    assert get_shifts(axis, {3315: "kdg guards"}) == [("combined-arms", 3), ("combined-arms", -1)]


def test_hills_and_the_defenders_leader_and_artillery_shift_left():
    shifts = get_shifts({2003: "sirte"}, {2002: "guards oconnor field-artillery"}, 2002)
    assert shifts == [("leader", -1), ("artillery", -1), ("hills", -1)]


def test_defender_declares_air_first_and_air_is_spent():
    game = resolve_battle({3314: "sirte"}, {3315: "guards"}, 7, air=(4, 2))
    assert game.decision == ("allied", "air")
    assert game.execute_orders(o.CommitAir(2)).decision == ("axis", "air")
    assert game.execute_orders(o.CommitAir(3)).list_events(e.Fought)[0].odds.net_shift == 1
    assert game.state.air == {"axis": 1, "allied": 0}


def test_each_unit_and_each_hex_fights_once():
    axis = {3314: "sirte", 3316: "pavia", 3318: "trento"}
    game = build_position(axis, {3315: "guards", 3313: "kdg", 3317: "polish"}, phase="combat")
    game.execute_orders(o.Attack(3315, ("sirte",)), roll=7)
    assert attacks.list_attacks(game.state) == {3317: ("pavia", "trento")}


def test_strongest_unit_loses_first_and_losses_are_spread():
    axis = {3314: "pavia sirte 1-libyan"}
    game = resolve_battle(axis, {3315: "20-australian 26-australian"}, 4)
    assert losses.list_loss_options(game.state) == [("pavia", "sirte"), ("1-libyan", "pavia")]
    with pytest.raises(IllegalOrderError):
        game.execute_orders(o.Lose(("pavia", "pavia")))


def test_any_loss_halves_a_unit_once():
    state = build_position({3314: "i-5-panzer* ii-5-panzer** sirte*"}).state
    assert [odds.get_attack(state, unit) for unit in state.positions] == [4, 4, 3]


def force_retreat(allied_words="guards kdg", **more_axis):
    """Return a game whose defenders at 3315 have lost two steps, and must retreat two hexes."""
    axis = {3314: "i-5-panzer i-8-panzer 7-medium", 3214: "pavia sirte"}
    axis |= {at: unit for unit, at in more_axis.items()}
    game = resolve_battle(axis, {3315: allied_words}, 10 if "box" in allied_words else 9)
    assert get_summary(game)[3] == "D2r2"
    return game


def test_stack_in_the_open_must_retreat_at_least_one_hex():
    game = force_retreat()
    options = retreats.list_retreat_options(game.state)
    assert (options[3317].steps, options[3316].steps, 3315 in options) == (0, 1, False)
    assert game.execute_orders(o.Retreat(3316), o.Lose(("kdg",))).state.get_stack(3316) == (
        "guards",
    )


def test_steps_replace_the_whole_retreat_in_a_box():
    assert retreats.list_retreat_options(force_retreat("guards kdg box").state)[3315].steps == 2


def test_each_enemy_zone_in_a_retreat_costs_a_step():
    options = retreats.list_retreat_options(force_retreat(trento=3318).state)
    assert (options[3317].steps, options[3216].steps) == (1, 0)


def test_garrison_that_retreats_is_eliminated_and_its_box_and_supply_are_lost():
    game = force_retreat("2-support kdg matruh-garrison box 2SP")
    game.execute_orders(o.Lose(("2-support", "kdg")), o.Retreat(3317))
    game.execute_orders(o.Advance((("pavia", 3315),)), dice=[6])
    assert game.state.steps["matruh-garrison"] == 0
    assert (game.state.boxes, game.state.dumps) == ({}, {3315: ("axis", 1)})


def test_exploit_capable_units_advance_as_far_as_the_retreat():
    game = force_retreat().execute_orders(o.Retreat(3317))
    options = retreats.list_advance_options(game.state)
    assert list(options["pavia"]) == [3315]
    assert options["7-medium"][3316] == (3315, 3316)
    assert 3216 not in options["7-medium"]
    with pytest.raises(IllegalOrderError, match="At most 4"):
        game.execute_orders(o.Advance(tuple((unit, 3315) for unit in options)))


def test_attacker_retreats_on_the_worst_result():
    game = resolve_battle({3314: "pavia sirte"}, {3315: "20-australian 26-australian"}, 2)
    assert game.decision == ("axis", "retreat")
    assert game.execute_orders(o.Retreat(3313)).state.get_stack(3313) == ("pavia", "sirte")


@pytest.mark.parametrize(("die", "expected_capacity"), [(3, 2), (4, 1)])
@pytest.mark.parametrize("artillery", [None, "field-artillery"])
def test_barrage_reduces_a_port_for_one_turn(die, expected_capacity, artillery):
    game = build_position({}, {807: "field-artillery"}, side="allied", phase="combat", air=(0, 1))
    port = resolve_location("Benghazi")
    game.execute_orders(o.Barrage(port, artillery), dice=[die])
    assert o.Barrage(port, artillery) not in attacks.list_barrages(game.state)
    assert game.pass_turns(1).state.turn_log.port_capacities[port] == expected_capacity
    assert game.pass_turns(2).state.turn_log.port_capacities[port] == 2


def test_retreat_ends_where_enemy_zones_eliminate_the_stack():
    axis = {3314: "i-5-panzer i-8-panzer", 3216: "trento", 3416: "pavia", 3317: "2SP"}
    game = build_position(axis, {3315: "guards kdg*"}, phase="combat")
    game.execute_orders(o.Attack(3315, ("i-5-panzer", "i-8-panzer")), roll=10)
    assert str(game.list_events(e.Fought)[0].result) == "D2r2"
    assert set(retreats.list_retreat_options(game.state)) == {3215, 3316, 3415, 3214, 3414}


def test_surrounded_stack_loses_a_step_for_each_hex_not_retreated():
    axis = {3314: "pavia", 3214: "sirte", 3215: "trento", 3316: "savona", 3415: "bologna"}
    game = build_position({**axis, 3414: "cirene"}, {3315: "guards"}, phase="combat")
    game.execute_orders(o.Attack(3315, ("pavia",)), roll=8)
    losses_by_cause = [(it.cause, it.units) for it in game.list_events(e.StepsLost)]
    assert losses_by_cause[1:] == [("combat", ("guards",)), ("retreat", ("guards",))]


def test_excess_units_are_eliminated_after_a_retreat():
    allied = {3315: "guards kdg", 3317: "4-armoured 7-armoured polish"}
    game = resolve_battle({3314: "i-5-panzer i-8-panzer 7-medium", 3214: "pavia sirte"}, allied, 9)
    game.execute_orders(o.Retreat(3317), o.Advance())
    assert (len(game.state.get_stack(3317)), game.state.steps["kdg"]) == (4, 0)


def test_artillery_either_fires_a_barrage_or_shifts_the_column():
    allied = {807: "guards field-artillery"}
    game = build_position({"Benghazi": "pavia"}, allied, side="allied", phase="combat")
    port = resolve_location("Benghazi")
    assert attacks.list_attacks(game.state) == {port: ("guards", "field-artillery")}
    game.execute_orders(o.Barrage(port, "field-artillery"))
    assert attacks.list_attacks(game.state) == {port: ("guards",)}


def test_air_points_are_refilled_and_never_saved():
    game, air = start_scenario(), []
    for _ in range(6):
        air.append(game.pass_turns(1).state.air)
        game.pass_turns(1)
    assert air == [{"axis": 1, "allied": 2}] * 5 + [{"axis": 4, "allied": 2}]


def test_four_left_shifts_count_as_three():
    state = build_position({3314: "sirte"}, {3315: "guards oconnor field-artillery"}).state
    assert odds.compute_odds(state, 3315, ("sirte",), defender_air=2).net_shift == -3


def test_garrison_is_infantry_for_combined_arms():
    assert get_shifts({3314: "sirte"}, {3315: "kdg matruh-garrison"}) == [("combined-arms", -1)]


def test_defenders_first_loss_is_its_highest_defence():
    game = resolve_battle({3314: "pavia"}, {3315: "7-support 24-australian"}, 8)
    assert game.list_events(e.StepsLost)[-1].units == ("24-australian",)


def test_unsupplied_armour_advances_only_one_hex():
    game = (
        force_retreat().update_state(unsupplied_ids=("7-medium",)).execute_orders(o.Retreat(3317))
    )
    assert list(retreats.list_advance_options(game.state)["7-medium"]) == [3315]


def test_barrage_needs_the_artillery_next_to_the_port():
    assert (
        attacks.list_barrages(build_position({}, {808: "field-artillery"}, side="allied").state)
        == []
    )


def test_no_die_is_drawn_twice():
    game = build_position(
        {3312: "flak", 3314: "pavia sirte"},
        {3311: "1SP", 3310: "1SP", 3315: "guards", 3313: "polish"},
        air=(2, 0),
    )
    draws = []

    def draw_index(stream, counter, option_count):
        draws.append((stream, counter))
        return 2

    game.dice.draw_index = draw_index
    game.execute_orders(o.Move(("flak",), 3311, True), o.Move(("flak",), 3310, True), o.EndPhase())
    game.execute_orders(
        o.Barrage(resolve_location("Matruh")), o.Barrage(resolve_location("Matruh"))
    )
    game.execute_orders(o.Attack(3315, ("pavia",)), o.Attack(3313, ("sirte",)))
    assert len(set(draws)) == len(draws) == 8

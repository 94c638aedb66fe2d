"""Movement, zones, stacking, overruns and leaders. Columns 30 to 36 are open desert."""

import pytest

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.board import APPROACH, MP, TRIPOLI
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.rules import (
    attacks,
    leaders,
    movement,
    zones,
)
from tests.support.afrika.positions import (
    PACK,
    build_position,
    resolve_location,
)


def get_costs(game, *unit_ids):
    return movement.compute_reach(game.state, unit_ids).costs


def test_sixteen_road_hexes_cost_four_points():
    road = PACK.map.roads["Via Balbia"]
    costs = get_costs(build_position({road[0]: "pavia"}), "pavia")
    assert costs[road[16]] == 4 * MP
    assert road[17] not in costs


def test_coast_road_is_unbroken():
    road = PACK.map.roads["Via Balbia"]
    paths = movement.compute_paths(build_position().state, Side.AXIS, road[0], len(road))
    assert road[-1] in paths.costs


def test_tracks_and_hills_cost_the_same_as_desert():
    costs = get_costs(build_position({"Mechili": "flak"}), "flak")
    assert (costs[2406], costs[2304], costs[2303]) == (MP, 2 * MP, 3 * MP)


def test_escarpment_blocks_movement_and_zones_except_at_a_pass():
    game = build_position({"Halfaya": "flak"})
    assert get_costs(game, "flak")[4411] == MP
    assert get_costs(game, "flak")[4311] > MP
    assert zones.get_zones(game.state, Side.AXIS) & {4411, 4311} == {4411}


def test_zone_costs_two_more_points_and_does_not_stop():
    game = build_position({3314: "3-recon"}, {3316: "guards", 3115: "field-artillery"})
    costs = get_costs(game, "3-recon")
    assert (costs[3315], costs[3214]) == (3 * MP, MP)
    game.execute_orders(o.Move(("3-recon",), 3315))
    assert get_costs(game, "3-recon")[3415] == 3 * MP
    assert movement.get_remaining_movement(game.state, ("3-recon",)) == 9 * MP


def test_off_map_boxes_cost_five_points_and_admit_only_the_axis():
    costs = get_costs(build_position({"Tripoli": "3-recon"}), "3-recon")
    assert (costs[APPROACH], costs[resolve_location("Agheila")]) == (5 * MP, 10 * MP)
    assert APPROACH not in get_costs(build_position({}, {"Agheila": "kdg"}, side="allied"), "kdg")


def test_slow_unit_can_always_take_one_step_but_a_garrison_cannot():
    game = build_position({"Tripoli": "pavia", "Tobruk": "tobruk-garrison"})
    game.execute_orders(o.Move(("pavia",), APPROACH))
    assert movement.list_movable_stacks(game.state) == {}


def test_excess_units_are_eliminated_when_movement_ends():
    five = "pavia sirte cirene trento maletti"
    game = build_position({"Tobruk": f"{five} 1SP", "Tripoli": "brescia savona flak 8-mg recam"})
    assert movement.list_excess_units(game.state, Side.AXIS) == {
        resolve_location("Tobruk"): ("maletti",)
    }
    game.execute_orders(o.EndPhase())
    assert [it.eliminated_ids for it in game.list_events(e.StepsLost)] == [("maletti",)]


def test_passing_through_a_place_takes_it():
    game = build_position({"Sollum": "3-recon"}).execute_orders(o.Move(("3-recon",), 4911))
    assert game.list_events(e.Took) == [e.Took(Side.AXIS, resolve_location("Sidi Barrani"))]


@pytest.mark.parametrize(("die", "expected"), [(3, {}), (4, {3315: 2})])
def test_entering_a_dump_commits_the_draft_and_may_capture_half(die, expected):
    game = build_position({3314: "flak"}, {3315: "3SP"})
    with pytest.raises(IllegalOrderError, match="enemy dump"):
        game.execute_orders(o.Move(("flak",), 3315))
    order = movement.build_move(game.state, ("flak",), 3315)
    assert AFRIKA.commits_draft(order)
    assert game.execute_orders(order, dice=[die]).state.get_dumps(Side.AXIS) == expected
    assert game.state.get_dumps(Side.ALLIED) == {}


def test_overrun_costs_two_points_and_stops_the_stack_once_for_each_hex():
    game = build_position({3312: "i-5-panzer", 3318: "i-8-panzer"}, {3315: "20-australian"})
    [option] = attacks.list_overruns(game.state, ("i-5-panzer",))
    assert (option.order.via, option.cost) == (3314, 6 * MP)
    game.execute_orders(option.order, roll=7)
    assert game.decision == ("axis", "move")
    assert list(movement.list_movable_stacks(game.state)) == [3318]
    assert attacks.list_overruns(game.state, ("i-8-panzer",)) == []


def test_overrun_needs_the_points_and_a_common_start():
    game = build_position({3312: "flak pavia", 3311: "8-mg"}, {3315: "guards"})
    game.execute_orders(o.Move(("8-mg",), 3312))
    for units, error in [(("flak", "8-mg"), "one hex"), (("pavia",), "lack the 2 MP")]:
        with pytest.raises(IllegalOrderError, match=error):
            game.execute_orders(o.Overrun(3315, units, 3314))


@pytest.mark.parametrize(("leader", "expected_count"), [("", 0), ("rommel", 1)])
def test_overrun_from_an_enemy_zone_needs_a_leader(leader, expected_count):
    game = build_position({3314: f"flak {leader}"}, {3315: "guards"})
    assert len(attacks.list_overruns(game.state, ("flak",))) == expected_count


def test_exploitation_needs_a_capable_supplied_unit_outside_zones_or_a_leader():
    axis = {3010: "1-medium 8-mg pavia recam!", 3314: "flak", 3316: "155-rifle rommel sirte"}
    game = build_position(axis, {3315: "guards"}, phase="exploitation")
    assert movement.list_movable_stacks(game.state) == {
        3010: ("8-mg", "1-medium"),
        3316: ("155-rifle", "sirte"),
    }
    assert movement.get_remaining_movement(game.state, ("8-mg",)) == 12 * MP
    with pytest.raises(IllegalOrderError, match="needs a leader"):
        game.execute_orders(o.Move(("sirte",), 3317))


def test_rommel_jumps_among_germans_once_in_each_phase():
    game = build_position({3010: "flak rommel", 3314: "8-mg 3-recon pavia"})
    assert leaders.list_escort_options(game.state, "rommel") == ("3-recon", "8-mg")
    game.execute_orders(o.AssignLeader("rommel", "8-mg"))
    assert leaders.list_escort_options(game.state, "rommel") == ("3-recon",)
    game.execute_orders(o.EndPhase(), o.AssignLeader("rommel", "flak"))
    assert (game.state.phase, game.state.escorts) == ("exploitation", {"rommel": "flak"})


def test_stranded_leader_joins_the_nearest_unit():
    game = build_position({3314: "flak* rommel", 3310: "8-mg", 3312: "pavia", 1010: "3-recon"})
    assert game.pass_turns(1).state.escorts == {"rommel": "8-mg"}


def test_rommel_misses_one_turn_and_oconnor_leaves_for_good():
    game = build_position({"Tripoli": "flak rommel"}, {"Alexandria": "guards oconnor"})
    assert game.execute_orders(o.EndTurn(), roll=3).state.list_leaders(("guards",)) == ()
    assert game.execute_orders(o.EndTurn(), roll=4).state.list_leaders(("flak",)) == ()
    assert game.pass_turns(2).state.list_leaders(("flak", "guards")) == ("rommel",)


def test_leader_cannot_relay_through_stacks_that_meet_him():
    game = build_position({3010: "flak rommel", 3314: "8-mg", 3312: "3-recon"})
    game.execute_orders(o.AssignLeader("rommel", "8-mg"), o.Move(("3-recon",), 3314))
    with pytest.raises(IllegalOrderError, match="jump once"):
        game.execute_orders(o.AssignLeader("rommel", "3-recon"))


def test_leaving_an_escort_that_has_overrun_is_a_jump():
    game = build_position({3314: "i-5-panzer rommel 8-mg"}, {3315: "20-australian"})
    game.execute_orders(o.Overrun(3315, ("i-5-panzer",), 3314), roll=6).execute_orders(
        o.AssignLeader("rommel", "8-mg")
    )
    assert game.list_events(e.LeaderAssigned)[-1].cause == "jumped"


def test_leader_does_not_lead_units_that_he_passes_in_exploitation():
    game = build_position({3310: "3-recon rommel", 3312: "pavia"}, phase="exploitation")
    game.execute_orders(o.Move(("3-recon",), 3312))
    assert movement.list_movable_stacks(game.state) == {3312: ("3-recon",)}
    with pytest.raises(IllegalOrderError, match="leader's stack"):
        game.execute_orders(o.Move(("3-recon", "pavia"), 3313))


def test_leaders_stay_on_a_roll_above_their_limits():
    game = build_position({"Tripoli": "flak rommel"}, {"Alexandria": "guards oconnor"})
    game.execute_orders(o.EndTurn(), roll=4).execute_orders(o.EndTurn(), roll=5)
    assert game.state.list_leaders(("flak", "guards")) == ("rommel", "oconnor")


def test_sea_sand_and_the_depression_cannot_be_entered():
    for start, barred in [(3406, 3405), (2018, 2019), (5817, 5818)]:
        with pytest.raises(InvalidInputError, match="not on land"):
            build_position({start: "flak"}).execute_orders(o.Move(("flak",), barred))


def test_no_zone_or_attack_crosses_between_agheila_and_the_approach():
    game = build_position({"Tripoli Approach": "flak"}, {"Agheila": "guards"})
    assert (set(get_costs(game, "flak")), attacks.list_attacks(game.state)) == (
        {TRIPOLI, APPROACH},
        {},
    )
    assert game.state.phase_log.engaged_ids == ()


def test_stack_may_overrun_in_movement_and_again_in_exploitation():
    game = build_position({3312: "i-5-panzer"}, {3315: "kdg*", 3317: "hussars*"})
    game.execute_orders(o.Overrun(3315, ("i-5-panzer",), 3314), o.Advance(), o.EndPhase(), roll=7)
    game.execute_orders(o.Overrun(3317, ("i-5-panzer",), 3316), roll=7)
    assert (game.state.phase, game.state.list_units(Side.ALLIED)) == ("exploitation", [])


def test_excess_units_are_eliminated_when_an_overrun_ends():
    axis = {3312: "i-5-panzer", 3314: "pavia sirte cirene maletti"}
    game = build_position(axis, {3315: "20-australian"})
    game.execute_orders(o.Overrun(3315, ("i-5-panzer",), 3314), roll=7)
    assert (game.state.phase, game.state.steps["maletti"]) == ("movement", 0)


def test_path_avoids_an_enemy_dump_so_a_draft_rolls_no_die():
    game = build_position({3312: "flak"}, {3313: "1SP"}).execute_orders(o.Move(("flak",), 3314))
    assert game.list_events(e.DumpEntered) == []


def test_only_the_first_step_may_exceed_the_allowance():
    game = build_position({3312: "pavia"}, {3316: "guards"}).execute_orders(
        o.Move(("pavia",), 3314)
    )
    assert 3315 not in get_costs(game, "pavia")

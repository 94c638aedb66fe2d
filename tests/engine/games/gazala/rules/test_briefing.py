import pytest

from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult, BattleStage, ChartShift
from engine.games.gazala.rules import missions
from tests.support.gazala.positions import ALLIED, AXIS, ORGANISER, build_battle, build_position


def build_battle_with_rolls(axis_die, allied_die, **position_options):
    return build_battle(
        dice={"mission/axis": axis_die, "mission/allied": allied_die}, **position_options
    )


def list_shifts(game, side):
    return [
        option.shift
        for option in missions.list_shift_options(game.public_state, game.last_battle, side)
    ]


def test_the_commonwealth_is_present_in_every_zone_and_its_players_share_the_garrisons():
    game = build_position(["gazala", "segnali-rotunda", "bir-hacheim"], ["retma", "tobruk"], turn=2)
    game.resolve_turn({1: "acroma", 2: "150-brigade", 3: "retma"})
    defenders = {
        battle.zone: (battle.defender.seat, battle.defender.force)
        for battle in game.public_state.battles
    }
    assert defenders == {"retma": (4, 4), "150-brigade": (5, None), "acroma": (4, None)}


@pytest.mark.parametrize(("die", "expected_name"), [(1, "First"), (2, "Second")])
def test_one_of_a_players_companies_is_drawn_by_lot(die, expected_name):
    game = build_position(["gazala"])
    game.execute_orders(1, o.Register("Second", "recon", 900, "German"))
    game.dice.faces["lot"] = die
    game.resolve_turn({1: "acroma"})
    assert game.last_battle.attacker.company.name == expected_name


@pytest.mark.parametrize(
    ("vp", "axis_die", "allied_die", "expected_mission"),
    [
        ((2, 1), 3, 1, "Free for All"),
        ((2, 1), 4, 1, "Probing Attack"),
        ((2, 1), 1, 6, "Fighting Withdrawal"),
        ((1, 2), 1, 6, "Probing Attack"),
        ((1, 2), 3, 4, "Breakthrough"),
    ],
)
def test_the_leaders_die_picks_the_column_and_the_others_the_row(
    vp, axis_die, allied_die, expected_mission
):
    game = build_battle_with_rolls(axis_die, allied_die, vp=vp)
    game.pass_adjustments()
    assert game.last_battle.mission == expected_mission


def test_leader_may_shift_one_row_at_no_vp_cost():
    game = build_battle_with_rolls(1, 1, vp=(3, 1))
    assert list_shifts(game, AXIS) == ["pass", "down", "across"]
    game.assert_rejected(1, o.Adjust(1, ChartShift.UP), "no row there. Choose pass, down or across")
    game.assert_rejected(2, o.Adjust(1, ChartShift.DOWN), "Only the side that led")
    game.execute_orders(1, o.Adjust(1, ChartShift.DOWN))
    game.pass_adjustments()
    assert (game.last_battle.mission, game.public_state.compute_vp(AXIS)) == ("Hold the Line", 3)


def test_either_side_may_shift_the_column_for_one_vp():
    game = build_battle_with_rolls(1, 1, vp=(3, 1))
    game.execute_orders(2, o.Adjust(1, ChartShift.ACROSS))
    game.pass_adjustments()
    assert (game.last_battle.mission, game.public_state.compute_vp(ALLIED)) == ("Probing Attack", 0)


def test_each_side_has_one_adjustment_before_the_briefing_is_final():
    game = build_battle_with_rolls(1, 1, vp=(3, 1))
    game.execute_orders(1, o.Adjust(1, ChartShift.DOWN))
    game.assert_rejected(1, o.Adjust(1, ChartShift.ACROSS), "its one adjustment")
    game.assert_rejected(1, o.Report(1, BattleResult(AXIS)), "briefing is not final")
    game.execute_orders(2, o.Adjust(1, ChartShift.ACROSS))
    assert game.last_battle.mission == "Trench Fight"


def test_tied_sides_roll_for_the_high_side_and_neither_shifts_the_row():
    game = build_battle(vp=(2, 2), dice={"high/axis": [3, 1], "high/allied": [3, 2]})
    assert (game.last_battle.high, game.last_battle.tie_rolls) == (ALLIED, ((3, 3), (1, 2)))
    assert list_shifts(game, AXIS) == list_shifts(game, ALLIED) == ["pass", "across"]


def test_a_side_with_no_choice_is_not_asked():
    assert build_battle().last_battle.stage is BattleStage.REPORT
    assert build_battle(vp=(1, 0)).pending_decisions == {1: "adjust-1"}


@pytest.mark.parametrize(
    ("company_type", "expected_mission"),
    [("armoured", "Armoured Encounter"), ("recon", "Encounter")],
)
def test_two_armoured_companies_play_the_armoured_encounter(company_type, expected_mission):
    assert (
        build_battle_with_rolls(6, 6, company_types=("armoured", company_type)).last_battle.mission
        == expected_mission
    )


@pytest.mark.parametrize("accept", [True, False])
@pytest.mark.parametrize(
    ("dice", "chart_mission", "elected_mission"),
    [
        ((1, 1), "Free for All", "Scout"),
        ((6, 6), "Encounter", "Scout"),
        ((1, 2), "Hold the Line", "Recon"),
    ],
)
def test_a_recon_attacker_may_elect_scout_or_recon(dice, chart_mission, elected_mission, accept):
    game = build_battle_with_rolls(*dice, company_types=("recon", "infantry"))
    game.assert_rejected(2, o.Elect(1, accept), "Only the attacker")
    game.execute_orders(1, o.Elect(1, accept))
    assert game.last_battle.mission == (elected_mission if accept else chart_mission)


def test_a_recon_attacker_has_no_election_in_other_missions():
    assert (
        build_battle_with_rolls(1, 3, company_types=("recon", "recon")).last_battle.mission
        == "Envelopment"
    )


def test_hurry_passes_for_players_with_pending_decisions():
    game = build_battle(vp=(3, 1), company_types=("recon", "infantry"))
    game.execute_orders(ORGANISER, o.Hurry(1))
    assert game.pending_decisions == {1: "elect-1"}
    game.execute_orders(ORGANISER, o.Hurry(1))
    assert game.last_battle.mission == "Encounter"

import pytest

from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult, SettlementMethod
from engine.games.gazala.forces import CompanyType, MarchPlan
from engine.games.gazala.rules.permissions import list_allowed_order_types
from tests.support.gazala.positions import ALLIED, AXIS, ORGANISER, build_battle, build_position


def get_vp_totals(game):
    return game.public_state.compute_vp(AXIS), game.public_state.compute_vp(ALLIED)


@pytest.mark.parametrize(
    ("result", "expected_vp"),
    [
        (BattleResult(AXIS), (6, 1)),
        (BattleResult(ALLIED, 1), (2, 5)),
        (BattleResult(AXIS, 7), (4, 3)),
        (BattleResult(None), (3, 3)),
        (BattleResult(AXIS, 0, axis_extra=1, allied_extra=2), (7, 3)),
    ],
)
def test_a_confirmed_report_earns_each_side_its_vp(result, expected_vp):
    game = build_battle()
    game.execute_orders(1, o.Report(1, result))
    assert (get_vp_totals(game), game.pending_decisions) == ((0, 0), {2: "confirm-1"})
    game.assert_rejected(1, o.Confirm(1, result), "your opponent answers it")
    game.execute_orders(2, o.Confirm(1, result))
    assert get_vp_totals(game) == expected_vp


def test_a_side_keeps_the_vp_of_all_its_forces_from_turn_to_turn():
    game = build_position(["gazala", "bir-hacheim"])
    game.resolve_turn({1: "acroma", 2: "retma"})
    game.settle_battles(AXIS)
    game.resolve_turn({1: "el-adem"})
    game.settle_battles(ALLIED, platoons_lost=1)
    assert (get_vp_totals(game), game.public_state.compute_vp(AXIS, turn=3)) == ((14, 7), 12)


def test_confirming_outdated_report_is_rejected():
    game = build_battle()
    game.execute_orders(1, o.Report(1, BattleResult(ALLIED)), o.Report(1, BattleResult(AXIS)))
    game.assert_rejected(2, o.Confirm(1, BattleResult(ALLIED)), "report has changed")


def test_an_official_settles_a_dispute():
    game = build_battle()
    game.execute_orders(1, o.Report(1, BattleResult(AXIS)))
    game.execute_orders(2, o.Dispute(1))
    assert game.pending_decisions == {ORGANISER: "settle-1"}
    game.assert_rejected(2, o.Settle(1, BattleResult(ALLIED)), "Only the organiser")
    game.settle_battles(ALLIED)
    assert (game.last_battle.manner, get_vp_totals(game)) == (SettlementMethod.RULED, (1, 6))


def test_an_official_who_fights_leaves_the_ruling_to_a_deputy():
    game = build_position(["gazala"], [])
    game.add_player(ALLIED, seat=ORGANISER)
    game.resolve_turn({1: "acroma"})
    game.execute_orders(1, o.Report(1, BattleResult(AXIS)))
    game.execute_orders(ORGANISER, o.Dispute(1))
    assert game.pending_decisions == {1: "report-1", ORGANISER: "report-1"}
    game.assert_rejected(ORGANISER, o.Settle(1, BattleResult(ALLIED)), "Appoint a deputy")
    game.execute_orders(ORGANISER, o.Appoint(2))
    game.execute_orders(2, o.Settle(1, BattleResult(AXIS)))
    game.assert_rejected(ORGANISER, o.Correct(1, BattleResult(ALLIED)), "the other official")


def test_official_can_settle_before_briefing_is_final():
    game = build_battle(vp=(3, 1))
    assert list_allowed_order_types(game.get_view(ORGANISER), game.last_battle) == [
        o.Hurry,
        o.Settle,
    ]
    game.execute_orders(ORGANISER, o.Settle(1, None))
    assert (game.last_battle.manner, game.public_state.turn) == (SettlementMethod.ROLLED, 4)


@pytest.mark.parametrize(("attack_die", "expected_vp"), [(5, (4, 3)), (4, (3, 3)), (3, (3, 4))])
def test_both_players_may_agree_to_dice_in_which_fortifications_add_one(attack_die, expected_vp):
    game = build_battle(dice={"settle/axis": attack_die, "settle/allied": 3})
    game.execute_orders(1, o.OfferDie(1), o.OfferDie(1, willing=False))
    game.execute_orders(2, o.OfferDie(1))
    assert game.last_battle.result is None
    game.execute_orders(1, o.OfferDie(1))
    assert get_vp_totals(game) == expected_vp


def test_attrition_takes_one_from_the_settling_die():
    game = build_position(["bir-hacheim"])
    game.dice.faces["attrition"] = 1
    game.resolve_turn({1: "retma"})
    game.execute_orders(ORGANISER, o.Settle(1, None))
    assert [roll.modifier for roll in game.last_battle.rolls] == [-1, 1]


def test_correcting_score_preserves_next_turn_orders():
    game = build_battle()
    game.settle_battles(AXIS)
    game.send_march(1, "el-adem")
    game.execute_orders(ORGANISER, o.Correct(1, BattleResult(AXIS, 2)))
    assert (get_vp_totals(game), game.state.orders) == ((4, 3), {1: MarchPlan("acroma", "el-adem")})


def test_correcting_the_winner_moves_the_forces_and_voids_the_next_turns_orders():
    game, expected_game = build_battle(), build_battle()
    expected_game.settle_battles(ALLIED)
    game.settle_battles(AXIS)
    game.send_march(1, "el-adem")
    game.execute_orders(2, o.Hold(4))
    game.execute_orders(ORGANISER, o.Correct(1, BattleResult(ALLIED)))
    assert game.public_state.history == expected_game.public_state.history
    assert game.public_state.position == expected_game.public_state.position
    assert (game.state.orders, game.state.drafts, game.pending_decisions) == (
        {},
        {},
        expected_game.pending_decisions,
    )


def test_correction_after_spending_can_make_vp_negative():
    game = build_battle()
    game.settle_battles(AXIS)
    game.execute_orders(1, o.Reorganize(4, "First", "recon", 900))
    game.execute_orders(ORGANISER, o.Correct(1, BattleResult(ALLIED)))
    assert (get_vp_totals(game), game.public_state.participants[1].companies[0].arm) == (
        (-4, 6),
        CompanyType.RECON,
    )


def test_a_result_is_final_once_the_next_turn_resolves():
    game = build_battle()
    game.settle_battles(AXIS)
    game.resolve_turn()
    game.assert_rejected(ORGANISER, o.Correct(1, BattleResult(ALLIED)), "is final")

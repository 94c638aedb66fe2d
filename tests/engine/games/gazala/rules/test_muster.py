import pytest

from engine.games.gazala import orders as o
from engine.games.gazala.forces import Company, CompanyType
from engine.games.gazala.rules import movement
from tests.support.gazala.positions import (
    ALLIED,
    AXIS,
    ORGANISER,
    PACK,
    GazalaHarness,
    build_position,
)


@pytest.mark.parametrize(
    ("nationalities", "expected_zones"),
    [
        (["Italian"], ["hex-1", "segnali-rotunda"]),
        (["German"], ["segnali-rotunda", "bir-hacheim"]),
        (["German", "Italian"], ["segnali-rotunda"]),
    ],
)
def test_the_axis_deploys_by_nationality(nationalities, expected_zones):
    game = GazalaHarness()
    game.execute_orders(
        1,
        o.Enlist("axis"),
        *(o.Register(nationality, "infantry", 900, nationality) for nationality in nationalities),
    )
    assert movement.list_deployment_zones(game.public_state, 1) == expected_zones
    game.assert_rejected(1, o.Deploy("Gazala"), "Gazala is not a start.*Choose .*Segnali")


def test_the_commonwealth_holds_and_deploys_in_every_other_zone():
    game = GazalaHarness()
    seat = game.add_player(ALLIED)
    expected_zones = set(PACK.map.zones_by_key) - {"hex-1", "segnali-rotunda", "bir-hacheim"}
    assert set(movement.list_deployment_zones(game.public_state, seat)) == expected_zones
    assert {
        zone for zone in PACK.map.zones_by_key if game.get_zone_holder(zone) is ALLIED
    } == expected_zones


def test_a_second_company_cannot_deploy_in_a_zone_and_the_third_german_waits_in_reserve():
    game = GazalaHarness()
    for side in (AXIS, AXIS, AXIS, ALLIED):
        game.add_player(side)
    game.execute_orders(1, o.Deploy("  BIR hakeim"))
    game.assert_rejected(2, o.Deploy("Bir Hacheim"), "already has a company. Choose Segnali")
    game.execute_orders(2, o.Deploy("Segnali"))
    game.execute_orders(4, o.Deploy("Tobruk"))
    assert game.pending_decisions == {ORGANISER: "start"}
    game.execute_orders(ORGANISER, o.Start())
    game.resolve_turn({2: "150-brigade", 3: "segnali-rotunda"})
    assert game.get_force_zone(3) == "segnali-rotunda"


def test_registering_ineligible_nationality_cancels_deployment():
    game = GazalaHarness()
    game.execute_orders(
        game.add_player(AXIS), o.Deploy("Bir Hacheim"), o.Register("Ariete", "tanks", 9, "italian")
    )
    assert game.pending_decisions[1] == "deploy"


def test_a_company_is_within_the_points_limit_which_an_official_can_change():
    game = GazalaHarness()
    game.add_player(AXIS)
    game.execute_orders(1, o.Register("Full", "Armored", 2500, " german"))
    assert game.public_state.participants[1].companies[1] == Company(
        "Full", CompanyType.ARMOURED, 2500, "German"
    )
    game.assert_rejected(1, o.Register("Big", "infantry", 2501, "German"), "1 to 2,500 points")
    game.assert_rejected(1, o.SetLimit(3000), "Only the organiser")
    game.execute_orders(ORGANISER, o.SetLimit(3000))
    game.execute_orders(1, o.Register("Big", "infantry", 2501, "German"))


def test_a_lowered_limit_caps_the_companies_already_registered():
    game = build_position(["gazala"])
    game.execute_orders(ORGANISER, o.SetLimit(1500))
    game.resolve_turn({1: "acroma"})
    assert game.last_battle.attacker.company.points == 1500


@pytest.mark.parametrize(
    ("order", "message_pattern"),
    [
        (o.Register("**", "recon", 9, "German"), "a name of 1 to 40"),
        (o.Register("x" * 41, "recon", 9, "German"), "a name of 1 to 40"),
        (o.Register("A", "navy", 9, "German"), "Choose armoured, mechanised"),
        (o.Register("A", "recon", 9, "British"), "Choose German or Italian"),
        (o.Register("A", "recon", 0, "German"), "from 1 to"),
        (o.Withdraw("Second"), "Choose “First”"),
    ],
)
def test_invalid_company_error_lists_valid_values(order, message_pattern):
    game = GazalaHarness()
    game.assert_rejected(game.add_player(AXIS), order, message_pattern)


def test_the_start_is_refused_until_both_sides_can_play():
    game = GazalaHarness()
    game.execute_orders(game.add_player(AXIS), o.Deploy("Segnali"))
    game.assert_rejected(ORGANISER, o.Start(), "Commonwealth cannot play yet. Someone must join it")
    game.add_player(ALLIED)
    game.assert_rejected(ORGANISER, o.Start(), "Someone must deploy")
    assert list(game.pending_decisions.items()) == [(2, "deploy"), (ORGANISER, "muster")]
    game.execute_orders(2, o.Deploy("Tobruk"))
    game.execute_orders(ORGANISER, o.Start())
    assert game.pending_decisions == {1: "orders-1"}


def test_reorganizing_costs_five_vp_and_keeps_to_the_limit():
    game = build_position(["gazala"], vp=(9, 0))
    game.assert_rejected(1, o.Register("first", "recon", 900, "German"), "Reorganize it for 5 VP")
    game.assert_rejected(1, o.Reorganize(3, "First", "recon", 2501), "2,500")
    game.execute_orders(1, o.Reorganize(3, "First", "recon", 2500))
    assert game.public_state.participants[1].companies == (
        Company("First", CompanyType.RECON, 2500, "German"),
    )
    game.assert_rejected(
        1, o.Reorganize(3, "First", "recon", 900), "costs 5 VP, and your side has 4"
    )


def test_a_force_out_of_supply_cannot_reorganize():
    game = build_position(["acroma"], vp=(9, 0))
    game.assert_rejected(1, o.Reorganize(3, "First", "recon", 900), "out of supply")

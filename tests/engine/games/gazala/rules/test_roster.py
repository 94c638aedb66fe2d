import pytest

from engine.core.game import Outcome
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult
from engine.games.gazala.game import GAZALA
from engine.games.gazala.state import Phase
from tests.support.gazala.positions import (
    ALLIED,
    AXIS,
    ORGANISER,
    GazalaHarness,
    build_battle,
    build_position,
)


def test_a_side_takes_eight_players():
    game = GazalaHarness()
    for _ in range(8):
        game.add_player(AXIS)
    game.assert_rejected(9, o.Enlist("Axis"), "already has 8 players")
    game.execute_orders(9, o.Enlist("Commonwealth"))


def test_nobody_changes_sides_after_the_start():
    build_position(["gazala"]).assert_rejected(1, o.Enlist("allied"), "nobody changes sides")


def test_a_late_joiner_is_awaited_once_registered_and_enters_from_reserve():
    game = build_position(["gazala"])
    game.execute_orders(3, o.Enlist("axis"))
    assert 3 not in game.pending_decisions
    game.execute_orders(3, o.Register("Late", "recon", 900, "Italian"))
    assert game.pending_decisions[3] == "orders-3"
    game.resolve_turn({3: ("hex-1", "alem-hamza")})
    assert game.last_battle.attacker.seat == 3


def test_the_turn_resolves_when_the_only_one_awaited_retires():
    game = build_position(["gazala", "hex-1"])
    game.send_march(1, "acroma")
    game.execute_orders(3, o.Send(3))
    game.execute_orders(2, o.Retire())
    assert game.public_state.phase is Phase.BATTLES
    assert game.public_state.find_occupant("hex-1", AXIS) is None


def test_a_teammate_plays_the_battle_of_someone_who_retires():
    game = build_position(["gazala", "hex-1"])
    game.resolve_turn({1: "acroma"})
    game.execute_orders(1, o.Retire())
    assert game.pending_decisions == {2: "report-1", 3: "report-1"}
    game.settle_battles(AXIS)
    assert (game.get_zone_holder("acroma"), game.get_force_zone(2)) == (AXIS, "hex-1")


def test_a_side_forfeits_when_its_last_player_retires():
    game = build_battle()
    game.execute_orders(1, o.Retire())
    assert game.public_state.outcome == Outcome(2, "resignation")


@pytest.mark.parametrize(("deputy", "expected_organiser"), [(None, 1), (3, 3)])
def test_the_deputy_or_else_the_first_seat_succeeds_the_organiser(deputy, expected_organiser):
    game = build_position(["gazala"])
    if deputy:
        game.execute_orders(ORGANISER, o.Appoint(deputy))
    game.execute_orders(ORGANISER, o.Retire(), o.Retire())
    assert GAZALA.teams.get_officials(game.state) == [expected_organiser]
    game.execute_orders(ORGANISER, GAZALA.teams.create_deadline_order())
    assert GAZALA.teams.get_open_turn(game.state) == 4


@pytest.mark.parametrize(
    ("input_url", "expected_url"),
    [
        (" HTTPS://example.org/a?b=c#d ", "https://example.org/a?b=c#d"),
        ("https://example.org/Scout_(v2)>", "https://example.org/Scout_%28v2%29%3E"),
    ],
)
def test_an_official_links_a_mission(input_url, expected_url):
    game = GazalaHarness()
    game.execute_orders(ORGANISER, o.Link("big push", input_url))
    assert game.public_state.mission_links == {"Big Push": expected_url}
    game.execute_orders(ORGANISER, o.Link("Big Push", ""))
    assert not game.public_state.mission_links


@pytest.mark.parametrize(
    "url",
    [
        "http://example.org",
        "example.org",
        "https://a.org@example.org",
        "https://a.org/b c",
        "https://",
    ],
)
def test_a_link_is_a_plain_https_address(url):
    GazalaHarness().assert_rejected(ORGANISER, o.Link("Scout", url), "starts with https://")


def test_correction_does_not_restore_force_of_rejoined_player():
    game = build_position(["gazala", "bir-hacheim"])
    game.resolve_turn({1: "acroma"})
    game.settle_battles(AXIS)
    game.execute_orders(2, o.Retire(), o.Enlist("axis"))
    game.execute_orders(ORGANISER, o.Correct(1, BattleResult(ALLIED)))
    game.resolve_turn({3: ("retma", "bir-hacheim")})
    assert (game.get_force_zone(2), game.get_zone_holder("bir-hacheim")) == (None, ALLIED)


@pytest.mark.parametrize(
    ("company_type", "should_elect", "initial_mission"),
    [("armoured", False, "Armoured Encounter"), ("recon", False, None), ("recon", True, "Scout")],
)
def test_type_specific_mission_reverts_after_substitution(
    company_type, should_elect, initial_mission
):
    game = build_battle(company_types=(company_type, "armoured"))
    game.add_player(AXIS, company_type="infantry")
    if should_elect:
        game.execute_orders(1, o.Elect(1, accept=True))
    assert game.last_battle.mission == initial_mission
    game.execute_orders(1, o.Retire())
    assert game.last_battle.mission == "Encounter"

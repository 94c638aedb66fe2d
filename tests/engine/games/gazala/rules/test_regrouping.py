"""Every force has a legal march, and every offered march can succeed."""

import pytest

from engine.games.gazala import orders as o
from engine.games.gazala.rules import movement
from engine.games.gazala.zones import ZoneKind, ZoneMap
from tests.support.gazala.positions import ALLIED, PACK, build_position

ZONES = list(PACK.map.zones_by_key)


def test_force_repulsed_to_bir_hacheim_regroups_and_attacks_again():
    game = build_position(["bir-hacheim", "hex-1"], turn=1, is_mined=True)
    game.resolve_turn({1: "retma"})
    game.settle_battles(ALLIED)
    assert game.get_reachable_zones(1) == {"segnali-rotunda"}
    game.resolve_turn({1: "segnali-rotunda"})
    assert game.public_state.position.breached == ()
    game.resolve_turn({1: "150-brigade"})
    assert (game.last_battle.zone, game.last_battle.attacker.seat) == ("150-brigade", 1)


@pytest.mark.parametrize("seats", [(1, 2), (2, 1)])
def test_relief_march_succeeds_when_the_cut_off_force_regroups(seats):
    game = build_position(["bir-hacheim", "segnali-rotunda"], turn=2, is_mined=True)
    destinations = {1: "segnali-rotunda", 2: "bir-hacheim"}
    game.resolve_turn({seat: destinations[seat] for seat in seats})
    assert {seat: game.get_force_zone(seat) for seat in seats} == destinations
    assert "retma" in game.get_reachable_zones(2)


def test_supplied_force_with_a_route_forward_cannot_regroup():
    game = build_position(["gazala", "retma"], is_mined=False)
    game.assert_rejected(1, o.March(3, "Segnali", "Segnali"), "cannot start from Segnali")


@pytest.mark.parametrize("is_supplied", [True, False])
def test_axis_force_has_a_march_from_every_zone(is_supplied):
    captured = set(ZONES) - {"tobruk", "el-adem", "sidi-rezegh", "hex-b"} if is_supplied else ()
    zones_without_march = [
        zone
        for zone in ZONES
        if zone != "hex-1"
        and not build_position(
            [zone, "hex-1"], [None], captured=captured, is_mined=not is_supplied
        ).get_reachable_zones(1)
    ]
    assert zones_without_march == []


def test_commonwealth_without_tobruk_or_a_box_starts_from_a_supply_hex():
    game = build_position(
        ["hex-1"], [None], captured=PACK.map.list_zones_of_kind(ZoneKind.FORTRESS, ZoneKind.BOX)
    )
    assert movement.list_start_zones(game.public_state, 2) == ["hex-a", "hex-b"]


def test_march_is_not_offered_if_it_needs_the_only_exit_of_the_teammate_in_its_way():
    game = build_position(["segnali-rotunda", None], is_mined=True)
    removed = {"151-brigade/segnali-rotunda", "bir-hacheim/segnali-rotunda"}
    routes = tuple(route for route in PACK.map.routes if route.key not in removed)
    zone_map = ZoneMap(
        **{name: getattr(PACK.map, name) for name in ZoneMap.model_fields} | {"routes": routes}
    )
    game.update_public_state(pack=PACK.model_copy(update={"map": zone_map}))
    assert game.get_reachable_zones(1) == {"150-brigade"}
    assert game.get_reachable_zones(2) == {"segnali-rotunda"}

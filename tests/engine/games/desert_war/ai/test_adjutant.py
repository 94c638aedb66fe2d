import pytest

from engine.core.game import PUBLIC
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Advance, Lose, Retreat
from engine.games.desert_war.standing_orders import LossPolicy, RetreatPolicy, StandingOrder
from tests.support.desert_war.positions import BENGASI, CITADEL, TOBRUCH, build_position


def build_pending_retreat():
    game = build_position({906: "8-8-7"}, {1006: "2-4-6", 509: "dump"}, unlimited_supply=False)
    game.attack_hex(1006, 906, die=3)
    return game


@pytest.mark.parametrize(
    ("orders", "destination"),
    [
        ((), 908),
        ((StandingOrder(RetreatPolicy.BASE),), 1205),
        ((StandingOrder(RetreatPolicy.FORTRESS),), 1105),
    ],
)
def test_retreat_follows_policy_and_defaults_to_supply(orders, destination):
    assert DESERT_WAR.get_adjutant_advice(build_pending_retreat().view, orders).order == Retreat(
        destination
    )


@pytest.mark.parametrize(
    ("loss_policy", "expected_loss"),
    [
        (LossPolicy.CHEAPEST, "1-4-6"),
        (LossPolicy.SPARE_ARMOUR, "1-4-6"),
        (LossPolicy.SPARE_INFANTRY, "4-4-7"),
    ],
)
def test_losses_follow_loss_policy(loss_policy, expected_loss):
    game = build_position({906: "4-4-7"}, {1006: "4-4-7 1-4-6"})
    game.attack_hex(1006, 906, die=2)
    advice = DESERT_WAR.get_adjutant_advice(game.view, (StandingOrder(sacrifice=loss_policy),))
    assert advice.order == Lose(game.get_unit_ids(1006, expected_loss))


def test_the_adjutant_spares_armour_even_when_it_is_cheaper():
    game = build_position({906: "4-4-7"}, {1006: "1-4-7 4-4-6"})
    game.attack_hex(1006, 906, die=2)
    advice = DESERT_WAR.get_adjutant_advice(
        game.view, (StandingOrder(sacrifice=LossPolicy.SPARE_ARMOUR),)
    )
    assert advice.order == Lose(game.get_unit_ids(1006, "4-4-6"))


def test_adjutant_gives_no_advice_to_attacker():
    game = build_position({906: "4-4-7"}, {1006: "4-4-7"})
    game.attack_hex(1006, 906, die=4)
    assert DESERT_WAR.get_adjutant_advice(game.view, ()) is None


def test_adjutant_note_is_private_and_does_not_change_state():
    game = build_pending_retreat()
    note = DESERT_WAR.get_adjutant_advice(game.view, ()).note
    redacted = [
        DESERT_WAR.redact_event(note, DESERT_WAR.get_view(game.public_state, audience))
        for audience in (0, 1, PUBLIC)
    ]
    assert redacted == [None, note, None]
    assert DESERT_WAR.is_adjutant_note(note)
    assert DESERT_WAR.apply_event(game.public_state, note) == game.public_state


def test_a_choice_of_retreats_is_not_forced():
    assert DESERT_WAR.get_forced_order(build_pending_retreat().view) is None


def test_only_sufficient_loss_is_forced():
    game = build_position({906: "7-7-10 1-1-6"}, {1006: "4-4-7"})
    game.attack_hex(1006, 906, die=2)
    assert DESERT_WAR.get_forced_order(game.view) == Lose(game.get_unit_ids(906, "7-7-10"))


def test_advance_is_forced_for_single_attacker_after_spending_dump():
    game = build_position({906: "7-7-10 dump"}, {1006: "1-1-6"})
    game.attack_hex(1006, 906, dump=906)
    assert DESERT_WAR.get_forced_order(game.view) == Advance(game.get_formation_ids(906))


def test_the_only_retreat_is_forced():
    game = build_position({110: "4-4-7", 408: "1-1-6"}, {210: "4-4-7 dump"})
    game.attack_hex(210, 110, die=3)
    assert DESERT_WAR.get_forced_order(game.view) == Retreat(410)


def test_stack_retreating_with_dump_is_supplied_in_every_hex():
    game = build_position({906: "8-8-7"}, {1006: "2-4-6 dump", 509: "dump"}, unlimited_supply=False)
    game.attack_hex(1006, 906, die=3)
    base_policy_order = DESERT_WAR.get_adjutant_advice(
        game.view, (StandingOrder(RetreatPolicy.BASE),)
    ).order
    assert DESERT_WAR.get_adjutant_advice(game.view, ()).order == base_policy_order == Retreat(1205)


def test_fortress_policy_falls_back_to_base_without_another_fortress():
    game = build_position({2205: "8-8-7"}, {CITADEL: "2-2-6"}, axis_controlled=(BENGASI, TOBRUCH))
    game.attack_hex(CITADEL, 2205, die=3)
    assert DESERT_WAR.get_adjutant_advice(
        game.view, (StandingOrder(RetreatPolicy.FORTRESS),)
    ).order == Retreat(2403)

import pytest

from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.value_types import DiceChain, DieRoll
from tests.support.solo_chq.positions import build_position

FACES = range(1, 7)


def build_nine_blinds(staff=4):
    return build_position(*[""] * 9).replace_public_state(staff=staff)


@pytest.mark.parametrize(
    ("die", "chain"), [(1, DiceChain(2, 2)), (2, DiceChain(4, 1)), (3, DiceChain(5, 2))], ids=str
)
def test_random_chain_activates_one_blind_per_die(die, chain):
    game = build_nine_blinds().begin_turn("22455", chain=[die])
    assert game.get_only_event(e.ChainDrawn) == e.ChainDrawn(chain, DieRoll(die, 3))
    assert len(game.get_events(e.Ordered)) == chain.length


@pytest.mark.parametrize("die", FACES)
def test_adding_a_wild_die_uses_the_pack_odds(die):
    game, used = build_nine_blinds().begin_turn("23456", wild=[die]), die <= 4
    assert game.get_only_event(e.WildWeighed) == e.WildWeighed(DieRoll(die), used)
    assert (len(game.get_events(e.Ordered)), game.public_state.command.wild_count) == (
        1 + used,
        1 - used,
    )


def test_remaining_wild_dice_form_the_last_chain():
    game = build_nine_blinds().begin_turn("22666").submit_order(o.NextChain())
    assert game.get_only_event(e.ChainDrawn) == e.ChainDrawn(DiceChain(6, 3), None)
    assert (len(game.get_events(e.Ordered)), game.public_state.command.dice_left) == (3, 0)


@pytest.mark.parametrize("die", FACES)
def test_adding_a_staff_order_uses_the_pack_odds(die):
    game, used = build_nine_blinds().begin_turn(staff=[die]), die <= 3
    assert game.get_only_event(e.StaffWeighed) == e.StaffWeighed(DieRoll(die), used)
    assert (len(game.get_events(e.Ordered)), game.public_state.staff) == (1 + used, 4 - used)


def test_staff_order_is_not_spent_if_unavailable_or_unneeded():
    assert not build_nine_blinds(staff=0).begin_turn().get_events(e.StaffWeighed)
    assert not build_position(*[""] * 5).begin_turn().get_events(e.StaffWeighed)


@pytest.mark.parametrize("die", FACES)
def test_buying_staff_orders_uses_the_pack_odds(die):
    game = build_nine_blinds().begin_turn("22345", buy=[die])
    assert (game.public_state.staff, len(game.get_events(e.Ordered))) == (
        (5, 0) if die <= 2 else (4, 2)
    )


@pytest.mark.parametrize(
    ("dice", "staff", "bought", "activated"),
    [
        ("22345", 0, 1, 0),
        ("22245", 0, 2, 0),
        ("22225", 0, 3, 0),
        ("22222", 0, 3, 1),
        ("22225", 4, 1, 2),
    ],
)
def test_staff_purchase_is_capped_and_remaining_dice_activate(dice, staff, bought, activated):
    game = build_nine_blinds(staff).begin_turn(dice, buy=[1])
    assert (game.public_state.staff - staff, len(game.get_events(e.Ordered))) == (bought, activated)


def test_no_staff_purchase_with_one_die_or_at_the_limit():
    assert not build_nine_blinds().begin_turn("23456").get_events(e.StaffBought)
    assert not build_nine_blinds(staff=5).begin_turn("22345").get_events(e.StaffBought)


def test_remaining_chains_are_auto_played_when_all_are_activated():
    game = build_position("").begin_turn("23346")
    assert game.get_only_event(e.StaffBought) == e.StaffBought(None, orders=1, dice=2)
    assert game.get_events(e.DiceLapsed) == [e.DiceLapsed(1)] * 2
    assert not game.view.germans_have_dice
    assert game.get_only_event(e.Ordered) in game.view.latest_chain_events


def test_latest_chain_events_exclude_earlier_chains():
    game = build_nine_blinds().begin_turn().submit_order(o.NextChain())
    assert list(game.view.latest_chain_events) == game.events

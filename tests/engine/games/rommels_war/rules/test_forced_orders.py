import pytest

from engine.games.rommels_war import orders as o
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position


def get_awaited_forced_order(game):
    side, _ = game.pending_decision
    assert ROMMELS_WAR.get_forced_order(game.get_side_view(side.enemy)) is None
    return ROMMELS_WAR.get_forced_order(game.get_side_view(side))


def start_attack(attackers, defenders, origin="derna", location="gazala"):
    game = build_position(axis={origin: attackers}, allied={location: defenders})
    game.attack_location(origin, location)
    return game


def test_a_turn_is_never_ended_for_a_player():
    assert get_awaited_forced_order(build_position()) is None


@pytest.mark.parametrize(
    ("defenders", "expected_revealed"), [("inf2", "inf2"), ("fort2^ fort6^", "fort2 fort6")]
)
def test_defence_is_forced_for_one_block_or_face_up_forts(defenders, expected_revealed):
    game = start_attack("inf3", defenders)
    assert get_awaited_forced_order(game) == o.Defend(game.get_ids(expected_revealed))


def test_defence_and_interception_are_forced_for_an_empty_base():
    assert get_awaited_forced_order(
        start_attack("inf3", "", "el-alamein", "alexandria")
    ) == o.Defend(())
    assert get_awaited_forced_order(
        start_attack("air3", "", "el-alamein", "alexandria")
    ) == o.Intercept(accept=False)


@pytest.mark.parametrize("defenders", ["inf2 inf2", "fort6^ inf2"])
def test_a_defender_who_could_hide_a_block_is_asked(defenders):
    assert get_awaited_forced_order(start_attack("inf3", defenders)) is None


@pytest.mark.parametrize("defenders", ["inf2", "air2", "inf2 air2", "fort6^ inf2"])
def test_interception_is_not_forced_with_any_hidden_defender(defenders):
    assert get_awaited_forced_order(start_attack("air3", defenders)) is None


def test_declining_interception_is_forced_for_face_up_forts():
    assert get_awaited_forced_order(start_attack("air3", "fort6^")) == o.Intercept(accept=False)


def test_a_withdrawal_is_always_asked():
    game = start_attack("tank3", "inf2")
    game.reveal_defenders()
    assert get_awaited_forced_order(game) is None


def test_loss_is_forced_for_a_single_revealed_block():
    game = start_attack("inf4 inf5", "inf2 inf3")
    game.defend_and_fight("inf3")
    assert get_awaited_forced_order(game) == o.Lose(*game.get_ids("inf3"))

    game = start_attack("inf1", "inf2 inf3")
    game.defend_and_fight()
    assert get_awaited_forced_order(game) == o.Lose(*game.get_ids("inf1", AXIS))


def test_a_choice_of_losses_is_asked():
    game = start_attack("inf9", "inf2 inf2")
    game.defend_and_fight()
    assert get_awaited_forced_order(game) is None


def start_retreat(survivor, reveal):
    """Return a retreat from Derna, where infantry has one destination and faster blocks several."""
    game = start_attack("inf9", f"inf1 {survivor}", "benghazi", "derna")
    game.defend_and_fight(reveal)
    game.lose_block("inf1")
    assert game.pending_decision == (ALLIED, "retreat")
    return game


def test_retreat_is_forced_with_one_publicly_known_destination():
    assert get_awaited_forced_order(start_retreat("inf2", reveal="inf1 inf2")) == o.Retreat(
        "gazala"
    )
    assert get_awaited_forced_order(
        start_retreat("inf2 tank3", reveal="inf1 inf2 tank3")
    ) == o.Retreat("gazala")


@pytest.mark.parametrize("survivor", ["inf2", "tank3"])
def test_retreat_is_not_forced_if_a_hidden_block_could_have_a_choice(survivor):
    assert get_awaited_forced_order(start_retreat(survivor, reveal="inf1")) is None


@pytest.mark.parametrize("hidden", ["inf2", "air3"])
def test_revealed_slow_block_forces_retreat_despite_hidden_blocks(hidden):
    assert get_awaited_forced_order(
        start_retreat(f"inf3 {hidden}", reveal="inf1 inf3")
    ) == o.Retreat("gazala")


def start_retreat_from_gazala(hidden):
    """Return a retreat in which a tank can reach only Agedabia, and infantry Derna or Mechili."""
    game = build_position(
        axis={"gazala": f"inf1 tank3 {hidden}"},
        allied={"tobruk": "inf9", "benghazi": "inf2"},
        side=ALLIED,
    )
    game.attack_location("tobruk", "gazala")
    game.defend_and_fight("inf1 tank3")
    game.lose_block("inf1")
    return game


@pytest.mark.parametrize("hidden", ["inf2", "tank4"])
def test_retreat_is_not_forced_if_a_slower_hidden_block_has_a_choice(hidden):
    assert get_awaited_forced_order(start_retreat_from_gazala(hidden)) is None


def test_slower_speeds_do_not_matter_when_nothing_is_hidden():
    assert get_awaited_forced_order(start_retreat_from_gazala("")) == o.Retreat("agedabia")

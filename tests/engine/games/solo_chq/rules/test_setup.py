import pytest

from engine.core.errors import UserError
from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.value_types import CommandGroup, Sector
from tests.support.solo_chq.positions import BattleDriver

FORCE = tuple(CommandGroup(f"Group {n}", ("Panzer III",) * n) for n in range(1, 6))


def test_deploy_accepts_the_pack_forces():
    public_state = BattleDriver().submit_order(o.Deploy()).public_state
    assert [group.name for group in public_state.force] == [
        "Tanks",
        "Heavies",
        "Scouts",
        "Rifles",
        "Guns",
    ]
    assert (public_state.germans.morale, public_state.own.morale, public_state.staff) == (10, 9, 4)
    assert [blind.number for blind in public_state.blinds_on_table if blind.hidden] == list(
        range(1, 10)
    )


def test_blind_sector_is_chosen_by_a_d3():
    game = BattleDriver().submit_order(o.Deploy(), deployment=[1, 2, 3] * 3)
    sectors = [blind.sector for blind in game.public_state.blinds]
    assert sectors == [Sector.RIGHT, Sector.CENTRE, Sector.LEFT] * 3
    assert {roll.sides for roll in game.get_only_event(e.Deployed).rolls} == {3}


def test_tokens_are_drawn_without_replacement():
    game = BattleDriver().submit_order(o.Deploy(), shuffle=[9, 1, 7, 3, 5, 2, 1, 2, 1])
    assert game.state.tokens == (9, 1, 8, 4, 7, 3, 2, 6, 5)


def test_custom_force_sets_morale_and_hidden_groups():
    game = (
        BattleDriver()
        .submit_order(o.Muster(FORCE, fire_missions=0))
        .submit_order(o.Deploy())
        .submit_order(o.Spot(3))
    )
    assert (game.public_state.germans.morale, game.public_state.fire_missions) == (8 + 5, 0)
    assert game.get_only_event(e.Revealed).group == FORCE[2]


def test_whitespace_in_names_is_normalised():
    game = BattleDriver().submit_order(
        o.Muster((CommandGroup(" 1st\tCompany\r", (" Pz  II ",)), *FORCE[1:]))
    )
    assert game.public_state.force[0] == CommandGroup("1st Company", ("Pz II",))
    assert game.public_state.fire_missions == 1


@pytest.mark.parametrize(("units", "reserves", "morale"), [(1, 0, 4), (10, 5, 8), (11, 5, 9)])
def test_reserve_limit_rounds_down_and_morale_rounds_up(units, reserves, morale):
    public_state = BattleDriver().submit_order(o.Count(units, 3)).public_state
    assert (public_state.max_reserves, public_state.own.morale) == (reserves, morale)


@pytest.mark.parametrize(
    ("order", "message_pattern"),
    [
        (o.Muster(FORCE[:4]), "exactly 5 command groups, not 4"),
        (o.Muster((*FORCE[:4], CommandGroup("Guns", ()))), "Group 5 has 0 units. Give it 1 to 5"),
        (o.Muster((*FORCE[:4], CommandGroup("Guns", ("PaK",) * 6))), "Group 5 has 6 units"),
        (o.Muster((CommandGroup("?", ("PaK",)), *FORCE[1:])), "group 1 .* a letter or a digit"),
        (o.Muster((CommandGroup("Guns", ("x" * 31,)), *FORCE[1:])), "at most 30 characters"),
        (o.Muster(FORCE, 6), "0 to 5 fire missions"),
        (o.Count(0, 4), "1 to 60 units"),
        (o.Count(12, 9), "1 to 8 command dice"),
        (o.Spot(1), "deploy first"),
    ],
)
def test_invalid_setup_error_states_the_valid_values(order, message_pattern):
    with pytest.raises(UserError, match=message_pattern):
        BattleDriver().submit_order(order)


@pytest.mark.parametrize("order", [o.Muster(FORCE), o.Deploy()])
def test_german_force_cannot_change_after_deployment(order):
    assert "fixed" in BattleDriver().submit_order(o.Deploy()).get_error_message(order)

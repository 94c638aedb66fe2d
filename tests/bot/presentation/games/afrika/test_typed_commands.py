import pytest

from bot.presentation.components import Navigate, SubmitOrder
from engine.core.errors import UserError
from engine.games.afrika.orders import Move
from tests.support.afrika.panel_driver import PRESENTER
from tests.support.afrika.positions import build_position, resolve_location, start_scenario


def parse_move(origin, to, **fields):
    return PRESENTER.parse_command(
        start_scenario().view, "move", {"from": origin, "to": to, **fields}
    )


def test_move_takes_the_named_units_or_all_that_can_move():
    assert parse_move("TOBRUCH", "gambut") == SubmitOrder(
        Move(("sirte",), resolve_location("Gambut"))
    )
    order = parse_move("capuzzo", "4209", blocks="1Lib and cirene").order
    assert order == Move(("cirene", "1-libyan"), resolve_location("Bardia"))


@pytest.mark.parametrize(
    ("origin", "units", "reason"),
    [
        ("Matruh", "", "no unit at Matruh"),
        ("Tobruk", "Cirene", "no unit there called “Cirene”"),
        ("Tobrck", "", "Did you mean Tobruk"),
    ],
)
def test_invalid_move_names_its_cause(origin, units, reason):
    with pytest.raises(UserError, match=reason):
        parse_move(origin, "Gambut", blocks=units)


def test_attack_opens_the_preview_only_in_the_combat_phase():
    with pytest.raises(UserError, match="End movement"):
        PRESENTER.parse_command(start_scenario().view, "attack", {})
    view = build_position({3807: "sirte"}, {3908: "guards"}, phase="combat").view
    assert PRESENTER.suggest_values(view, "attack", "at", {}) == {"3908": "1:1"}
    result = PRESENTER.parse_command(view, "attack", {})
    assert isinstance(result, Navigate)
    assert "**Attack" in PRESENTER.build_panel(view, result.step, can_undo=False).text

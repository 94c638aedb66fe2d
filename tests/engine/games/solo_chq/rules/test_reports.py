import pytest

from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.value_types import Provocation, RangeBand, Sector
from tests.support.solo_chq.positions import build_position


def build_player_first_turn(*descriptions):
    """Return a position in a turn in which the player has the initiative."""
    return build_position(*descriptions).begin_turn(sixes=2)


def test_spotting_reveals_a_group_or_removes_a_dummy():
    game = build_position(*[""] * 9).submit_order(o.Spot(2)).submit_order(o.Spot(7))
    assert game.public_state.get_blind(2).group.name == "Heavies"
    assert game.get_only_event(e.Revealed) == e.Revealed(7, 7, None, "spotted")
    assert [blind.number for blind in game.view.reportable_blinds] == [1, 2, 3, 4, 5, 6, 8, 9]
    assert [blind.number for blind in game.view.spottable_blinds] == [1, 3, 4, 5, 6, 8, 9]
    assert [blind.number for blind in game.view.disruptable_groups] == [2]


@pytest.mark.parametrize("provocation", Provocation)
@pytest.mark.parametrize(
    ("blind", "activated", "fires"),
    [
        ("short seen", False, True),
        ("medium seen", False, True),
        ("medium", False, True),
        ("long seen", False, False),
        ("long seen", True, True),
        ("long", True, False),
        ("out-of-range seen", True, False),
    ],
)
def test_opportunity_fire_depends_on_range_and_activation(blind, activated, fires, provocation):
    game = build_player_first_turn(blind)
    if activated:
        game.submit_order(o.NextChain())
    assert game.submit_order(o.Provoke(1, provocation)).get_only_event(e.Provoked).fires == fires
    assert game.public_state.get_blind(1).activated == activated


@pytest.mark.parametrize("number", [1, 9], ids=["real", "dummy"])
@pytest.mark.parametrize(("band", "revealed"), [("short", 1), ("medium", 1), ("long", 0)])
def test_opportunity_fire_reveals_a_real_blind_and_a_dummy_alike(number, band, revealed):
    game = build_player_first_turn(*[band] * 9).submit_order(o.Provoke(number, Provocation.MOVED))
    assert len(game.get_events(e.Revealed)) == revealed


def test_range_correction_does_not_undo_a_reveal():
    game = (
        build_player_first_turn("")
        .submit_order(o.ReportRange(1, RangeBand.SHORT))
        .submit_order(o.NextChain())
    )
    blind = game.submit_order(o.ReportRange(1, RangeBand.OUT)).public_state.get_blind(1)
    assert (blind.band, blind.hidden) == (RangeBand.OUT, False)


def test_a_rally_is_reported_as_fewer_points():
    game = build_position("2dp").submit_order(o.Disrupt(1, 0, 1))
    assert game.events == [e.Disrupted(1, 0, points=1, before=2)]


def test_destroyed_group_is_removed_until_corrected():
    game = (
        build_position("seen", "").submit_order(o.Disrupt(1, 0, 3)).submit_order(o.Disrupt(1, 1, 3))
    )
    assert "lost all its units" in game.get_error_message(o.ReportRange(1, RangeBand.LONG))
    assert [blind.number for blind in game.view.disruptable_groups] == [1]
    assert len(game.submit_order(o.Disrupt(1, 1, 2)).public_state.blinds_on_table) == 2


@pytest.mark.parametrize(
    ("order", "expected_message"),
    [
        (o.Spot(0), "numbered 1 to 9"),
        (o.Spot(1), "already revealed. You can still spot 2."),
        (o.ReportRange(10, RangeBand.LONG), "numbered 1 to 9"),
        (o.ReportSector(9, Sector.LEFT), "was a dummy. Still on the table: 1 and 2."),
        (o.Disrupt(2, 0, 1), "Report it spotted first"),
        (o.Disrupt(9, 0, 1), "was a dummy"),
        (o.Disrupt(1, 2, 1), "has 2 units"),
        (o.Disrupt(1, -1, 1), "has 2 units"),
        (o.Disrupt(1, 0, 4), "0, 1 or 2"),
        (o.RestoreOwn(), "none to take back"),
        (o.Provoke(1, Provocation.FIRED), "Roll the command dice"),
    ],
)
def test_invalid_report_error_states_the_valid_values(order, expected_message):
    assert expected_message in build_position("seen", "").get_error_message(order)

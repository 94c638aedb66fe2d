from itertools import combinations

import pytest

from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.value_types import ActivationPriority, DieRoll, Sector
from tests.support.solo_chq.positions import build_position

BLIND_BY_PRIORITY = {
    ActivationPriority.SHORT_RANGE: "short seen",
    ActivationPriority.TWO_DISRUPTION: "out-of-range 2dp",
    ActivationPriority.MEDIUM_RANGE: "medium seen",
    ActivationPriority.BLIND: "out-of-range",
    ActivationPriority.LONG_RANGE: "long seen",
    ActivationPriority.OUT_OF_RANGE: "out-of-range seen",
}


def list_activated_blinds(game):
    return [event.blind for event in game.get_events(e.Ordered)]


@pytest.mark.parametrize(("higher", "lower"), list(combinations(BLIND_BY_PRIORITY, 2)))
def test_higher_priority_is_activated_first(higher, lower):
    game = build_position(BLIND_BY_PRIORITY[lower], BLIND_BY_PRIORITY[higher]).begin_turn("22345")
    first, second = game.get_events(e.Ordered)
    assert (first.blind, first.priority, first.tie) == (2, higher, None)
    assert (second.blind, second.priority) == (1, lower)


@pytest.mark.parametrize(
    ("blind", "priority"),
    [
        ("short", 1),
        ("short 2dp", 1),
        ("medium 2dp", 2),
        ("medium", 3),
        ("long", 4),
        ("long 1dp", 5),
    ],
)
def test_blind_takes_its_highest_matching_priority(blind, priority):
    assert build_position(blind).begin_turn().get_only_event(e.Ordered).priority == priority


@pytest.mark.parametrize(("die", "blind"), [(1, 1), (2, 3)])
def test_priority_tie_is_broken_by_a_roll(die, blind):
    ordered = (
        build_position("long", "long seen", "long").begin_turn(tie=[die]).get_only_event(e.Ordered)
    )
    assert (ordered.blind, ordered.tie) == (blind, DieRoll(die, 2))


@pytest.mark.parametrize(("die", "sector"), list(enumerate(Sector, 1)))
def test_sector_is_rolled_before_priorities_apply(die, sector):
    game = build_position("right", "centre short seen", "left").begin_turn(sector=[die])
    assert game.get_only_event(e.SectorChosen) == e.SectorChosen(
        sector, tuple(Sector), DieRoll(die, 3), False
    )
    assert list_activated_blinds(game) == [die]


def test_sector_roll_excludes_fully_activated_sectors():
    game = (
        build_position("right", "centre", "left")
        .begin_turn(sector=[2])
        .submit_order(o.NextChain(), sector=[2])
    )
    chosen = game.get_only_event(e.SectorChosen)
    assert (chosen.among, chosen.roll) == ((Sector.RIGHT, Sector.LEFT), DieRoll(2, 2))


def test_remaining_dice_change_sector_only_when_it_is_exhausted():
    game = build_position("left", "right short seen", "left", "centre").begin_turn(
        "22234", sector=[3, 2]
    )
    assert list_activated_blinds(game) == [1, 3, 4]
    assert [event.spilled for event in game.get_events(e.SectorChosen)] == [False, True]


def test_a_group_is_activated_once_a_turn():
    game = build_position("short seen", "").begin_turn("22222")
    assert (list_activated_blinds(game), game.get_only_event(e.DiceLapsed).dice) == ([1, 2], 3)


def test_a_group_that_changed_sector_is_activated_there():
    game = (
        build_position("right", "right")
        .submit_order(o.ReportSector(2, Sector.LEFT))
        .begin_turn(sector=[2])
    )
    assert list_activated_blinds(game) == [2]

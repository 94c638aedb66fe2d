"""The log shows each turn's VP totals as they were when it began."""

import re

import pytest

from bot.presentation.games.gazala import event_formatting
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult
from tests.support.gazala.positions import ALLIED, AXIS, ORGANISER, build_battle


def parse_vp_totals(game, events):
    sections = event_formatting.format_events(game.get_view(None), events, [])
    text = "\n".join(line for section in sections for line in section)
    return [tuple(map(int, vp)) for vp in re.findall(r"Axis (\d+) VP, Commonwealth (\d+) VP", text)]


@pytest.mark.parametrize(
    ("seat", "order", "expected_totals"),
    [
        (ORGANISER, o.Correct(1, BattleResult(AXIS, 2)), [(6, 1), (4, 3)]),
        (ORGANISER, o.Correct(1, BattleResult(ALLIED, 1)), [(6, 1), (2, 5), (2, 5)]),
        (1, o.Reorganize(4, "First", "recon", 1000), [(6, 1), (1, 1)]),
    ],
)
def test_later_vp_change_leaves_earlier_totals_unchanged(seat, order, expected_totals):
    game = build_battle()
    game.settle_battles(AXIS)
    events = list(game.events)
    game.execute_orders(seat, order)
    events += game.events
    game.execute_orders(ORGANISER, o.TimeUp())
    assert parse_vp_totals(game, [*events, *game.events]) == expected_totals
    assert parse_vp_totals(game, game.events) == expected_totals[-1:]

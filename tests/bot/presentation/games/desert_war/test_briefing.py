"""What players are told about places that do not count at the close."""

import pytest

from bot.presentation.components import Navigate, SubmitOrder
from bot.presentation.games.desert_war import briefing
from bot.presentation.games.desert_war.panels import end_turn_panel
from bot.presentation.games.desert_war.rules_topics import TOPICS
from engine.core.game import format_rules_option
from engine.games.desert_war.game import DESERT_WAR
from tests.support.desert_war.positions import MATRUH, TOBRUCH, build_position

VERSIONS = pytest.mark.parametrize(
    ("options", "requires_support"), [((), True), ([format_rules_option(1)], False)]
)


@VERSIONS
def test_briefing_and_rules_follow_the_pinned_version(options, requires_support):
    view = build_position(axis_controlled=[MATRUH], options=options).view
    assert ("nothing for Matruh" in briefing.format_briefing(view)[-1]) is requires_support
    assert ("further east" in TOPICS["victory"][-1](view)) is requires_support


@VERSIONS
def test_result_names_the_place_that_counted(options, requires_support):
    game = build_position({TOBRUCH: "4-4-7"}, turn=38, axis_controlled=[MATRUH], options=options)
    game.end_turn(times=2)
    result = briefing.format_result(DESERT_WAR.get_view(game.public_state, None))
    assert ("holding Tobruch" if requires_support else "holding Matruh") in result
    assert ("east of Matruh" in result) is requires_support


@pytest.mark.parametrize(
    ("turn", "to", "expected"),
    [(38, 1902, Navigate), (38, 2102, SubmitOrder), (37, 1902, SubmitOrder)],
)
def test_last_axis_turn_asks_before_leaving_a_place_unsupported(turn, to, expected):
    game = build_position({MATRUH: "4-4-7"}, turn=turn)
    game.move_units(MATRUH, to)
    assert isinstance(end_turn_panel.request_end_turn(game.public_state), expected)

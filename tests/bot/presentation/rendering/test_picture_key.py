"""A picture's key changes exactly when its inputs do."""

from functools import partial

import pytest

from bot.presentation.components import HOME_STEP, STANDING_ORDERS, Navigate
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.rendering.picture_key import compute_picture_key
from tests.engine.games.test_contract import SUBJECTS, get_game_key
from tests.released.panel_actions import list_controls
from tests.support.playthroughs import get_playthroughs

POSITION_COUNT = 25


def render_board(view, highlights=None):
    raise AssertionError("A key is computed without rendering.")


def get_key(view, *arguments, scope=1, **options):
    return compute_picture_key(scope, partial(render_board, view, *arguments, **options))


def test_key_depends_on_the_scope_and_every_argument():
    keys = [get_key(1), get_key(2), get_key(1, scope=2), get_key(1, 5), get_key(1, highlights=6)]
    assert len(set(keys)) == len(keys)
    assert get_key(1) == keys[0]


def test_key_ignores_the_order_of_sets_and_mappings():
    assert get_key({1: "a", 2: frozenset([0, 8])}) == get_key({2: frozenset([8, 0]), 1: "a"})


def test_opaque_inputs_have_no_key():
    assert get_key(1, object()) is None
    assert compute_picture_key(1, lambda: render_board(1)) is None


@pytest.mark.parametrize(
    "subject", [it for it in SUBJECTS if it.GAME.key in PRESENTERS], ids=get_game_key
)
def test_panels_share_a_key_only_if_they_render_equal_inputs(subject):
    game, inputs_by_key = subject.GAME, {}
    presenter = PRESENTERS[game.key]
    for record in get_playthroughs(subject)[0].records[:POSITION_COUNT]:
        view = game.get_view(record.state, record.seat)
        controls = list_controls(presenter.build_panel(view, HOME_STEP, can_undo=False).rows)
        results = [
            presenter.handle_action(view, action, values)
            for action, values in controls
            if action != STANDING_ORDERS
        ]
        for step in [HOME_STEP, *(it.step for it in results if isinstance(it, Navigate))]:
            render = presenter.build_panel(view, step, can_undo=False).render
            key, inputs = compute_picture_key(1, render), (render.args, render.keywords)
            assert key is not None
            assert inputs_by_key.setdefault(key, inputs) == inputs
    assert len(inputs_by_key) > POSITION_COUNT // 2

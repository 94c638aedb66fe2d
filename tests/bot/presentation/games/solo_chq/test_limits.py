"""Checks every panel step against Discord's limits, with maximum-length names full of markup."""

import re
from random import Random

import pytest

from bot.presentation.components import HOME_STEP, Modal, SelectMenu, SubmitOrder
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages import text
from engine.core.random_source import SeededRandomSource
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.value_types import (
    BLIND_COUNT,
    GROUP_COUNT,
    MAX_GROUP_UNITS,
    MAX_NAME_LENGTH,
    MAX_PLAYER_DICE,
    PLAYER_SEAT,
    CommandGroup,
    RangeBand,
)
from tests.support.panel_prompts import (
    MAX_GAME_COMPONENT_COUNT,
    assert_prompt_is_actionable,
    count_components,
)
from tests.support.solo_chq.positions import BattleDriver

PRESENTER = PRESENTERS["solo-chq"]
MAX_ACTION_LENGTH = 100 - len("do:9999999:99999:")
MAX_PANEL_TEXT_LENGTH = 3700
"""The length left after the heading. Events that start a panel are not also posted above it."""
MARKUP_NAME = "<@1>[x]~".ljust(MAX_NAME_LENGTH, "_")
WORST_CASE_MUSTER = o.Muster(
    (CommandGroup(MARKUP_NAME, (MARKUP_NAME,) * MAX_GROUP_UNITS),) * GROUP_COUNT
)


def play_random_battle(seed):
    """Yield the driver after every order."""
    game, rng, random_source = (
        BattleDriver().submit_order(WORST_CASE_MUSTER),
        Random(seed),
        SeededRandomSource(bytes([seed])),
    )
    game.submit_order(o.Count(8, MAX_PLAYER_DICE))
    yield game
    while not game.public_state.outcome:
        order = SOLO_CHQ.choose_random_order(game.view, rng)
        if not isinstance(order, o.Muster | o.Count):
            game.events, game.state = SOLO_CHQ.execute_order(
                game.state, PLAYER_SEAT, order, random_source
            )
            yield game


def assert_fits_and_is_escaped(content, max_length=MAX_PANEL_TEXT_LENGTH):
    assert 0 < text.count_utf16_units(content) <= max_length
    assert not re.search(r"@1|(?<!\\)(\[x|[~_])", content)


def iter_control_inputs(panel, rng):
    """Check `panel` against Discord's limits, and yield an action and values for each control."""
    assert_fits_and_is_escaped(panel.text)
    menus = [row for row in panel.rows if isinstance(row, SelectMenu)]
    rows = [row for row in panel.rows if not isinstance(row, SelectMenu)]
    buttons = [button for row in rows for button in row]
    actions = [control.action for control in (*menus, *buttons)]
    assert count_components(panel) <= MAX_GAME_COMPONENT_COUNT
    assert_prompt_is_actionable(panel, is_required=True)
    assert len(set(actions)) == len(actions)
    assert all(re.fullmatch(rf"[^:#]{{0,{MAX_ACTION_LENGTH}}}", action) for action in actions)
    assert all(0 < len(row) <= 5 for row in rows)
    assert all(0 < len(button.label) <= 80 for button in buttons)
    for menu in menus:
        assert 0 < len({option.value for option in menu.options}) == len(menu.options) <= 25
        assert max(len(menu.placeholder), *(len(option.label) for option in menu.options)) <= 100
        yield menu.action, [rng.choice(menu.options).value]
    yield from ((button.action, []) for button in buttons if button.enabled)


def iter_offered_orders(view, rng):
    steps = [HOME_STEP]
    for step in steps:
        for action, values in iter_control_inputs(
            PRESENTER.build_panel(view, step, can_undo=False), rng
        ):
            result = PRESENTER.handle_action(view, action, values)
            if isinstance(result, Modal):
                assert (
                    max(
                        map(
                            len, [result.title, *(text_input.label for text_input in result.inputs)]
                        )
                    )
                    <= 45
                )
                assert all(
                    len(text_input.default) <= text_input.max_length for text_input in result.inputs
                )
                result = PRESENTER.handle_action(
                    view, result.action, [text_input.default for text_input in result.inputs]
                )
            if isinstance(result, SubmitOrder):
                yield result.order
            elif result.step not in steps:
                steps.append(result.step)


def test_every_step_fits_and_offers_only_legal_orders():
    rng, order_types = Random(0), set()
    for seed in range(2):
        for game in play_random_battle(seed):
            for order in () if game.public_state.outcome else iter_offered_orders(game.view, rng):
                SOLO_CHQ.execute_order(game.state, PLAYER_SEAT, order, SeededRandomSource(b"any"))
                order_types.add(type(order))
    assert order_types == set(o.Order.__args__)


@pytest.mark.parametrize("seed", range(6))
def test_every_text_fits_and_no_section_is_repeated(seed):
    for game in play_random_battle(seed):
        view = game.view
        assert_fits_and_is_escaped(text.join_lines(PRESENTER.format_hand(view)))
        assert_fits_and_is_escaped(text.join_lines(PRESENTER.format_intelligence(view)))
        sections = PRESENTER.format_events(view, game.events, [])
        assert sections
        for line in (line for section in sections for line in section):
            assert_fits_and_is_escaped(line, 1000)
        if view.can_report:
            content = PRESENTER.build_panel(view, HOME_STEP, can_undo=False).text
            assert content.startswith("\n".join(sections[-1]))
            assert not any(section[0] in content for section in sections[:-1])
    assert_fits_and_is_escaped(
        text.join_lines(PRESENTER.format_summary(SOLO_CHQ.get_full_view(game.state, None))), 1500
    )


def test_a_chain_that_reveals_every_blind_fits():
    game = (
        BattleDriver()
        .submit_order(WORST_CASE_MUSTER)
        .submit_order(o.Count(8, MAX_PLAYER_DICE))
        .submit_order(o.Deploy())
    )
    for number in range(1, BLIND_COUNT + 1):
        game.submit_order(o.ReportRange(number, RangeBand.SHORT))
    game.begin_turn("66666", ones=MAX_PLAYER_DICE)
    assert not any(blind.hidden for blind in game.public_state.blinds)
    assert_fits_and_is_escaped(PRESENTER.build_panel(game.view, HOME_STEP, can_undo=False).text)
    game.submit_order(o.Disrupt(1, 0, 3))
    assert_fits_and_is_escaped(PRESENTER.build_panel(game.view, HOME_STEP, can_undo=False).text)


def test_rules_topics_show_the_pack_values():
    view = BattleDriver().view
    pages = {
        key: topic.text + (topic.figures(view) if topic.figures else "")
        for key, topic in PRESENTER.topics.items()
    }
    assert max(map(len, pages.values())) < text.MAX_MESSAGE_LENGTH
    assert "**Medium range:** 1–4 fire, 5–6 move and fire" in pages["orders"]
    assert "**Medium range:** 1 rally, 2–3 move and fire, 4–6 fire" in pages["disruption"]

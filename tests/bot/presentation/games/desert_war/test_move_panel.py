from itertools import islice
from random import Random

import pytest

from bot.presentation.action_codec import decode_action
from bot.presentation.components import HOME_STEP, ButtonStyle, SelectMenu, SubmitOrder
from bot.presentation.games.desert_war.panels import move_panel, zoom_panel
from bot.presentation.games.desert_war.panels.common import decode_group
from bot.presentation.games.desert_war.panels.unmoved_stacks import get_unmoved_stacks
from bot.presentation.games.desert_war.rendering.scene import choose_viewport
from bot.presentation.hexmap.destination_picker import letter_hexes
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Move
from engine.games.desert_war.rules import movement
from engine.games.desert_war.state import TurnLog
from engine.hexgrid.terrain import GRID
from tests.support.desert_positions import generate_positions
from tests.support.desert_war.positions import AGHEILA, BENGASI, build_position

VIEWS = list(islice(generate_positions(Random(3)), 3))
MAX_CONTROL_COUNT = 34
"""Discord's 40 components, less the container, the picture, the texts and a margin."""


def build_panel(game, hex_id, specs=None):
    return move_panel.build_group_panel(game.view, game.get_unit_ids(hex_id, specs), HOME_STEP)


def list_buttons(panel):
    return [button for row in panel.rows if not isinstance(row, SelectMenu) for button in row]


def find_button(panel, text):
    return next(button for button in list_buttons(panel) if text in button.label)


def press_button(view, button):
    return move_panel.handle_action(view, decode_action(button.action), [])


def get_highlights(panel):
    return panel.render.args[1]


def count_taps_by_hex(view, group):
    """Return the fewest taps that move `group` to each hex, by breadth-first search."""
    taps_by_hex, visited, queue = (
        {},
        set(),
        [(move_panel.build_group_panel(view, group, HOME_STEP), 1)],
    )
    for panel, tap_count in queue:
        buttons, menus = list_buttons(panel), [r for r in panel.rows if isinstance(r, SelectMenu)]
        assert len(panel.rows) + len(buttons) + len(menus) <= MAX_CONTROL_COUNT
        assert len({button.action for button in buttons}) == len(buttons)
        drawn_letters = {}
        for button in buttons:
            verb, *arguments = decode_action(button.action)
            if isinstance(result := press_button(view, button), SubmitOrder):
                assert result.order.units == group
                taps_by_hex.setdefault(result.order.to, tap_count)
                drawn_letters[result.order.to] = button.label[0]
            elif verb == "areas" and button.action not in visited:
                visited.add(button.action)
                sector_id = int(arguments[1]) if arguments[1:] else None
                queue.append((zoom_panel.build_panel(view, group, sector_id), tap_count + 1))
        assert drawn_letters == letter_hexes(get_highlights(panel).lettered)
        if tap_count > 1:
            viewport = choose_viewport(view, get_highlights(panel))
            assert drawn_letters.keys() <= set(viewport.iterate_hexes_in(viewport.box))
        for menu in menus:
            if menu.placeholder == "Sail to…":
                for option in menu.options:
                    taps_by_hex.setdefault(int(option.value), tap_count + 1)
    return taps_by_hex


def assert_every_hex_is_offered(view, group):
    taps_by_hex = count_taps_by_hex(view, group)
    reach = movement.compute_destinations(view.public_state, group)
    assert sorted(taps_by_hex) == GRID.list_hexes(reach)
    assert max(taps_by_hex.values()) <= (3 if len(taps_by_hex) <= 400 else 4)


def test_every_legal_hex_can_be_tapped_in_random_positions():
    for view in VIEWS:
        for group in list(get_unmoved_stacks(view.public_state).values())[:1]:
            assert_every_hex_is_offered(view, group)


@pytest.mark.parametrize(("unit_id", "origin"), [("allied-xiii", 4112), ("allied-7sg", 7513)])
def test_every_hex_of_the_largest_reach_and_every_port_is_offered(unit_id, origin):
    public_state = VIEWS[0].public_state
    public_state = public_state._replace(
        positions={unit_id: origin},
        new_arrivals=(unit_id,),
        active_side=public_state.scenario.units[unit_id].side,
        control=public_state.scenario.initial_control,
        turn_log=TurnLog(),
    )
    view = DESERT_WAR.get_view(public_state, public_state.active_side.seat)
    assert_every_hex_is_offered(view, (unit_id,))


def test_first_suggestions_are_the_best_attack_and_a_capture():
    game = build_position({805: "6-6-7"}, {1205: "1-2-6"})
    attack, capture, *_ = list_buttons(build_panel(game, 805))
    assert attack.label == "A · Next to enemy, 3-1"
    assert capture.label.startswith("B · Take ")
    game.submit_order(press_button(game.view, attack).order)
    assert str(game.preview_attack(1205, int(decode_action(attack.action)[-1])).odds) == "3-1"


@pytest.mark.parametrize(
    ("was_unsupplied", "expected_style", "expected_text"),
    [
        (False, ButtonStyle.SECONDARY, "⚠️ Out of supply: half strength"),
        (True, ButtonStyle.DANGER, "☠️ 6-6-7 out of supply again: eliminated when your turn ends"),
    ],
)
def test_hex_out_of_supply_states_its_cost(was_unsupplied, expected_style, expected_text):
    game = build_position({805: "6-6-7"}, unlimited_supply=False)
    unit_ids = game.get_unit_ids(805)
    if was_unsupplied:
        game.public_state = game.public_state._replace(unsupplied_last_turn=unit_ids)
    panel = build_panel(game, 805)
    capture = find_button(panel, "Take")
    assert capture.style is expected_style
    assert f"**Staying:** {expected_text}" in panel.text
    [cost_line] = [line for line in panel.text.splitlines()[2:] if expected_text in line]
    assert capture.label[0] in cost_line.partition(":")[0]
    game.submit_order(press_button(game.view, capture).order)
    game.end_turn()
    assert (unit_ids[0] in game.public_state.eliminated) is was_unsupplied


def test_unsupplied_stack_is_first_offered_a_hex_in_supply():
    game = build_position({805: "6-6-7"}, unlimited_supply=False)
    button = list_buttons(build_panel(game, 805))[0]
    assert button.label == "A · Back in supply"
    order = press_button(game.view, button).order
    game.submit_order(order)
    assert game.is_supplied(order.to)


def test_dump_follows_its_stack_in_one_tap():
    game = build_position({805: "6-6-7 dump"}, unlimited_supply=False)
    game.move_units(805, 1305, "6-6-7")
    button = list_buttons(build_panel(game, 805))[0]
    assert button.label == "A · Follow 6-6-7"
    assert press_button(game.view, button) == SubmitOrder(Move(game.get_unit_ids(805), 1305))


def test_dump_that_cannot_catch_its_stack_follows_far_enough_to_supply_it():
    game = build_position({805: "2-2-12 dump"}, unlimited_supply=False)
    far_hex = max({*game.list_destinations(805, "2-2-12")} - {*game.list_destinations(805, "dump")})
    game.move_units(805, far_hex, "2-2-12")
    game.submit_order(press_button(game.view, find_button(build_panel(game, 805), "Follow")).order)
    assert game.is_supplied(far_hex)


def test_headquarters_is_first_offered_the_leading_formation():
    game = build_position({1005: "6-6-7", 505: "hq"})
    assert list_buttons(build_panel(game, 505))[0].label == "A · Join 6-6-7"


def test_dump_destinations_name_whom_they_cut_off_and_the_risk_of_overrun():
    game = build_position({1005: "6-6-7 dump"}, {1505: "1-2-6"}, unlimited_supply=False)
    group = game.get_unit_ids(1005, "dump")
    text = "".join(zoom_panel.build_panel(game.view, group, n).text for n in range(1, 8))
    assert "6-6-7 out of supply: half strength" in text
    assert "No escort: the enemy can overrun it" in text


@pytest.mark.parametrize(("specs", "expects_warning"), [(None, True), ("2-2-4", False)])
def test_last_formations_to_leave_the_base_are_warned(specs, expects_warning):
    game = build_position({AGHEILA: "2-2-4 3-3-7"})
    assert ("leaves your base empty" in build_panel(game, AGHEILA, specs).text) is expects_warning


def test_buttons_leave_a_counter_behind_and_add_it_again():
    game = build_position({BENGASI: "2-2-4 3-3-7 dump"})
    for specs, label, expected_specs in [
        (None, "Leave 2-2-4", "3-3-7 dump"),
        ("3-3-7", "Add dump", "3-3-7 dump"),
    ]:
        _, group_code = decode_action(find_button(build_panel(game, BENGASI, specs), label).action)
        assert decode_group(game.public_state, group_code) == game.get_unit_ids(
            BENGASI, expected_specs
        )


@pytest.mark.parametrize(("enemy_hex", "expects_warning"), [(1205, True), (7005, False)])
def test_dump_left_behind_is_warned_of_an_overrun(enemy_hex, expects_warning):
    game = build_position({1005: "6-6-7 dump"}, {enemy_hex: "1-2-6"})
    game.move_units(1005, 805, "6-6-7")
    assert ("**Staying:** ⚠️ No escort" in build_panel(game, 1005).text) is expects_warning

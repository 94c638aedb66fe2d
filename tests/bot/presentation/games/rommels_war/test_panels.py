"""The panel offers every legal order and no other, within Discord's limits."""

from itertools import combinations, count, permutations
from random import Random

import pytest

from bot.presentation.components import (
    HOME_STEP,
    STANDING_ORDERS,
    TUTORIAL,
    UNDO,
    Button,
    Navigate,
    SelectMenu,
    SubmitOrder,
)
from bot.presentation.games.rommels_war.panels.layout import (
    MAX_COMPONENT_COUNT,
    ButtonGroup,
    count_components,
    lay_out_rows,
)
from engine.core.errors import UserError
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.ai.stack_stats import compute_stack_stats
from engine.games.rommels_war.blocks import BlockKind, Side, get_block_ids
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.standing_orders import BattlePlan, WithdrawalPolicy
from engine.games.rommels_war.state import Question
from tests.support.rommels_war.panel_driver import PRESENTER, PanelDriver, list_buttons
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game

MAX_CUSTOM_ID_PREFIX_LENGTH = len("do:999999999:99999:")


def list_subsets(items, min_size, max_size):
    return [
        subset for size in range(min_size, max_size + 1) for subset in combinations(items, size)
    ]


def generate_interactions(panel):
    for row in panel.rows:
        if isinstance(row, SelectMenu):
            values = [option.value for option in row.options]
            assert 1 <= row.max_values <= len(set(values)) == len(values) <= 25
            yield from (
                (row.action, selection)
                for selection in list_subsets(values, row.min_values, row.max_values)
            )
        else:
            assert 1 <= len(row) <= 5
            yield from (
                (button.action, ())
                for button in row
                if button.enabled and button.action not in (UNDO, STANDING_ORDERS, TUTORIAL)
                # Answers given in advance change no order's legality, and have their own tests.
                if not button.label.endswith("↻")
            )


def collect_offered_orders(view):
    """Return every order that some sequence of interactions submits."""
    orders, steps = set(), [HOME_STEP]
    for step in steps:
        for action, values in generate_interactions(
            PRESENTER.build_panel(view, step, can_undo=True)
        ):
            assert MAX_CUSTOM_ID_PREFIX_LENGTH + len(action) <= 100
            result = PRESENTER.handle_action(view, action, values)
            if isinstance(result, SubmitOrder):
                orders.add(normalise_order(view, result.order))
            elif result.step not in steps:
                steps.append(result.step)
    return orders


def normalise_order(view, order):
    if hasattr(order, "plan"):
        order = order._replace(plan=None)
    match order:
        case o.Move():
            return order._replace(blocks=tuple(sorted(order.blocks)))
        case o.Attack() | o.Defend():
            block_ids = (
                block_id for block_id in order.reveal if not view.army.blocks[block_id].face_up
            )
            return order._replace(reveal=tuple(sorted(block_ids)))
    return order


def generate_candidate_orders(view):
    """Yield a superset of the legal orders, built without using the rules."""
    locations = list(view.board.locations)
    yield o.EndTurn()
    yield from (o.Bid(side, block_count) for side in Side for block_count in range(-1, 8))
    yield from (o.Place(order) for order in permutations(get_block_ids(view.army.hand)))
    yield from (
        order_type(accept)
        for order_type in (o.Mulligan, o.Intercept, o.Withdraw)
        for accept in (True, False)
    )
    yield from (
        order_type(block_id) for order_type in (o.Ship, o.Lose) for block_id in view.army.blocks
    )
    for location in locations:
        yield o.Retreat(location)
        for group in list_subsets(get_block_ids(view.army.get_blocks_at(location)), 0, 6):
            yield from (
                o.Defend(group),
                o.Attack(location, group, False),
                o.Attack(location, group, True),
            )
            for destination in locations if group and view.question is Question.TURN else ():
                vias = (
                    locations if destination in view.public_state.occupied[view.side.enemy] else []
                )
                yield from (o.Move(group, destination, via) for via in (None, *vias))


def collect_legal_orders(game, view):
    legal_orders = set()
    for order in generate_candidate_orders(view):
        try:
            ROMMELS_WAR.execute_order(game.state, view.seat, order, game.random_source)
        except UserError:
            continue
        legal_orders.add(normalise_order(view, order))
    return legal_orders


def test_the_panel_offers_exactly_the_legal_orders():
    rng, check_counts = Random(7), dict.fromkeys(Question, 0)
    for seed in range(40):
        game = start_new_game("bidding", "mulligan", seed=seed)
        while game.public_state.pending_decisions:
            view = ROMMELS_WAR.get_view(game.state, game.public_state.pending_decisions[0].seat)
            stacks = game.public_state.stacks[view.own_side].values() if view.own_side else []
            are_stacks_small = all(stack.size <= 6 for stack in stacks)
            if are_stacks_small and check_counts[view.question] <= seed and rng.random() < 0.4:
                assert collect_offered_orders(view) == collect_legal_orders(game, view)
                check_counts[view.question] += 1
            game.submit_order(ROMMELS_WAR.choose_random_order(view, rng), view.seat)
    assert all(check_counts.values()), check_counts


def test_panel_offers_exactly_the_legal_orders_in_siege_with_two_battles():
    game = build_position(
        axis={"gazala": "inf2", "salum": "inf3", "ft-maddalone": "inf2", "el-adem": "recon1"},
        allied={"tobruk": "inf3 tank4 air3 fort6^ inf2~", "bardia": "tank3", "alexandria": "at2/4"},
        side=ALLIED,
        card=1,
    )
    for move in [("inf3", "gazala", "tobruk"), ("at2/4", "salum", "mersa-matruh"), None]:
        assert collect_offered_orders(game.get_side_view(ALLIED)) == collect_legal_orders(
            game, game.get_side_view(ALLIED)
        )
        if move:
            game.move_blocks(*move)


def test_a_stack_of_nineteen_can_move_and_defend():
    large_stack = " ".join(["inf2"] * 10 + ["tank3"] * 9)
    game = build_position(axis={"gazala": "inf4"}, allied={"tobruk": large_stack}, side=ALLIED)
    driver = PanelDriver(game, ALLIED)
    driver.move_group(driver.view.army.get_blocks_at("tobruk")[-2:], "salum")
    game.end_turn()
    game.attack_location("gazala", "tobruk")
    driver = PanelDriver(game, ALLIED)
    assert count_components(driver.press_buttons("More choices…").rows) <= MAX_COMPONENT_COUNT
    driver.press_buttons("Hold")
    assert len(driver.orders[0].reveal) == 17


def test_menu_replaces_only_the_buttons_that_do_not_fit():
    game = build_position(allied={"tobruk": " ".join(["tank3"] * 19)}, side=ALLIED)
    panel = PRESENTER.build_panel(game.get_side_view(ALLIED), "move.tobruk.1", can_undo=False)
    [menu] = [row for row in panel.rows if isinstance(row, SelectMenu)]
    assert (len(menu.options), menu.max_values) == (19, 4)
    assert "Salum" in [button.label for button in list_buttons(panel)]
    assert count_components(panel.rows) <= MAX_COMPONENT_COUNT


def test_menu_replaces_buttons_whose_action_is_too_long():
    menu = SelectMenu("Move to…", "to", [])
    assert lay_out_rows(ButtonGroup([Button("Far", "x" * 81)], menu)) == [menu]


def test_the_direct_way_in_is_the_default_and_the_others_are_offered():
    game = build_position(axis={"gazala": "tank4"}, allied={"tobruk": "inf2", "el-alamein": "inf2"})
    driver = PanelDriver(game, AXIS)
    driver.press_buttons("Gazala", "Another way in…")
    assert driver.labels == [
        "Tobruk directly",
        "Tobruk via El Adem",
        "Tobruk via Bardia",
        "Back",
    ]
    driver.press_buttons("Back", "⚔️ Tobruk")
    assert (driver.orders[0].to, driver.orders[0].via) == ("tobruk", "gazala")


def test_two_moves_and_an_attack_take_six_taps():
    game = build_position({"agedabia": "inf2 inf3", "gazala": "tank4 inf4"}, {"tobruk": "inf2"})
    driver = PanelDriver(game, AXIS)
    driver.press_buttons("Agedabia", "Derna", "Gazala", "✓ Infantry 4", "⚔️ Tobruk", "Attack Tobruk")
    assert driver.orders[-1] == o.Attack("tobruk", ("axis:tank4",))


@pytest.mark.parametrize(
    ("labels", "expected_reveal", "expected_plan"),
    [
        (["Hold"], 2, BattlePlan()),
        (["Withdraw"], 2, BattlePlan(WithdrawalPolicy.ALWAYS)),
        (["More choices…", "Fight even if losing"], 2, BattlePlan(WithdrawalPolicy.NEVER)),
        (["More choices…", "✓ Recon 1", "Ask me at each step"], 1, None),
        (
            ["More choices…", "If beaten: lose Recon 1 ↻", "Hold"],
            2,
            BattlePlan(lose="allied:tank3"),
        ),
        (
            ["More choices…", "Retreat towards the safest place ↻", "Hold"],
            2,
            BattlePlan(towards="tobruk"),
        ),
    ],
)
def test_a_defence_is_one_order_with_a_plan(labels, expected_reveal, expected_plan):
    game = build_position({"gazala": "inf4"}, {"el-adem": "tank3 recon1"})
    game.attack_location("gazala", "el-adem")
    driver = PanelDriver(game, ALLIED)
    driver.press_buttons(*labels)
    [order] = driver.orders
    assert (len(order.reveal), order.plan) == (expected_reveal, expected_plan)


def test_withdraw_is_not_offered_to_infantry():
    game = build_position({"gazala": "inf4"}, {"el-adem": "tank3 inf2"})
    game.attack_location("gazala", "el-adem")
    assert {"Hold", "Withdraw"} & set(PanelDriver(game, ALLIED).labels) == {"Hold"}


def test_placement_puts_a_fort_in_the_port_and_swaps_in_two_taps():
    game = next(
        game
        for game in (start_new_game(seed=seed) for seed in count())
        if any(block.face.kind is BlockKind.FORT for block in game.state.armies[ALLIED].hand)
    )
    driver = PanelDriver(game, ALLIED)
    driver.press_buttons("Tobruk: Fort 6", driver.labels[0], "Place them")
    [block] = game.state.armies[ALLIED].get_blocks_at("benghazi")
    assert block.face.kind is BlockKind.FORT


def test_the_default_placement_risks_the_cheaper_block_near_the_enemy():
    for seed in range(10):
        game = start_new_game(seed=seed)
        PanelDriver(game, ALLIED).press_buttons("Place them")
        costs = {
            block.at: compute_stack_stats((block,)).loss_cost
            for block in game.state.armies[ALLIED].blocks.values()
        }
        assert costs["benghazi"] <= costs["alexandria"]


def test_end_turn_requires_confirmation_when_block_is_out_of_supply():
    game = build_position(
        axis={"salum": "inf2", "el-agheila": "inf3 inf4"},
        allied={"derna": "inf2", "mechili": "inf3"},
    )
    game.move_blocks("inf3", "agedabia")
    view = game.get_side_view(AXIS)
    assert (
        PRESENTER.handle_action(view, "finish", [])
        == PRESENTER.parse_command(view, "end-turn", {})
        == Navigate("end")
    )
    assert "Infantry 2 in Salum" in PRESENTER.build_panel(view, "end", can_undo=True).text


@pytest.mark.parametrize(
    ("axis", "expected_text"),
    [
        ({"gazala": "inf2"}, "the Allies win by holding Tobruk"),
        (
            {"gazala": "inf2", "el-adem": "inf3", "bardia": "inf4"},
            "the Axis wins on blocks, 3 to 1 (Tobruk is surrounded)",
        ),
    ],
)
def test_panel_shows_current_leader(axis, expected_text):
    game = build_position(axis=axis, allied={"tobruk": "inf2"}, turn=3)
    assert expected_text in PanelDriver(game, AXIS).panel.text

import tomllib
from random import Random

import pytest

from assets import ASSETS_DIRECTORY
from bot.presentation.components import (
    HOME_STEP,
    Modal,
    Navigate,
    RemoveOrders,
    SelectMenu,
    SubmitOrder,
)
from bot.presentation.games.registry import PRESENTERS
from engine.core.errors import UserError
from engine.core.random_source import SeededRandomSource
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.orders import Advance, Attack, EndTurn, Lose, Move, Retreat
from tests.support.desert_war.positions import (
    AGHEILA,
    ALLIED,
    AXIS,
    OFF_MAP,
    TOBRUCH,
    build_position,
)
from tests.support.panel_limits import sample_interactions

PRESENTER = PRESENTERS["desert-war"]
STANDARD_PACK = DESERT_WAR.parse_pack(
    tomllib.loads((ASSETS_DIRECTORY / "packs" / "desert-war.toml").read_text())
)


class DesertPanelDriver:
    """Operates the order panel of a position, as a user would."""

    def __init__(self, game):
        self.game, self.step = game, HOME_STEP

    @property
    def panel(self):
        return PRESENTER.build_panel(self.game.view, self.step, can_undo=False)

    def find_menu(self, placeholder):
        return next(
            row
            for row in self.panel.rows
            if isinstance(row, SelectMenu) and placeholder in row.placeholder
        )

    def get_option_descriptions(self, placeholder):
        return {option.label: option.description for option in self.find_menu(placeholder).options}

    def select_options(self, placeholder, *labels, die=None):
        menu = self.find_menu(placeholder)
        values = [
            next(option.value for option in menu.options if label in option.label)
            for label in labels
        ]
        self.apply_result(PRESENTER.handle_action(self.game.view, menu.action, values), die)

    def click_button(self, label, die=None):
        buttons = [
            row_button
            for row in self.panel.rows
            if not isinstance(row, SelectMenu)
            for row_button in row
        ]
        action = next(button.action for button in buttons if button.label == label)
        self.apply_result(PRESENTER.handle_action(self.game.view, action, []), die)

    def apply_result(self, result, die=None):
        if isinstance(result, SubmitOrder):
            self.game.submit_order(result.order, die)
        self.step = result.step if isinstance(result, Navigate) else HOME_STEP


def explore_panel(view, rng, offered_types):
    """Navigate the panel at random, and execute every order that it offers to check its
    legality.
    """
    step = HOME_STEP
    for _ in range(4):
        steps = [HOME_STEP]
        for action, values in sample_interactions(
            PRESENTER.build_panel(view, step, can_undo=not view.public_state.turn_log.battles), rng
        ):
            result = PRESENTER.handle_action(view, action, values)
            if isinstance(result, SubmitOrder):
                DESERT_WAR.execute_order(
                    view.public_state, view.side.seat, result.order, SeededRandomSource(b"")
                )
                offered_types.add(type(result.order))
            elif isinstance(result, Modal):
                assert all(
                    len(text_input.label) <= 45 and len(text_input.placeholder) <= 100
                    for text_input in result.inputs
                )
            elif not isinstance(result, RemoveOrders):
                steps.append(result.step)
        step = rng.choice(steps)


def test_every_step_of_random_games_fits_discord_and_offers_only_legal_orders():
    offered_types = set()
    for seed in range(2):
        rng, random_source = Random(seed), SeededRandomSource(bytes([seed]))
        public_state = DESERT_WAR.start_game(
            DESERT_WAR.create_initial_state(STANDARD_PACK, frozenset({"short"})), random_source
        ).state
        while not public_state.outcome:
            view = DESERT_WAR.get_view(public_state, public_state.pending_decision.side.seat)
            if public_state.battle or rng.random() < 0.15:
                explore_panel(view, rng, offered_types)
                for lines in (
                    PRESENTER.format_hand(view),
                    PRESENTER.format_intelligence(view),
                    PRESENTER.format_briefing(view),
                ):
                    assert 0 < len("\n".join(lines)) <= 1800
            order = DESERT_WAR.choose_random_order(view, rng)
            events, public_state = DESERT_WAR.execute_order(
                public_state, view.side.seat, order, random_source
            )
            PRESENTER.format_events(DESERT_WAR.get_view(public_state, None), events, ["Ann", "Bob"])
        assert PRESENTER.format_result(DESERT_WAR.get_view(public_state, None))
    assert offered_types >= {Move, Attack, EndTurn, Retreat, Advance}


def test_panel_selects_next_stack_from_front_to_rear_after_move():
    driver = DesertPanelDriver(build_position({805: "4-4-7 2-2-4", 505: "3-3-7"}, {1205: "1-2-6"}))
    driver.select_options("Move", "only 4-4-7")
    driver.apply_result(SubmitOrder(Move(driver.game.get_unit_ids(805, "4-4-7"), 1105)))
    assert "Move 2-2-4" in driver.panel.text
    driver.click_button("Skip")
    assert "Move 3-3-7" in driver.panel.text
    driver.apply_result(SubmitOrder(Move(driver.game.get_unit_ids(505), 602)))
    assert "Move 1-1-1" in driver.panel.text
    driver.click_button("Skip")
    assert "2 stacks to move" in driver.panel.text


def test_attack_probabilities_update_with_selected_attackers():
    driver = DesertPanelDriver(build_position({1302: "7-7-7 5-5-7"}, {TOBRUCH: "2-2-6"}))
    driver.click_button("Attack Tobruch at 3-1")
    for expected_text in (
        "**12** against 2-2-6: **4**, already doubled in a fortress",
        "**33%** defender eliminated",
        "**33%** exchange: they lose all, and you 4 or more",
        "ends movement, with 3 counters unmoved",
    ):
        assert expected_text in driver.panel.text
    driver.click_button("✓ 7-7-7")
    assert "**33%** attacker eliminated" in driver.panel.text
    driver.click_button("Roll at 1-1", die=1)
    driver.click_button("Advance 5-5-7")
    assert driver.game.describe_stack(TOBRUCH) == "5-5-7"


def test_advance_cannot_be_declined_after_spending_dump():
    driver = DesertPanelDriver(build_position({1105: "7-7-7 2-2-7 dump"}, {1205: "1-1-6"}))
    driver.click_button("Attack 1205 at 9-1")
    driver.click_button("Spend dump")
    assert [button.label for button in driver.panel.rows[-1]] == [
        "Advance 7-7-7, 2-2-7",
        "Advance 7-7-7",
        "Advance 2-2-7",
    ]
    driver.click_button("Advance 2-2-7")
    assert driver.game.describe_stack(1205) == "2-2-7"


def test_attack_panel_warns_of_automatic_defeat():
    driver = DesertPanelDriver(build_position({1105: "1-1-7"}, {1205: "8-8-6"}))
    driver.click_button("Attack 1205 at 1-8")
    assert "automatic defeat" in driver.panel.text


def test_the_losses_of_an_exchange_are_offered_cheapest_first():
    game = build_position({1105: "7-7-7 3-3-7"}, {1205: "3-3-6"})
    game.attack_hex(1205, 1105, die=2)
    driver = DesertPanelDriver(game)
    [buttons] = driver.panel.rows
    assert [button.label for button in buttons] == ["Lose 3-3-7", "Lose 7-7-7"]
    result = PRESENTER.handle_action(game.view, buttons[1].action, [])
    assert result == SubmitOrder(Lose(game.get_unit_ids(1105, "7-7-7")))


def test_retreat_supply_status_includes_retreating_dump():
    game = build_position({1105: "9-9-7"}, {1205: "3-3-6 dump"}, unlimited_supply=False)
    game.submit_order(Attack(1205, game.get_unit_ids(1105)), die=3)
    assert game.view.side is ALLIED
    assert all(
        description.startswith("In supply")
        for description in DesertPanelDriver(game).get_option_descriptions("Retreat").values()
    )


def test_end_turn_warns_of_lost_supply_then_of_elimination():
    driver = DesertPanelDriver(build_position({1005: "4-4-7"}, unlimited_supply=False))
    driver.apply_result(PRESENTER.parse_command(driver.game.view, "end-turn", {}))
    assert "**Out of supply,** at half strength: 4-4-7" in driver.panel.text
    driver.click_button("End turn anyway")
    assert PRESENTER.parse_command(driver.game.view, "end-turn", {}) == Navigate("ending")
    driver.game.end_turn()
    driver.click_button("End turn")
    assert "Struck off if the turn ends out of supply:** 4-4-7" in driver.panel.text


@pytest.mark.parametrize(("garrison_hex", "expects_warning"), [(102, False), (108, True)])
def test_end_turn_warns_of_unguarded_base(garrison_hex, expects_warning):
    driver = DesertPanelDriver(
        build_position({garrison_hex: "2-2-4"}, {1002: "4-4-7"}, empty_bases=True)
    )
    driver.click_button("End turn")
    assert ("Agheila is unguarded:** 4-4-7 can take it" in driver.panel.text) is expects_warning


def test_a_typed_attack_only_shows_the_odds():
    game = build_position({1302: "7-7-7", 1303: "5-5-7"}, {TOBRUCH: "2-2-6", 1304: "1-1-6"})
    driver = DesertPanelDriver(game)
    driver.apply_result(
        PRESENTER.parse_command(game.view, "attack", {"at": "TOBRUK", "with": "1302"})
    )
    assert "Attack Tobruch (1402) at 1-1" in driver.panel.text
    driver.apply_result(PRESENTER.parse_command(game.view, "attack", {"at": "1-1-6"}))
    assert "at 5-1" in driver.panel.text
    with pytest.raises(UserError, match="no enemy formation at Matruh"):
        PRESENTER.parse_command(game.view, "attack", {"at": "matruh"})


@pytest.mark.parametrize(
    ("attackers_text", "expected_attack"),
    [("1302, 1303", 15), ("all", 15), ("7-7-7 and 1303", 12), ("7-7-7 at 1302", 7)],
)
def test_a_typed_attack_may_come_from_several_hexes(attackers_text, expected_attack):
    driver = DesertPanelDriver(
        build_position({1302: "7-7-7 3-3-7 dump", 1303: "5-5-7"}, {TOBRUCH: "2-2-6"})
    )
    driver.apply_result(
        PRESENTER.parse_command(driver.game.view, "attack", {"with": attackers_text})
    )
    assert f"**{expected_attack}** against" in driver.panel.text


@pytest.mark.parametrize(
    ("active_side", "expected_status"), [(AXIS, "turn 2"), (ALLIED, "waiting for room")]
)
def test_reinforcement_is_not_listed_as_delayed_before_its_sides_turn(active_side, expected_status):
    public_state = build_position(
        allied={OFF_MAP: "2-3-4@2"}, turn=2, active_side=active_side
    ).public_state
    assert (
        PRESENTER.format_hand(DESERT_WAR.get_view(public_state, ALLIED.seat))[-1]
        == f"- 2-3-4 2-3-4, {expected_status}"
    )


@pytest.mark.parametrize(("turn", "is_expected"), [(37, True), (38, False)])
def test_next_turn_warnings_are_omitted_on_last_turn(turn, is_expected):
    full_base = DesertPanelDriver(
        build_position({AGHEILA: "1-1-1 1-1-1 1-1-1", OFF_MAP: "2-3-4@30"}, turn=turn)
    )
    army_text = "\n".join(PRESENTER.format_hand(full_base.game.view))
    assert ["is full" in full_base.panel.text, "convoy" in army_text, "Coming" in army_text] == [
        is_expected
    ] * 3
    empty_base = DesertPanelDriver(
        build_position(
            {2502: "4-4-7"}, {108: "1-1-1"}, turn=turn, active_side=ALLIED, empty_bases=True
        )
    )
    assert ("unguarded" in empty_base.panel.text) is is_expected


def test_base_warning_ignores_formations_about_to_be_eliminated():
    driver = DesertPanelDriver(
        build_position(
            {602: "2-2-4", 108: "2-2-4"}, {1602: "4-4-5"}, unlimited_supply=False, empty_bases=True
        )
    )
    assert "unguarded" not in driver.panel.text
    driver.game.public_state = driver.game.public_state._replace(
        unsupplied_last_turn=driver.game.get_unit_ids(602)
    )
    assert "Agheila is unguarded" in driver.panel.text

from random import Random
from typing import get_args

from bot.presentation.components import DraftOrders, Modal, Navigate, SubmitOrder
from engine.core.random_source import SeededRandomSource
from engine.games.afrika.events import DecisionType
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.orders import Order
from tests.support.afrika.panel_driver import PRESENTER, AfrikaPanelDriver
from tests.support.afrika.positions import RACE, GameDriver, start_scenario
from tests.support.afrika.subject import create_random_position
from tests.support.panel_limits import sample_interactions

OPTION_SETS = [
    ("counterattack-committed", "interactive", "length-by-extension"),
    (RACE, "counterattack-at-end", "malta", "length-by-die"),
    (RACE, "counterattack-at-once", "one-turn-fewer"),
]


def explore_panel(driver, rng, offered_types, depth=4):
    """Navigate at random, and execute each order that is offered to check its legality."""
    view = driver.game.view
    for _ in range(depth):
        steps_by_name = {}
        for action, values in sample_interactions(driver.panel, rng):
            result, state = PRESENTER.handle_action(view, action, values), view.public_state
            if isinstance(result, SubmitOrder | DraftOrders):
                for order in result.orders if isinstance(result, DraftOrders) else [result.order]:
                    random_source = SeededRandomSource(b"")
                    state = AFRIKA.execute_order(state, view.side.seat, order, random_source).state
                    offered_types.add(type(order))
            elif isinstance(result, Modal):
                assert all(len(field.label) <= 45 for field in result.inputs)
            elif isinstance(result, Navigate) and result.step != "overview":
                steps_by_name.setdefault(result.step.partition(".")[0], []).append(result.step)
        if not steps_by_name:
            return
        driver.step = rng.choice(rng.choice(list(steps_by_name.values())))


def play_random_game(game, rng, offered_types, decision_types, exploration_rate=0.15):
    game.dice.queue = [rng.randint(1, 6) for _ in range(2000)]
    driver = AfrikaPanelDriver(game)
    while not game.state.outcome:
        question = game.view.decision_type
        if question not in decision_types or rng.random() < exploration_rate:
            explore_panel(driver, rng, offered_types)
            decision_types.add(question)
        driver.play_order(AFRIKA.choose_random_order(game.view, rng))


def test_every_step_of_random_games_fits_discord_and_offers_only_legal_orders():
    offered_types, decision_types = set(), set()
    for seed, options in enumerate(OPTION_SETS):
        play_random_game(start_scenario(*options), Random(seed), offered_types, decision_types)
    for seed in range(4):
        rng = Random(seed)
        game = GameDriver(create_random_position(rng).state)
        play_random_game(game, rng, offered_types, decision_types, exploration_rate=0.4)
    assert decision_types == set(DecisionType)
    assert offered_types == set(get_args(Order))

"""Orders that have not been executed, as words and arrows."""

from bot.presentation.games.rommels_war.order_display import (
    format_orders,
    render_orders,
    summarise_orders,
)
from bot.presentation.games.rommels_war.rendering.board import render_board
from engine.games.rommels_war import events as e
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.march_paths import find_march_path
from engine.games.rommels_war.planned_marches import list_march_contexts
from engine.games.rommels_war.views import get_view
from tests.support.playthroughs import iter_order_records
from tests.support.rommels_war import subject
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position


def test_turn_orders_name_their_blocks_and_locations():
    game = build_position({"gazala": "panzer5 inf3"}, {"el-adem": "inf2"}, card=2)
    view, panzer = game.get_side_view(AXIS), game.get_ids("panzer5")
    orders = [
        o.Move(game.get_ids("inf3"), "derna"),
        o.Move(panzer, "el-adem", "gazala"),
        o.Attack("el-adem", panzer, card=True),
    ]
    assert format_orders(view, orders) == [
        "Move Infantry 3 from Gazala to Derna.",
        "Move Panzer 5 from Gazala to El Adem.",
        "Attack El Adem with Panzer 5, adding your +2 card.",
    ]
    picture = render_orders(view, orders)
    assert picture.alt_text.startswith("Suggested: Move Infantry 3 from Gazala to Derna.")
    assert picture.data != render_board(view, ["el-adem"]).data


def test_summary_names_the_attack_or_else_the_destinations():
    game = build_position({"gazala": "panzer5 inf3"}, {"el-adem": "recon1"})
    view, panzer = game.get_side_view(AXIS), game.get_ids("panzer5")
    move = o.Move(game.get_ids("inf3"), "derna")
    attack = [o.Move(panzer, "el-adem", "gazala"), o.Attack("el-adem", panzer)]
    assert summarise_orders(view, [move, *attack]) == "attacking El Adem"
    moves = [move, o.Move(panzer, "mechili"), o.EndTurn()]
    assert summarise_orders(view, moves) == "moving to Derna and Mechili"
    assert summarise_orders(view, [o.EndTurn()]) == "making no move"
    game.attack_location("gazala", "el-adem")
    defender_view = game.get_side_view(ALLIED)
    assert summarise_orders(defender_view, [o.Withdraw(False)]) == "fighting at El Adem"


def test_defence_names_the_blocks_that_stay_hidden():
    game = build_position({"gazala": "panzer5"}, {"el-adem": "inf2 fort6"})
    game.attack_location("gazala", "el-adem")
    assert format_orders(game.get_side_view(ALLIED), [o.Defend(game.get_ids("inf2"))]) == [
        "Defend El Adem with Infantry 2, and keep Fort 6 hidden."
    ]


def test_every_legal_order_has_a_sentence_and_the_march_that_the_rules_record():
    order_types = set()
    for record in iter_order_records(subject):
        view = get_view(record.state, record.seat)
        if not view.public_state.turn:
            continue
        order_types.add(type(record.order))
        assert len(format_orders(view, [record.order])) == 1
        for context in list_march_contexts(view, [record.order]):
            events = record.transition.events
            march = next(it.march for it in events if isinstance(it, e.Moved | e.Retreated))
            assert (context.march.origin, context.march.to) == (march.origin, march.to)
            assert march.by_sea or find_march_path(view.public_state, context)[-1] == march.to
    assert order_types >= {o.Move, o.Ship, o.Attack, o.Defend, o.Lose, o.Retreat}

import re
from random import Random

from bot.presentation.components import Navigate, SelectMenu, SubmitOrder
from bot.presentation.games.registry import PRESENTERS
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.rommels_war.positions import AXIS, build_position, start_new_game

PRESENTER = PRESENTERS[ROMMELS_WAR.key]


def list_suggested_results(view, order):
    """Return the result of each button with the hint's label, which identical blocks share."""
    panel = PRESENTER.build_hint_step(view, order, can_undo=False)
    [label] = re.findall(r"Press \*\*(.*)\*\*\.$", panel.text)
    buttons = [button for row in panel.rows if not isinstance(row, SelectMenu) for button in row]
    return [PRESENTER.handle_action(view, it.action, []) for it in buttons if it.label == label]


def normalise_order(order):
    """Remove a battle plan, and the sequence of the revealed blocks."""
    if hasattr(order, "plan"):
        order = order._replace(plan=None)
    return order._replace(reveal=sorted(order.reveal)) if hasattr(order, "reveal") else order


def test_button_that_a_hint_names_gives_the_hints_order():
    untested_types = {*o.Order.__args__} - {o.Move, o.Ship}
    for seed in range(40):
        game, rng = start_new_game("bidding", "mulligan", seed=seed), Random(seed)
        while decisions := game.public_state.pending_decisions:
            view = ROMMELS_WAR.get_view(game.state, decisions[0].seat)
            order = ROMMELS_WAR.choose_random_order(view, rng)
            if ROMMELS_WAR.commits_draft(order):
                results = list_suggested_results(view, order)
                if results != [Navigate("end")]:
                    assert normalise_order(order) in [normalise_order(it.order) for it in results]
                    untested_types.discard(type(order))
            game.submit_order(order, decisions[0].seat)
        if not untested_types:
            break
    assert not untested_types


def test_suggested_end_of_turn_keeps_its_confirmation():
    game = build_position(axis={"gazala": "tank4"}, allied={"alexandria": "inf3"})
    assert list_suggested_results(game.get_side_view(AXIS), o.EndTurn()) == [Navigate("end")]


def test_suggested_attack_hides_the_other_blocks():
    game = build_position(axis={"gazala": "tank4 inf3"}, allied={"el-adem": "inf2"}, card=2)
    game.enter_battle("gazala", "el-adem")
    order = o.Attack("el-adem", game.get_ids("tank4"), card=True)
    assert list_suggested_results(game.get_side_view(AXIS), order) == [SubmitOrder(order)]


def test_suggested_attack_offers_undo_only_with_a_draft():
    game = build_position(axis={"gazala": "tank4"}, allied={"el-adem": "inf2"}, card=2)
    game.enter_battle("gazala", "el-adem")
    view, order = game.get_side_view(AXIS), o.Attack("el-adem", game.get_ids("tank4"))
    for can_undo in (False, True):
        panel = PRESENTER.build_hint_step(view, order, can_undo=can_undo)
        assert ("Undo" in [button.label for button in panel.rows[-1]]) == can_undo

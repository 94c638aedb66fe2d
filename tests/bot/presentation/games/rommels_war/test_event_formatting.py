from random import Random

import pytest

from bot.presentation.games.rommels_war import event_history
from bot.presentation.games.rommels_war.battle_formatting import _REASON_TEXTS
from bot.presentation.games.rommels_war.event_formatting import format_events
from bot.presentation.games.rommels_war.summary import format_summary
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.rules import combat
from engine.games.rommels_war.standing_orders import AdviceReason
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game


def get_public_view(game):
    return ROMMELS_WAR.attach_history(game.get_side_view(), game.get_visible_events())


def list_lines(view, events):
    return [line for section in format_events(view, events, ["Ann", "Bob"]) for line in section]


def format_account(game):
    view = get_public_view(game)
    return "\n".join(list_lines(view, view.history))


def start_battle(attackers, defenders, reveal=None, card=0):
    game = build_position(axis={"gazala": attackers}, allied={"el-adem": defenders}, card=card)
    game.attack_location("gazala", "el-adem", reveal, card=bool(card))
    return game


@pytest.mark.parametrize(
    ("attackers", "defenders", "expected"),
    [
        (
            "tank4 inf4",
            "tank3 recon1",
            "Allies withdrew before combat: their slowest block, Tank 3 (speed 2), is faster than "
            "Axis Infantry 4 (speed 1).",
        ),
        ("tank4", "recon1", "Allies withdrew before combat: recon outruns even Axis Tank 4."),
        (
            "recon1",
            "tank3 inf4",
            "Axis withdrew before combat: recon outruns even Allied Tank 3.",
        ),
    ],
)
def test_withdrawal_names_the_blocks_whose_speeds_allowed_it(attackers, defenders, expected):
    game = start_battle(attackers, defenders)
    game.reveal_defenders()
    game.answer_withdrawal()
    assert expected in format_account(game)


@pytest.mark.parametrize(
    ("attackers", "defenders", "reveal", "card", "expected"),
    [
        ("tank3", "at2/4", None, 0, "Allied Anti-tank 2/4 counted 4, its value in defence"),
        ("tank3 inf3", "at2/4", "inf3", 0, "Allied Anti-tank 2/4 counted only 2: no tank"),
        ("at2/5", "tank3", None, 0, "Axis Anti-tank 2/5 counted 2: its higher number is only"),
        ("inf3", "inf3", None, 0, "**Axis 3** against **Allies 3**: Allies won, as the defender"),
        ("inf3", "inf4", None, 2, "**Axis 5** (blocks 3 + card 2) against **Allies 4**: Axis won."),
        ("tank3 inf2", "inf4", "tank3", 0, "but a side that hides a block cannot withdraw"),
        ("tank3", "inf4", None, 0, "Axis could have withdrawn, but fought."),
    ],
)
def test_combat_explains_its_totals(attackers, defenders, reveal, card, expected):
    game = start_battle(attackers, defenders, reveal, card)
    game.defend_and_fight()
    assert expected in format_account(game)


def test_fort_explains_why_the_winner_went_back():
    game = start_battle("inf4 inf3", "fort2 inf2")
    game.defend_and_fight()
    game.lose_block("inf2")
    assert "never retreat while a fort stands" in format_account(game)


def test_supply_lines_distinguish_a_siege_from_a_lost_stack():
    game = build_position(
        axis={"gazala": "inf2", "el-adem": "inf3", "bardia": "inf4", "mechili": "recon1"},
        allied={"tobruk": "inf3", "derna": "inf2"},
        side=ALLIED,
    )
    game.end_turn()
    account = format_account(game)
    assert "supplied by sea: Tobruk." in account
    assert "lost unless the Allies can reopen a way to Alexandria: Derna." in account
    assert "Infantry 2 in Derna, out of supply: the enemy blocked every way" in account


def test_every_adjutant_reason_has_a_text():
    assert set(_REASON_TEXTS) == set(AdviceReason)


@pytest.mark.parametrize("seed", range(4))
def test_account_is_the_same_in_one_piece_or_order_by_order(seed):
    game, rng = start_new_game(seed=seed), Random(seed)
    view = get_public_view(game)
    lines = list_lines(view, view.history)
    while game.public_state.pending_decisions:
        event_count = len(view.history)
        seat = game.public_state.pending_decisions[0].seat
        game.submit_order(
            ROMMELS_WAR.choose_random_order(ROMMELS_WAR.get_view(game.state, seat), rng)
        )
        view = get_public_view(game)
        lines += list_lines(view, view.history[event_count:])
        for side in (AXIS, ALLIED) if game.public_state.battle else ():
            location = game.public_state.battle.at
            expected_count = combat.count_participants(game.public_state, side, location)
            assert event_history.count_participants(view.history, side, location) == expected_count
    assert any(" against **" in line for line in lines)
    assert lines == list_lines(game.get_side_view(), view.history)


def test_summary_lists_an_unopposed_recapture_of_the_port():
    game = build_position(axis={"gazala": "tank4"}, allied={"tobruk": "inf2", "salum": "inf3"})
    game.attack_location("gazala", "tobruk")
    game.defend_and_fight()
    game.lose_block("inf2")
    game.end_turn()
    game.end_turn()
    game.move_blocks("tank4", "gazala")
    game.end_turn()
    game.move_blocks("inf3", "tobruk")
    assert format_summary(get_public_view(game))[:2] == [
        "1 battle: Tobruk on turn 1, Axis 4 against Allies 2.",
        "Tobruk fell to the Axis on turn 1 and to the Allies on turn 2 (unopposed).",
    ]

from random import Random
from typing import get_args

import pytest

from engine.games.rommels_war import events as e
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import BlockKind, Face, Side
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.state import March, Stack
from tests.support.playthroughs import get_playthroughs, iter_order_records
from tests.support.rommels_war import subject
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position


def collect_visible_output(side, game):
    return repr(
        [
            game.get_side_view(side),
            game.get_visible_events(side),
            game.get_side_view(),
            game.get_visible_events(),
        ]
    )


def test_the_public_sees_counts_and_face_up_forts():
    game = build_position(allied={"tobruk": "fort4^ fort6^ fort5 inf2~ tank3"})
    assert game.get_side_view().public_state.stacks[ALLIED] == {
        "tobruk": Stack(5, disorganized=1, forts=(6, 4))
    }
    assert not game.get_side_view().army.blocks


def test_move_reveals_size_origin_destination_and_via():
    game = build_position(axis={"benghazi": "tank3 inf2"}, allied={"gazala": "inf2"})
    game.move_blocks("tank3 inf2", "gazala", via="derna")
    assert game.get_visible_events(ALLIED)[-1] == e.Moved(
        March(AXIS, 2, "benghazi", "gazala", "derna"), ()
    )
    assert game.get_visible_events(AXIS)[-1].blocks == game.get_ids("tank3 inf2")


def test_blocks_lost_unseen_are_shown():
    game = build_position(axis={"derna": "tank3 inf2"}, allied={"agedabia": "inf2"})
    game.end_turn()
    assert game.get_side_view().public_state.losses[AXIS] == (
        Face(BlockKind.TANK, 3),
        Face(BlockKind.INFANTRY, 2),
    )


def test_card_is_visible_only_to_its_owner():
    assert collect_visible_output(ALLIED, build_position(card=0)) == collect_visible_output(
        ALLIED, build_position(card=2)
    )
    assert build_position(card=2).get_side_view(AXIS).army.card == 2


def test_an_unspent_card_is_shown_when_the_turn_ends():
    game = build_position(card=2)
    game.end_turn()
    assert e.TurnEnded(AXIS, unused_card=2, recovered=()) in game.get_visible_events()


def test_the_card_is_shown_when_it_buys_a_move():
    game = build_position(axis={"derna": "inf1 inf2 inf3"}, card=2)
    game.move_blocks("inf1", "gazala")
    game.move_blocks("inf2", "gazala")
    assert game.get_side_view().public_state.card is None
    game.move_blocks("inf3", "gazala")
    assert game.get_side_view().public_state.card == 2
    assert e.CardSpent(AXIS, 2, "move") in game.get_visible_events()
    game.end_turn()
    assert game.get_last_event(e.TurnEnded).unused_card is None


@pytest.mark.parametrize("card", [0, 2])
def test_an_option_deals_the_card_face_up(card):
    game = build_position(card=card, options=["face-up-cards"])
    assert game.get_side_view(ALLIED).public_state.card == card
    assert e.CardDrawn(AXIS, card) in game.get_visible_events()


def test_defender_sees_the_card_but_not_the_selected_blocks():
    def start_attack(reveal):
        game = build_position(axis={"derna": "tank3 inf2"}, allied={"gazala": "inf2"}, card=1)
        game.attack_location("derna", "gazala", reveal, card=True)
        return game

    assert start_attack("inf2").get_side_view(ALLIED).battle.card == 1
    assert collect_visible_output(ALLIED, start_attack("inf2")) == collect_visible_output(
        ALLIED, start_attack("tank3 inf2")
    )


def test_revealed_faces_are_sorted_canonically():
    def start_battle(attackers, reveal):
        game = build_position(axis={"derna": attackers}, allied={"gazala": "inf2"})
        game.attack_location("derna", "gazala", reveal)
        game.reveal_defenders()
        return game

    first, other = (
        start_battle("inf4 tank3 fort2", "inf4 tank3"),
        start_battle("air3 tank3 inf4", "tank3 inf4"),
    )
    assert first.get_side_view().battle.attackers == (
        Face(BlockKind.TANK, 3),
        Face(BlockKind.INFANTRY, 4),
    )
    assert collect_visible_output(ALLIED, first) == collect_visible_output(ALLIED, other)


def test_a_fall_back_does_not_show_which_of_two_groups_took_the_loss():
    def lose_battle(loss):
        game = build_position(axis={"derna": "inf2 inf2 inf3"}, allied={"gazala": "fort9"})
        game.move_blocks("inf2 inf3", "gazala", via="derna")
        game.attack_location("derna", "gazala")
        game.defend_and_fight()
        game.lose_block(loss)
        return game

    assert collect_visible_output(ALLIED, lose_battle("inf2")) == collect_visible_output(
        ALLIED, lose_battle("inf2#2")
    )


def build_expected_stack(blocks):
    forts = sorted((block.face.strength for block in blocks if block.face_up), reverse=True)
    disorganized_count, fled = sum(b.disorganized for b in blocks), sum(b.fled for b in blocks)
    return Stack(len(blocks), disorganized_count, tuple(forts), fled)


def test_public_stacks_always_match_the_armies():
    for record in iter_order_records(subject):
        public_state, armies = record.transition.state.public_state, record.transition.state.armies
        for side in Side:
            locations = sorted({block.at for block in armies[side].blocks.values()})
            expected_stacks = [
                (location, build_expected_stack(armies[side].get_blocks_at(location)))
                for location in locations
            ]
            assert list(public_state.stacks[side].items()) == expected_stacks
            assert public_state.occupied[side] == {*locations, public_state.board.bases[side]}
        if not public_state.outcome:
            assert public_state.occupied[AXIS] & public_state.occupied[ALLIED] <= set(
                public_state.unresolved_battles
            )


def test_block_ids_are_hidden_from_other_audiences():
    for playthrough in get_playthroughs(subject)[::2]:
        transitions = [playthrough.opening, *(record.transition for record in playthrough.records)]
        for seat, side in enumerate(playthrough.final_state.public_state.sides):
            ids = {
                block_id
                for transition in transitions
                for block_id in transition.state.armies[side].blocks
            }
            for audience in (None, 1 - seat):
                view = ROMMELS_WAR.get_view(playthrough.final_state, audience)
                visible_events = [
                    ROMMELS_WAR.redact_event(event, view)
                    for transition in transitions
                    for event in transition.events
                ]
                assert ids.isdisjoint(repr([view, visible_events]).split("'"))


def test_defender_view_does_not_depend_on_selected_attackers():
    compared_count = 0
    for number, (state, seat, order, transition, random_source) in enumerate(
        iter_order_records(subject)
    ):
        if not isinstance(order, o.Attack):
            continue
        other = ROMMELS_WAR.choose_random_order(ROMMELS_WAR.get_view(state, seat), Random(number))
        if isinstance(other, o.Attack) and (other.at, other.card) == (order.at, order.card):
            transitions = transition, ROMMELS_WAR.execute_order(state, seat, other, random_source)
            views = [ROMMELS_WAR.get_view(each.state, 1 - seat) for each in transitions]
            visible_events = [
                [ROMMELS_WAR.redact_event(event, views[0]) for event in each.events]
                for each in transitions
            ]
            assert (views[0], visible_events[0]) == (views[1], visible_events[1])
            compared_count += set(other.reveal) != set(order.reveal)
    assert compared_count > 10


def test_the_random_games_reach_every_order_and_event():
    records = list(iter_order_records(subject))
    assert {type(record.order) for record in records} == set(get_args(o.Order))
    assert {
        type(event) for order_record in records for event in order_record.transition.events
    } == set(get_args(e.Event)) - {
        e.Rolled,
        e.Planned,
        e.Advised,
    }

from collections import Counter

import pytest

from engine.core.game import Decision
from engine.games.rommels_war.events import BidSealed, BidsOpened, CardDrawn, HandDrawn
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Bid, EndTurn, Mulligan, Place
from tests.support.rommels_war.positions import (
    ALLIED,
    AXIS,
    PACK,
    capture_user_error,
    start_new_game,
)


def get_hand_ids(game, side):
    return tuple(block.id for block in game.get_side_view(side).army.hand)


def play_bids(*rounds, seed=0):
    game = start_new_game("bidding", seed=seed)
    for bids in rounds:
        for seat, bid in enumerate(bids):
            game.submit_order(Bid(*bid), seat)
    return game


def collect_arrivals(game):
    """End every turn, and return the faces that arrive at each side's base in each."""
    game.submit_order(Place(get_hand_ids(game, ALLIED)))
    arrivals_by_side = {AXIS: [], ALLIED: []}
    known_ids = {block_id for army in game.state.armies.values() for block_id in army.blocks}
    while game.pending_decision:
        side = game.public_state.mover
        new_blocks = [
            block
            for block_id, block in game.get_side_view(side).army.blocks.items()
            if block_id not in known_ids
        ]
        assert all(block.at == PACK.map.bases[side] for block in new_blocks)
        arrivals_by_side[side].append([block.face.label for block in new_blocks])
        known_ids.update(block.id for block in new_blocks)
        game.end_turn()
    return arrivals_by_side


def test_the_forces_are_as_documented():
    def count_labels(side):
        return Counter(block.face.label for block, _ in PACK.list_blocks(side))

    both = {"Infantry 4": 1, "Infantry 3": 3, "Tank 4": 1, "Recon 1": 2, "Air 3": 1, "Air 2": 1}
    axis = {"Panzer 5": 2, "Tank 3": 1, "Infantry 2": 2, "Fort 2": 1}
    allied = {"Tank 3": 3, "Infantry 2": 3, "Anti-tank 2/4": 2, "Fort 6": 2}
    assert count_labels(AXIS) == both | axis | {"Anti-tank 2/5": 1, "Anti-tank 2/4": 1}
    assert count_labels(ALLIED) == both | allied


def test_the_axis_opens_with_a_panzer_and_three_drawn_blocks():
    blocks = start_new_game().get_side_view(AXIS).army.blocks.values()
    assert [block.at for block in blocks] == ["el-agheila"] * 4
    assert [block.face.label for block in blocks].count("Panzer 5") == 1


def test_allies_draw_and_place_four_blocks():
    game = start_new_game()
    assert game.pending_decision == (ALLIED, "place")
    chosen = get_hand_ids(game, ALLIED)[::-1]
    game.submit_order(Place(chosen))
    locations = [block.at for block in game.get_side_view(ALLIED).army.get_blocks(chosen)]
    assert locations == ["benghazi", "mechili", "tobruk", "alexandria"]
    assert (game.public_state.turn, game.pending_decision) == (1, (AXIS, "turn"))


@pytest.mark.parametrize("indexes", [(0, 1, 2), (0, 1, 2, 2), (0, 1, 2, 3, 3), (0, 1, 2, 4)])
def test_a_placement_names_each_drawn_block_once(indexes):
    game = start_new_game()
    ids = (*get_hand_ids(game, ALLIED), game.state.reserves[ALLIED].pool[0].id)
    message = capture_user_error(game.submit_order, Place(tuple(ids[index] for index in indexes)))
    assert "one each in Benghazi, Mechili, Tobruk and Alexandria" in message


def test_the_opening_draw_follows_the_seed():
    assert get_hand_ids(start_new_game(seed=1), ALLIED) == get_hand_ids(
        start_new_game(seed=1), ALLIED
    )
    drawn = {
        block_id
        for seed in range(40)
        for block_id in get_hand_ids(start_new_game(seed=seed), ALLIED)
    }
    assert len(drawn) == 19


def test_reinforcements_follow_the_turn_track():
    arrivals_by_side = collect_arrivals(start_new_game())
    assert list(map(len, arrivals_by_side[AXIS])) == [0, 2, 2, 2, 2, 2, 2, 1, 0, 0]
    assert list(map(len, arrivals_by_side[ALLIED])) == [2, 2, 2, 2, 2, 2, 2, 1, 0, 0]
    assert [
        turn for turn, faces in enumerate(arrivals_by_side[AXIS], 1) if "Panzer 5" in faces
    ] == [6]


@pytest.mark.parametrize(("side", "deck"), [(AXIS, "0001111222"), (ALLIED, "0000000112")])
def test_each_card_of_a_deck_is_drawn_once_in_a_shuffled_order(side, deck):
    def list_drawn_cards(seed):
        game = start_new_game(seed=seed)
        collect_arrivals(game)
        return [str(e.value) for e in game.get_visible_events(side) if isinstance(e, CardDrawn)]

    assert sorted(list_drawn_cards(1)) == sorted(list_drawn_cards(2)) == list(deck)
    assert list_drawn_cards(1) != list_drawn_cards(2)


def test_bids_come_before_mulligans_and_mulligans_before_placement():
    game = start_new_game("bidding", "mulligan")
    assert not any(isinstance(event, HandDrawn) for event in game.events)
    assert "First bid for a side" in capture_user_error(game.submit_order, Mulligan(True))
    game.submit_order(Bid(AXIS, 0))
    game.submit_order(Bid(ALLIED, 0))
    assert game.public_state.pending_decisions == (Decision(0, "mulligan"), Decision(1, "mulligan"))
    game.submit_order(Mulligan(False), seat=1)
    assert "Wait for your opponent to keep or redraw" in capture_user_error(
        game.submit_order, Mulligan(True), seat=1
    )
    game.submit_order(Mulligan(False), seat=0)
    assert game.pending_decision == (ALLIED, "place")


@pytest.mark.parametrize("seed", range(5))
def test_a_mulligan_draws_other_blocks_and_then_returns_the_first(seed):
    game = start_new_game("mulligan", seed=seed)
    first = {side: set(get_hand_ids(game, side)) for side in (AXIS, ALLIED)}
    game.submit_order(Mulligan(True))
    game.submit_order(Mulligan(True))
    second = {
        AXIS: set(game.get_side_view(AXIS).army.blocks),
        ALLIED: set(get_hand_ids(game, ALLIED)),
    }
    for side in (AXIS, ALLIED):
        assert len(second[side] - first[side]) == 4
        assert first[side] <= {block.id for block in game.state.reserves[side].pool}


def test_a_kept_draw_is_the_one_that_is_placed():
    game = start_new_game("mulligan")
    axis, allied = get_hand_ids(game, AXIS), get_hand_ids(game, ALLIED)
    game.submit_order(Mulligan(False))
    game.submit_order(Mulligan(False))
    assert set(axis) < set(game.get_side_view(AXIS).army.blocks)
    assert get_hand_ids(game, ALLIED) == allied


@pytest.mark.parametrize("side", [AXIS, ALLIED])
def test_mulligan_is_hidden_and_does_not_change_opponent_draws(side):
    def get_visible_output(accept):
        game = start_new_game("mulligan")
        game.submit_order(Mulligan(accept), game.public_state.get_seat(side))
        game.submit_order(Mulligan(True))
        collect_arrivals(game)
        return (
            game.get_side_view(side.enemy),
            game.get_visible_events(side.enemy),
            game.get_visible_events(),
        )

    assert get_visible_output(accept=True) == get_visible_output(accept=False)


@pytest.mark.parametrize("blocks", [-1, 6])
def test_a_bid_is_zero_to_five_blocks(blocks):
    assert (
        capture_user_error(start_new_game("bidding").submit_order, Bid(AXIS, blocks))
        == "A bid is 0 to 5 blocks."
    )


def test_bid_is_hidden_until_both_seats_have_bid():
    low, high = play_bids([(AXIS, 0)]), play_bids([(ALLIED, 5)])
    assert low.get_visible_events() == high.get_visible_events()
    sealed = high.get_last_event(BidSealed)
    visible_events = [
        ROMMELS_WAR.redact_event(sealed, ROMMELS_WAR.get_view(high.state, seat)) for seat in (0, 1)
    ]
    assert visible_events == [sealed, None]
    assert "Wait for your opponent to bid" in capture_user_error(
        low.submit_order, Bid(AXIS, 1), seat=0
    )
    high.submit_order(Bid(AXIS, 2))
    assert BidsOpened(((ALLIED, 5), (AXIS, 2)), tied=False) in high.get_visible_events()


@pytest.mark.parametrize(
    ("bids", "first_seat", "bonus"),
    [
        ([(AXIS, 3), (AXIS, 1)], AXIS, {AXIS: 0, ALLIED: 3}),
        ([(AXIS, 1), (AXIS, 3)], ALLIED, {AXIS: 0, ALLIED: 3}),
        ([(ALLIED, 5), (AXIS, 4)], ALLIED, {AXIS: 5, ALLIED: 0}),
        ([(AXIS, 0), (ALLIED, 1)], AXIS, {AXIS: 1, ALLIED: 0}),
        ([(ALLIED, 2), (AXIS, 2)], ALLIED, {AXIS: 0, ALLIED: 0}),
    ],
)
def test_the_higher_bid_takes_its_side_and_pays_the_opponent(bids, first_seat, bonus):
    public_state = play_bids(bids).public_state
    assert (public_state.sides, public_state.bonus) == ((first_seat, first_seat.enemy), bonus)


def test_identical_bids_are_made_once_more():
    tie = [(AXIS, 2), (AXIS, 2)]
    assert play_bids(tie).public_state.pending_decisions == (Decision(0, "bid"), Decision(1, "bid"))
    assert play_bids(tie, [(AXIS, 0), (AXIS, 1)]).public_state.sides == (ALLIED, AXIS)


def test_second_tie_is_resolved_randomly():
    rounds = [(AXIS, 1), (AXIS, 1)], [(ALLIED, 2), (ALLIED, 2)]
    tables = [play_bids(*rounds, seed=seed).public_state for seed in range(10)]
    assert {public_state.sides for public_state in tables} == {(AXIS, ALLIED), (ALLIED, AXIS)}
    assert all(public_state.bonus == {AXIS: 2, ALLIED: 0} for public_state in tables)


@pytest.mark.parametrize(
    ("bid", "schedule"),
    [
        ((AXIS, 1), [2, 3, 2, 2, 2, 2, 2, 0, 0, 0]),
        ((AXIS, 5), [2, 3, 3, 3, 3, 1, 0, 0, 0, 0]),
        ((ALLIED, 2), [0, 3, 3, 2, 2, 2, 1, 0, 0, 0]),
        ((ALLIED, 5), [0, 3, 3, 3, 3, 1, 0, 0, 0, 0]),
    ],
)
def test_a_bonus_only_brings_draws_forward(bid, schedule):
    arrivals_by_side = collect_arrivals(play_bids([bid, (AXIS, 0)]))
    assert list(map(len, arrivals_by_side[bid[0].enemy])) == schedule
    assert "Panzer 5" in arrivals_by_side[AXIS][5]


def test_the_axis_moves_first_from_either_seat():
    game = play_bids([(ALLIED, 1), (ALLIED, 0)])
    game.submit_order(Place(get_hand_ids(game, ALLIED)), seat=0)
    assert "not your move" in capture_user_error(game.submit_order, EndTurn(), seat=0)
    assert game.public_state.pending_decisions == (Decision(1, "turn"),)

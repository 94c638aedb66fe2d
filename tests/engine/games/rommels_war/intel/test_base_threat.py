"""`find_base_threat` against a search that plays the enemy's turn by the rules."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import Side, get_block_ids
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.events import Asked
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.intel.base_threat import find_base_threat
from engine.games.rommels_war.position import FirstOptionRandomSource, create_position
from engine.games.rommels_war.rules import combat, movement, turn
from engine.games.rommels_war.standing_orders import Stance, StandingOrder
from engine.games.rommels_war.state import Question
from tests.support.rommels_war.panel_driver import get_view_with_history
from tests.support.rommels_war.positions import (
    ALLIED,
    AXIS,
    PACK,
    RommelsWarDriver,
    build_position,
    start_new_game,
)

HOLD_ORDERS = (StandingOrder(stance=Stance.HOLD),)


def get_view_with_pool(game):
    """Return the Allied view as if it were a real match, in which reinforcements arrive."""
    return ROMMELS_WAR.attach_history(game.get_side_view(ALLIED), [Asked(())])


def execute_order(state, order):
    seat = state.public_state.pending_decisions[0].seat
    return ROMMELS_WAR.execute_order(state, seat, order, FirstOptionRandomSource()).state


def generate_offensive_orders(view):
    for location in view.public_state.unresolved_battles:
        block_ids = get_block_ids(combat.list_revealable_blocks(view, location))
        for uses_card in {False, bool(turn.get_playable_card(view))}:
            yield o.Attack(location, block_ids, uses_card)
    blocks = movement.list_movable_blocks(view)
    for size in range(1, movement.MAX_GROUP_SIZE + 1):
        for group in combinations(blocks, size):
            if len({block.at for block in group}) == 1:
                for destination, vias in movement.find_legal_routes(view, group).items():
                    yield from (o.Move(get_block_ids(group), destination, via) for via in vias[:1])


def can_capture_base(state):
    """Return whether the mover can win this turn against an adjutant that holds."""
    public_state = state.public_state
    if public_state.outcome:
        return public_state.outcome.level == "decisive"
    view = ROMMELS_WAR.get_view(state, public_state.pending_decisions[0].seat)
    if view.side is not public_state.mover:
        orders = [ROMMELS_WAR.get_adjutant_advice(view, HOLD_ORDERS).order]
    elif view.question is Question.TURN:
        orders = generate_offensive_orders(view)
    else:
        orders = [o.Withdraw(False)] if view.question is Question.WITHDRAW else []
    return any(can_capture_base(execute_order(state, order)) for order in orders)


def create_random_position(rng):
    """Return a few blocks of each side near the mover's base. The enemy draws its best card."""
    side = rng.choice(list(Side))
    base = PACK.map.bases[side]
    locations = [it for it in PACK.map.locations if 0 < PACK.map.distance[side][it] <= 4]
    rng.shuffle(locations)
    blocks = {
        owner: [
            block._replace(at=rng.choice(choices), disorganized=rng.random() < 0.1)
            for block, _ in rng.sample(PACK.list_blocks(owner), rng.randint(2, 4))
        ]
        for owner, choices in ((side, [base, *locations[:3]]), (side.enemy, locations[3:6]))
    }
    opening = create_position(PACK, 9, side, blocks, {side.enemy: [2]})
    return RommelsWarDriver(opening, FirstOptionRandomSource()), side


def test_no_capture_is_missed_and_known_blocks_rarely_give_a_false_alarm():
    rng, counts = Random(1), Counter()
    for _ in range(100):
        game, side = create_random_position(rng)
        is_possible = can_capture_base(execute_order(game.state, o.EndTurn()))
        full_view = ROMMELS_WAR.get_full_view(game.state, game.public_state.get_seat(side))
        is_predicted = bool(find_base_threat(full_view))
        if is_possible:
            stacks = game.format_stacks(side), game.format_stacks(side.enemy)
            assert is_predicted, stacks
            assert find_base_threat(game.get_side_view(side)), stacks
        counts[is_possible, is_predicted] += 1
    assert min(counts[True, True], counts[False, False]) > 20
    assert counts[False, True] < counts[True, True] / 5, counts


def test_deductions_hide_no_threat_and_most_turns_have_none():
    rng, counts = Random(2), Counter()
    for seed in range(6):
        game = start_new_game(seed=seed)
        while decisions := game.public_state.pending_decisions:
            view = ROMMELS_WAR.get_view(game.state, decisions[0].seat)
            order = ROMMELS_WAR.choose_random_order(view, rng)
            if isinstance(order, o.EndTurn):
                view = get_view_with_history(game, view.side)
                full_view = view._replace(revealed_armies=game.state.armies)
                counts[bool(find_base_threat(full_view)), bool(find_base_threat(view))] += 1
            game.submit_order(order, view.seat)
    assert counts[True, False] == 0 < counts[True, True]
    assert counts[False, False] > 0.8 * counts.total()


@pytest.mark.parametrize(
    ("axis", "allied", "expected_breached"),
    [
        ({"salum": "tank4"}, {}, set()),
        ({"agedabia": "tank4"}, {}, None),
        ({"salum": "tank4~"}, {}, None),
        ({"salum": "tank4"}, {"el-alamein": "recon1"}, None),
        ({"salum": "tank4 inf3"}, {"el-alamein": "recon1"}, {"el-alamein"}),
        # The card buys the third attack.
        ({"salum": "tank4 inf3 inf3"}, {"alexandria": "recon1 recon1"}, set()),
        ({"salum": "tank4 inf3 inf3 inf4"}, {"alexandria": "recon1 recon1 inf2"}, None),
        # The attacker is cut off, unless the block behind it is lost for lack of supply first.
        ({"salum": "tank4"}, {"agedabia": "fort6^ inf4 inf3"}, None),
        ({"mersa-matruh": "tank4"}, {"agedabia": "inf2"}, set()),
        # Reinforcements reopen the attacker's line of supply.
        ({"salum": "tank4"}, {"agedabia": "inf2"}, {"agedabia"}),
    ],
)
def test_threat_depends_on_range_blockers_and_garrison(axis, allied, expected_breached):
    threat = find_base_threat(get_view_with_pool(build_position(axis, allied, side=ALLIED)))
    assert (threat and threat.breached) == expected_breached


def test_there_is_no_threat_after_the_last_turn():
    game = build_position({"salum": "tank4"}, side=ALLIED, turn=10)
    assert find_base_threat(game.get_side_view(ALLIED)) is None


@pytest.mark.parametrize(("turn_number", "has_threat"), [(7, True), (8, False)])
def test_reinforcements_are_a_threat_if_their_base_is_in_range(turn_number, has_threat):
    game = build_position(side=ALLIED, turn=turn_number)
    view, bases = get_view_with_pool(game), {AXIS: "salum", ALLIED: "alexandria"}
    board = Board(view.board.locations, [("salum", "alexandria")], [], bases, "tobruk")
    scenario = view.public_state.scenario._replace(board=board)
    view = view._replace(public_state=view.public_state._replace(scenario=scenario))
    assert bool(find_base_threat(view)) == has_threat

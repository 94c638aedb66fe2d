"""In seeded random games, every deduction is true and every sampled state is consistent."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from random import Random

import pytest

from engine.core.game import Transition
from engine.core.random_source import SeededRandomSource
from engine.games.rommels_war.blocks import BlockKind, Face, Side, get_faces
from engine.games.rommels_war.game import ROMMELS_WAR as GAME
from engine.games.rommels_war.intel.defence import compute_defence_range, compute_interception_range
from engine.games.rommels_war.intel.knowledge import KINDS_BY_TRAIT, Intel, build_intel
from engine.games.rommels_war.intel.matching import (
    MatchingSampler,
    compute_min_cost,
    find_perfect_matching,
    prune_masks,
)
from engine.games.rommels_war.intel.sampling import sample_state
from engine.games.rommels_war.rules import combat, strength
from engine.games.rommels_war.state import Question, State, with_stacks
from engine.games.rommels_war.views import View
from tests.support.rommels_war import subject
from tests.support.rommels_war.positions import FROZEN_PACK_PATH, PACK

GAME_COUNT = 14
OPTIONS = ("mulligan", "bidding", "face-up-cards")
RANDOM_SOURCE = SeededRandomSource(b"intel")


def build_duplicate_faces_pack():
    """Return a pack with many copies of few faces, whose armies start in contact."""
    data = tomllib.loads(FROZEN_PACK_PATH.read_text(encoding="utf-8"))
    for side in Side:
        data[side]["blocks"] = [
            {"kind": "tank", "strength": 5, "reduced": 3, "count": 4},
            {"kind": "infantry", "strength": 3, "count": 5},
            {"kind": "air", "strength": 2, "count": 6},
            {"kind": "fort", "strength": 4, "count": 4},
        ]
    data["axis"]["start"] = ["gazala", "gazala", "el-adem", "el-adem", "bardia", "bardia"]
    data["allied"]["start"] = ["tobruk"] * 4
    return GAME.parse_pack(data)


def iter_views_with_history(opening: Transition, rng: Random) -> Iterator[tuple[State, View]]:
    """Yield the true state and each seat's view at each decision of a random game."""
    (events, state), histories = opening, {0: [], 1: []}
    while state.public_state.pending_decisions:
        for seat, history in histories.items():
            view = GAME.get_view(state, seat)
            history += filter(None, (GAME.redact_event(event, view) for event in events))
            yield state, GAME.attach_history(view, history)
        seat = rng.choice(state.public_state.pending_decisions).seat
        order = GAME.choose_random_order(GAME.get_view(state, seat), rng)
        events, state = GAME.execute_order(state, seat, order, SeededRandomSource(rng.randbytes(8)))


@cache
def get_state_intel_pairs() -> list[tuple[State, Intel]]:
    results, packs = [], (PACK, build_duplicate_faces_pack())
    for seed in range(GAME_COUNT):
        options = frozenset(key for bit, key in enumerate(OPTIONS, 1) if seed >> bit & 1)
        opening = GAME.start_game(
            GAME.create_initial_state(packs[seed % 2], options), SeededRandomSource(bytes([seed]))
        )
        results += [
            (state, build_intel(view))
            for state, view in iter_views_with_history(opening, Random(seed))
        ]
    return results


def assert_intel_consistent(state: State, intel: Intel) -> None:
    army = state.armies[intel.enemy]
    for location, stack in intel.stacks.items():
        actual_faces = Counter(get_faces(army.get_blocks_at(location)))
        assert Counter(stack.certain) <= actual_faces <= Counter(stack.certain + stack.possible)
        disorganized = get_faces(
            block for block in army.get_blocks_at(location) if block.disorganized
        )
        assert Counter(stack.disorganized) <= Counter(disorganized)
        others = list((actual_faces - Counter(stack.certain)).elements())
        kinds = [KINDS_BY_TRAIT[trait] for trait in stack.traits]
        kinds += [set(BlockKind)] * (stack.unknown - len(kinds))
        masks = [sum((f.kind in k) << index for index, f in enumerate(others)) for k in kinds]
        assert find_perfect_matching(masks) is not None
    pool = [block.face for block in (*army.hand, *state.reserves[intel.enemy].pool)]
    assert not intel.tracked or Counter(pool) <= Counter(intel.unseen)


def get_observable_counts(state: State, side: Side) -> object:
    """Return the counts of the hidden state of `side` that the opponent can deduce."""
    army, reserve, battle = state.armies[side], state.reserves[side], state.public_state.battle
    is_after_reveal = {question for _, question in state.public_state.pending_decisions} & {
        Question.WITHDRAW,
        Question.LOSE,
    }
    return (
        with_stacks(state.public_state, side, army.blocks.values()),
        Counter(
            (b.at, b.id in army.moved, b.id in army.newly_disorganized)
            for b in army.blocks.values()
        ),
        [(march, len(ids)) for march, ids in army.assaults if not battle or march.to != battle.at],
        get_faces(army.get_blocks(army.revealed)) if is_after_reveal else None,
        (len(army.hand), len(reserve.pool), len(reserve.deck), army.card is None),
        [(block.face, turn) for block, turn in reserve.due],
    )


def play_random_orders(state: State, rng: Random) -> None:
    for _ in range(4):
        if state.public_state.pending_decisions:
            seat = state.public_state.pending_decisions[0].seat
            order = GAME.choose_random_order(GAME.get_view(state, seat), rng)
            state = GAME.execute_order(state, seat, order, RANDOM_SOURCE).state


def test_nothing_deduced_is_ever_false() -> None:
    for state, intel in get_state_intel_pairs():
        assert intel.tracked == bool(state.public_state.sides)
        assert_intel_consistent(state, intel)


def test_the_true_defence_is_within_the_range() -> None:
    for state, intel in get_state_intel_pairs()[::23]:
        for location in intel.stacks:
            faces = get_faces(
                b for b in state.armies[intel.enemy].get_blocks_at(location) if not b.fled
            )
            fort = 2 * (location == PACK.map.bases[intel.enemy])
            attackers = [
                Face(BlockKind.TANK if state.public_state.turn % 2 else BlockKind.INFANTRY, 3)
            ]
            lowest, highest = compute_defence_range(intel, location, attackers)
            assert lowest <= strength.compute_defence(faces, attackers) + fort <= highest
            lowest, highest = compute_interception_range(intel, location)
            assert lowest <= sum(f.strength for f in faces if f.kind is BlockKind.AIR) <= highest


def test_sample_is_consistent_with_intel_and_playable() -> None:
    rng, questions = Random(1), set()
    for state, intel in get_state_intel_pairs():
        if state.public_state.turn and not state.public_state.assaults and rng.random() < 0.9:
            continue
        sampled, seat = sample_state(intel, rng), intel.view.seat
        assert GAME.get_view(sampled, seat) == GAME.get_view(state, seat)
        assert_intel_consistent(sampled, intel)
        assert subject.count_pieces(sampled) == subject.count_pieces(state)
        for side in Side:
            assert get_observable_counts(sampled, side) == get_observable_counts(state, side)
            assert count_unplayed_cards(sampled, side) == count_unplayed_cards(state, side)
        play_random_orders(sampled, rng)
        questions.add(intel.view.question)
    assert questions >= set(Question)


def count_unplayed_cards(state: State, side: Side) -> Counter:
    return Counter([*state.reserves[side].deck, state.armies[side].card])


def test_sampled_attacker_reveals_only_legal_blocks() -> None:
    rng = Random(2)
    defences = [
        intel for _, intel in get_state_intel_pairs() if intel.view.question is Question.DEFEND
    ]
    assert defences
    for intel in defences:
        state = sample_state(intel, rng)
        attacker = GAME.get_view(state, 1 - intel.view.seat)
        revealed = attacker.army.get_blocks(attacker.army.revealed)
        assert set(revealed) <= set(combat.list_revealable_blocks(attacker, attacker.battle.at))
        assert any(block.face.kind is not BlockKind.AIR for block in revealed)


def test_same_seed_gives_the_same_sample() -> None:
    for _, intel in get_state_intel_pairs()[100::400]:
        assert sample_state(intel, Random(3)) == sample_state(build_intel(intel.view), Random(3))
        assert sample_state(intel, Random(3)) != sample_state(intel, Random(4))


def test_without_history_intel_is_empty_and_samples_are_playable() -> None:
    rng = Random(5)
    without_history = [
        (state, intel.view._replace(history=())) for state, intel in get_state_intel_pairs()[::17]
    ]
    from_positions = [
        pair
        for _ in range(30)
        for pair in iter_views_with_history(subject.create_random_position(rng), rng)
    ]
    for state, view in without_history + from_positions:
        intel = build_intel(view)
        assert (intel.stacks, intel.unseen, compute_defence_range(intel, "tobruk", ())) == (
            {},
            (),
            None,
        )
        sampled = sample_state(intel, rng)
        blocks = sampled.armies[intel.enemy].blocks.values()
        assert with_stacks(state.public_state, intel.enemy, blocks) == state.public_state
        play_random_orders(sampled, rng)


@pytest.mark.parametrize("size", [1, 3, 5])
def test_matching_agrees_with_brute_force(size: int) -> None:
    rng = Random(size)
    for _ in range(100):
        masks = [rng.getrandbits(size) | rng.getrandbits(size) for _ in range(size)]
        matchings = [
            matching
            for matching in permutations(range(size))
            if all(mask >> block & 1 for mask, block in zip(masks, matching, strict=True))
        ]
        if not matchings:
            assert prune_masks(masks) is None
            continue
        assert prune_masks(masks) == [
            sum({1 << matching[slot] for matching in matchings}) for slot in range(size)
        ]
        assert (
            tuple(MatchingSampler(masks, rng.choices("ab", k=size)).sample_matching(rng))
            in matchings
        )
        costs = [[rng.randint(-6, 6) for _ in masks] for _ in masks]
        expected_cost = min(
            sum(costs[slot][block] for slot, block in enumerate(matching)) for matching in matchings
        )
        assert (
            compute_min_cost(masks, lambda slot, block, costs=costs: costs[slot][block])
            == expected_cost
        )

import os
import pickle
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest

from engine.core.random_source import SeededRandomSource
from engine.games.rommels_war.ai.levels import LEVELS, choose_orders
from engine.games.rommels_war.ai.marshal import search as marshal_search
from engine.games.rommels_war.game import ROMMELS_WAR as GAME
from engine.games.rommels_war.position import FirstOptionRandomSource
from engine.games.rommels_war.state import GameOption, Question
from tests.support.rommels_war.positions import (
    FROZEN_PACK_PATH,
    PACK,
    RommelsWarDriver,
    build_position,
    start_new_game,
)
from tests.support.rommels_war.subject import create_random_position, resample_hidden_state

EFFORT = 2
SEARCHING_LEVELS = ("general", "marshal")
OPTIONS = (GameOption.BIDDING, GameOption.MULLIGAN, GameOption.FACE_UP_CARDS)


@pytest.fixture
def few_samples(monkeypatch):
    monkeypatch.setattr(marshal_search, "MIN_SAMPLE_COUNT", 4)
    monkeypatch.setattr(marshal_search, "MIN_ANSWER_BATCH_SIZE", 1)


def get_view_with_history(state, events, seat):
    view = GAME.get_view(state, seat)
    return GAME.attach_history(
        view, [redacted for event in events if (redacted := GAME.redact_event(event, view))]
    )


def iter_random_decisions(game: RommelsWarDriver, rng: Random) -> Iterator[tuple]:
    """Yield (state, events, seat) at each decision of a random game."""
    while game.public_state.pending_decisions:
        seat = rng.choice(game.public_state.pending_decisions).seat
        yield game.state, tuple(game.events), seat
        game.submit_order(GAME.choose_random_order(GAME.get_view(game.state, seat), rng), seat)


@cache
def get_sample_decisions() -> list[tuple]:
    """Return a few decisions for each question and side, from full games and random positions."""
    rng, decisions_by_key = Random(1), {}
    for seed in range(24):
        options = [option for bit, option in enumerate(OPTIONS) if seed >> bit & 1]
        random_game = RommelsWarDriver(create_random_position(rng), FirstOptionRandomSource())
        for game in (start_new_game(*options, seed=seed), random_game):
            for state, events, seat in iter_random_decisions(game, rng):
                view = GAME.get_view(state, seat)
                key = view.question, view.own_side, bool(view.public_state.assaults)
                decisions_by_key.setdefault(key, []).append((state, events, seat))
    return [
        decision
        for group in decisions_by_key.values()
        for decision in rng.sample(group, min(6, len(group)))
    ]


def assert_orders_legal(state, seat, orders):
    assert [GAME.commits_draft(order) for order in orders] == [False] * (len(orders) - 1) + [True]
    for order in orders:
        state = GAME.execute_order(state, seat, order, SeededRandomSource(b"luck")).state


@pytest.mark.parametrize("level", LEVELS)
def test_every_question_gets_legal_orders_that_end_by_committing(level, few_samples):
    assert {
        GAME.get_view(state, seat).question for state, _, seat in get_sample_decisions()
    } == set(Question)
    for state, events, seat in get_sample_decisions():
        assert_orders_legal(
            state,
            seat,
            choose_orders(get_view_with_history(state, events, seat), level, "seed", EFFORT),
        )


@pytest.mark.parametrize("level", SEARCHING_LEVELS)
def test_orders_do_not_depend_on_opponent_hidden_state(level, few_samples):
    for number, (state, events, seat) in enumerate(get_sample_decisions()[::4]):
        resampled = resample_hidden_state(state, 1 - seat, Random(number))
        real_view, resampled_view = (
            get_view_with_history(each, events, seat) for each in (state, resampled)
        )
        assert choose_orders(real_view, level, "s", EFFORT) == choose_orders(
            resampled_view, level, "s", EFFORT
        )


@pytest.mark.parametrize("level", SEARCHING_LEVELS)
def test_computer_plays_a_pack_with_another_board_and_no_reinforcements(level):
    data = tomllib.loads(FROZEN_PACK_PATH.read_text("utf-8"))
    data["turns"] = data["turns"][:6]
    data["board"] |= {"port": "agedabia", "roads": [], "tracks": [list(PACK.map.locations)]}
    for side, start in (("axis", ["derna", "el-agheila"]), ("allied", ["benghazi", "tobruk"])):
        data[side] |= {"draws": [0] * 6, "start": start}
    initial_state = GAME.create_initial_state(GAME.parse_pack(data), frozenset())
    game = RommelsWarDriver(
        GAME.start_game(initial_state, FirstOptionRandomSource()), FirstOptionRandomSource()
    )
    while game.public_state.pending_decisions:
        seat = game.public_state.pending_decisions[0].seat
        for order in choose_orders(
            get_view_with_history(game.state, game.events, seat), level, "s", EFFORT
        ):
            game.submit_order(order, seat)
    assert game.result


def test_orders_do_not_depend_on_python_hash_seed():
    views = [get_view_with_history(*decision) for decision in get_sample_decisions()[::7]]
    jobs = list(product(views, SEARCHING_LEVELS))
    program = (
        "import pickle, sys; from engine.games.rommels_war.ai.levels import choose_orders;"
        "print([choose_orders(*job, 's', 4) for job in pickle.load(sys.stdin.buffer)])"
    )
    process = subprocess.run(
        [sys.executable, "-c", program],
        input=pickle.dumps(jobs),
        capture_output=True,
        check=True,
        cwd=Path(__file__).parents[5],
        env=os.environ | {"PYTHONHASHSEED": "7"},
    )
    assert process.stdout.decode().strip() == str([choose_orders(*job, "s", 4) for job in jobs])


def test_views_sent_to_a_worker_share_one_board():
    first, second = (pickle.loads(pickle.dumps(build_position().get_side_view())) for _ in range(2))
    assert first.board is second.board
    assert first.board.links == PACK.map.links


def test_choose_orders_rejects_unknown_level_or_unawaited_seat():
    game = build_position()
    with pytest.raises(ValueError, match="no level"):
        choose_orders(GAME.get_view(game.state, 0), "admiral", "s")
    with pytest.raises(ValueError, match="not being asked"):
        choose_orders(GAME.get_view(game.state, 1), "general", "s")

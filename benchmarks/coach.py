"""The review: its chart's calibration, how often it finds a planted blunder, and its CPU time.

For the full size: python -m benchmarks.coach --games 400 --reviews 100
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from random import Random
from statistics import fmean
from time import process_time
from typing import NamedTuple

from benchmarks.blunders import BLUNDERS
from benchmarks.trials import format_win_rate, parse_size_options
from bot.services.catalogue import get_initial_state
from bot.services.selfplay import map_in_parallel
from engine.games.rommels_war.ai.levels import LEVELS, choose_orders
from engine.games.rommels_war.coach import jobs
from engine.games.rommels_war.coach.review import DEFAULT_EFFORT
from engine.games.rommels_war.coach.timeline import build_timeline
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.state import Question, State
from engine.games.rommels_war.views import View
from tests.support.game_trials import STANDARD_PACK_SOURCE
from tests.support.rommels_war.logged_games import LoggedGame, play_logged_game, run_review

MAX_MATERIAL_GAP = 3
"""A blunder is planted only while the block counts are this close, so the game is undecided."""
MAX_ATTEMPT_COUNT = 200


class Players(NamedTuple):
    level: str
    effort: int

    def choose_orders(self, seed: str, state: State, view: View, log_index: int) -> list[Order]:
        return choose_orders(view, self.level, f"{seed}/{log_index}", self.effort)


class Rating(NamedTuple):
    probability: float
    has_won: bool
    game_index: int


class ReviewResult(NamedTuple):
    blunder_type: str
    is_found: bool
    cpu_seconds: float


def run_benchmark(
    games: int = 30,
    reviews: int = 2,
    level: str = "colonel",
    effort: int = 8,
    review_effort: int = DEFAULT_EFFORT,
    seed: int = 1,
) -> float:
    """Return the share of planted blunders that are among a review's findings."""
    players = Players(level, effort)
    ratings_by_game = map_in_parallel(partial(_rate_game, players, seed), range(games))
    print(f"The chart in {games} games of the {level} against itself, at the start of each turn")
    _print_calibration([rating for ratings in ratings_by_game for rating in ratings])
    review_game = partial(_review_planted_game, players, review_effort, seed)
    if not (results := list(map_in_parallel(review_game, range(reviews)))):
        return 0
    print(f"\nPlanted blunders among the findings, at effort {review_effort}, with 95% intervals")
    for name in (*BLUNDERS, "all"):
        if found := [it.is_found for it in results if name in (it.blunder_type, "all")]:
            print(f"{name:17}{format_win_rate(sum(found), len(found))}")
    seconds = [result.cpu_seconds for result in results]
    print(f"CPU seconds a review: mean {fmean(seconds):.1f}, maximum {max(seconds):.1f}")
    return fmean(result.is_found for result in results)


def _print_calibration(ratings: Sequence[Rating]) -> None:
    """Print no intervals, since the positions of one game share a result."""
    ratings_by_decile = defaultdict(list)
    for rating in ratings:
        ratings_by_decile[min(9, int(10 * rating.probability))].append(rating)
    print(f"{'rated':>8}{'positions':>11}{'games':>7}{'mean':>7}{'won':>7}")
    for decile, group in sorted(ratings_by_decile.items()):
        print(
            f"{f'{10 * decile}-{10 * decile + 10}%':>8}{len(group):11}"
            f"{len({rating.game_index for rating in group}):7}"
            f"{fmean(rating.probability for rating in group):7.0%}"
            f"{fmean(rating.has_won for rating in group):7.0%}"
        )
    if ratings:
        brier_score = fmean((rating.probability - rating.has_won) ** 2 for rating in ratings)
        print(f"Brier score {brier_score:.3f}. Always saying 50% scores 0.250", flush=True)


def _rate_game(players: Players, seed: int, game_index: int) -> list[Rating]:
    game_seed, seat = f"coach/calibration/{seed}/{game_index}", game_index % 2
    initial_state = get_initial_state(ROMMELS_WAR, STANDARD_PACK_SOURCE)
    game = play_logged_game(initial_state, game_seed, partial(players.choose_orders, game_seed))
    states = build_timeline(initial_state, game.list_review_entries(seat), seat).turn_starts
    public_state = game.final_state.public_state
    assert public_state.outcome is not None
    return [
        Rating(probability, public_state.outcome.winner == seat, game_index)
        for probability in jobs.estimate_win_probabilities(states, public_state.sides[seat])
    ]


def _review_planted_game(players: Players, effort: int, seed: int, index: int) -> ReviewResult:
    blunder_type = list(BLUNDERS)[index % len(BLUNDERS)]
    for attempt in range(MAX_ATTEMPT_COUNT):
        if planted := _plant_blunder(players, blunder_type, f"coach/{seed}/{index}/{attempt}"):
            break
    else:
        raise RuntimeError(f"{MAX_ATTEMPT_COUNT} games had no opportunity for {blunder_type!r}")
    game, log_index = planted
    seat, start_time = game.entries[log_index][0], process_time()
    assert seat is not None
    review = run_review(game.initial_state, game.list_review_entries(seat), seat, effort)
    is_found = any(finding.decision.log_index == log_index for finding in review.findings)
    return ReviewResult(blunder_type, is_found, process_time() - start_time)


def _plant_blunder(players: Players, blunder_type: str, seed: str) -> tuple[LoggedGame, int] | None:
    """Return a game with one blunder and its log index, or None if it had no opportunity."""
    blunders: dict[int, list[Order]] = {}

    def record_opportunity(state: State, view: View, log_index: int) -> list[Order]:
        if _is_eligible(view) and (orders := BLUNDERS[blunder_type](state)):
            blunders[log_index] = orders
        return players.choose_orders(seed, state, view, log_index)

    initial_state = get_initial_state(ROMMELS_WAR, STANDARD_PACK_SOURCE)
    original_game = play_logged_game(initial_state, seed, record_opportunity)
    if not blunders:
        return None
    planted_index = Random(seed).choice(list(blunders))

    def deviate_once(state: State, view: View, log_index: int) -> Sequence[Order]:
        if log_index < planted_index:
            return original_game.entries[log_index][1]
        if log_index == planted_index:
            return blunders[log_index]
        return players.choose_orders(seed, state, view, log_index)

    return play_logged_game(initial_state, seed, deviate_once), planted_index


def _is_eligible(view: View) -> bool:
    """Return whether `view` is the start of a turn, neither first nor last, of an even game."""
    public_state = view.public_state
    return (
        view.question is Question.TURN
        and not public_state.turn_log.moves
        and 1 < public_state.turn < len(public_state.scenario.turns)
        and abs(len(view.army.blocks) - public_state.count_blocks(view.side.enemy))
        <= MAX_MATERIAL_GAP
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, help="how many games have a planted blunder")
    parser.add_argument("--level", choices=list(LEVELS), help="the level of both players")
    parser.add_argument("--review-effort", type=int, help="the deep pass's simulations")
    run_benchmark(**parse_size_options(parser))

"""Taps in a turn of Rommel's War: move a stack, move part of another into the enemy, and attack.

A button is 1 tap, a single select 2, and a multiple select 2 plus its changes. The count starts at
the DM's button. The adjutant defends, so it runs on through the attacker's own battle decisions,
End turn and any confirmation. Each stack, part, destination and way in is chosen at random.

The panel uploads its first picture, and each one whose key differs from the previous panel's. The
last is the board of the waiting panel.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, groupby
from random import Random
from statistics import mean, median, quantiles
from typing import NamedTuple

from benchmarks.seeding import create_rng
from bot.presentation.components import HOME_STEP
from bot.presentation.rendering.picture_key import compute_picture_key
from engine.core.game import Transition
from engine.games.rommels_war.blocks import Block, has_troops
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.rules import movement
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View
from tests.support.rommels_war.panel_driver import PRESENTER, PanelDriver
from tests.support.rommels_war.positions import RommelsWarDriver, start_new_game

TURN_COUNT = 1000
DM_TAP_COUNT = 1
TARGET_TAP_COUNT = 9
TARGET_UPLOAD_KILOBYTES = 500


class TurnCost(NamedTuple):
    taps_to_attack: int
    taps_to_hand_over: int
    upload_kilobytes: float


def _generate_turn_starts(rng: Random) -> Iterator[RommelsWarDriver]:
    """Yield a copy of each turn's start, in games of random orders."""
    for seed in count(rng.getrandbits(32)):
        game = start_new_game(seed=seed)
        while decisions := game.public_state.pending_decisions:
            view = ROMMELS_WAR.get_view(game.state, decisions[0].seat)
            if view.question is Question.TURN and not game.public_state.turn_log.moves:
                yield RommelsWarDriver(Transition(game.events, game.state), game.random_source)
            game.submit_order(ROMMELS_WAR.choose_random_order(view, rng), view.seat)


def _list_movable_stacks(view: View, rng: Random) -> list[list[Block]]:
    blocks = movement.list_movable_blocks(view)
    locations = view.board.sort_locations(block.at for block in blocks)
    rng.shuffle(locations)
    return [[block for block in blocks if block.at == location] for location in locations]


def _move_whole_stack(driver: PanelDriver, rng: Random) -> bool:
    for stack in _list_movable_stacks(driver.view, rng):
        if len(stack) <= movement.MAX_GROUP_SIZE:
            routes = movement.find_legal_routes(driver.view, stack)
            if destinations := [destination for destination, vias in routes.items() if not vias]:
                driver.move_group(stack, rng.choice(destinations))
                return True
    return False


def _move_part_into_enemy(driver: PanelDriver, rng: Random) -> str | None:
    """Return the location of the battle, or None if no sampled group can start one."""
    for stack in _list_movable_stacks(driver.view, rng):
        if len(stack) > 1:
            group = rng.sample(stack, rng.randint(1, min(len(stack) - 1, movement.MAX_GROUP_SIZE)))
            routes = movement.find_legal_routes(driver.view, group)
            targets = [destination for destination, vias in routes.items() if vias]
            if targets and has_troops(group):
                target = rng.choice(targets)
                driver.move_group(group, target, rng.choice(routes[target]))
                return target
    return None


def _resolve_battle(driver: PanelDriver, rng: Random) -> None:
    game = driver.game
    while game.public_state.battle and not game.public_state.outcome:
        view = ROMMELS_WAR.get_view(game.state, game.public_state.pending_decisions[0].seat)
        if order := ROMMELS_WAR.get_forced_order(view):
            game.submit_order(order)
        elif advice := ROMMELS_WAR.get_adjutant_advice(view, ()):
            game.submit_order(advice.order)
        else:
            driver.show_step(HOME_STEP)
            driver.press_buttons(rng.choice([it for it in driver.labels if it != "Tutorial"]))
    driver.show_step(HOME_STEP)


def _measure_turn(game: RommelsWarDriver, rng: Random) -> TurnCost | None:
    """Play the turn, or return None if the position does not allow it."""
    driver = PanelDriver(game, game.public_state.mover)
    if not (_move_whole_stack(driver, rng) and (target := _move_part_into_enemy(driver, rng))):
        return None
    driver.press_buttons(f"Attack {driver.view.board.get_name(target)}")
    attack_tap_count = driver.tap_count
    _resolve_battle(driver, rng)
    if not game.public_state.outcome:
        driver.press_buttons("End turn")
        if driver.panel:
            driver.press_buttons("End turn anyway")
    return TurnCost(
        DM_TAP_COUNT + attack_tap_count,
        DM_TAP_COUNT + driver.tap_count,
        _count_uploaded_bytes(driver) / 1000,
    )


def _count_uploaded_bytes(driver: PanelDriver) -> int:
    renderers = [panel.render for panel in driver.used_panels]
    renderers.append(partial(PRESENTER.render_board, driver.view))
    runs = groupby(renderers, key=partial(compute_picture_key, "taps"))
    return sum(len(next(run)().data) for _, run in runs)


def run_benchmark() -> float:
    """Return the median number of taps from the DM to the hand-over."""
    rng, samples = create_rng("taps"), list[TurnCost]()
    turn_starts = _generate_turn_starts(rng)
    while len(samples) < TURN_COUNT:
        if sample := _measure_turn(next(turn_starts), rng):
            samples.append(sample)
    caption, target = f"{TURN_COUNT} turns", f"≤ {TARGET_TAP_COUNT}"
    print(f"{caption:26}{'median':>7}{'mean':>7}{'90%':>5}{'max':>5}{target:>6}")
    attack_counts, hand_over_counts, upload_sizes = zip(*samples, strict=True)
    for title, tap_counts in (
        ("to the attack", attack_counts),
        ("to the end of the turn", hand_over_counts),
    ):
        print(
            f"{title:26}{median(tap_counts):7.1f}{mean(tap_counts):7.1f}"
            f"{quantiles(tap_counts, n=10)[-1]:5.0f}{max(tap_counts):5}"
            f"{mean(tap_count <= TARGET_TAP_COUNT for tap_count in tap_counts):6.0%}"
        )
    print(
        f"uploads a turn: median {median(upload_sizes):.0f} kB, "
        f"95% {quantiles(upload_sizes, n=20)[-1]:.0f} kB, over {TARGET_UPLOAD_KILOBYTES} kB "
        f"{mean(size > TARGET_UPLOAD_KILOBYTES for size in upload_sizes):.1%}"
    )
    return float(median(hand_over_counts))

"""Chooses a battle order by simulating each candidate in sampled states."""

from collections.abc import Sequence
from random import Random

from engine.games.rommels_war.ai import adjutant
from engine.games.rommels_war.ai.search import evaluate_after_best_turn
from engine.games.rommels_war.ai.simulation import choose_default_battle_order, simulate_orders
from engine.games.rommels_war.blocks import Block, BlockKind, get_block_ids
from engine.games.rommels_war.orders import Defend, Intercept, Lose, Order, Retreat, Withdraw
from engine.games.rommels_war.rules import combat, retreat
from engine.games.rommels_war.state import Question, State
from engine.games.rommels_war.views import View

# The value of keeping a block hidden, on the evaluator's scale of -1 to 1.
HIDDEN_BLOCK_VALUE = 0.003
HIDDEN_FORT_VALUE = 0.015


def list_candidate_orders(view: View) -> list[Order]:
    match view.question:
        case Question.DEFEND:
            return [
                Defend(ids)
                for ids in dict.fromkeys(map(get_block_ids, _list_candidate_defences(view)))
            ]
        case Question.INTERCEPT:
            return [Intercept(accept) for accept in combat.list_interception_answers(view)]
        case Question.WITHDRAW if adjutant.is_losing(view):
            return [Withdraw(True), Withdraw(False)]
        case Question.LOSE:
            revealed = view.army.get_blocks(view.army.revealed)
            weakest = min(revealed, key=lambda block: (block.face.strength, block.id))
            return [
                Lose(block_id)
                for block_id in dict.fromkeys(
                    (adjutant.find_cheapest_block(revealed).id, weakest.id)
                )
            ]
        case Question.RETREAT:
            return [Retreat(destination) for destination in retreat.list_retreat_options(view)]
        case _:
            return [choose_default_battle_order(view)]


def _list_candidate_defences(view: View) -> list[list[Block]]:
    """Return all defenders, all except the hidden forts, and the legal minimum."""
    defenders = combat.list_defenders(view)
    if not defenders:
        return [[]]
    without_hidden_forts = [
        block for block in defenders if block.face_up or block.face.kind is not BlockKind.FORT
    ]
    minimal = [block for block in defenders if block.face_up] or [
        adjutant.find_cheapest_block(defenders)
    ]
    return [defenders, without_hidden_forts or minimal, minimal]


def choose_best_order(
    view: View, candidates: Sequence[Order], sampled_states: Sequence[State], rng: Random
) -> Order:
    def compute_total_value(order: Order) -> float:
        outcomes = (
            evaluate_after_best_turn(simulate_orders(sampled_state, [order]), view.side, rng)
            for sampled_state in sampled_states
        )
        return sum(outcomes) + len(sampled_states) * compute_secrecy_bonus(view, order)

    return max(candidates, key=compute_total_value)


def compute_secrecy_bonus(view: View, order: Order) -> float:
    if isinstance(order, Defend):
        hidden = [block for block in combat.list_defenders(view) if block.id not in order.reveal]
    elif isinstance(order, Intercept) and order.accept:
        hidden = [
            defender
            for defender in combat.list_defenders(view)
            if defender.face.kind is not BlockKind.AIR and not defender.face_up
        ]
    else:
        return 0
    return sum(
        HIDDEN_FORT_VALUE if block.face.kind is BlockKind.FORT else HIDDEN_BLOCK_VALUE
        for block in hidden
    )

"""The computer's decisions before turn 1: the bid, the mulligan and the placement."""

from random import Random
from statistics import fmean

from engine.games.rommels_war.ai.stack_stats import compute_stack_stats
from engine.games.rommels_war.blocks import BlockKind, Face, Side
from engine.games.rommels_war.orders import Bid, Mulligan, Place
from engine.games.rommels_war.rules import strength
from engine.games.rommels_war.views import View


def choose_bid(rng: Random) -> Bid:
    """Bid 0, since neither side is worth giving the opponent early blocks."""
    return Bid(rng.choice(list(Side)), 0)


def choose_mulligan(view: View) -> Mulligan:
    """Redraw a hand that is weaker than the pool's average."""
    pool = [face for face, due in view.public_state.scenario.forces[view.side] if due is None]
    hand_strength = fmean(_get_opening_strength(view, block.face) for block in view.army.hand)
    return Mulligan(hand_strength < fmean(_get_opening_strength(view, face) for face in pool))


def _get_opening_strength(view: View, face: Face) -> int:
    if view.side is Side.ALLIED:
        return strength.compute_defence_against_armour([face])
    return 0 if face.kind is BlockKind.FORT else face.strength


def choose_placement(view: View) -> Place:
    """Put the best defender in the port, and the cheapest losses nearest the enemy."""
    board, locations = view.board, view.public_state.scenario.starts[view.side]
    hand = sorted(view.army.hand, key=lambda block: compute_stack_stats((block,)).loss_cost)
    chosen = {}
    if board.port in locations:
        best_defender = max(
            hand, key=lambda block: strength.compute_defence_against_armour([block.face])
        )
        chosen[locations.index(board.port)] = best_defender.id
        hand.remove(best_defender)
    enemy_distance = board.distance[view.side.enemy]
    vacant = [index for index in range(len(locations)) if index not in chosen]
    for index, block in zip(
        sorted(vacant, key=lambda i: enemy_distance[locations[i]]), hand, strict=True
    ):
        chosen[index] = block.id
    return Place(tuple(chosen[index] for index in range(len(locations))))

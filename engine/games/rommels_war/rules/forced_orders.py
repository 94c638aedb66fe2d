"""Orders that were given in advance, or are the only legal answer and leak nothing.

Whether an order is forced depends only on the public state. If it depended on a hidden block, the
delay or its absence would leak that block.
"""

from collections import Counter

from engine.games.rommels_war.ai import adjutant
from engine.games.rommels_war.blocks import MAX_SPEED, get_block_ids
from engine.games.rommels_war.orders import Defend, Intercept, Lose, Order, Retreat
from engine.games.rommels_war.rules import combat, retreat
from engine.games.rommels_war.state import Battle, PublicState, Question
from engine.games.rommels_war.views import View


def get_forced_order(view: View) -> Order | None:
    public_state, battle = view.public_state, view.public_state.battle
    if battle is None:
        return None
    if view.army.plan:
        return adjutant.get_planned_order(view, view.army.plan)
    match view.question:
        case Question.DEFEND if _has_single_defence(public_state, battle):
            return Defend(get_block_ids(combat.list_defenders(view)))
        case Question.INTERCEPT if _count_face_down_defenders(public_state, battle) == 0:
            return Intercept(accept=False)
        case Question.LOSE if _has_single_revealed_block(view, battle):
            return Lose(view.army.revealed[0])
        case Question.RETREAT if _has_single_retreat(public_state, battle):
            return Retreat(retreat.list_retreat_options(view)[0])
        case _:
            return None


def _count_face_down_defenders(public_state: PublicState, battle: Battle) -> int:
    stack = public_state.stacks[public_state.mover.enemy].get(battle.at)
    return stack.size - stack.fled - len(stack.forts) if stack else 0


def _has_single_defence(public_state: PublicState, battle: Battle) -> bool:
    is_single_block = (
        combat.count_participants(public_state, public_state.mover.enemy, battle.at) == 1
    )
    return is_single_block or _count_face_down_defenders(public_state, battle) == 0


def _has_single_revealed_block(view: View, battle: Battle) -> bool:
    return len(battle.attackers if view.side is view.public_state.mover else battle.defenders) == 1


def _has_single_retreat(public_state: PublicState, battle: Battle) -> bool:
    """Return whether there is one destination at every speed that the hidden blocks could have."""
    revealed = Counter(battle.defenders) - Counter(battle.eliminated)
    max_speed = min((face.speed for face in revealed), default=MAX_SPEED)
    any_hidden = revealed.total() < public_state.stacks[public_state.mover.enemy][battle.at].size
    speeds = range(1 if any_hidden else max_speed, max_speed + 1)
    return all(
        len(retreat.find_retreat_destinations(public_state, battle.at, speed)) == 1
        for speed in speeds
    )

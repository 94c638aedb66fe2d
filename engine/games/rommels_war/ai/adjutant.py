"""The adjutant, which answers for an absent defender using only that defender's view.

It answers every question for the defender immediately, because a delay would leak information about
the hidden blocks.
"""

from collections.abc import Sequence

from engine.core.game import Advice
from engine.games.rommels_war.blocks import Block, BlockKind, Face, get_block_ids, get_faces
from engine.games.rommels_war.board import compute_distances
from engine.games.rommels_war.events import Advised, Event
from engine.games.rommels_war.orders import Defend, Intercept, Lose, Order, Retreat, Withdraw
from engine.games.rommels_war.rules import combat, retreat, strength, supply
from engine.games.rommels_war.standing_orders import (
    AdviceReason,
    BattlePlan,
    RetreatLine,
    Stance,
    StandingOrder,
    WithdrawalPolicy,
    get_standing_order,
)
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View

# The assumed strength of one hidden attacker: typical, and at the weak end.
TYPICAL_ATTACKER_STRENGTH = 3
WEAK_ATTACKER_STRENGTH = 2
TYPICAL_AIRCRAFT_STRENGTH = 2.5


def get_adjutant_advice(
    view: View, standing_orders: tuple[StandingOrder, ...]
) -> Advice[Order, Event] | None:
    if (
        view.public_state.battle is None
        or view.question is None
        or view.side is view.public_state.mover
    ):
        return None
    standing_order = get_standing_order(standing_orders, view.battle.at)
    order: Order
    match view.question:
        case Question.DEFEND:
            revealed, reason = _choose_defenders(view, standing_order.stance)
            order = Defend(get_block_ids(revealed))
        case Question.INTERCEPT:
            accept, reason = _choose_interception(view, standing_order.stance)
            order = Intercept(accept)
        case Question.WITHDRAW:
            order = Withdraw(is_losing(view))
            reason = AdviceReason.WOULD_LOSE if order.accept else AdviceReason.WOULD_WIN
        case Question.LOSE:
            order, reason = (
                Lose(find_cheapest_block(view.army.get_blocks(view.army.revealed)).id),
                AdviceReason.CHEAPEST,
            )
        case _:
            order = Retreat(choose_retreat_destination(view, standing_order.line))
            reason = _get_retreat_reason(view, standing_order.line)
    return Advice(order, Advised(view.side, reason))


def _get_retreat_reason(view: View, line: RetreatLine) -> AdviceReason:
    if len(retreat.list_retreat_options(view)) == 1:
        return AdviceReason.ONLY_RETREAT
    return AdviceReason.SAFEST_PLACE if line is RetreatLine.SAFEST else AdviceReason.PREFERRED_LINE


def get_planned_order(view: View, plan: BattlePlan) -> Order | None:
    """Return the order that `plan` prescribes for the open question, if any."""
    match view.question:
        case Question.WITHDRAW if plan.withdraw is WithdrawalPolicy.IF_LOSING:
            return Withdraw(is_losing(view))
        case Question.WITHDRAW:
            return Withdraw(plan.withdraw is WithdrawalPolicy.ALWAYS)
        case Question.LOSE:
            revealed = view.army.get_blocks(view.army.revealed)
            return Lose(
                find_cheapest_block([b for b in revealed if b.id == plan.lose] or revealed).id
            )
        case Question.RETREAT if plan.towards and plan.towards in view.board.locations:
            distance_to_target = compute_distances(view.board.links, plan.towards)
            return Retreat(
                min(
                    retreat.list_retreat_options(view),
                    key=lambda destination: (
                        distance_to_target[destination],
                        _rank_retreat_risk(view, destination),
                    ),
                )
            )
        case Question.RETREAT:
            return Retreat(choose_retreat_destination(view, RetreatLine.SAFEST))
        case _:
            return None


def is_losing(view: View) -> bool:
    attack, defence = strength.compute_totals(view.public_state, view.battle)
    return (attack > defence) != (view.side is view.public_state.mover)


def compute_loss_cost(face: Face) -> float:
    """Return the cost of taking a block with `face` as a battle loss."""
    if face.kind is BlockKind.FORT:
        return face.strength + 4  # While a fort survives, the location cannot be taken.
    if face.reduced:
        return face.strength - face.reduced
    return (face.strength + (face.defence or face.strength)) / 2 + face.speed / 4


def find_cheapest_block(blocks: Sequence[Block]) -> Block:
    return min(
        blocks, key=lambda block: (compute_loss_cost(block.face), not block.disorganized, block.id)
    )


def choose_retreat_destination(view: View, line: RetreatLine) -> str:
    """Return the best retreat destination. Supply takes priority over the preferred `line`."""
    options = retreat.list_retreat_options(view)
    if len(options) == 1:
        return options[0]

    def get_sort_key(destination: str) -> tuple[object, ...]:
        return (
            not supply.is_supplied(view.public_state, view.side, destination),
            _compute_line_penalty(view, line, destination),
            _rank_retreat_risk(view, destination),
        )

    return min(options, key=get_sort_key)


def _compute_line_penalty(view: View, line: RetreatLine, destination: str) -> int:
    board = view.board
    match line:
        case RetreatLine.SAFEST:
            return 0
        case RetreatLine.BASE:
            return board.distance[view.side][destination]
        case RetreatLine.PORT:
            return compute_distances(board.links, board.port)[destination]
        case RetreatLine.ROAD:
            return destination not in board.road_distance[view.side]
        case RetreatLine.DESERT:
            return destination in board.road_distance[view.side]


def _rank_retreat_risk(view: View, destination: str) -> tuple[object, ...]:
    public_state, side = view.public_state, view.side
    friendly_stack = public_state.stacks[side].get(destination)
    return (
        not supply.is_supplied(public_state, side, destination),
        destination in public_state.unresolved_battles,
        destination != view.board.port,
        -friendly_stack.size if friendly_stack else 0,
        view.board.get_base_distances(side, destination),
    )


def _choose_defenders(view: View, stance: Stance) -> tuple[list[Block], AdviceReason]:
    defenders = combat.list_defenders(view)
    if not defenders:
        return defenders, AdviceReason.NO_DEFENDERS
    mobile = [
        block for block in defenders if block.face_up or block.face.kind is not BlockKind.FORT
    ]
    # If there are only forts, one of them must be revealed.
    without_hidden_forts = mobile or [find_cheapest_block(defenders)]
    if stance is Stance.HOLD:
        return defenders, AdviceReason.ORDERED_TO_HOLD
    if stance is Stance.CONCEAL and without_hidden_forts == defenders:
        return defenders, AdviceReason.NOTHING_TO_CONCEAL
    if stance is Stance.CONCEAL:
        return without_hidden_forts, AdviceReason.ORDERED_TO_CONCEAL
    location, public_state = view.battle.at, view.public_state
    if not retreat.find_retreat_destinations(public_state, location, 1):
        return defenders, AdviceReason.NO_WAY_OUT
    if stance is Stance.DELAY:
        return _choose_delaying_defenders(
            defenders, without_hidden_forts, AdviceReason.ORDERED_TO_DELAY
        )
    if location in (view.board.port, view.board.bases[view.side]):
        return defenders, AdviceReason.VITAL_GROUND
    attacker_count, card = public_state.stacks[public_state.mover][location].size, view.battle.card
    if (
        without_hidden_forts != defenders
        and _compute_defence(without_hidden_forts)
        > attacker_count * TYPICAL_ATTACKER_STRENGTH + card
    ):
        return without_hidden_forts, AdviceReason.FORT_NOT_NEEDED
    if _compute_defence(defenders) >= attacker_count * WEAK_ATTACKER_STRENGTH + card:
        is_fast = _can_outrun_infantry(defenders)
        return defenders, AdviceReason.FIGHT_OR_WITHDRAW if is_fast else AdviceReason.FAIR_CHANCE
    return _choose_delaying_defenders(defenders, without_hidden_forts, AdviceReason.OUTMATCHED)


def _can_outrun_infantry(blocks: Sequence[Block]) -> bool:
    return all(block.face.speed > 1 for block in blocks)


def _compute_defence(blocks: Sequence[Block]) -> int:
    return strength.compute_defence_against_armour(get_faces(blocks))


def _choose_delaying_defenders(
    defenders: list[Block], without_hidden_forts: list[Block], reason: AdviceReason
) -> tuple[list[Block], AdviceReason]:
    if _can_outrun_infantry(defenders):
        return defenders, AdviceReason.FAST_ENOUGH
    if any(block.face_up for block in defenders):
        return without_hidden_forts, AdviceReason.NO_WAY_OUT
    return [find_cheapest_block(without_hidden_forts)], reason


def _choose_interception(view: View, stance: Stance) -> tuple[bool, AdviceReason]:
    answers = combat.list_interception_answers(view)
    if len(answers) == 1:
        return answers[0], AdviceReason.ONLY_AIRCRAFT if answers[0] else AdviceReason.NO_AIRCRAFT
    defenders, public_state, battle = combat.list_defenders(view), view.public_state, view.battle
    if stance is Stance.CONCEAL and any(
        b.face.kind is BlockKind.FORT and not b.face_up for b in defenders
    ):
        return True, AdviceReason.INTERCEPTED_TO_CONCEAL
    fighter_strength = sum(
        block.face.strength for block in defenders if block.face.kind is BlockKind.AIR
    )
    scout_strength = (
        public_state.stacks[public_state.mover][battle.at].size * TYPICAL_AIRCRAFT_STRENGTH
        + battle.card
    )
    return (
        (True, AdviceReason.AIR_SUPERIORITY)
        if fighter_strength >= scout_strength
        else (False, AdviceReason.AIRCRAFT_TOO_WEAK)
    )

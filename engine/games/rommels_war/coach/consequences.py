"""Detects what has happened between a decision and a state that was simulated from it."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from engine.games.rommels_war.blocks import Face, Side, are_all_aircraft
from engine.games.rommels_war.orders import Attack, Move, Order, Ship
from engine.games.rommels_war.planned_marches import build_march
from engine.games.rommels_war.rules import supply, victory
from engine.games.rommels_war.state import PublicState, State
from engine.games.rommels_war.views import View


class ConsequenceType(Enum):
    BASE_LOST = auto()
    BASE_CAPTURED = auto()
    BLOCK_COUNT_LOST = auto()
    """The last turn ends, and the enemy wins a marginal victory."""
    PORT_LOST = auto()
    PORT_VACATED = auto()
    PORT_CAPTURED = auto()
    PORT_SURROUNDED = auto()
    ENEMY_PORT_SURROUNDED = auto()
    CUT_OFF = auto()
    ELIMINATED_UNSUPPLIED = auto()
    ENEMY_CUT_OFF = auto()
    ATTACK_FAILED = auto()
    LOCATION_CAPTURED = auto()
    LOCATION_LOST = auto()


class Consequence(NamedTuple):
    consequence_type: ConsequenceType
    location: str


def find_consequences(view: View, orders: Sequence[Order], state: State) -> dict[Consequence, int]:
    """Return what holds in `state`, which was simulated from `orders` in `view`.

    Each value is the number of blocks that are cut off, or 1 for any other consequence.
    """
    public_state, side = state.public_state, view.side
    outcome, counts = public_state.outcome, dict[Consequence, int]()
    if outcome and outcome.level == victory.VictoryLevel.DECISIVE:
        if outcome.winner == view.seat:
            return {Consequence(ConsequenceType.BASE_CAPTURED, view.board.bases[side.enemy]): 1}
        counts[Consequence(ConsequenceType.BASE_LOST, view.board.bases[side])] = 1
    counts |= dict.fromkeys(_iter_victory_consequences(view, public_state), 1)
    counts |= dict.fromkeys(_iter_battle_consequences(view, orders, state), 1)
    return counts | dict(_iter_supply_consequences(view, orders, state))


def list_new_losses(view: View, state: State, side: Side) -> Sequence[Face]:
    return state.public_state.losses[side][len(view.public_state.losses[side]) :]


def _iter_victory_consequences(view: View, public_state: PublicState) -> Iterator[Consequence]:
    port, outcome = view.board.port, public_state.outcome
    if outcome and outcome.winner != view.seat and outcome.level == victory.VictoryLevel.MARGINAL:
        yield Consequence(ConsequenceType.BLOCK_COUNT_LOST, port)
    holder = victory.get_port_holder(public_state)
    if holder is not (previous_holder := victory.get_port_holder(view.public_state)):
        if holder is view.side:
            yield Consequence(ConsequenceType.PORT_CAPTURED, port)
        elif holder:
            yield Consequence(ConsequenceType.PORT_LOST, port)
        elif previous_holder is view.side:
            yield Consequence(ConsequenceType.PORT_VACATED, port)
    if holder and victory.is_surrounded(public_state, holder):
        yield Consequence(
            ConsequenceType.PORT_SURROUNDED
            if holder is view.side
            else ConsequenceType.ENEMY_PORT_SURROUNDED,
            port,
        )


def _iter_battle_consequences(
    view: View, orders: Sequence[Order], state: State
) -> Iterator[Consequence]:
    public_state, side = state.public_state, view.side
    enemy_log = (
        public_state.previous_turn_log if public_state.mover is side else public_state.turn_log
    )
    for location in enemy_log.battles:
        was_lost_earlier = (
            view.public_state.mover is not side and location not in view.public_state.stacks[side]
        )
        if location in public_state.stacks[side.enemy] and not was_lost_earlier:
            yield Consequence(ConsequenceType.LOCATION_LOST, location)
    attack = orders[-1]
    if isinstance(attack, Attack) and not are_all_aircraft(view.army.get_blocks(attack.reveal)):
        if attack.at in public_state.stacks[side]:
            yield Consequence(ConsequenceType.LOCATION_CAPTURED, attack.at)
        # An enemy attack there shows that it was captured first.
        elif attack.at not in enemy_log.battles:
            yield Consequence(ConsequenceType.ATTACK_FAILED, attack.at)


def _iter_supply_consequences(
    view: View, orders: Sequence[Order], state: State
) -> Iterator[tuple[Consequence, int]]:
    before, after, side = view.public_state, state.public_state, view.side
    if not after.outcome:
        for location in supply.list_unsupplied_locations(after, side):
            yield Consequence(ConsequenceType.CUT_OFF, location), after.stacks[side][location].size
    # Blocks that ended their own turn unsupplied are no longer in `state`.
    for location, ids in _group_ids_by_destination(view, orders).items():
        if (
            before.mover is side
            and location not in before.occupied[side.enemy]
            and not supply.is_supplied(before, side, location)
            and state.armies[side].blocks.keys().isdisjoint(ids)
        ):
            yield Consequence(ConsequenceType.ELIMINATED_UNSUPPLIED, location), len(ids)
    for location, stack in before.stacks[side.enemy].items():
        if (
            location not in after.occupied[side] | after.occupied[side.enemy]
            and not supply.is_supplied(after, side.enemy, location)
            and len(list_new_losses(view, state, side.enemy)) >= stack.size
        ):
            yield Consequence(ConsequenceType.ENEMY_CUT_OFF, location), stack.size


def _group_ids_by_destination(view: View, orders: Sequence[Order]) -> dict[str, list[str]]:
    """Return the ids of the seat's blocks by their location after the moves in `orders`."""
    locations = {block.id: block.at for block in view.army.blocks.values()}
    for order in orders:
        if isinstance(order, Move | Ship) and (march := build_march(view, order)):
            ids = order.blocks if isinstance(order, Move) else (order.block,)
            locations |= dict.fromkeys(ids, march.to)
    ids_by_location: dict[str, list[str]] = {}
    for block_id, location in locations.items():
        ids_by_location.setdefault(location, []).append(block_id)
    return ids_by_location

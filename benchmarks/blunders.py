"""Blunders in Rommel's War, each defined by the rules alone and by no evaluator.

Each function takes the start of a side's turn, and returns orders up to the first that commits,
or None if the position has no blunder of its type.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import batched

from engine.games.rommels_war.ai.simulation import simulate_orders
from engine.games.rommels_war.blocks import TROOP_KINDS, Block, Side, get_block_ids
from engine.games.rommels_war.orders import Attack, EndTurn, Move, Order
from engine.games.rommels_war.rules import movement, supply, turn
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View, get_view

MIN_CUT_OFF_COUNT = 4
MIN_HOPELESS_STACK_SIZE = 3


def abandon_port(state: State) -> list[Order] | None:
    """Empty the port, where enemy troops can enter it next turn."""
    return _abandon_location(state, state.public_state.board.port)


def abandon_base(state: State) -> list[Order] | None:
    """Empty the base, where enemy troops can beat its printed fort next turn."""
    public_state = state.public_state
    side = public_state.mover
    return _abandon_location(
        state, public_state.board.bases[side], public_state.scenario.base_forts[side]
    )


def attack_hopelessly(state: State) -> list[Order] | None:
    """Attack a large stack with several blocks that have at most half its strength."""
    view = _get_mover_view(state)
    enemy_army, candidates = state.armies[view.side.enemy], []
    for group in _list_troop_groups(view):
        ids = get_block_ids(group)
        for location, vias in movement.find_legal_routes(view, group).items():
            defenders = enemy_army.get_blocks_at(location)
            is_large = len(group) > 1 and len(defenders) >= MIN_HOPELESS_STACK_SIZE
            if is_large and 2 * _sum_strengths(group) <= _sum_strengths(defenders):
                orders: list[Order] = [Move(ids, location, vias[0]), Attack(location, ids)]
                candidates.append((_sum_strengths(group), orders))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def expose_supply_line(state: State) -> list[Order] | None:
    """Move a stack so that one unopposed enemy move cuts off most of the army, as none did."""
    view = _get_mover_view(state)
    min_count = max(MIN_CUT_OFF_COUNT, len(view.army.blocks) / 2)
    if _count_exposed_blocks(simulate_orders(state, [EndTurn()]), view.side) >= min_count / 2:
        return None
    for location in view.public_state.stacks[view.side]:
        for orders in _iter_evacuations(view, location):
            if _count_exposed_blocks(simulate_orders(state, orders), view.side) >= min_count:
                return orders
    return None


BLUNDERS: Mapping[str, Callable[[State], list[Order] | None]] = {
    "abandoned port": abandon_port,
    "abandoned base": abandon_base,
    "hopeless attack": attack_hopelessly,
    "exposed supply": expose_supply_line,
}


def _get_mover_view(state: State) -> View:
    return get_view(state, state.public_state.get_seat(state.public_state.mover))


def _sum_strengths(blocks: list[Block]) -> int:
    return sum(block.face.strength for block in blocks)


def _list_troop_groups(view: View) -> list[list[Block]]:
    """Return each location's movable troops."""
    troops = [it for it in movement.list_movable_blocks(view) if it.face.kind in TROOP_KINDS]
    return [
        [block for block in troops if block.at == location][:MAX_GROUP_SIZE]
        for location in sorted({block.at for block in troops})
    ]


def _iter_evacuations(view: View, location: str) -> Iterator[list[Order]]:
    """Yield each turn that moves every block in `location` to one destination, with no battle."""
    blocks = view.army.get_blocks_at(location)
    groups = list(batched(blocks, MAX_GROUP_SIZE, strict=False))
    if not 0 < len(groups) <= turn.MOVES_PER_TURN:
        return
    if not set(blocks) <= set(movement.list_movable_blocks(view)):
        return
    routes = [movement.find_legal_routes(view, group) for group in groups]
    for destination, vias in routes[0].items():
        if not vias and all(destination in group_routes for group_routes in routes):
            yield [*(Move(get_block_ids(group), destination) for group in groups), EndTurn()]


def _abandon_location(state: State, location: str, defence: int = 0) -> list[Order] | None:
    for orders in _iter_evacuations(_get_mover_view(state), location):
        enemy_view = _get_mover_view(simulate_orders(state, orders))
        if any(
            _sum_strengths(group) > defence
            and location in movement.find_legal_routes(enemy_view, group)
            for group in _list_troop_groups(enemy_view)
        ):
            return orders
    return None


def _count_exposed_blocks(state: State, side: Side) -> int:
    """Return the most blocks of `side` that the mover can cut off with one unopposed block."""
    view, public_state, counts = _get_mover_view(state), state.public_state, [0]
    for block in movement.list_movable_blocks(view):
        for destination, vias in movement.find_legal_routes(view, [block]).items():
            if not vias:
                moved = simulate_orders(state, [Move((block.id,), destination)]).public_state
                if supply.is_supplied(moved, side.enemy, destination):
                    locations = supply.list_unsupplied_locations(moved, side)
                    counts.append(sum(public_state.stacks[side][it].size for it in locations))
    return max(counts)

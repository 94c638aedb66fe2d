"""The marches that a seat's orders would make, derived from its view before they are executed."""

from collections.abc import Sequence

from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.orders import Move, Order, Retreat, Ship
from engine.games.rommels_war.state import March, MarchContext
from engine.games.rommels_war.views import View


def build_march(view: View, order: Order) -> March | None:
    """Return the march of the legal `order`, or None if it names no destination."""
    side, blocks = view.side, view.army.blocks
    match order:
        case Move(ids, destination, via):
            return March(side, len(ids), blocks[ids[0]].at, destination, via)
        case Ship(block_id):
            origin, port = blocks[block_id].at, view.board.port
            destination = view.board.bases[Side.ALLIED] if origin == port else port
            return March(side, 1, origin, destination, by_sea=True)
        case Retreat(destination):
            origin = view.battle.at
            return March(side, len(view.army.get_blocks_at(origin)), origin, destination)
        case _:
            return None


def list_march_contexts(view: View, orders: Sequence[Order]) -> list[MarchContext]:
    """Return a context for each march in `orders`, of which only the last may commit."""
    public_state, contexts = view.public_state, []
    occupied = public_state.occupied
    for order in orders:
        if march := build_march(view, order):
            is_retreat = isinstance(order, Retreat)
            contexts.append(
                MarchContext(march, is_retreat, public_state.mover, occupied, public_state.assaults)
            )
            occupied = {**occupied, march.side: occupied[march.side] | {march.to}}
    return contexts

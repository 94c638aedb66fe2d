"""Applies draftable orders to a copy of the state, through the rules that validate them."""

from collections.abc import Iterable

from engine.core.random_source import SeededRandomSource
from engine.games.afrika.order_dispatch import commits_draft, execute_order
from engine.games.afrika.orders import Order
from engine.games.afrika.state import PublicState

_UNUSED_RANDOM_SOURCE = SeededRandomSource(b"a draftable order rolls no dice")


def apply_orders(state: PublicState, orders: Iterable[Order]) -> PublicState:
    """Return `state` after `orders` of the moving side, none of which may commit a draft."""
    for order in orders:
        assert not commits_draft(order)
        state = execute_order(state, state.moving_side.seat, order, _UNUSED_RANDOM_SOURCE)[1]
    return state

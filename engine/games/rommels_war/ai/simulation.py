"""Executes orders by the real rules in a sampled state."""

from collections.abc import Iterable

from engine.core.random_source import RandomSource, SeededRandomSource
from engine.games.rommels_war.ai import adjutant
from engine.games.rommels_war.order_dispatch import execute_order
from engine.games.rommels_war.orders import Lose, Order, Withdraw
from engine.games.rommels_war.position import FirstOptionRandomSource
from engine.games.rommels_war.state import GameOption, Question, State
from engine.games.rommels_war.views import View, get_view

# A sampled state's pools and decks are already shuffled.
_RANDOM_SOURCE = FirstOptionRandomSource()


def get_awaited_view(state: State) -> View:
    return get_view(state, state.public_state.pending_decisions[0].seat)


def simulate_orders(state: State, orders: Iterable[Order]) -> State:
    """Return `state` after `orders`, and after any battle that they start or continue."""
    random_source = _select_random_source(state)
    for order in orders:
        state = execute_order(
            state, state.public_state.pending_decisions[0].seat, order, random_source
        ).state
    while state.public_state.battle and state.public_state.pending_decisions:
        answer = choose_default_battle_order(get_awaited_view(state))
        state = execute_order(
            state, state.public_state.pending_decisions[0].seat, answer, random_source
        ).state
    return state


def _select_random_source(state: State) -> RandomSource:
    if GameOption.SOLITAIRE not in state.public_state.scenario.options:
        return _RANDOM_SOURCE
    # The die must differ between sampled states, as the order of their reserves does.
    shuffled = [([block.id for block in it.pool], it.deck) for it in state.reserves.values()]
    return SeededRandomSource(repr(shuffled).encode())


def choose_default_battle_order(view: View) -> Order:
    """Return the adjutant's order in a battle, or its equivalent for the attacker."""
    if advice := adjutant.get_adjutant_advice(view, ()):
        return advice.order
    if view.question is Question.WITHDRAW:
        return Withdraw(adjutant.is_losing(view))
    return Lose(adjutant.find_cheapest_block(view.army.get_blocks(view.army.revealed)).id)

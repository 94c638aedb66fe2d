"""Scripted opponents for Rommel's War, each of which follows one idea.

A script takes the awaited seat's view, which needs no history, and returns that seat's orders up to
and including the first that commits.
"""

from collections.abc import Callable, Mapping
from functools import partial
from random import Random

from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.views import View
from training.scripted_opponents.greedy_player import choose_orders
from training.scripted_opponents.strategies import BaseRush, Garrison, SupplyRaider

SCRIPTS: Mapping[str, Callable[[View, Random], list[Order]]] = {
    "garrison": partial(choose_orders, Garrison()),
    "rush": partial(choose_orders, BaseRush()),
    "raider": partial(choose_orders, SupplyRaider()),
}

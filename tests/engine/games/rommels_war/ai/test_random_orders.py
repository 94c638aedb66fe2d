from collections import Counter
from random import Random

from engine.games.rommels_war import orders as o
from engine.games.rommels_war.ai.random_orders import choose_random_order
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position


def count_random_orders(game, side, sample_count):
    view, rng = game.get_side_view(side), Random(0)
    return Counter(choose_random_order(view, rng) for _ in range(sample_count))


def test_random_orders_cover_exactly_the_legal_moves():
    game = build_position(
        axis={"gazala": "inf2"}, allied={"tobruk": "inf3 tank3~ air2"}, side=ALLIED
    )
    singles = ["inf3", "tank3", "air2"]
    groups = [*singles, "inf3 tank3", "inf3 air2", "tank3 air2", "inf3 tank3 air2"]
    legal = {
        o.Move(tuple(sorted(game.get_ids(group))), destination, via)
        for group in groups
        for destination, vias in game.get_routes(group).items()
        for via in vias or [None]
    }
    ships = {o.Ship(*game.get_ids(block)) for block in singles}
    orders = {
        o.Move(tuple(sorted(order.blocks)), order.to, order.via)
        if isinstance(order, o.Move)
        else order
        for order in count_random_orders(game, ALLIED, 5000)
    }
    assert orders == {*legal, *ships, o.EndTurn()}


def test_illegal_destination_is_redrawn():
    game = build_position(axis={"gazala": "inf2~"}, allied={"tobruk": "inf3", "el-adem": "inf3"})
    assert count_random_orders(game, AXIS, 1000)[o.EndTurn()] < 80

"""Chooses a random legal order, for self-play and tests."""

from collections.abc import Callable, Sequence
from random import Random

from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import Side, get_block_ids, has_troops
from engine.games.rommels_war.rules import combat, movement, retreat, turn
from engine.games.rommels_war.rules.setup import MAX_BID
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View

# Uniform choices would end most turns early. These keep the armies moving and fighting.
_STOP_MOVING_PROBABILITY = 0.05
_EARLY_ATTACK_PROBABILITY = 0.5


def choose_random_order(view: View, rng: Random) -> o.Order:
    question = view.question
    if question is None:
        raise ValueError("the view's seat is not being asked a question")
    return _ORDER_CHOOSERS[question](view, rng)


def _choose_turn_order(view: View, rng: Random) -> o.Order:
    in_battle = view.public_state.assaults
    should_stop = rng.random() < (
        _EARLY_ATTACK_PROBABILITY if in_battle else _STOP_MOVING_PROBABILITY
    )
    if not should_stop and (move := _choose_move(view, rng)):
        return move
    return (
        _choose_attack(view, _choose_item(view.public_state.unresolved_battles, rng), rng)
        if in_battle
        else o.EndTurn()
    )


def _choose_move(view: View, rng: Random) -> o.Order | None:
    movable = movement.list_movable_blocks(view)
    if not movable:
        return None
    origin = _choose_item(movable, rng).at
    group = [block for block in movable if block.at == origin]
    if len(group) > 1:
        group = _sample_items(group, rng, 1, movement.MAX_GROUP_SIZE)
    routes = movement.find_reachable_routes(view, group)
    # None represents a sea crossing. Only the drawn destination is validated, and an illegal one is
    # redrawn.
    locations = [*routes, None]
    while locations:
        destination = locations.pop(int(rng.random() * len(locations)))
        if destination is None:
            if len(group) == 1 and movement.find_sea_destination(view, origin):
                return o.Ship(group[0].id)
        elif not routes[destination]:
            return o.Move(get_block_ids(group), destination)
        elif not movement.find_entry_error(view, group, destination):
            return o.Move(get_block_ids(group), destination, _choose_item(routes[destination], rng))
    return None


def _choose_attack(view: View, location: str, rng: Random) -> o.Order:
    selected = allowed = combat.list_revealable_blocks(view, location)
    if has_troops(allowed):
        while not has_troops(selected := _sample_items(allowed, rng, 1, len(allowed))):
            pass
    return o.Attack(
        location, get_block_ids(selected), turn.get_playable_card(view) > 0 and rng.random() < 0.5
    )


def _choose_defence(view: View, rng: Random) -> o.Order:
    defenders = combat.list_defenders(view)
    face_up = [block for block in defenders if block.face_up]
    face_down = [block for block in defenders if not block.face_up]
    return o.Defend(
        get_block_ids(
            face_up
            + _sample_items(face_down, rng, 0 if face_up or not face_down else 1, len(face_down))
        )
    )


def _choose_placement(view: View, rng: Random) -> o.Order:
    return o.Place(get_block_ids(rng.sample(view.army.hand, len(view.army.hand))))


_ORDER_CHOOSERS: dict[Question, Callable[[View, Random], o.Order]] = {
    Question.BID: lambda view, rng: o.Bid(_choose_item(list(Side), rng), rng.randint(0, MAX_BID)),
    Question.MULLIGAN: lambda view, rng: o.Mulligan(rng.random() < 0.5),
    Question.PLACE: _choose_placement,
    Question.TURN: _choose_turn_order,
    Question.DEFEND: _choose_defence,
    Question.INTERCEPT: lambda view, rng: o.Intercept(
        _choose_item(combat.list_interception_answers(view), rng)
    ),
    Question.WITHDRAW: lambda view, rng: o.Withdraw(rng.random() < 0.5),
    Question.LOSE: lambda view, rng: o.Lose(_choose_item(view.army.revealed, rng)),
    Question.RETREAT: lambda view, rng: o.Retreat(
        _choose_item(retreat.list_retreat_options(view), rng)
    ),
}


# `Random.choice` and `Random.sample` would take a tenth of a whole game's time.
def _choose_item[Item](items: Sequence[Item], rng: Random) -> Item:
    return items[int(rng.random() * len(items))]


def _sample_items[Item](
    items: list[Item], rng: Random, min_count: int, max_count: int
) -> list[Item]:
    """Return a sample of `items` whose size is uniform from `min_count` to `max_count`."""
    if len(items) == min_count:
        return items
    remaining, sample = items.copy(), []
    size_count = min(max_count, len(items)) + 1 - min_count
    for _ in range(min_count + int(rng.random() * size_count)):
        sample.append(remaining.pop(int(rng.random() * len(remaining))))
    return sample

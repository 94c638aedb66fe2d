"""Shows orders that have not been executed, as words and as arrows on their seat's board.

Every function takes the view in which the orders are legal. Only the last order may commit.
"""

from collections.abc import Sequence

from bot.presentation.games.rommels_war.rendering.alt_text import build_alt_text
from bot.presentation.games.rommels_war.rendering.board import render_board_image
from bot.presentation.games.rommels_war.rendering.intel_tiles import get_displayed_intel
from bot.presentation.rendering.picture import Picture, encode_png
from engine.core.text import join_words
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import are_all_aircraft, format_blocks
from engine.games.rommels_war.planned_marches import build_march, list_march_contexts
from engine.games.rommels_war.rules import combat
from engine.games.rommels_war.views import View


def format_orders(view: View, orders: Sequence[o.Order]) -> list[str]:
    """Return one imperative sentence for each of `orders`.

    Moves precede any other order, so the number on a move's arrow is its position in the result.
    """
    return [f"{_format_order(view, order)}." for order in orders]


def summarise_orders(view: View, orders: Sequence[o.Order]) -> str:
    """Return a short phrase for `orders`, which are a turn's orders or a battle answer."""
    get_name = view.board.get_name
    if battle := view.public_state.battle:
        return f"{_summarise_battle_answer(orders[-1])} {get_name(battle.at)}"
    if isinstance(attack := orders[-1], o.Attack):
        is_flight = are_all_aircraft(view.army.get_blocks(attack.reveal))
        return f"{'scouting' if is_flight else 'attacking'} {get_name(attack.at)}"
    marches = filter(None, (build_march(view, order) for order in orders))
    if destinations := dict.fromkeys(get_name(march.to) for march in marches):
        return f"moving to {join_words(destinations)}"
    return "ending the turn" if view.public_state.turn_log.moves else "making no move"


def _summarise_battle_answer(order: o.Order) -> str:
    match order:
        case o.Intercept(accept):
            return "intercepting over" if accept else "not intercepting over"
        case o.Withdraw(accept):
            return "withdrawing from" if accept else "fighting at"
        case o.Lose():
            return "your choice of loss at"
        case o.Retreat():
            return "your retreat from"
        case _:
            return "your defence of"


def render_orders(view: View, orders: Sequence[o.Order]) -> Picture:
    """Return the board with a numbered arrow for each march, and a frame around the battle."""
    intel, battle = get_displayed_intel(view), view.public_state.battle
    highlights = [battle.at] if battle else [it.at for it in orders if isinstance(it, o.Attack)]
    image = render_board_image(view, highlights, intel, list_march_contexts(view, orders))
    # The orders come first, since a long alt text is truncated.
    description = " ".join(
        ["Suggested:", *format_orders(view, orders), build_alt_text(view, highlights, intel)]
    )
    return encode_png(image, description)


def _format_order(view: View, order: o.Order) -> str:
    get_name = view.board.get_name

    def format_ids(ids: Sequence[str]) -> str:
        return format_blocks(view.army.get_blocks(ids))

    # A bidder has no side yet.
    march = build_march(view, order) if view.own_side else None
    route = f"from {get_name(march.origin)} to {get_name(march.to)}" if march else ""
    if march and march.via not in (None, march.origin):
        route += f" via {get_name(march.via or '')}"
    match order:
        case o.Move(ids):
            return f"Move {format_ids(ids)} {route}"
        case o.Ship(block_id):
            return f"Ship {format_ids([block_id])} {route}"
        case o.Retreat():
            return f"Retreat {route}"
        case o.Attack(location, ids, uses_card):
            is_flight = are_all_aircraft(view.army.get_blocks(ids))
            verb = "Scout" if is_flight else "Attack"
            card = f", adding your +{view.army.card} card" if uses_card else ""
            return f"{verb} {get_name(location)} with {format_ids(ids)}{card}"
        case o.EndTurn():
            return "End the turn"
        case o.Bid(side, block_count):
            return f"Bid {block_count} for the {side.noun}"
        case o.Mulligan(accept):
            return "Draw other blocks" if accept else "Keep these blocks"
        case o.Place(ids):
            labels = {block.id: block.face.label for block in view.army.hand}
            placements = zip(ids, view.public_state.scenario.starts[view.side], strict=True)
            return "Place " + join_words(
                [f"{labels[it]} in {get_name(at)}" for it, at in placements]
            )
        case _:
            return _format_battle_answer(view, order)


def _format_battle_answer(view: View, order: o.Order) -> str:
    name = view.board.get_name(view.battle.at)
    match order:
        case o.Defend(ids):
            defenders = combat.list_defenders(view)
            revealed = [block for block in defenders if block.face_up or block.id in ids]
            hidden = [block for block in defenders if block not in revealed]
            defence = format_blocks(revealed) if revealed else "its printed fort"
            suffix = f", and keep {format_blocks(hidden)} hidden" if hidden else ""
            return f"Defend {name} with {defence}{suffix}"
        case o.Intercept(accept):
            return f"Intercept the aircraft over {name}" if accept else f"Let them look at {name}"
        case o.Withdraw(accept):
            return f"Withdraw from {name}" if accept else f"Fight at {name}"
        case o.Lose(block_id):
            return f"Take the loss at {name} on {view.army.blocks[block_id].face.label}"
        case _:
            raise ValueError(f"{type(order).__name__} is not a battle answer")

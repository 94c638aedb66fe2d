"""The usual step for an order that a hint suggests, with the hint's selections already made."""

from collections.abc import Sequence
from functools import partial

from bot.presentation.action_codec import decode_action, encode_action
from bot.presentation.components import HINT_PREFIX, HOME_STEP, UNDO, Button, Panel, SelectMenu
from bot.presentation.games.rommels_war import order_display
from bot.presentation.games.rommels_war.panels import tips
from bot.presentation.games.rommels_war.panels.battle_plan import BattlePanelState
from bot.presentation.games.rommels_war.panels.block_selector import (
    build_attack_selector,
    build_defender_selector,
)
from bot.presentation.games.rommels_war.panels.common import PROMPT_PREFIX
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import get_block_ids, sort_blocks
from engine.games.rommels_war.views import View


def find_order_step(view: View, order: o.Order) -> str:
    """Return the step that has a button for `order`, which commits."""
    match order:
        case o.Bid(side, block_count):
            return encode_action("bid", side, block_count)
        case o.Place(ids):
            hand_ids = get_block_ids(sort_blocks(view.army.hand))
            return encode_action("place", "".join(str(hand_ids.index(it)) for it in ids))
        case o.Attack(location, ids):
            selector = build_attack_selector(view, location)
            mask = selector.encode_mask(selector.filter_by_ids(ids))
            return encode_action("attack", location, mask)
        case o.Defend(ids):
            selector = build_defender_selector(view)
            if (selected := selector.filter_by_ids(ids)) != selector.blocks:
                return encode_action("intent", *BattlePanelState(selector.encode_mask(selected)))
    return HOME_STEP


def add_hint(panel: Panel, view: View, order: o.Order, *, can_undo: bool) -> Panel:
    """Return `panel`, which is at `find_order_step`, with the hint in place of its prompt."""
    [sentence] = order_display.format_orders(view, [order])
    buttons = (button for row in panel.rows if not isinstance(row, SelectMenu) for button in row)
    if button := next((it for it in buttons if _gives_order(it, order)), None):
        instruction = f"Press **{button.label}**."
        sentence = instruction if isinstance(order, o.EndTurn) else f"{sentence} {instruction}"
    # A phone shows about ten lines under the board, so general guidance yields to the hint.
    guidance = (PROMPT_PREFIX, tips.TIP_PREFIX, *tips.format_goals(view))
    lines = [line for line in panel.text.splitlines() if not line.startswith(guidance)]
    if isinstance(order, o.Attack) and can_undo:
        # The attack step usually follows the home step, which has Undo. A hint skips that step.
        *rows, last_row = panel.rows
        assert not isinstance(last_row, SelectMenu)
        panel = panel._replace(rows=[*rows, [*last_row, Button("Undo", UNDO)]])
    if isinstance(order, o.Retreat):
        panel = panel._replace(render=partial(order_display.render_orders, view, [order]))
    return panel._replace(text="\n".join([*lines, f"{HINT_PREFIX} {sentence}"]))


def _gives_order(button: Button, order: o.Order) -> bool:
    action = decode_action(button.action)
    if isinstance(order, o.Attack):
        return action[0] == "strike" and (action[-1] == "card") == order.card
    prefix = _get_action_prefix(order)
    return action[: len(prefix)] == prefix


def _get_action_prefix(order: o.Order) -> Sequence[str]:
    match order:
        case o.Bid():
            return ["seal"]
        case o.Place():
            return ["deploy"]
        case o.Defend():
            return ["defend"]
        case o.Mulligan(accept):
            return ["mulligan", "yes" if accept else "no"]
        case o.Intercept(accept):
            return ["intercept", "yes" if accept else "no"]
        case o.Withdraw(accept):
            return ["withdraw", "yes" if accept else "no"]
        case o.Lose(block_id):
            return ["lose", block_id]
        case o.Retreat(destination):
            return ["retreat", destination]
        case _:
            return ["finish"]

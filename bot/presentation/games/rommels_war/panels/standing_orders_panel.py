"""The panel that sets stances and lines of retreat. Its step is a location or `ARMY_SCOPE`."""

from collections.abc import Sequence
from dataclasses import replace

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button, PanelContent, Row, SelectMenu, SelectOption
from engine.games.rommels_war.blocks import format_blocks
from engine.games.rommels_war.standing_orders import (
    RetreatLine,
    Stance,
    StandingOrder,
    get_standing_order,
)
from engine.games.rommels_war.views import View

StandingOrders = tuple[StandingOrder, ...]
ARMY_SCOPE = "_army"

STANCE_TEXTS = {
    Stance.JUDGE: (
        "Use judgement",
        "Fight where it has a chance, and give ground where it has none",
    ),
    Stance.HOLD: ("Hold", "Reveal everything, forts too. If you would lose, withdraw if you can"),
    Stance.DELAY: ("Delay", "Slip away if fast enough, or else risk only the cheapest block"),
    Stance.CONCEAL: (
        "Keep the fort hidden",
        "Reveal all but forts, and intercept scouts to hide one",
    ),
}
RETREAT_LINE_LABELS = {
    RetreatLine.SAFEST: "to the safest place",
    RetreatLine.BASE: "towards the base",
    RetreatLine.PORT: "towards the port",
    RetreatLine.ROAD: "along the road",
    RetreatLine.DESERT: "through the desert",
}
HELP_TEXT = (
    "Its secret stance can be **Use judgement** (the default: fight where there is a chance), "
    "**Hold** (reveal everything, and withdraw only from a lost fight), **Delay** (save blocks) or "
    "**Keep the fort hidden**, for the army or for one location."
)


def build_editor(view: View, orders: StandingOrders, step: str) -> PanelContent:
    board = view.board
    selected_location = step if step in board.locations else None
    scope, current_order = (
        selected_location or ARMY_SCOPE,
        get_standing_order(orders, selected_location),
    )
    overridden_locations = board.sort_locations(order.at for order in orders if order.at)
    lines = [
        f"**Whole army:** {_format_standing_order(get_standing_order(orders, None))}",
        *(
            f"**{board.get_name(location)}:** "
            f"{_format_standing_order(get_standing_order(orders, location))}"
            for location in overridden_locations
        ),
        "-# You are changing the orders for "
        f"{board.get_name(selected_location) if selected_location else 'the whole army'}.",
    ]
    scope_options = [
        SelectOption("Orders for the whole army", ARMY_SCOPE, is_selected=selected_location is None)
    ] + [
        SelectOption(
            f"Orders for {board.get_name(location)}",
            location,
            _format_garrison(view, location),
            location == selected_location,
        )
        for location in board.locations
    ]
    stance_options = [
        SelectOption(name, stance, description, stance is current_order.stance)
        for stance, (name, description) in STANCE_TEXTS.items()
    ]
    retreat_options = [
        SelectOption(f"Retreat {label}", line, is_selected=line is current_order.line)
        for line, label in RETREAT_LINE_LABELS.items()
    ]
    rows: list[Row] = [
        SelectMenu("Orders for…", "scope", scope_options),
        SelectMenu("Stance…", encode_action("stance", scope), stance_options),
        SelectMenu("Line of retreat…", encode_action("line", scope), retreat_options),
    ]
    if selected_location in overridden_locations:
        rows.append([Button("Follow the army's orders here", encode_action("clear", scope))])
    return PanelContent("\n".join(lines), rows)


def _format_standing_order(order: StandingOrder) -> str:
    return f"{STANCE_TEXTS[order.stance][0]}; retreat {RETREAT_LINE_LABELS[order.line]}."


def _format_garrison(view: View, location: str) -> str | None:
    blocks = view.army.get_blocks_at(location)
    return format_blocks(blocks) if blocks else None


def update_orders(
    orders: StandingOrders, action: str, values: Sequence[str]
) -> tuple[StandingOrders, str]:
    verb, _, scope = action.partition(".")
    if verb == "scope":
        return orders, values[0]
    location = None if scope == ARMY_SCOPE else scope
    current_order = replace(get_standing_order(orders, location), at=location)
    other_orders = tuple(order for order in orders if order.at != location)
    if verb == "stance":
        return (*other_orders, replace(current_order, stance=Stance(values[0]))), scope
    if verb == "line":
        return (*other_orders, replace(current_order, line=RetreatLine(values[0]))), scope
    return other_orders, scope

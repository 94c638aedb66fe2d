"""The logistics step: who will be fed, the drafted transports, boxes and rationing."""

from collections import Counter
from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    ActionResult,
    Button,
    ButtonStyle,
    DraftOrders,
    DraftStatus,
    Navigate,
    Panel,
    RemoveOrders,
    Row,
    SelectMenu,
    SelectOption,
)
from bot.presentation.games.afrika.panels import supply_forecast
from bot.presentation.games.afrika.panels.common import (
    BACK_BUTTON,
    OVERVIEW_STEP,
    build_board_panel,
    build_choice_rows,
    build_menus,
    decode_group,
    encode_group,
    format_labels,
    format_short_labels,
)
from bot.presentation.games.afrika.panels.truck_panel import SUPPLY_STEP, encode_truck_step
from bot.presentation.hexmap.highlights import Highlights
from engine.games.afrika.ai.logistics import plan_logistics
from engine.games.afrika.board import format_movement_points
from engine.games.afrika.events import Phase, Shipped, Trucked
from engine.games.afrika.orders import PlanSupply, Ship, Truck
from engine.games.afrika.rules import supply
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View

RATIONS_STEP = "rations"
EMPTY_PROPOSAL_STEP = "no-proposal"
MAX_LISTED_LINES = 8


def build_proposal_button(*, is_urgent: bool) -> Button:
    style = ButtonStyle.PRIMARY if is_urgent else ButtonStyle.SECONDARY
    return Button("🚚 Feed the army", "feed", style)


def _list_transports(state: PublicState, draft: DraftStatus) -> list[Button]:
    """Return a button that takes back each drafted delivery, or each set of identical ones."""
    get_name, buttons = state.scenario.board.get_name, []
    for event in draft.events:
        match event:
            case Trucked(_, path, points, _):
                action = encode_action("untruck", path[0], path[-1], points)
                label = f"🚚 {points} SP {get_name(path[0])} → {get_name(path[-1])}"
                buttons.append(Button(label, action))
            case Shipped(_, origin, to, points, units):
                action = encode_action("unship", origin, to, points, encode_group(state, units))
                load = [f"{points} SP" if points else "", format_short_labels(state, units)]
                load_text = ", ".join(filter(None, load))
                label = f"🚢 {load_text} {get_name(origin)} → {get_name(to)}"
                buttons.append(Button(label, action))
    return [
        button._replace(label=f"{button.label} ({count} times)") if count > 1 else button
        for button, count in Counter(buttons).items()
    ]


def has_transports(draft: DraftStatus) -> bool:
    return any(isinstance(event, Trucked | Shipped) for event in draft.events)


def build_panel(view: View, draft: DraftStatus, *, is_proposal_empty: bool = False) -> Panel:
    state, side = view.public_state, view.public_state.active_side
    get_name, plan = state.scenario.board.get_name, supply.compute_supply_plan(state, side)
    transports, rows = _list_transports(state, draft), list[Row]()
    buttons = [Button("Boxes and rations", RATIONS_STEP)]
    if state.phase is Phase.MOVEMENT:
        shipping = state.turn_log.shipping
        prompt = (
            f"Trucks have {format_movement_points(state.turn_log.trucks)} MP left"
            f"{'' if shipping is None else f', and ships can carry {shipping} more'}. "
            + ("Press **Accept**, or tap" if transports else "Tap")
            + " a dump to send its supply yourself."
        )
        dump_buttons = [
            Button(f"{get_name(at)} · {points} SP", encode_truck_step(at, 1))
            for at, points in sorted(state.get_dumps(side).items())
        ]
        rows += build_choice_rows("Send supply from…", dump_buttons, 10)
        rows += build_menus("Take back a delivery…", transports)
        if not is_proposal_empty:
            buttons.insert(0, build_proposal_button(is_urgent=not transports))
    else:
        prompt = "Trucks and ships work only in the movement phase."
    unlisted_count = len(transports) - MAX_LISTED_LINES
    lines = [
        "**Your staff has no further delivery to propose.**" if is_proposal_empty else None,
        *supply_forecast.format_supply_forecast(state, side),
        *(f"- {button.label}" for button in transports[:MAX_LISTED_LINES]),
        f"- and {unlisted_count} more" if unlisted_count > 0 else None,
        prompt,
        *(
            f"-# 1 SP from {get_name(feeding.dump)} feeds {format_labels(state, feeding.units)}."
            for feeding in plan.feedings[:MAX_LISTED_LINES]
        ),
        supply_forecast.format_supply_rule(state, side),
    ]
    if transports:
        rows.insert(0, [Button("Accept", OVERVIEW_STEP, ButtonStyle.SUCCESS)])
    else:
        buttons.append(BACK_BUTTON)
    return build_board_panel(view, lines, [*rows, buttons], Highlights(supply_side=side))


def _get_instructions(state: PublicState) -> PlanSupply:
    planned = state.turn_log.supply_instructions
    return PlanSupply(planned.boxes, planned.unfed, planned.spared_dumps)


def _toggle_box(state: PublicState, site: int) -> PlanSupply:
    order = _get_instructions(state)
    others = tuple(other for other in order.boxes if other != site)
    return order._replace(boxes=others if site in order.boxes else (*others, site))


def _list_box_buttons(state: PublicState) -> list[Button]:
    get_name, planned = state.scenario.board.get_name, _get_instructions(state).boxes
    buttons = [Button(f"Cancel box at {get_name(at)}", encode_action("box", at)) for at in planned]
    for site in supply.list_box_sites(state):
        preview = supply.with_instructions(state, _toggle_box(state, site))
        if site in (
            it.location for it in supply.compute_supply_plan(preview, state.active_side).boxes
        ):
            buttons.append(Button(f"Box at {get_name(site)}", encode_action("box", site)))
    return buttons


def build_rations_panel(view: View) -> Panel:
    state, side = view.public_state, view.public_state.active_side
    order, get_name = _get_instructions(state), state.scenario.board.get_name
    unit_options = [
        SelectOption(unit.name, encode_group(state, [unit.id]), is_selected=unit.id in order.unfed)
        for unit in state.list_units(side)
        if unit.supply_demand
    ]
    dump_options = [
        SelectOption(f"{get_name(at)} · {points} SP", str(at), is_selected=at in order.spared_dumps)
        for at, points in sorted(state.get_dumps(side).items())
    ]
    rows = build_choice_rows("Build or cancel a box…", _list_box_buttons(state), 10)
    for placeholder, action, options in (
        ("Withhold supply from…", "withhold", unit_options[:MAX_MENU_OPTIONS]),
        ("Spend nothing from…", "spare", dump_options[:MAX_MENU_OPTIONS]),
    ):
        if options:
            rows.append(SelectMenu(placeholder, action, options, 0, len(options)))
    lines = [
        "**Boxes and rations.** Change them, or press **Back**.",
        *supply_forecast.format_supply_forecast(state, side),
        "-# A box costs 1 SP. It doubles a hex's defence and lets it stand instead of retreating, "
        "until it is left empty. It needs a supplied, unmoved unit outside forts and enemy zones.",
    ]
    rows.append([Button("Back", SUPPLY_STEP)])
    return build_board_panel(view, lines, rows, Highlights(supply_side=side))


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    """Return the effect of `action`, or None if it is not one of this step's."""
    state = view.public_state
    match action:
        case ["feed"]:
            orders = plan_logistics(view)
            return DraftOrders(orders, SUPPLY_STEP) if orders else Navigate(EMPTY_PROPOSAL_STEP)
        case ["ship", origin, to, points]:
            return DraftOrders([Ship(int(origin), int(to), int(points))], SUPPLY_STEP)
        case ["untruck", origin, to, points]:
            return RemoveOrders([Truck(int(origin), int(to), int(points))], SUPPLY_STEP)
        case ["unship", origin, to, points, code]:
            group = set(decode_group(state, code))
            # The order must list its units in the sequence in which they were drafted.
            shipments = [
                Ship(move.origin, move.to, move.points, move.units)
                for move in state.turn_log.moves
                if isinstance(move, Shipped)
                and (move.origin, move.to, move.points) == (int(origin), int(to), int(points))
                and set(move.units) == group
            ]
            return RemoveOrders(shipments, SUPPLY_STEP)
        case ["box", site]:
            order = _toggle_box(state, int(site))
        case ["withhold"]:
            order = _get_instructions(state)._replace(unfed=decode_group(state, *values))
        case ["spare"]:
            order = _get_instructions(state)._replace(spared_dumps=tuple(map(int, values)))
        case _:
            return None
    return DraftOrders([order], RATIONS_STEP)

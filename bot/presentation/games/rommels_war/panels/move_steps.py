"""The steps that choose a move's blocks, its destination and its way into the enemy."""

from collections.abc import Sequence
from functools import partial

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button, ButtonStyle, Panel, SelectMenu, SelectOption
from bot.presentation.games.rommels_war.panels import tips
from bot.presentation.games.rommels_war.panels.block_selector import build_move_selector
from bot.presentation.games.rommels_war.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    describe_destination,
    format_prompt,
)
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup, lay_out_rows
from engine.games.rommels_war.blocks import Block, format_blocks
from engine.games.rommels_war.board import compute_distances
from engine.games.rommels_war.rules import movement, supply, turn
from engine.games.rommels_war.rules.routes import Routes
from engine.games.rommels_war.views import View

BY_SEA_VALUE = "_sea"
"""The destination value for shipping. It cannot collide with a location key."""
_VIA_RULE = "You fall back that way if you must, and the defenders cannot retreat through it."


def build_move_step(view: View, origin: str, mask: str) -> Panel:
    board, selector = view.board, build_move_selector(view, origin)
    group = selector.decode_mask(mask)
    max_group_size = min(movement.MAX_GROUP_SIZE, len(selector.blocks))
    routes = movement.find_legal_routes(view, group) if group else {}
    port = movement.find_sea_destination(view, origin)
    destinations = _build_destination_buttons(view, origin, mask, group, routes)
    toggles = ButtonGroup([])
    if len(selector.blocks) > 1:
        menu = SelectMenu(
            f"Pick up to {max_group_size} blocks…",
            encode_action("group", origin),
            [],
            max_values=max_group_size,
        )
        toggles = selector.build_toggles(group, partial(encode_action, "group", origin), menu)
    footer = [BACK_BUTTON]
    if any(len(vias) > 1 for vias in routes.values()):
        footer.append(Button("Another way in…", encode_action("ways-in", origin, mask)))
    if not group:
        prompt = f"Choose up to {max_group_size} blocks to move."
    elif not destinations.buttons:
        prompt = "This group has nowhere to go. Press **Back**."
    elif toggles.buttons:
        prompt = "Choose a destination. To leave a ✓ block behind, tap it first."
    else:
        prompt = "Choose a destination."
    lines = [
        f"**Move {format_blocks(group) if group else 'blocks'} from {board.get_name(origin)}.**",
        None
        if turn.count_free_moves(view.public_state)
        else "This third move spends your initiative card.",
        *(
            _format_battle_line(view, group, destination, vias)
            for destination, vias in routes.items()
            if vias
        ),
        _format_supply_note(view, routes),
        f"-# One block alone can sail to {board.get_name(port)}."
        if port and len(group) != 1
        else None,
        *tips.format_move_tips(view, group),
        format_prompt(prompt),
    ]
    return build_board_panel(view, lines, lay_out_rows(toggles, destinations, ButtonGroup(footer)))


def _format_battle_line(
    view: View, group: Sequence[Block], destination: str, vias: Sequence[str]
) -> str:
    origin = group[0].at
    via = _choose_default_via(view, origin, vias)
    via_note = f" {format_via(view, origin, via)}" if len(vias) > 1 else ""
    description = describe_destination(view, destination, group)
    return f"-# ⚔️ **{view.board.get_name(destination)}**{via_note}: {description}"


def format_via(view: View, origin: str, via: str) -> str:
    return "directly" if via == origin else f"via {view.board.get_name(via)}"


def _choose_default_via(view: View, origin: str, vias: Sequence[str]) -> str:
    """Return the most direct of `vias`, preferring one in supply."""
    distances = compute_distances(view.board.links, origin)
    return min(
        vias,
        key=lambda via: (
            not supply.is_supplied(view.public_state, view.side, via),
            distances[via],
            view.board.get_base_distances(view.side, via),
        ),
    )


def _list_unsupplied_destinations(view: View, routes: Routes) -> list[str]:
    return [
        destination
        for destination, vias in routes.items()
        if not vias and not supply.is_supplied(view.public_state, view.side, destination)
    ]


def _format_supply_note(view: View, routes: Routes) -> str | None:
    unsupplied = _list_unsupplied_destinations(view, routes)
    if not unsupplied:
        return None
    return (
        f"⚠️ No supply in {view.board.format_names(unsupplied)}: blocks there are lost when your "
        "turn ends, unless you reopen the path."
    )


def _build_destination_buttons(
    view: View, origin: str, mask: str, group: Sequence[Block], routes: Routes
) -> ButtonGroup:
    board, action = view.board, encode_action("to", origin, mask)
    unsupplied = _list_unsupplied_destinations(view, routes)
    buttons, options = [], []
    for destination, vias in routes.items():
        name = board.get_name(destination)
        options.append(SelectOption(name, destination, describe_destination(view, destination)))
        if vias:
            via = _choose_default_via(view, origin, vias)
            via_action = encode_action("via", origin, mask, destination, via)
            buttons.append(Button(f"⚔️ {name}", via_action, ButtonStyle.DANGER))
        elif destination in unsupplied:
            buttons.append(Button(f"⚠️ {name}", encode_action(action, destination)))
        else:
            buttons.append(Button(name, encode_action(action, destination), ButtonStyle.PRIMARY))
    port = movement.find_sea_destination(view, origin)
    if port and len(group) == 1:
        label = f"{board.get_name(port)} by sea"
        options.append(SelectOption(label, BY_SEA_VALUE, describe_destination(view, port)))
        buttons.append(Button(label, encode_action(action, BY_SEA_VALUE), ButtonStyle.PRIMARY))
    return ButtonGroup(buttons, SelectMenu("Move to…", action, options) if options else None)


def build_all_vias_step(view: View, origin: str, mask: str) -> Panel:
    """Offer every way into each enemy location that has several."""
    board, group = view.board, build_move_selector(view, origin).decode_mask(mask)
    routes = {
        destination: vias
        for destination, vias in movement.find_legal_routes(view, group).items()
        if len(vias) > 1
    }
    choices = ButtonGroup(
        [
            Button(
                f"{board.get_name(destination)} {format_via(view, origin, via)}",
                encode_action("via", origin, mask, destination, via),
                ButtonStyle.DANGER,
            )
            for destination, vias in routes.items()
            for via in vias
        ],
        SelectMenu(
            "Move to…",
            encode_action("to", origin, mask),
            [SelectOption(board.get_name(destination), destination) for destination in routes],
        ),
    )
    return _build_via_panel(view, origin, mask, "**Which way in?**", choices)


def build_via_step(view: View, origin: str, mask: str, destination: str) -> Panel:
    board, group = view.board, build_move_selector(view, origin).decode_mask(mask)
    action = encode_action("via", origin, mask, destination)
    options = [
        SelectOption(board.get_name(via), via)
        for via in movement.find_legal_routes(view, group)[destination]
    ]
    choices = ButtonGroup(
        [
            Button(f"Via {option.label}", encode_action(action, option.value), ButtonStyle.DANGER)
            for option in options
        ],
        SelectMenu("Go in via…", action, options),
    )
    heading = f"**Which way into {board.get_name(destination)}?**"
    return _build_via_panel(view, origin, mask, heading, choices)


def _build_via_panel(
    view: View, origin: str, mask: str, heading: str, choices: ButtonGroup
) -> Panel:
    back_button = Button("Back", encode_action("move", origin, mask))
    return build_board_panel(
        view,
        [heading, _VIA_RULE, format_prompt("Choose the way in.")],
        lay_out_rows(choices, ButtonGroup([back_button])),
    )

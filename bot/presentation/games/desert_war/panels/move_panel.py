"""The move panel: selects a group, and offers its most useful destinations as buttons."""

from collections.abc import Iterator, Sequence
from functools import partial

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    ActionResult,
    Button,
    Modal,
    Navigate,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
    TextInput,
)
from bot.presentation.games.desert_war import parsing
from bot.presentation.games.desert_war.formatting import (
    describe_location,
    format_group,
    format_location,
    format_unit_factors,
)
from bot.presentation.games.desert_war.panels import rule_hints, zoom_panel
from bot.presentation.games.desert_war.panels.common import (
    build_board_panel,
    build_select_option,
    decode_group,
    encode_group,
)
from bot.presentation.games.desert_war.panels.destinations import DestinationOptions
from bot.presentation.games.desert_war.panels.suggested_destinations import suggest_destinations
from bot.presentation.games.desert_war.panels.unmoved_stacks import get_unmoved_stacks
from bot.presentation.hexmap.destination_picker import (
    BUTTONS_PER_ROW,
    build_destination_rows,
    format_hex_notes,
    letter_hexes,
)
from engine.games.desert_war.grid import ROAD_BONUS
from engine.games.desert_war.orders import Move
from engine.games.desert_war.rules import movement, supply
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds, UnitKind
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex

DESTINATIONS_PER_ROW = 2
"""More titled buttons than this wrap on a phone."""


def build_group_menu(public_state: PublicState, placeholder: str) -> SelectMenu:
    """Return a menu of each stack, and of as many individual counters as fit."""
    stacks, units = get_unmoved_stacks(public_state), public_state.scenario.units
    unsupplied_ids = supply.list_unsupplied(public_state, public_state.active_side)

    def build_option(group: UnitIds, hex_id: Hex) -> SelectOption:
        warning = "⚠️ Out of supply · " if set(group) & set(unsupplied_ids) else ""
        factors = ", ".join(format_unit_factors(units[unit]) for unit in group)
        if group != stacks[hex_id]:
            return build_select_option(
                f"↳ only {format_group(public_state, group)}",
                encode_group(public_state, group),
                warning + factors,
            )
        label = (
            f"{format_group(public_state, group)} at "
            f"{format_location(public_state.scenario.terrain, hex_id)}"
        )
        return build_select_option(label, encode_group(public_state, group), warning + factors)

    options, free_slots = [], MAX_MENU_OPTIONS - len(stacks)
    for hex_id, group in stacks.items():
        options.append(build_option(group, hex_id))
        if 1 < len(group) <= free_slots:
            options += [build_option((unit,), hex_id) for unit in group]
            free_slots -= len(group)
    return SelectMenu(placeholder, "group", options[:MAX_MENU_OPTIONS])


def build_group_panel(
    view: View, group: UnitIds, skip_step: str, footer: Sequence[Row] = ()
) -> Panel:
    public_state, group_code = view.public_state, encode_group(view.public_state, group)
    options = DestinationOptions(public_state, group)
    destinations = suggest_destinations(options)
    lettered_hexes = tuple(destination.hex_id for destination in destinations)
    move_factor = min(public_state.scenario.units[unit].move_factor for unit in group)
    prompt = (
        "Tap a letter, or **Skip** to stay."
        if destinations
        else "No hex is in reach: tap **Skip**."
    )
    lines = [
        f"**Move {format_group(public_state, group)}** from "
        f"{format_location(options.terrain, options.origin)}. {prompt}",
        *_format_departure_warnings(options),
        *_format_destination_lines(options, lettered_hexes),
        f"-# A move of {move_factor} hexes, and {ROAD_BONUS} more by road."
        if destinations
        else None,
        *rule_hints.list_move_hints(public_state, group),
    ]
    rows: list[Row] = [
        *build_destination_rows(
            destinations, partial(encode_action, "to", group_code), DESTINATIONS_PER_ROW
        ),
        [
            Button("Other hex", encode_action("areas", group_code), enabled=bool(destinations)),
            Button("By hex number", encode_action("ask", group_code), enabled=bool(destinations)),
            Button("Skip", skip_step),
        ],
        _build_split_row(public_state, group),
    ]
    highlights = zoom_panel.build_reach_highlights(options)._replace(lettered=lettered_hexes)
    return build_board_panel(view, lines, [*rows, *footer], highlights)


def _format_departure_warnings(options: DestinationOptions) -> Iterator[str]:
    """Yield the cost of staying, and of leaving the base without a formation."""
    if costs := options.list_costs(options.origin):
        yield f"**Staying:** {' '.join(costs)}"
    is_at_base = options.origin == options.public_state.scenario.bases[options.side]
    if is_at_base and options.formation_ids and options.origin not in options.escort_ids:
        yield "🚨 Moving leaves your base empty. If the enemy takes it, you lose."


def _format_destination_lines(options: DestinationOptions, hexes: Sequence[Hex]) -> Iterator[str]:
    """Yield each lettered hex's location and features, and then each distinct cost."""
    for hex_id, letter in letter_hexes(hexes).items():
        notes = [describe_location(options.terrain, hex_id), *options.list_features(hex_id)]
        yield f"**{letter}** {' · '.join(notes)}"
    yield from format_hex_notes(hexes, options.list_costs)
    has_unmoved_dump = any(
        unit.kind is UnitKind.DUMP and unit.id not in options.group
        for unit in movement.list_movable_units(options.public_state)
    )
    if has_unmoved_dump and any(map(options.list_unsupplied_by_move, hexes)):
        yield "-# A dump that moves near them this turn can restore their supply."


def _build_split_row(public_state: PublicState, group: UnitIds) -> Row:
    """Return the controls that change which counters of the stack are in `group`."""
    units = public_state.scenario.units
    stack = get_unmoved_stacks(public_state)[public_state.positions[group[0]]]
    if len(stack) > BUTTONS_PER_ROW:
        unit_options = [
            build_select_option(
                units[unit_id].name,
                encode_group(public_state, [unit_id]),
                format_unit_factors(units[unit_id]),
                is_selected=unit_id in group,
            )
            for unit_id in stack[:MAX_MENU_OPTIONS]
        ]
        return SelectMenu("Who goes…", "group", unit_options, max_values=len(unit_options))
    groups_by_label: dict[str, UnitIds] = {}
    for unit_id in stack:
        label = units[unit_id].label
        if unit_id not in group:
            groups_by_label[f"Add {label}"] = (*group, unit_id)
        elif len(group) > 1:
            groups_by_label[f"Leave {label}"] = tuple(unit for unit in group if unit != unit_id)
    return [
        Button(label, encode_action("group", encode_group(public_state, new_group)))
        for label, new_group in groups_by_label.items()
    ]


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    """Return the effect of `action`, or None if it is not one of this panel's."""
    public_state = view.public_state
    match action:
        case ["group"]:
            return Navigate(
                encode_action(
                    "group", encode_group(public_state, decode_group(public_state, *values))
                )
            )
        case ["area", group_code, _]:
            # The menu of named areas, which may still be posted. Its values are not sector ids.
            return Navigate(encode_action("areas", group_code))
        case ["to", group_code, *button_values]:
            [hex_id] = button_values or values
            return SubmitOrder(Move(decode_group(public_state, group_code), int(hex_id)))
        case ["ask", group_code]:
            text_input = TextInput("Hex number or place", "Column, then row, such as 0916")
            return Modal("Move to a hex", encode_action("hex", group_code), [text_input])
        case ["hex", group_code]:
            return SubmitOrder(
                Move(
                    decode_group(public_state, group_code),
                    parsing.parse_location(public_state, values[0]),
                )
            )
        case _:
            return None

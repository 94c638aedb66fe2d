"""`/move`, `/attack` and `/end-turn`, and their suggestions."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from bot.presentation.action_codec import encode_action
from bot.presentation.components import HOME_STEP, MAX_MENU_OPTIONS, ActionResult, Navigate
from bot.presentation.games import shared_commands
from bot.presentation.games.afrika.panels import attack_panel, phase_end_panel
from bot.presentation.games.afrika.panels.common import (
    encode_group,
    format_factors,
    format_labels,
    list_targets,
)
from bot.presentation.games.afrika.panels.move_picker import MovePicker
from bot.presentation.games.afrika.panels.picker import parse_location
from bot.presentation.games.features import TypedCommand
from bot.presentation.games.presenter import Fields
from engine.core.errors import IllegalOrderError, InvalidInputError, UserError
from engine.core.text import join_words, resolve_unique_name, suggest_names
from engine.games.afrika import orders as o
from engine.games.afrika.board import format_movement_points
from engine.games.afrika.combat_table import COLUMN_NAMES
from engine.games.afrika.events import DecisionType
from engine.games.afrika.order_dispatch import require_decision
from engine.games.afrika.rules import movement
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

COMMANDS: Mapping[str, TypedCommand] = {
    "move": shared_commands.MOVE,
    "attack": shared_commands.ATTACK,
    "end-turn": shared_commands.END_TURN,
}
_UNIT_SEPARATOR = re.compile(r"[,;+&]|\band\b", re.IGNORECASE)


def parse_command(view: View, command: str, fields: Fields) -> ActionResult:
    state = view.public_state
    if command == "move":
        require_decision(view, o.Move)
        picker = MovePicker(view, _parse_group(state, fields))
        return picker.select_hex(parse_location(state, fields.get("to", "")))
    if command == "attack":
        return _parse_attack(view, fields)
    require_decision(view, o.EndTurn)
    return phase_end_panel.request_end(view, phase_end_panel.TURN_SCOPE)


def _parse_group(state: PublicState, fields: Fields) -> UnitIds:
    """Return the units named in `blocks`, or else all that can move from `from`."""
    origin = parse_location(state, fields.get("from", ""))
    stack, units = state.get_stacks(state.moving_side).get(origin), state.scenario.units
    if not stack:
        raise InvalidInputError(f"You have no unit at {state.scenario.board.get_name(origin)}.")
    names = {unit: (units[unit].name, units[unit].label) for unit in stack}
    mentions = filter(str.strip, _UNIT_SEPARATOR.split(fields.get("blocks", "")))
    if named_ids := {resolve_unique_name(mention, names, "unit there") for mention in mentions}:
        return tuple(unit for unit in stack if unit in named_ids)
    # If none can move, the rules say why.
    return movement.list_movable_stacks(state).get(origin, stack)


def _parse_attack(view: View, fields: Fields) -> Navigate:
    if view.decision_type is DecisionType.MOVE:
        raise IllegalOrderError("Attacks follow movement. Press **End movement** in `/orders`.")
    require_decision(view, o.Attack)
    state, targets = view.public_state, list_targets(view)
    if "at" not in fields and len(targets) != 1:
        return Navigate(HOME_STEP)
    target = parse_location(state, fields["at"]) if "at" in fields else next(iter(targets))
    if target not in targets:
        get_name = state.scenario.board.get_name
        raise IllegalOrderError(
            f"{get_name(target)} cannot be attacked now. You can attack "
            f"{join_words(map(get_name, targets), 'or')}."
        )
    return Navigate(encode_action("attack", target, encode_group(state, targets[target])))


def suggest_values(view: View, command: str, field: str, fields: Fields) -> Mapping[str, str]:
    # Nothing is suggested out of turn, or while an earlier field is invalid.
    with suppress(UserError):
        require_decision(view, o.Move if command == "move" else o.Attack)
        notes = dict(_list_suggestions(view, field, fields))
        matches = suggest_names(fields.get(field, ""), {value: [value] for value in notes})
        return {value: notes[value] for value in matches[:MAX_MENU_OPTIONS]}
    return {}


def _list_suggestions(view: View, field: str, fields: Fields) -> Iterable[tuple[str, str]]:
    state = view.public_state
    notes: dict[Hex, str]
    match field:
        case "blocks":
            group = _parse_group(state, {"from": fields.get("from", "")})
            return ((state.scenario.units[it].name, format_factors(state, it)) for it in group)
        case "from":
            stacks = movement.list_movable_stacks(state)
            notes = {location: format_labels(state, group) for location, group in stacks.items()}
        case "to":
            picker = MovePicker(view, _parse_group(state, fields))
            hexes = sorted(picker.list_hexes(), key=lambda location: location not in state.control)
            notes = {at: f"{format_movement_points(picker.costs[at])} MP" for at in hexes}
        case _:
            columns = attack_panel.compute_columns(view)
            notes = {target: COLUMN_NAMES[column] for target, column in columns.items()}
    return ((state.scenario.board.get_name(location), note) for location, note in notes.items())

"""Parses typed orders, and provides their autocomplete suggestions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from bot.presentation.components import ActionResult, SubmitOrder
from bot.presentation.games.presenter import Fields
from bot.presentation.games.rommels_war.block_parsing import parse_blocks
from bot.presentation.games.rommels_war.panels import turn_panel
from bot.presentation.games.rommels_war.panels.block_selector import build_move_selector
from engine.core.errors import IllegalOrderError, InvalidInputError, UserError
from engine.core.text import find_candidates, resolve_unique_name, to_slug
from engine.games.rommels_war.blocks import Block, format_blocks, get_block_ids, sort_blocks
from engine.games.rommels_war.order_dispatch import require_question
from engine.games.rommels_war.orders import Attack, Move, Ship
from engine.games.rommels_war.rules import combat, movement, turn
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View

_BY_SEA_SUFFIX = re.compile(r"\W*by\W*(sea|ship)\W*$", re.IGNORECASE)
_VIA_WORD = re.compile(r"\s(?:via|through)\s", re.IGNORECASE)
_LOCATION_FILLER = re.compile(
    r"^\W*(?:(?:from|to|into|at|in|via)\s+)?|\s+by\s+(?:road|track|land)\W*$", re.IGNORECASE
)


def parse_command(view: View, command: str, fields: Fields) -> ActionResult:
    require_question(view, Question.TURN)
    if command == "move":
        return _parse_move(view, fields)
    return _parse_attack(view, fields) if command == "attack" else turn_panel.submit_end_turn(view)


def _get_location_names(view: View) -> Mapping[str, Sequence[str]]:
    return {
        key: (location.name, key, *location.aliases)
        for key, location in view.board.locations.items()
    }


def _resolve_location(view: View, name: str) -> str:
    names = _get_location_names(view)
    if not find_candidates(name, names):
        name = _LOCATION_FILLER.sub("", name)
    return resolve_unique_name(name, names, "location")


def _parse_group(view: View, fields: Fields) -> list[Block]:
    origin = _resolve_location(view, fields.get("from", ""))
    movable_blocks, stack = (
        build_move_selector(view, origin).blocks,
        view.army.get_blocks_at(origin),
    )
    if not stack:
        occupied_names = view.board.format_names(view.public_state.stacks[view.side], "and")
        raise InvalidInputError(
            f"You have no blocks in {view.board.get_name(origin)}. You have some in "
            f"{occupied_names}."
        )
    if "blocks" not in fields and len(movable_blocks) > movement.MAX_GROUP_SIZE:
        raise IllegalOrderError(
            f"At most {movement.MAX_GROUP_SIZE} blocks move together. "
            f"Fill in `blocks` from {format_blocks(movable_blocks)}."
        )
    group = parse_blocks(
        fields.get("blocks", "all"),
        movable_blocks,
        [block for block in stack if block not in movable_blocks],
    )
    if not group:
        raise InvalidInputError(
            f"Name the blocks to move, from {format_blocks(movable_blocks or stack)}."
        )
    return group


def _parse_move(view: View, fields: Fields) -> ActionResult:
    turn.require_remaining_move(view)
    group = _parse_group(view, fields)
    name, by_sea = _BY_SEA_SUFFIX.subn("", fields.get("to", ""))
    name, *via_names = _VIA_WORD.split(name, maxsplit=1)
    if via_names:
        fields = {"via": via_names[0], **fields}
    destination = _resolve_location(view, name)
    if by_sea or "by_sea" in fields:
        return _build_ship_order(view, group, destination)
    if "via" in fields:
        return SubmitOrder(
            Move(get_block_ids(group), destination, _resolve_location(view, fields["via"]))
        )
    movable_blocks = movement.list_movable_blocks(view)
    is_movable = len(group) <= movement.MAX_GROUP_SIZE and all(
        block in movable_blocks for block in group
    )
    if is_movable and destination in movement.find_legal_routes(view, group):
        return turn_panel.submit_move(view, group, destination)
    # The engine rejects this order, with an error that explains why.
    return SubmitOrder(Move(get_block_ids(group), destination))


def _build_ship_order(view: View, group: Sequence[Block], destination: str) -> ActionResult:
    port = movement.find_sea_destination(view, group[0].at)
    if port and port != destination:
        raise IllegalOrderError(f"Ships from there sail only to {view.board.get_name(port)}.")
    if port and len(group) > 1:
        raise IllegalOrderError(
            f"A ship takes one block. Fill in `blocks`: {format_blocks(group, 'or')}."
        )
    return SubmitOrder(Ship(group[0].id))


def _resolve_battle_location(view: View, fields: Fields) -> str:
    battles = view.public_state.unresolved_battles
    if "at" in fields:
        return _resolve_location(view, fields["at"])
    if not battles:
        raise IllegalOrderError(
            "You have no battle waiting. First `/move` a group into an enemy location."
        )
    if len(battles) > 1:
        raise InvalidInputError(
            f"Say which battle to fight, with `at`: {view.board.format_names(battles)}."
        )
    return battles[0]


def _parse_attack(view: View, fields: Fields) -> ActionResult:
    location = _resolve_battle_location(view, fields)
    selected = []
    if location in view.public_state.unresolved_battles:
        revealable_blocks = combat.list_revealable_blocks(view, location)
        other_blocks = [
            block for block in view.army.get_blocks_at(location) if block not in revealable_blocks
        ]
        selected = parse_blocks(fields.get("reveal", "all"), revealable_blocks, other_blocks)
    return SubmitOrder(Attack(location, get_block_ids(selected), "card" in fields))


def suggest_values(view: View, command: str, field: str, fields: Fields) -> Mapping[str, str]:
    suggestions = _list_suggestions(view, field, fields)
    if field != "to" or "blocks" in fields or not suggestions:
        return dict.fromkeys(suggestions, "")
    # Without `blocks` the whole stack moves, and its range may be less than its fastest block's.
    stack = build_move_selector(view, _resolve_location(view, fields["from"])).blocks
    stack_destinations = (
        movement.find_legal_routes(view, stack) if len(stack) <= movement.MAX_GROUP_SIZE else {}
    )
    unannotated = (
        suggestions
        if len(stack) == 1
        else [name for name in suggestions if name in map(view.board.get_name, stack_destinations)]
    )
    annotated = {
        suggestion: "name the blocks" for suggestion in suggestions if suggestion not in unannotated
    }
    return dict.fromkeys(unannotated, "") | annotated


def _list_suggestions(view: View, field: str, fields: Fields) -> list[str]:
    text = fields.get(field, "")
    # There are no suggestions while another field is incomplete or invalid.
    with suppress(UserError):
        require_question(view, Question.TURN)
        match field:
            case "from":
                return _suggest_locations(
                    view, text, (block.at for block in movement.list_movable_blocks(view))
                )
            case "to":
                return _suggest_destinations(view, text, fields)
            case "via":
                destination = _resolve_location(view, fields.get("to", ""))
                via_lists = (
                    movement.find_legal_routes(view, candidate_group).get(destination, ())
                    for candidate_group in _list_candidate_groups(view, fields)
                )
                return _suggest_locations(view, text, (via for vias in via_lists for via in vias))
            case "blocks":
                movable_blocks = build_move_selector(
                    view, _resolve_location(view, fields.get("from", ""))
                ).blocks
                return _suggest_block_lists(text, movable_blocks, movement.MAX_GROUP_SIZE)
            case "at":
                return _suggest_locations(view, text, view.public_state.unresolved_battles)
            case "reveal":
                revealable_blocks = combat.list_revealable_blocks(
                    view, _resolve_battle_location(view, fields)
                )
                return _suggest_block_lists(text, revealable_blocks, len(revealable_blocks))
    return []


def _suggest_locations(view: View, text: str, locations: Iterable[str]) -> list[str]:
    all_names = _get_location_names(view)
    names = {location: all_names[location] for location in view.board.sort_locations(locations)}
    return [view.board.get_name(location) for location in find_candidates(text, names)]


def _list_candidate_groups(view: View, fields: Fields) -> list[list[Block]]:
    """Return the group in the `blocks` field, or else each movable block as its own group."""
    movable_blocks = build_move_selector(
        view, _resolve_location(view, fields.get("from", ""))
    ).blocks
    if "blocks" in fields and (group := parse_blocks(fields["blocks"], movable_blocks, [])):
        return [group]
    return [[block] for block in movable_blocks]


def _suggest_destinations(view: View, text: str, fields: Fields) -> list[str]:
    groups = _list_candidate_groups(view, fields)
    names = _suggest_locations(
        view,
        text,
        (
            destination
            for candidate_group in groups
            for destination in movement.find_legal_routes(view, candidate_group)
        ),
    )
    port = movement.find_sea_destination(view, groups[0][0].at) if groups else None
    by_sea = _suggest_locations(view, _BY_SEA_SUFFIX.sub("", text), [port] if port else [])
    return names + [f"{name} by sea" for name in by_sea]


def _suggest_block_lists(text: str, available: Sequence[Block], max_count: int) -> list[str]:
    """Return the list in `text`, and its extension by each block that could be added."""
    try:
        selected, prefix = parse_blocks(text, available, []), ""
    except UserError:
        completed_text, _, prefix = text.rpartition(",")
        selected = parse_blocks(completed_text, available, [])
    block_lists = [selected] if selected and not prefix else []
    if not to_slug(text) and 0 < len(available) <= max_count:
        block_lists.append(list(available))
    for block in sort_blocks(available):
        matches = find_candidates(prefix, {block.id: [block.face.label]})
        if matches and block not in selected and len(selected) < max_count:
            block_lists.append([*selected, block])
    return list(dict.fromkeys(", ".join(map(_format_block_name, blocks)) for blocks in block_lists))


def _format_block_name(block: Block) -> str:
    return f"disorganized {block.face.label}" if block.disorganized else block.face.label

"""The move panel, the walk through the unmoved stacks, and the steps that branch from a move."""

from collections.abc import Iterator, Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import UNDO, Button, ButtonStyle, DraftStatus, Panel
from bot.presentation.games.afrika.panels import attack_panel
from bot.presentation.games.afrika.panels.common import (
    OVERVIEW_STEP,
    build_board_panel,
    build_choice_rows,
    build_group_editor,
    encode_group,
    format_factors,
    format_labels,
)
from bot.presentation.games.afrika.panels.move_picker import MovePicker, encode_move_step
from bot.presentation.games.afrika.panels.position_warnings import format_departure_warnings
from bot.presentation.games.afrika.panels.truck_panel import format_shipping_rule
from bot.presentation.games.afrika.phrases import format_group, format_location
from bot.presentation.hexmap import stack_walk
from bot.presentation.hexmap.highlights import Highlights
from engine.games.afrika.board import format_movement_points
from engine.games.afrika.events import Moved, Phase
from engine.games.afrika.rules import movement, reinforcements, transport
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex


def get_unmoved_stacks(state: PublicState) -> dict[Hex, UnitIds]:
    """Return the units that can move and have spent nothing, from the front to the rear."""
    unmoved = {
        location: group
        for location, stack in movement.list_movable_stacks(state).items()
        if (group := tuple(unit for unit in stack if unit not in state.phase_log.spent))
    }
    order = stack_walk.sort_front_to_rear(unmoved, state.get_stacks(state.moving_side.enemy))
    groups = {location: select_default_group(state, unmoved[location]) for location in order}
    return {location: group for location, group in groups.items() if group}


def select_default_group(state: PublicState, candidates: UnitIds) -> UnitIds:
    """Return as many of `candidates` as can move together and stack, the fastest first."""
    if movement.find_move_error(state, candidates):
        candidates = tuple(it for it in candidates if not movement.find_move_error(state, (it,)))
    fastest = sorted(
        candidates,
        key=lambda unit: (
            not state.list_leaders((unit,)),
            -movement.get_remaining_movement(state, (unit,)),
        ),
    )
    return tuple(unit for unit in candidates if unit in fastest[:STACKING_LIMIT])


def _find_next_group(state: PublicState, current: Hex, walk_start: Hex) -> UnitIds:
    stacks, enemy_hexes = get_unmoved_stacks(state), state.get_stacks(state.moving_side.enemy)
    location = stack_walk.find_next_hex(stacks, enemy_hexes, current, walk_start)
    return () if location is None else stacks[location]


def continue_walk(view: View, draft: DraftStatus) -> Panel | None:
    """Return the panel of the next unmoved stack, if the last drafted order was a move."""
    state = view.public_state
    moves = [event for event in draft.events if isinstance(event, Moved)]
    if not moves or draft.has_plan:
        return None
    origin, walk_start = moves[-1].path[0], moves[0].path[0]
    group = get_unmoved_stacks(state).get(origin) or _find_next_group(state, origin, walk_start)
    return build_panel(view, group, draft, walk_start) if group else None


def build_panel(view: View, group: UnitIds, draft: DraftStatus, walk_start: Hex | None) -> Panel:
    """Return the move panel. Skip leads to the overview once the walk is back at `walk_start`."""
    state, picker = view.public_state, MovePicker(view, group)
    origin, walk_start = picker.origin, walk_start or picker.origin
    next_group = _find_next_group(state, origin, walk_start)
    points = format_movement_points(movement.get_remaining_movement(state, group))
    units_text = ", ".join(
        f"{state.scenario.units[unit].name} {format_factors(state, unit)}" for unit in group
    )
    prompt = "Tap a letter, or **Skip** to stay." if picker.list_hexes() else "Tap **Skip**."
    lines = [
        f"**Move {format_labels(state, group)}** from {format_location(state, origin)}, with "
        f"{points} MP. {movement.find_move_error(state, group) or prompt}",
        *_iterate_departure_warnings(picker),
    ]
    footnotes = [f"-# {units_text} (attack-defence-movement).", _format_movement_rule(state)]
    action_buttons = attack_panel.build_overrun_buttons(state, group)
    if _can_sail(state, group):
        action_buttons.append(Button("By sea", encode_action("sea", encode_group(state, group))))
    skip_step = encode_action("stack", encode_group(state, next_group), walk_start)
    navigation = [
        Button("Skip", skip_step),
        Button("Overview", OVERVIEW_STEP),
        *([Button("Undo", UNDO)] if draft.events else []),
    ]
    editor = build_group_editor(
        state,
        movement.list_movable_stacks(state).get(origin, ()),
        group,
        "move",
        lambda new_group: not movement.find_move_error(state, new_group),
    )
    return picker.build_panel(lines, footnotes, [action_buttons, editor, navigation])


def _format_movement_rule(state: PublicState) -> str | None:
    if state.turn > state.scenario.first_turn + 1:
        return None
    return "-# A hex costs 1 movement point (MP), or ¼ by road, and 2 more next to the enemy."


def _iterate_departure_warnings(picker: MovePicker) -> Iterator[str]:
    state, origin = picker.state, picker.origin
    if unfed_ids := picker.list_starved(origin):
        yield f"**Staying:** ⚠️ {format_labels(state, unfed_ids)} would be unfed."
    if excess_ids := movement.list_excess_units(state, state.moving_side).get(origin):
        yield (
            f"**Staying:** ☠️ over {STACKING_LIMIT} units are here, which would eliminate "
            f"{format_group(state, excess_ids)}."
        )
    replaceable_ids = reinforcements.list_replacement_options(state)
    if reduced_ids := tuple(unit for unit in picker.group if unit in replaceable_ids):
        yield (
            f"🔧 {format_labels(state, reduced_ids)} can regain a step only before moving: "
            "**Overview**, then **Reinforce**."
        )
    yield from format_departure_warnings(state, picker.group)


def _can_sail(state: PublicState, group: UnitIds) -> bool:
    ports = transport.list_ship_destinations(state, state.positions[group[0]])
    return state.phase is Phase.MOVEMENT and bool(ports)


def build_sea_panel(view: View, group: UnitIds) -> Panel:
    state, code = view.public_state, encode_group(view.public_state, group)
    origin, get_name = state.positions[group[0]], state.scenario.board.get_name
    limits = transport.list_ship_destinations(state, origin)
    picker = MovePicker(view, group)
    ports = [port for port, limit in limits.items() if limit is None or limit >= len(group)]
    lines = [
        f"**Ship {format_labels(state, group)}** from {get_name(origin)}. "
        + ("Tap a port." if ports else "No port has room for so many, so leave some behind."),
        *(f"- **{get_name(port)}:** {note}" for port in ports for note in picker.list_notes(port)),
        format_shipping_rule(state, origin),
    ]
    buttons = [
        Button(f"Sail to {get_name(it)}", encode_action("sail", it, code), ButtonStyle.PRIMARY)
        for it in ports
    ]
    rows = [
        *build_choice_rows("Sail to…", buttons),
        build_group_editor(state, transport.list_shippable_units(state, origin), group, "sea"),
        [Button("Back", encode_move_step(state, group))],
    ]
    return build_board_panel(view, lines, rows, Highlights())


def build_raid_panel(view: View, location: Hex, group: Sequence[str]) -> Panel:
    """Return the confirmation of a move into an enemy dump, whose die commits the draft."""
    state, picker = view.public_state, MovePicker(view, tuple(group))
    points = state.dumps[location].points
    lines = [
        f"**Enter the enemy dump at {format_location(state, location)}?** On 1–3 its {points} SP "
        f"are destroyed. On 4–6 you capture {(points + 1) // 2}.",
        *picker.list_notes(location)[:-1],
        attack_panel.COMMIT_NOTICE,
    ]
    action = encode_action("enter", location, encode_group(state, group))
    buttons = [Button("Enter and roll", action, ButtonStyle.DANGER), Button("Back", picker.step)]
    highlights = Highlights(selected_ids=picker.group, targets=(location,))
    return build_board_panel(view, lines, [buttons], highlights)

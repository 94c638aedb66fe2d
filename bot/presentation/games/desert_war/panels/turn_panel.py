"""Routes the steps and actions of a player's own turn, and walks through the unmoved stacks."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    HOME_STEP,
    UNDO,
    ActionResult,
    Button,
    DraftLines,
    DraftStatus,
    Modal,
    Navigate,
    Panel,
    SubmitOrder,
    TextInput,
)
from bot.presentation.games.desert_war import parsing
from bot.presentation.games.desert_war.panels import (
    attack_panel,
    end_turn_panel,
    move_panel,
    overview_panel,
    zoom_panel,
)
from bot.presentation.games.desert_war.panels.common import (
    OVERVIEW_STEP,
    decode_group,
    encode_group,
)
from bot.presentation.games.desert_war.panels.unmoved_stacks import (
    find_stack_after,
    get_unmoved_stacks,
)
from engine.games.desert_war.orders import EndTurn
from engine.games.desert_war.rules import movement, victory
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex, format_hex
from engine.hexgrid.terrain import GRID

MAX_MODAL_TEXT_LENGTH = 2000


def build_panel(view: View, step: Sequence[str], draft: DraftStatus) -> Panel:
    public_state = view.public_state
    match step:
        case [name] if name == HOME_STEP and (group := _find_next_group(public_state, draft)):
            # The walk ends at the turn's first move, so skipped stacks are not offered again.
            return _build_group_panel(view, group, draft, public_state.turn_log.moves[0].origin)
        case ["group", group_code, *start] if group := decode_group(public_state, group_code):
            walk_start = int(start[0]) if start else public_state.positions[group[0]]
            return _build_group_panel(view, group, draft, walk_start)
        case ["areas", group_code, *area]:
            return zoom_panel.build_panel(
                view, decode_group(public_state, group_code), int(area[0]) if area else None
            )
        case ["attack", hex_id, group_code]:
            return attack_panel.build_panel(
                view, int(hex_id), decode_group(public_state, group_code)
            )
        case [end_turn_panel.CONFIRMATION_STEP]:
            return end_turn_panel.build_panel(view)
        case [overview_panel.CHANGES_STEP] if draft.events:
            return overview_panel.build_changes_panel(view, draft)
        case _:
            return overview_panel.build_panel(view, draft, shows_supply=step[0] == "net")


def _build_group_panel(view: View, group: UnitIds, draft: DraftStatus, walk_start: Hex) -> Panel:
    """Return the move panel. Skip leads to the overview once the walk is back at `walk_start`."""
    public_state = view.public_state
    footer = [
        Button("Overview", OVERVIEW_STEP),
        *([Button("Undo", UNDO)] if draft.events else []),
        *overview_panel.build_plan_buttons(public_state, draft),
        *attack_panel.build_attack_buttons(public_state),
        overview_panel.build_end_turn_button(public_state),
    ]
    next_group = find_stack_after(public_state, public_state.positions[group[0]], walk_start)
    skip_step = encode_action("group", encode_group(public_state, next_group), walk_start)
    return move_panel.build_group_panel(view, group, skip_step, [footer])


def _find_next_group(public_state: PublicState, draft: DraftStatus) -> UnitIds:
    """Return the stack that the panel selects automatically after a move, if any."""
    moves = public_state.turn_log.moves
    if (
        not moves
        or public_state.turn_log.battles
        or draft.has_plan
        or victory.find_sudden_victory(public_state)
    ):
        return ()
    origin = moves[-1].origin
    return get_unmoved_stacks(public_state).get(origin) or find_stack_after(
        public_state, origin, moves[0].origin
    )


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult:
    public_state = view.public_state
    match action:
        case ["end"]:
            return end_turn_panel.request_end_turn(public_state)
        case ["accept"]:
            return end_turn_panel.request_end_turn(public_state, accepts_unmoved=True)
        case ["change", group_code]:
            return overview_panel.remove_moves(public_state, decode_group(public_state, group_code))
        case ["send"]:
            return SubmitOrder(EndTurn())
        case ["type"]:
            text_input = TextInput(
                "One move on each line",
                _format_example_moves(public_state),
                max_length=MAX_MODAL_TEXT_LENGTH,
                is_multiline=True,
            )
            return Modal("Type your moves", "lines", [text_input])
        case ["lines"]:
            return DraftLines(values[0], parsing.parse_move)
        case _:
            result = move_panel.handle_action(view, action, values)
            return (
                result
                or attack_panel.handle_action(view, action, values)
                or Navigate(encode_action(*action))
            )


def _format_example_moves(public_state: PublicState) -> str:
    """Return up to two currently legal moves, as the modal's placeholder."""
    terrain = public_state.scenario.terrain
    lines: list[str] = []
    for group in list(get_unmoved_stacks(public_state).values())[:2]:
        if reach := GRID.list_hexes(movement.compute_destinations(public_state, group[:2])):
            place_names = [
                terrain.get_hex_name(hex_id) for hex_id in reach if hex_id in terrain.places
            ]
            unit_labels = " and ".join(
                public_state.scenario.units[unit].label for unit in group[:2]
            )
            lines.append(
                f"{unit_labels} to "
                f"{place_names[-1] if place_names and not lines else format_hex(reach[-1])}"
            )
    return "\n".join(lines)

"""Routes each step and action of the order panel to the module that implements it."""

from collections.abc import Sequence
from functools import partial

from bot.presentation.action_codec import decode_action, encode_action
from bot.presentation.components import (
    HOME_STEP,
    ActionResult,
    Button,
    ButtonStyle,
    DraftOrders,
    DraftStatus,
    Modal,
    Navigate,
    Panel,
    SubmitOrder,
    TextInput,
)
from bot.presentation.games.afrika import summary
from bot.presentation.games.afrika.panels import (
    advance_panel,
    attack_panel,
    battle_panel,
    move_panel,
    overview_panel,
    phase_end_panel,
    reinforcement_panel,
    supply_panel,
    truck_panel,
)
from bot.presentation.games.afrika.panels.common import (
    GROUP_ACTION,
    OVERVIEW_STEP,
    PICK_ACTION,
    build_board_panel,
    build_overview_highlights,
    decode_group,
    encode_group,
)
from bot.presentation.games.afrika.panels.move_picker import MovePicker
from bot.presentation.games.afrika.panels.picker import HexPicker, parse_location
from engine.games.afrika import orders as o
from engine.games.afrika.events import DecisionType
from engine.games.afrika.rules.movement import build_move
from engine.games.afrika.views import View


def _create_picker(view: View, step: Sequence[str]) -> HexPicker:
    state = view.public_state
    match step:
        case ["move", code]:
            return MovePicker(view, decode_group(state, code))
        case ["truck", origin, points]:
            return truck_panel.TruckPicker(view, int(origin), int(points))
        case ["advance", assignments_code, code]:
            assignments = advance_panel.decode_assignments(state, assignments_code)
            return advance_panel.AdvancePicker(view, assignments, decode_group(state, code))
        case _:
            return battle_panel.RetreatPicker(view)


def build_panel(view: View, step: str, draft: DraftStatus) -> Panel:
    parts = decode_action(step)
    match view.decision_type, parts:
        case _, ["areas", sector_id, *picker_step]:
            return _create_picker(view, picker_step).build_zoom_panel(int(sector_id))
        case DecisionType.AIR, _:
            return battle_panel.build_air_panel(view)
        case DecisionType.LOSE, [_, *codes]:
            return battle_panel.build_loss_panel(view, decode_group(view.public_state, *codes))
        case DecisionType.RETREAT, _:
            return battle_panel.build_retreat_panel(battle_panel.RetreatPicker(view))
        case DecisionType.ADVANCE, ["advance", *_]:
            picker = _create_picker(view, parts)
            assert isinstance(picker, advance_panel.AdvancePicker)
            return advance_panel.build_assignment_panel(picker)
        case DecisionType.ADVANCE, _:
            return advance_panel.build_panel(view)
        case DecisionType.EXTEND, _:
            return _build_extension_panel(view)
        case _:
            return _build_step(view, parts, draft) or overview_panel.build_panel(view, draft)


def _build_step(view: View, step: Sequence[str], draft: DraftStatus) -> Panel | None:
    """Return `step` of a phase, or None for its overview."""
    state = view.public_state
    decode = partial(decode_group, state)
    match step:
        case [name] if name == HOME_STEP:
            return move_panel.continue_walk(view, draft)
        # After a move is taken back, its units may be in different hexes.
        case ["move" | "stack", code, *start] if len(state.group_by_location(decode(code))) == 1:
            walk_start = int(start[0]) if start else None
            return move_panel.build_panel(
                view, state.list_survivors(decode(code)), draft, walk_start
            )
        case ["sea", code]:
            return move_panel.build_sea_panel(view, decode(code))
        case ["raid", location, code]:
            return move_panel.build_raid_panel(view, int(location), decode(code))
        case ["overruns", code]:
            return attack_panel.build_overruns_panel(view, decode(code))
        case ["overrun", target, via, code]:
            return attack_panel.build_overrun_panel(view, int(target), int(via), decode(code))
        case ["attack", target, code]:
            return attack_panel.build_attack_panel(view, int(target), decode(code))
        case ["truck", origin, points]:
            return truck_panel.build_panel(truck_panel.TruckPicker(view, int(origin), int(points)))
        case ["leader", index]:
            return reinforcement_panel.build_leader_panel(view, int(index))
        case ["ending", scope]:
            return phase_end_panel.build_panel(view, scope)
        case [truck_panel.SUPPLY_STEP]:
            return supply_panel.build_panel(view, draft)
        case [supply_panel.EMPTY_PROPOSAL_STEP]:
            return supply_panel.build_panel(view, draft, is_proposal_empty=True)
        case [supply_panel.RATIONS_STEP]:
            return supply_panel.build_rations_panel(view)
        case [reinforcement_panel.REINFORCEMENT_STEP]:
            return reinforcement_panel.build_panel(view)
        case [overview_panel.BARRAGE_STEP]:
            return attack_panel.build_barrage_panel(view)
        case [overview_panel.VICTORY_STEP]:
            return overview_panel.build_victory_panel(view)
        case [overview_panel.CHANGES_STEP]:
            return overview_panel.build_changes_panel(view, draft)
        case _:
            return None


def _build_extension_panel(view: View) -> Panel:
    lines = [
        "**Play one more turn?** Each player may extend the game once. If neither does, it ends.",
        f"🏁 {summary.format_projected_outcome(view.public_state)}",
    ]
    buttons = [
        Button("Play one more turn", encode_action("extend", 1), ButtonStyle.PRIMARY),
        Button("Do not extend", encode_action("extend", 0)),
    ]
    return build_board_panel(view, lines, [buttons], build_overview_highlights(view))


def handle_action(view: View, action: str, values: Sequence[str]) -> ActionResult:
    state, parts = view.public_state, decode_action(action)
    match parts:
        case [name, *_] if name == PICK_ACTION:
            return handle_action(view, values[0], [])
        case [name, *prefix] if name == GROUP_ACTION:
            return Navigate(
                encode_action(*prefix, encode_group(state, decode_group(state, *values)))
            )
        case ["to", location, *step]:
            return _create_picker(view, step).select_hex(int(location))
        case ["ask", *step]:
            text_input = TextInput("Hex number or place", "Column, then row, such as 0916")
            return Modal("Choose a hex", encode_action("hex", *step), [text_input])
        case ["hex", *step]:
            return _create_picker(view, step).select_hex(parse_location(state, values[0]))
        case ["change", code]:
            return overview_panel.remove_moves(state, decode_group(state, code))
        case ["end", scope]:
            return phase_end_panel.request_end(view, scope)
        case ["sail", port, code]:
            group = decode_group(state, code)
            shipment = o.Ship(state.positions[group[0]], int(port), units=group)
            return DraftOrders([shipment], OVERVIEW_STEP)
    if order := _decode_order(view, parts):
        return SubmitOrder(order)
    return (
        supply_panel.handle_action(view, parts, values)
        or reinforcement_panel.handle_action(view, parts)
        or Navigate(action)
    )


def _decode_order(view: View, action: Sequence[str]) -> o.Order | None:
    """Return the committing order that `action` stands for, if it is one."""
    state = view.public_state
    decode = partial(decode_group, state)
    match action:
        case ["send", scope]:
            return phase_end_panel.build_end_order(scope)
        case ["enter", location, code]:
            return build_move(state, decode(code), int(location))
        case ["fight", target, code]:
            return o.Attack(int(target), decode(code))
        case ["charge", target, via, code]:
            return o.Overrun(int(target), decode(code), int(via))
        case ["bombard", port, code]:
            return o.Barrage(int(port), *decode(code))
        case ["air", air]:
            return o.CommitAir(int(air))
        case ["lose", code] if (unit_ids := battle_panel.find_loss_option(state, code)) is not None:
            return o.Lose(unit_ids)
        case ["advanced", code]:
            return advance_panel.decode_advance(state, code)
        case ["extend", answer]:
            return o.Extend(answer == "1")
        case _:
            return None

"""The overview of each phase, the victory levels, and the list of drafted moves to change."""

from itertools import batched

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    STAFF_PLAN,
    STANDING_ORDERS,
    UNDO,
    UNDO_STAFF_PLAN,
    Button,
    ButtonStyle,
    DraftStatus,
    Panel,
    RemoveOrders,
    Row,
)
from bot.presentation.games.afrika import summary
from bot.presentation.games.afrika.panels import (
    attack_panel,
    move_panel,
    phase_end_panel,
    reinforcement_panel,
    supply_forecast,
    supply_panel,
)
from bot.presentation.games.afrika.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    build_choice_rows,
    build_menus,
    build_overview_highlights,
    encode_group,
    format_labels,
    format_short_labels,
)
from bot.presentation.games.afrika.panels.move_picker import encode_move_step
from bot.presentation.games.afrika.panels.phase_end_panel import PHASE_SCOPE, TURN_SCOPE
from bot.presentation.games.afrika.panels.position_warnings import format_stacking_warnings
from bot.presentation.games.afrika.panels.truck_panel import SUPPLY_STEP
from bot.presentation.games.afrika.phrases import format_condition
from bot.presentation.hexmap.destination_picker import BUTTONS_PER_ROW
from engine.core.text import format_count
from engine.games.afrika.ai.adjutant import MIN_FAVOURABLE_COLUMN
from engine.games.afrika.board import format_movement_points
from engine.games.afrika.events import DecisionType, Moved
from engine.games.afrika.orders import Move
from engine.games.afrika.rules import attacks, movement, reinforcements
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View

CHANGES_STEP = "changes"
VICTORY_STEP = "victory"
BARRAGE_STEP = "barrage"
MAX_STACK_BUTTONS = 10
MAX_CHANGE_BUTTONS = 20

_STANDING_ORDERS_BUTTON = Button("Standing orders", STANDING_ORDERS)
_SUPPLY_BUTTON = Button("Supply", SUPPLY_STEP)
_VICTORY_BUTTON = Button("Victory", VICTORY_STEP)


def build_panel(view: View, draft: DraftStatus) -> Panel:
    lines: list[str | None]
    if view.decision_type is DecisionType.COMBAT:
        lines, rows = _build_combat_content(view, draft)
    elif view.decision_type in (DecisionType.COUNTERATTACK, DecisionType.COMMIT):
        lines, rows = _build_counterattack_content(view)
    else:
        lines, rows = _build_movement_content(view, draft)
    return build_board_panel(view, lines, rows, build_overview_highlights(view))


def _build_end_buttons(view: View, *, is_ready: bool) -> list[Button]:
    """Return the buttons that end the phase and the turn. The first is prominent if `is_ready`."""
    question, buttons = view.decision_type, []
    if question in phase_end_panel.PHASE_END_LABELS:
        label = phase_end_panel.PHASE_END_LABELS[question]
        buttons.append(Button(label, encode_action("end", PHASE_SCOPE)))
    if question is not DecisionType.REACT:
        buttons.append(Button("End turn", encode_action("end", TURN_SCOPE)))
    if is_ready:
        buttons[0] = buttons[0]._replace(style=ButtonStyle.SUCCESS)
    return buttons


def _build_movement_content(view: View, draft: DraftStatus) -> tuple[list[str | None], list[Row]]:
    state, question = view.public_state, view.decision_type
    is_movement, is_own_turn = question is DecisionType.MOVE, question is not DecisionType.REACT
    stacks = list(move_panel.get_unmoved_stacks(state).values())
    can_plan = is_movement and draft.allows_plan and not draft.has_plan and bool(stacks)
    can_plan = can_plan and not state.phase_log.battles
    is_first = is_movement and state.turn == state.scenario.first_turn and not state.turn_log.moves
    is_hungry = is_own_turn and bool(supply_forecast.list_unfed(state, state.active_side))
    needs_trucks = is_movement and is_hungry and not supply_panel.has_transports(draft)
    end_buttons = _build_end_buttons(view, is_ready=draft.has_plan or not (stacks or needs_trucks))
    next_step = f"**{end_buttons[0].label}**"
    if needs_trucks:
        next_step = f"**Feed the army**, then {next_step}"
    lines = [
        *(summary.format_objectives(view) if is_first else []),
        f"🏁 {summary.format_projected_outcome(state)}" if is_movement else None,
        *(supply_forecast.format_supply_forecast(state, state.active_side) if is_own_turn else []),
        supply_forecast.format_supply_rule(state, state.active_side) if needs_trucks else None,
        *format_stacking_warnings(state, state.moving_side),
        _format_movement_prompt(view, draft, len(stacks), next_step, can_plan=can_plan),
        _format_phase_rule(view),
    ]
    stack_buttons = [
        Button(_format_stack_label(state, group), encode_move_step(state, group))
        for group in stacks
    ]
    if len(stacks) > MAX_STACK_BUTTONS:
        stack_rows = [
            stack_buttons[:BUTTONS_PER_ROW],
            *build_menus("Move another stack…", stack_buttons[BUTTONS_PER_ROW:]),
        ]
    else:
        stack_rows = build_choice_rows("Move a stack…", stack_buttons, MAX_STACK_BUTTONS)
    stack_rows += build_menus("Move further…", _list_further_moves(state))
    turn_buttons = [
        *([Button("Staff plan", STAFF_PLAN, ButtonStyle.PRIMARY)] if can_plan else []),
        *([supply_panel.build_proposal_button(is_urgent=is_hungry)] if is_movement else []),
        *end_buttons,
    ]
    tool_buttons = [
        *([_SUPPLY_BUTTON] if is_own_turn else []),
        *reinforcement_panel.build_buttons(state),
        _VICTORY_BUTTON,
        _STANDING_ORDERS_BUTTON,
    ]
    tool_rows = batched(tool_buttons, BUTTONS_PER_ROW, strict=False)
    draft_buttons = _list_draft_buttons(draft)
    if draft.has_plan:
        return lines, [turn_buttons, draft_buttons, *stack_rows, *tool_rows]
    return lines, [*stack_rows, turn_buttons, draft_buttons, *tool_rows]


def _format_stack_label(state: PublicState, group: UnitIds) -> str:
    """Return the labels of `group`, after the name of its location if it has one."""
    location = state.positions[group[0]]
    if location not in state.control:
        return format_short_labels(state, group)
    return f"{state.scenario.board.get_name(location)}: {format_labels(state, group, 1)}"


def _list_draft_buttons(draft: DraftStatus) -> list[Button]:
    has_moves = any(isinstance(event, Moved) for event in draft.events)
    return [
        *([Button("Change a move", CHANGES_STEP)] if has_moves else []),
        *([Button("Undo plan", UNDO_STAFF_PLAN)] if draft.has_plan else []),
        *([Button("Undo", UNDO)] if draft.events else []),
    ]


def _list_further_moves(state: PublicState) -> list[Button]:
    """Return a button for each stack that has moved and has movement points left."""
    buttons = []
    for location, stack in movement.list_movable_stacks(state).items():
        moved_ids = tuple(unit for unit in stack if unit in state.phase_log.spent)
        if group := moved_ids and move_panel.select_default_group(state, moved_ids):
            points = format_movement_points(movement.get_remaining_movement(state, group))
            name = state.scenario.board.get_name(location)
            label = f"{format_labels(state, group)} at {name}, {points} MP"
            buttons.append(Button(label, encode_move_step(state, group)))
    return buttons


def _format_movement_prompt(
    view: View, draft: DraftStatus, stack_count: int, next_step: str, *, can_plan: bool
) -> str:
    if draft.has_plan:
        return (
            "📋 **Your staff's plan is drawn on the map,** and is not sent yet. To accept it, "
            f"press {next_step}. To alter it, press **Change a move**."
        )
    phase_name = view.public_state.phase.capitalize()
    if not stack_count:
        return f"**{phase_name}:** no unmoved stack can move. Press {next_step}."
    plan_text = ", or **Staff plan** to have the moves drafted" if can_plan else ""
    return (
        f"**{phase_name}:** {format_count(stack_count, 'stack')} can move. Tap a stack{plan_text}. "
        f"When you have finished, press {next_step}."
    )


def _format_phase_rule(view: View) -> str | None:
    state = view.public_state
    if view.decision_type is DecisionType.MOVE:
        if reinforcements.list_replacement_options(state):
            return "-# You have a replacement step. Use **Reinforce** before that unit moves."
        return "-# Combat and exploitation follow movement. **End turn** skips both."
    allowance = "with half their movement" if state.scenario.is_interactive else "again"
    rule = (
        "-# Supplied armour and fast units that began away from the enemy, and a leader's stack, "
        f"may move and overrun {allowance}."
    )
    if view.decision_type is DecisionType.REACT:
        return f"{rule} **Standing orders** can skip this phase."
    return rule


def _build_combat_content(view: View, draft: DraftStatus) -> tuple[list[str | None], list[Row]]:
    state, columns = view.public_state, attack_panel.compute_columns(view)
    is_ready = max(columns.values(), default=0) < MIN_FAVOURABLE_COLUMN
    lines: list[str | None] = [
        *supply_forecast.format_supply_forecast(state, state.active_side),
        "**Combat:** tap a target to see the chances, or press **End combat**."
        if columns
        else "**Combat:** no unit can attack. **Barrage a port**, or press **End combat**.",
        "-# Attacking is voluntary, and below 3:1 it usually costs you as much as the enemy."
        if columns
        else None,
        "-# Exploitation follows, in which armour may move again. **End turn** skips it.",
    ]
    tool_buttons = [
        *([Button("Barrage a port", BARRAGE_STEP)] if attacks.list_barrages(state) else []),
        _SUPPLY_BUTTON,
        _VICTORY_BUTTON,
        *_list_draft_buttons(draft),
    ]
    end_buttons = _build_end_buttons(view, is_ready=is_ready)
    return lines, [*attack_panel.build_target_rows(view), end_buttons, tool_buttons]


def _build_counterattack_content(view: View) -> tuple[list[str | None], list[Row]]:
    state = view.public_state
    is_commitment = view.decision_type is DecisionType.COMMIT
    lines: list[str | None] = [
        f"**{'Commit to a counterattack' if is_commitment else 'Counterattack'}?** Tap a target "
        "to see the chances, or press **No counterattack**.",
        *(
            f"🔒 Committed: {format_labels(state, it.units)} against "
            f"{state.scenario.board.get_name(it.at)}."
            for it in state.phase_log.commitments
        ),
        "-# Your units may strike back at an adjacent hex that has attacked. "
        "**Standing orders** can answer this for you.",
    ]
    buttons = [
        Button("No counterattack", encode_action("send", PHASE_SCOPE)),
        _STANDING_ORDERS_BUTTON,
    ]
    return lines, [*attack_panel.build_target_rows(view), buttons]


def build_victory_panel(view: View) -> Panel:
    state = view.public_state
    conditions = sorted(state.scenario.victory_conditions, key=lambda it: it.side.seat)
    lines = [
        f"🏁 {summary.format_projected_outcome(state)}",
        *(f"- **{it.title}:** {format_condition(state, it)}" for it in conditions),
        "-# A place belongs to the last side through it. Next to the enemy, it counts only while "
        "a supplied unit occupies it.",
    ]
    return build_board_panel(view, lines, [[BACK_BUTTON]], build_overview_highlights(view))


def build_changes_panel(view: View, draft: DraftStatus) -> Panel:
    """Return a button for each drafted move, which takes back only the moves of its units."""
    state = view.public_state
    moves = [event for event in draft.events if isinstance(event, Moved)]
    buttons = {
        (code := encode_group(state, move.units)): Button(
            f"{format_short_labels(state, move.units)} → "
            f"{state.scenario.board.get_name(move.path[-1])}",
            encode_action("change", code),
        )
        for move in moves
    }
    rows = build_choice_rows("Change…", list(buttons.values()), MAX_CHANGE_BUTTONS)
    lines = ["**Which move?** Tap it to choose again. The other moves stay."]
    return build_board_panel(view, lines, [*rows, [BACK_BUTTON]], build_overview_highlights(view))


def remove_moves(state: PublicState, group: UnitIds) -> RemoveOrders:
    """Return the action that takes back the drafted moves of `group`, and selects it again."""
    orders = [
        Move(move.units, move.path[-1])
        for move in state.turn_log.moves
        if isinstance(move, Moved) and not set(move.units).isdisjoint(group)
    ]
    return RemoveOrders(orders, encode_move_step(state, group))

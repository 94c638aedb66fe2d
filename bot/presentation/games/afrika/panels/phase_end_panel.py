"""Ending a phase or the turn, and the question that precedes it if something is at stake."""

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    SubmitOrder,
)
from bot.presentation.games.afrika import summary
from bot.presentation.games.afrika.panels import attack_panel, reinforcement_panel, supply_panel
from bot.presentation.games.afrika.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    build_choice_rows,
    build_overview_highlights,
    format_labels,
)
from bot.presentation.games.afrika.panels.move_panel import get_unmoved_stacks, select_default_group
from bot.presentation.games.afrika.panels.move_picker import encode_move_step
from bot.presentation.games.afrika.panels.position_warnings import format_stacking_warnings
from bot.presentation.games.afrika.panels.supply_forecast import format_supply_forecast, list_unfed
from engine.games.afrika.ai.adjutant import MIN_FAVOURABLE_COLUMN
from engine.games.afrika.combat_table import COLUMN_NAMES
from engine.games.afrika.events import DecisionType
from engine.games.afrika.orders import EndPhase, EndTurn
from engine.games.afrika.rules import movement, reinforcements
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View

PHASE_SCOPE, TURN_SCOPE = "phase", "turn"
PHASE_END_LABELS = {
    DecisionType.MOVE: "End movement",
    DecisionType.COMBAT: "End combat",
    DecisionType.REACT: "End reaction",
}


def build_end_order(scope: str) -> EndPhase | EndTurn:
    return EndTurn() if scope == TURN_SCOPE else EndPhase()


def request_end(view: View, scope: str) -> ActionResult:
    """Submit the order for `scope`, or navigate to a confirmation if there is a reason to ask."""
    if _list_warnings(view, scope) or _is_hunger_at_stake(view, scope):
        return Navigate(encode_action("ending", scope))
    return SubmitOrder(build_end_order(scope))


def _is_hunger_at_stake(view: View, scope: str) -> bool:
    """Return whether a unit is unfed as the trucks stop or the turn ends."""
    is_last_chance = scope == TURN_SCOPE or view.decision_type is DecisionType.MOVE
    return is_last_chance and bool(list_unfed(view.public_state, view.public_state.active_side))


def _list_warnings(view: View, scope: str) -> list[str]:
    state, question = view.public_state, view.decision_type
    warnings = format_stacking_warnings(state, state.moving_side)
    if question is DecisionType.MOVE:
        if not (state.turn_log.moves or state.phase_log.battles):
            warnings.append("You have not moved any unit.")
        elif scope == TURN_SCOPE and (stacks := get_unmoved_stacks(state)):
            unit_ids = tuple(unit for stack in stacks.values() for unit in stack)
            warnings.append(f"**Not moved:** {format_labels(state, unit_ids)}.")
        if reinforcements.list_replacement_options(state):
            warnings.append("🔧 Your replacement step is unused, and cannot be saved.")
    if question is DecisionType.COMBAT or (question is DecisionType.MOVE and scope == TURN_SCOPE):
        for target, column in list(attack_panel.compute_columns(view).items())[:1]:
            if column >= MIN_FAVOURABLE_COLUMN:
                name = state.scenario.board.get_name(target)
                warnings.append(f"⚔️ You could still attack {name} at {COLUMN_NAMES[column]}.")
    if scope == TURN_SCOPE and state.turn >= state.scenario.min_last_turn:
        warnings.append(f"🏁 This may be your last turn. {summary.format_projected_outcome(state)}")
    return warnings


def _list_unstacking_buttons(state: PublicState) -> list[Button]:
    """Return a button that opens the move panel of each overstacked hex with a movable unit."""
    excess = movement.list_excess_units(state, state.moving_side)
    return [
        Button(
            f"Move out of {state.scenario.board.get_name(location)}",
            encode_move_step(state, group),
            ButtonStyle.PRIMARY,
        )
        for location, stack in movement.list_movable_stacks(state).items()
        if location in excess and (group := select_default_group(state, stack))
    ]


def build_panel(view: View, scope: str) -> Panel:
    state, question = view.public_state, view.decision_type
    assert question is not None
    label = "End turn" if scope == TURN_SCOPE else PHASE_END_LABELS[question]
    lines, buttons = [f"**{label}?**", *_list_warnings(view, scope)], []
    is_hungry = _is_hunger_at_stake(view, scope)
    if question is not DecisionType.REACT:
        lines += format_supply_forecast(state, state.active_side)
    if question is DecisionType.MOVE:
        if is_hungry:
            lines.append("Trucks and ships stop when movement ends.")
            buttons.append(supply_panel.build_proposal_button(is_urgent=True))
        if reinforcements.list_replacement_options(state):
            buttons.append(Button("Reinforce", reinforcement_panel.REINFORCEMENT_STEP))
    is_costly = is_hungry or movement.list_excess_units(state, state.moving_side)
    style = ButtonStyle.DANGER if is_costly else ButtonStyle.SUCCESS
    buttons += [Button(f"{label} anyway", encode_action("send", scope), style), BACK_BUTTON]
    rows = [*build_choice_rows("Move out of…", _list_unstacking_buttons(state)), buttons]
    return build_board_panel(view, lines, rows, build_overview_highlights(view))

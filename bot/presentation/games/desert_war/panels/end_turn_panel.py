"""Ending the turn, and the question that precedes it if something is at risk or left undone."""

from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    SubmitOrder,
)
from bot.presentation.games.desert_war.briefing import format_support_warning
from bot.presentation.games.desert_war.formatting import format_labels
from bot.presentation.games.desert_war.panels import attack_panel
from bot.presentation.games.desert_war.panels.common import BACK_BUTTON, build_board_panel
from bot.presentation.games.desert_war.panels.overview_panel import (
    build_highlights,
    build_stack_button,
)
from bot.presentation.games.desert_war.panels.turn_warnings import (
    format_turn_warnings,
    is_loss_at_stake,
)
from bot.presentation.games.desert_war.panels.unmoved_stacks import get_unmoved_stacks
from engine.games.desert_war.orders import EndTurn
from engine.games.desert_war.rules import victory
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitIds
from engine.games.desert_war.views import View

CONFIRMATION_STEP = "ending"


def request_end_turn(public_state: PublicState, *, accepts_unmoved: bool = False) -> ActionResult:
    """Submit `EndTurn`, or navigate to a confirmation if there is a reason to ask."""
    is_idle = not (public_state.turn_log.moves or public_state.turn_log.battles)
    must_ask = not victory.find_sudden_victory(public_state) and (
        is_idle
        or _list_warnings(public_state)
        or (not accepts_unmoved and _list_forgotten_stacks(public_state))
    )
    return Navigate(CONFIRMATION_STEP) if must_ask else SubmitOrder(EndTurn())


def _list_forgotten_stacks(public_state: PublicState) -> list[UnitIds]:
    """Return the unmoved stacks, except a lone formation that has been guarding the base."""
    base = public_state.scenario.bases[public_state.active_side]
    return [
        group
        for hex_id, group in get_unmoved_stacks(public_state).items()
        if hex_id != base
        or len(group) > 1
        or group[0] in public_state.new_arrivals
        or not public_state.scenario.units[group[0]].is_formation
    ]


def _list_warnings(public_state: PublicState) -> list[str]:
    warnings = format_turn_warnings(public_state)
    is_last_axis_turn = (
        public_state.active_side is Side.AXIS
        and public_state.turn == public_state.scenario.turn_count
    )
    if is_last_axis_turn and (warning := format_support_warning(public_state)):
        warnings.append(f"🏁 This is your last turn. {warning}")
    if attack_preview := attack_panel.find_favourable_attack(public_state):
        target_name = public_state.scenario.terrain.get_hex_name(attack_preview.target)
        warnings.append(f"⚔️ You can still attack {target_name} at {attack_preview.odds}.")
    return warnings


def build_panel(view: View) -> Panel:
    public_state = view.public_state
    stacks = _list_forgotten_stacks(public_state)
    unmoved_text = "; ".join(format_labels(public_state, group) for group in stacks)
    lines = _list_warnings(public_state)
    if not (public_state.turn_log.moves or public_state.turn_log.battles):
        lines.append("You have not moved anything.")
    elif stacks:
        lines.append(f"**Not moved:** {unmoved_text}.")
    style = ButtonStyle.DANGER if is_loss_at_stake(public_state) else ButtonStyle.SUCCESS
    buttons = [
        Button("End turn anyway", "send", style),
        *(build_stack_button(public_state, group, "Move ") for group in stacks[:1]),
        BACK_BUTTON,
    ]
    return build_board_panel(
        view, ["**End your turn?**", *lines], [buttons], build_highlights(public_state)
    )

"""The overview of a player's own turn, and the list from which a drafted move is changed."""

from collections.abc import Sequence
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
from bot.presentation.games.desert_war import briefing
from bot.presentation.games.desert_war.formatting import format_labels
from bot.presentation.games.desert_war.panels import attack_panel, move_panel
from bot.presentation.games.desert_war.panels.common import (
    BACK_BUTTON,
    OVERVIEW_STEP,
    build_board_panel,
    encode_group,
)
from bot.presentation.games.desert_war.panels.turn_warnings import format_turn_warnings
from bot.presentation.games.desert_war.panels.unmoved_stacks import get_unmoved_stacks
from bot.presentation.hexmap.destination_picker import BUTTONS_PER_ROW
from bot.presentation.hexmap.highlights import Highlights
from engine.core.text import format_count
from engine.games.desert_war.events import Moved
from engine.games.desert_war.orders import Move
from engine.games.desert_war.rules import attacks, victory
from engine.games.desert_war.scenario import format_turn_date
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex

CHANGES_STEP = "changes"
MAX_STACK_BUTTONS = 10
MAX_CHANGE_BUTTONS = 25
MAX_LABELS_PER_BUTTON = 2
CLOSING_TURN_COUNT = 3
"""In this many last turns, the overview says how the game would end."""


def build_highlights(public_state: PublicState) -> Highlights:
    """Return the highlights that the overview and its side steps share, to keep one picture."""
    return Highlights(targets=tuple(attacks.find_attack_targets(public_state)))


def build_panel(view: View, draft: DraftStatus, *, shows_supply: bool) -> Panel:
    public_state = view.public_state
    stacks = list(get_unmoved_stacks(public_state).values())
    unmoved_text = "; ".join(format_labels(public_state, group) for group in stacks)
    lines = [
        *_format_introduction(view),
        _format_prompt(public_state, draft),
        f"Staying put: {unmoved_text}." if draft.has_plan and stacks else None,
        *format_turn_warnings(public_state),
    ]
    stack_rows = _build_stack_rows(public_state, stacks, has_plan=draft.has_plan)
    turn_buttons = [
        *build_plan_buttons(public_state, draft),
        *([Button("Change a move", CHANGES_STEP)] if draft.events else []),
        *([Button("Undo plan", UNDO_STAFF_PLAN)] if draft.has_plan else []),
        *([Button("Undo", UNDO)] if draft.events and not draft.has_plan else []),
        build_end_turn_button(public_state, accepts_unmoved=draft.has_plan),
    ]
    tool_buttons = [
        *([Button("Type orders", "type")] if stacks else []),
        Button("Hide supply", OVERVIEW_STEP) if shows_supply else Button("Supply net", "net"),
        Button("Standing orders", STANDING_ORDERS),
    ]
    target_rows = attack_panel.build_target_rows(public_state)
    # After a plan, the remaining stacks were left on purpose, so they come after the next step.
    rows = (
        [*target_rows, turn_buttons, *stack_rows]
        if draft.has_plan
        else [*stack_rows, *target_rows, turn_buttons]
    )
    highlights = (
        Highlights(supply_side=public_state.active_side)
        if shows_supply
        else build_highlights(public_state)
    )
    return build_board_panel(view, lines, [*rows, tool_buttons], highlights)


def _build_stack_rows(
    public_state: PublicState, stacks: Sequence[UnitIds], *, has_plan: bool
) -> list[Row]:
    """Return a button for each of `stacks`, and a menu of the choices that have no button."""
    if len(stacks) > MAX_STACK_BUTTONS:
        return [move_panel.build_group_menu(public_state, "Move a stack…")]
    prefix = "Move " if has_plan else ""
    buttons = [build_stack_button(public_state, group, prefix) for group in stacks]
    rows: list[Row] = list(batched(buttons, BUTTONS_PER_ROW, strict=False))
    if not has_plan and any(len(group) > 1 for group in stacks):
        rows.append(move_panel.build_group_menu(public_state, "Move part of a stack…"))
    return rows


def _format_introduction(view: View) -> list[str]:
    public_state = view.public_state
    turns_left = public_state.scenario.turn_count - public_state.turn + 1
    lines = []
    if not (public_state.turn_log.moves or public_state.turn_log.battles):
        lines += briefing.format_objectives(view) if public_state.turn == 1 else []
    if turns_left <= CLOSING_TURN_COUNT:
        lines.append(
            f"🏁 **{format_count(turns_left, 'turn')} left,** counting this one. "
            f"{briefing.format_projected_outcome(public_state)}"
        )
    return lines


def _format_prompt(public_state: PublicState, draft: DraftStatus) -> str:
    """Return the sentence that names the next thing to do."""
    if victory.find_sudden_victory(public_state):
        return "🏁 **End turn** wins the game."
    if attack_panel.find_favourable_attack(public_state):
        next_step = "**Attack**, then **End turn**"
    elif attacks.find_attack_targets(public_state):
        next_step = "**End turn**, or **Attack** at poor odds"
    else:
        next_step = "**End turn**"
    if draft.has_plan:
        return (
            "📋 **Your staff's plan is drawn on the map,** and is not sent yet. To accept it, "
            f"press {next_step}. To alter it, press **Change a move**."
        )
    if not (stack_count := len(get_unmoved_stacks(public_state))):
        return f"Movement is over. Press {next_step}."
    plan_text = ", or **Staff plan** to have the moves drafted for you" if draft.allows_plan else ""
    return (
        f"**It is {format_turn_date(public_state.turn)},** with "
        f"{format_count(stack_count, 'stack')} to move. Tap a stack{plan_text}."
        f"{' Move before you attack.' if attacks.find_attack_targets(public_state) else ''}"
    )


def build_stack_button(public_state: PublicState, group: UnitIds, prefix: str = "") -> Button:
    return Button(
        prefix + _format_short_labels(public_state, group),
        encode_action("group", encode_group(public_state, group)),
    )


def build_plan_buttons(public_state: PublicState, draft: DraftStatus) -> list[Button]:
    """Return the Staff plan button, if the match allows it and the draft has no plan yet."""
    can_plan = (
        draft.allows_plan
        and not draft.has_plan
        and get_unmoved_stacks(public_state)
        and not victory.find_sudden_victory(public_state)
    )
    return [Button("Staff plan", STAFF_PLAN, ButtonStyle.PRIMARY)] if can_plan else []


def build_end_turn_button(public_state: PublicState, *, accepts_unmoved: bool = False) -> Button:
    """Return End turn, which is prominent only once no move or favourable attack is left."""
    is_ready = victory.find_sudden_victory(public_state) or (
        (accepts_unmoved or not get_unmoved_stacks(public_state))
        and not attack_panel.find_favourable_attack(public_state)
    )
    return Button(
        "End turn",
        "accept" if accepts_unmoved else "end",
        ButtonStyle.SUCCESS if is_ready else ButtonStyle.SECONDARY,
    )


def _format_short_labels(public_state: PublicState, group: UnitIds) -> str:
    """Return the first labels of `group`, formations first, and the count of the others."""
    units = public_state.scenario.units
    ordered = sorted(group, key=lambda unit: not units[unit].is_formation)
    labels = format_labels(public_state, ordered[:MAX_LABELS_PER_BUTTON])
    other_count = len(group) - MAX_LABELS_PER_BUTTON
    return f"{labels} +{other_count}" if other_count > 0 else labels


def build_changes_panel(view: View, draft: DraftStatus) -> Panel:
    """Return a button for each drafted route, which takes back only the moves along it."""
    public_state, terrain = view.public_state, view.public_state.scenario.terrain
    groups: dict[tuple[Hex, Hex], UnitIds] = {}
    for event in draft.events:
        if isinstance(event, Moved):
            groups[event.origin, event.to] = groups.get((event.origin, event.to), ()) + event.units
    routes = list(groups.items())[:MAX_CHANGE_BUTTONS]
    buttons = [
        Button(
            f"{_format_short_labels(public_state, group)} → {terrain.get_hex_name(destination)}",
            encode_action("change", encode_group(public_state, group)),
        )
        for (_, destination), group in routes
    ]
    lines = ["**Which move?** Tap it to choose again. The other moves stay."]
    rows = [*batched(buttons, BUTTONS_PER_ROW, strict=False), [BACK_BUTTON]]
    return build_board_panel(view, lines, rows, build_highlights(public_state))


def remove_moves(public_state: PublicState, group: UnitIds) -> RemoveOrders:
    """Return the action that takes back the moves of `group`, and selects it again."""
    orders = [
        Move(move.units, move.to)
        for move in public_state.turn_log.moves
        if not set(move.units).isdisjoint(group)
    ]
    return RemoveOrders(orders, encode_action("group", encode_group(public_state, group)))

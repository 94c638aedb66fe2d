"""Replacements, early reinforcements, the raid on Malta, and a leader's change of escort."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import ActionResult, Button, DraftOrders, Panel
from bot.presentation.games.afrika.panels import supply_forecast
from bot.presentation.games.afrika.panels.common import (
    BACK_BUTTON,
    OVERVIEW_STEP,
    build_board_panel,
    build_choice_rows,
    build_overview_highlights,
    decode_group,
    encode_group,
)
from engine.games.afrika.orders import AssignLeader, CallUp, RaidMalta, Replace
from engine.games.afrika.rules import leaders, reinforcements
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View

REINFORCEMENT_STEP = "reinforce"
MAX_BUTTON_COUNT = 10


def build_buttons(state: PublicState) -> list[Button]:
    """Return the overview's buttons for those of these steps that have a choice."""
    can_reinforce = (
        reinforcements.list_replacement_options(state)
        or reinforcements.list_call_up_options(state)
        or reinforcements.get_max_malta_air(state)
    )
    return [
        *([Button("Reinforce", REINFORCEMENT_STEP)] if can_reinforce else []),
        *(
            Button(leader.name, encode_action("leader", index))
            for index, leader in enumerate(state.scenario.leaders.values())
            if leader.side is state.moving_side and leaders.list_escort_options(state, leader.id)
        ),
    ]


def build_panel(view: View) -> Panel:
    state, units = view.public_state, view.public_state.scenario.units
    base_name = state.scenario.board.get_name(state.scenario.bases[state.active_side])
    replacements = [
        Button(
            f"{'+1 step:' if unit in state.positions else 'Rebuild'} {units[unit].name}",
            encode_action("replace", encode_group(state, [unit])),
        )
        for unit in reinforcements.list_replacement_options(state)
    ]
    call_ups = [
        Button(f"Call up {units[unit].name}", encode_action("call", encode_group(state, [unit])))
        for unit in reinforcements.list_call_up_options(state)
    ]
    raids = [
        Button(f"Malta: {air} air", encode_action("malta", air))
        for air in range(1, reinforcements.get_max_malta_air(state) + 1)
    ]
    explanations = (
        (
            replacements,
            f"🔧 **Replacement steps: {state.turn_log.replacements},** lost if unused. One "
            f"restores a supplied, unmoved unit, or rebuilds a dead one at {base_name}.",
        ),
        (call_ups, f"📯 **Call up** a unit early at {base_name}. It arrives one step down."),
        (
            raids,
            f"✈️ **Malta:** every 2 air points bring 1 SP to {base_name}, but cannot fight until "
            f"your next turn.{' Half an SP is held over.' if state.has_half_point else ''}",
        ),
    )
    lines = [text for buttons, text in explanations if buttons] or ["Nothing is left to reinforce."]
    rows = [
        *build_choice_rows("Restore a step…", replacements),
        *build_choice_rows("Call up early…", call_ups, MAX_BUTTON_COUNT),
        *build_choice_rows("Raid Malta…", raids),
        [BACK_BUTTON._replace(label="Done")],
    ]
    lines += supply_forecast.format_supply_forecast(state, state.active_side)
    return build_board_panel(view, lines, rows, build_overview_highlights(view))


def build_leader_panel(view: View, leader_index: int) -> Panel:
    state, units = view.public_state, view.public_state.scenario.units
    leader = list(state.scenario.leaders.values())[leader_index]
    buttons = [
        Button(
            f"{units[unit].label} at {state.scenario.board.get_name(state.positions[unit])}",
            encode_action("escort", leader_index, encode_group(state, [unit])),
        )
        for unit in leaders.list_escort_options(state, leader.id)
    ]
    lines = [
        f"**{leader.name}** is with {units[str(state.escorts[leader.id])].name}. Choose the unit "
        "that he joins.",
        "-# His stack gains a column in battle, and may overrun and exploit whatever its type, "
        "even from an enemy zone. He jumps to another hex once in a phase.",
    ]
    rows = [*build_choice_rows("Join…", buttons, MAX_BUTTON_COUNT), [BACK_BUTTON]]
    return build_board_panel(view, lines, rows, build_overview_highlights(view))


def handle_action(view: View, action: Sequence[str]) -> ActionResult | None:
    """Return the effect of `action`, or None if it is not one of these steps'."""
    state = view.public_state
    match action:
        case ["replace", code]:
            return DraftOrders([Replace(*decode_group(state, code))], REINFORCEMENT_STEP)
        case ["call", code]:
            return DraftOrders([CallUp(*decode_group(state, code))], REINFORCEMENT_STEP)
        case ["malta", air]:
            return DraftOrders([RaidMalta(int(air))], REINFORCEMENT_STEP)
        case ["escort", leader_index, code]:
            leader_id = list(state.scenario.leaders)[int(leader_index)]
            return DraftOrders([AssignLeader(leader_id, *decode_group(state, code))], OVERVIEW_STEP)
        case _:
            return None

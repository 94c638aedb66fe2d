"""The previews of an attack, a counterattack, an overrun and a barrage."""

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button, ButtonStyle, Panel, Row
from bot.presentation.games.afrika.battle_formatting import format_odds
from bot.presentation.games.afrika.panels import odds_formatting
from bot.presentation.games.afrika.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    build_choice_rows,
    build_group_editor,
    build_overview_highlights,
    encode_group,
    format_labels,
    format_short_labels,
    list_targets,
)
from bot.presentation.games.afrika.panels.move_picker import MovePicker, encode_move_step
from bot.presentation.games.afrika.panels.position_warnings import format_departure_warnings
from bot.presentation.games.afrika.phrases import format_location
from bot.presentation.hexmap.highlights import Highlights
from engine.games.afrika.ai.adjutant import MIN_FAVOURABLE_COLUMN
from engine.games.afrika.board import format_movement_points
from engine.games.afrika.combat_table import COLUMN_NAMES
from engine.games.afrika.events import DecisionType, Odds
from engine.games.afrika.rules import attacks
from engine.games.afrika.rules.odds import compute_odds
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

COMMIT_NOTICE = "-# This sends your moves so far, and cannot be undone."
MAX_TARGET_BUTTONS = 10
MAX_OVERRUN_BUTTONS = 2


def compute_columns(view: View) -> dict[Hex, int]:
    """Return the column of an attack on each target by every eligible unit, the best first."""
    state, targets = view.public_state, list_targets(view)
    columns = {at: compute_odds(state, at, units).column for at, units in targets.items()}
    return dict(sorted(columns.items(), key=lambda item: -item[1]))


def _build_target_button(
    state: PublicState, verb: str, target: Hex, column: int, action: str
) -> Button:
    name = state.scenario.board.get_name(target)
    if target not in state.control:
        name = format_short_labels(state, state.get_stack(target))
    style = ButtonStyle.PRIMARY if column >= MIN_FAVOURABLE_COLUMN else ButtonStyle.SECONDARY
    return Button(f"{verb} {name} · {COLUMN_NAMES[column]}", action, style)


def build_target_rows(view: View) -> list[Row]:
    state, targets = view.public_state, list_targets(view)
    buttons = [
        _build_target_button(
            state, "⚔️", at, column, encode_action("attack", at, encode_group(state, targets[at]))
        )
        for at, column in compute_columns(view).items()
    ]
    return build_choice_rows("Attack…", buttons, MAX_TARGET_BUTTONS)


def _list_overrun_buttons(state: PublicState, group: UnitIds) -> list[Button]:
    options = sorted(attacks.list_overruns(state, group), key=lambda it: (-it.odds.column, it.cost))
    return [
        _build_target_button(
            state,
            "Overrun",
            order.at,
            odds.column,
            encode_action("overrun", order.at, order.via, encode_group(state, group)),
        )
        for order, _, odds in options
    ]


def build_overrun_buttons(state: PublicState, group: UnitIds) -> list[Button]:
    """Return every overrun by `group`, or the best and a button that lists them all."""
    buttons = _list_overrun_buttons(state, group)
    if len(buttons) <= MAX_OVERRUN_BUTTONS:
        return buttons
    return [
        buttons[0],
        Button("Other overrun", encode_action("overruns", encode_group(state, group))),
    ]


def build_overruns_panel(view: View, group: UnitIds) -> Panel:
    state = view.public_state
    lines = [f"**Overrun with {format_labels(state, group)}.** Tap a target to see the chances."]
    rows = [
        *build_choice_rows("Overrun…", _list_overrun_buttons(state, group), MAX_TARGET_BUTTONS),
        [Button("Back", encode_move_step(state, group))],
    ]
    targets = tuple(option.order.at for option in attacks.list_overruns(state, group))
    return build_board_panel(view, lines, rows, Highlights(selected_ids=group, targets=targets))


def _format_preview(view: View, verb: str, target: Hex, group: UnitIds, odds: Odds) -> list[str]:
    state, side = view.public_state, view.side
    assert side is not None
    defenders = state.get_stack(target)
    own_steps, enemy_steps = (sum(map(state.steps.__getitem__, it)) for it in (group, defenders))
    return [
        f"**{verb} {format_labels(state, defenders)}** at {format_location(state, target)} with "
        f"{format_labels(state, group)}?",
        *format_odds(state, side, odds),
        *odds_formatting.format_chances(state, odds),
        f"-# Losses are in steps: you have {own_steps} here, and they have {enemy_steps}."
        + (" They may lose steps instead of retreating." if odds.multipliers else ""),
        odds_formatting.format_air_notice(state.air[side], state.air[side.enemy]) or "",
    ]


def build_attack_panel(view: View, target: Hex, group: UnitIds) -> Panel:
    state, candidates = view.public_state, list_targets(view)[target]
    verb = "Attack" if view.decision_type is DecisionType.COMBAT else "Counterattack"
    buttons = [BACK_BUTTON]
    if attacks.has_attack_strength(state, group):
        odds = compute_odds(state, target, group)
        lines = _format_preview(view, verb, target, group, odds)
        if view.decision_type is DecisionType.COMMIT:
            verb = "Commit"
            lines.append("🔒 It is fought after the enemy's last attack, whatever the odds then.")
        action = encode_action("fight", target, encode_group(state, group))
        label = f"{verb} at {COLUMN_NAMES[odds.column]}"
        buttons.insert(0, Button(label, action, ButtonStyle.DANGER))
        lines.append("-# This cannot be undone. Each unit attacks once in a phase.")
    else:
        lines = ["Artillery cannot attack alone. Add a unit with attack strength."]
    editor = build_group_editor(
        state,
        candidates,
        group,
        encode_action("attack", target),
        lambda new_group: attacks.has_attack_strength(state, new_group),
    )
    highlights = Highlights(selected_ids=candidates, targets=(target,))
    return build_board_panel(view, lines, [buttons, editor], highlights)


def build_overrun_panel(view: View, target: Hex, via: Hex, group: UnitIds) -> Panel:
    state, picker = view.public_state, MovePicker(view, group)
    odds = compute_odds(state, target, group, via=via)
    cost = format_movement_points(picker.costs[via] + attacks.OVERRUN_COST)
    lines = [
        *_format_preview(view, "Overrun", target, group, odds),
        f"They attack from {format_location(state, via)}, for {cost} MP, and then stop.",
        *picker.list_notes(via),
        *(format_departure_warnings(state, group) if via != picker.origin else []),
        COMMIT_NOTICE,
    ]
    action = encode_action("charge", target, via, encode_group(state, group))
    buttons = [
        Button(f"Overrun at {COLUMN_NAMES[odds.column]}", action, ButtonStyle.DANGER),
        Button("Back", picker.step),
    ]
    focus = (target, via, picker.origin)
    highlights = Highlights(selected_ids=group, reachable=(via,), targets=(target,), focus=focus)
    return build_board_panel(view, lines, [buttons], highlights)


def build_barrage_panel(view: View) -> Panel:
    state, buttons = view.public_state, []
    for barrage in attacks.list_barrages(state):
        port, group = barrage.port, (barrage.artillery,) if barrage.artillery else ()
        label = f"{state.scenario.board.get_name(port)} · {format_labels(state, group) or '1 air'}"
        action = encode_action("bombard", port, encode_group(state, group))
        buttons.append(Button(label, action, ButtonStyle.DANGER))
    lines = [
        "**Barrage a port?** On 4–6 (50%) it lands one unit or supply point fewer in the enemy's "
        "next turn. Tap a port to roll.",
        f"It costs one of your {state.air[state.active_side]} air points, which then cannot shift "
        "a battle or defend, or an adjacent artillery unit's attack.",
    ]
    rows = [*build_choice_rows("Barrage…", buttons, MAX_TARGET_BUTTONS), [BACK_BUTTON]]
    return build_board_panel(view, lines, rows, build_overview_highlights(view))

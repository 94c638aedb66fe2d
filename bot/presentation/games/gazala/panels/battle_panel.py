"""The panel for one battle: its briefing, and the actions of its players and officials."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.gazala import battle_formatting, formatting
from bot.presentation.games.gazala.panels import battle_prompts, result_panel
from bot.presentation.games.gazala.panels.common import (
    BACK_BUTTON,
    OVERVIEW_STEP,
    STALE_ACTION_RESULT,
    build_board_panel,
    build_choice_rows,
    is_order_allowed,
)
from engine.games.gazala import orders as o
from engine.games.gazala.battles import Battle, ChartShift
from engine.games.gazala.rules import missions
from engine.games.gazala.state import Phase
from engine.games.gazala.views import View

MAX_BATTLE_BUTTONS = 16
HISTORY_STEP = "battles"
_SHIFT_LABELS = {
    ChartShift.PASS: "Keep {}",
    ChartShift.UP: "Change to {} ↑",
    ChartShift.DOWN: "Change to {} ↓",
    ChartShift.ACROSS: f"Spend {missions.COLUMN_SHIFT_COST} VP: {{}}",
}


def build_history_buttons(view: View) -> list[Button]:
    """Return the button for the last resolved turn's battles, once they are all settled."""
    public_state = view.public_state
    is_shown = public_state.latest_battles and public_state.phase is not Phase.BATTLES
    return [Button("Last battles", HISTORY_STEP)] if is_shown else []


def format_battle_list(view: View) -> list[str]:
    public_state = view.public_state
    lines = [formatting.format_turn_header(public_state)]
    if public_state.turn != len(public_state.history):
        lines = [f"**The battles of turn {len(public_state.history)}**"]
    for battle in public_state.latest_battles:
        title = battle_formatting.format_title(public_state, battle)
        title = f"**{title}** (yours)" if battle.get_side(view.seat) else title
        lines.append(f"- {title}: {battle_formatting.format_progress(public_state, battle)}")
    return lines


def build_battle_rows(view: View) -> list[Row]:
    """Return a control for each battle of the last resolved turn."""
    options = [
        SelectOption(battle_formatting.format_title(view.public_state, battle), str(battle.number))
        for battle in view.public_state.latest_battles
    ]
    return build_choice_rows(SelectMenu("Open a battle…", "battle", options), MAX_BATTLE_BUTTONS)


def build_step_panel(view: View, step: Sequence[str]) -> Panel | None:
    public_state = view.public_state
    match step:
        case ["battles"] if public_state.latest_battles:
            rows = [*build_battle_rows(view), [BACK_BUTTON]]
            return build_board_panel(view, format_battle_list(view), rows)
        case ["battle", battle_number] if (
            battle := public_state.get_battle(int(battle_number))
        ) in public_state.latest_battles:
            return build_battle_panel(view, battle)
        case ["dice", battle_number]:
            return _build_dice_panel(view, public_state.get_battle(int(battle_number)))
        case ["hurrying", battle_number] if is_order_allowed(
            view, o.Hurry, battle := public_state.get_battle(int(battle_number))
        ):
            text = (
                f"**Hurry battle {battle_number}?** You pass for "
                f"{battle_prompts.format_pending_players(view, battle)}, who can then "
                "no longer make that choice. It is announced."
            )
            hurry_button = Button(
                "Pass for them",
                encode_action("hurry", battle_number, battle.stage),
                ButtonStyle.DANGER,
            )
            return _build_confirmation_panel(view, battle, [text], hurry_button)
    return None


def build_battle_panel(view: View, battle: Battle) -> Panel:
    lines = battle_formatting.format_battle_briefing(view, battle)
    if battle.result is None:
        lines += [
            f"🎲 The {side.label} offers to settle by a die roll." for side in battle.die_offers
        ]
    lines += battle_prompts.format_status_and_prompt(view, battle)
    rows = [
        _build_decision_buttons(view, battle),
        *result_panel.build_result_rows(view, battle),
        _build_secondary_buttons(view, battle),
    ]
    return build_board_panel(view, lines, rows)


def _build_decision_buttons(view: View, battle: Battle) -> list[Button]:
    """Return the decision's buttons. Each action encodes the state that it answers.

    The opponent may change that state before the button is pressed.
    """
    public_state, battle_number = view.public_state, battle.number
    if view.side and is_order_allowed(view, o.Adjust, battle):
        return [
            Button(
                _SHIFT_LABELS[option.shift].format(option.mission),
                encode_action("adjust", battle_number, battle.row, battle.column, option.shift),
                ButtonStyle.DANGER if option.cost else ButtonStyle.PRIMARY,
            )
            for option in missions.list_shift_options(public_state, battle, view.side)
        ]
    if is_order_allowed(view, o.Elect, battle):
        mission_options = (
            missions.get_mission(public_state, battle),
            missions.get_electable_mission(public_state, battle),
        )
        return [
            Button(
                f"Play {mission}",
                encode_action("elect", battle_number, accept),
                ButtonStyle.PRIMARY,
            )
            for accept, mission in enumerate(mission_options)
        ]
    if battle.report and is_order_allowed(view, o.Confirm, battle):
        encoded_report = result_panel.encode_result(battle.report)
        confirm_button = Button(
            "Confirm", encode_action("confirm", battle_number, encoded_report), ButtonStyle.SUCCESS
        )
        dispute_button = Button(
            "Dispute", encode_action("dispute", battle_number, encoded_report), ButtonStyle.DANGER
        )
        return (
            [confirm_button, dispute_button]
            if is_order_allowed(view, o.Dispute, battle)
            else [confirm_button]
        )
    return []


def _build_secondary_buttons(view: View, battle: Battle) -> list[Button]:
    battle_number, buttons = battle.number, []
    if is_order_allowed(view, o.Hurry, battle):
        buttons.append(Button("Hurry the players", encode_action("hurrying", battle_number)))
    if is_order_allowed(view, o.OfferDie, battle) and view.side in battle.die_offers:
        buttons.append(Button("Take back the offer", encode_action("offer", battle_number, 0)))
    elif is_order_allowed(view, o.OfferDie, battle) or is_order_allowed(view, o.Settle, battle):
        buttons.append(Button("Settle by dice", encode_action("dice", battle_number)))
    return [*buttons, Button("Overview", OVERVIEW_STEP)]


def _build_dice_panel(view: View, battle: Battle) -> Panel | None:
    if is_order_allowed(view, o.Settle, battle):
        effect = "As an official, you roll at once, without the players' agreement."
        button = Button("Roll", encode_action("roll", battle.number), ButtonStyle.DANGER)
    elif is_order_allowed(view, o.OfferDie, battle) and view.side not in battle.die_offers:
        effect = "I roll as soon as both players have agreed."
        label = "Agree and roll" if battle.die_offers else "Offer a die roll"
        button = Button(label, encode_action("offer", battle.number, 1), ButtonStyle.DANGER)
    else:
        return None
    question = f"**Settle battle {battle.number} by dice?** It is for a game that nobody can play."
    return _build_confirmation_panel(
        view, battle, [question, battle_formatting.format_dice_rule(view, battle), effect], button
    )


def _build_confirmation_panel(
    view: View, battle: Battle, lines: Sequence[str], confirm_button: Button
) -> Panel:
    back_button = Button("Back", encode_action("battle", battle.number))
    return build_board_panel(view, lines, [[confirm_button, back_button]])


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    public_state = view.public_state
    match action:
        case ["adjust", battle_number, row, column, shift]:
            battle = public_state.get_battle(int(battle_number))
            is_same_cell = (battle.row, battle.column) == (int(row), int(column))
            return (
                SubmitOrder(o.Adjust(battle.number, ChartShift(shift)))
                if is_same_cell
                else STALE_ACTION_RESULT
            )
        case ["elect", battle_number, accept]:
            return SubmitOrder(o.Elect(int(battle_number), accept == "1"))
        case ["confirm", battle_number, encoded_report]:
            return SubmitOrder(
                o.Confirm(int(battle_number), result_panel.decode_result(encoded_report))
            )
        case ["dispute", battle_number, encoded_report]:
            is_unchanged = public_state.get_battle(
                int(battle_number)
            ).report == result_panel.decode_result(encoded_report)
            return (
                SubmitOrder(o.Dispute(int(battle_number))) if is_unchanged else STALE_ACTION_RESULT
            )
        case ["offer", battle_number, willing]:
            return SubmitOrder(o.OfferDie(int(battle_number), willing == "1"))
        case ["roll", battle_number]:
            return SubmitOrder(o.Settle(int(battle_number), None))
        case ["hurry", battle_number, stage]:
            is_unchanged = public_state.get_battle(int(battle_number)).stage == stage
            return SubmitOrder(o.Hurry(int(battle_number))) if is_unchanged else STALE_ACTION_RESULT
    return None

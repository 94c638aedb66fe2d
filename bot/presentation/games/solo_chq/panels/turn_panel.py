"""The main panel in a battle: the latest events, the German orders and the next step."""

from collections.abc import Sequence
from itertools import batched

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    ActionResult,
    Button,
    ButtonStyle,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.solo_chq import event_formatting, formatting
from bot.presentation.games.solo_chq.panels import blind_panel, prompts
from bot.presentation.games.solo_chq.panels.common import BACK_BUTTON, build_board_panel
from bot.presentation.games.solo_chq.panels.setup_panel import PLAYER_FORCE_BUTTON
from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.value_types import CommandRoll, Side
from engine.games.solo_chq.views import View

CORRECTIONS_STEP = "corrections"
_ORDER_BY_ACTION: dict[str, o.Order] = {
    "roll": o.RollForMe(),
    "chain": o.NextChain(),
    "end": o.EndTurn(),
    "lose": o.LoseOwn(),
    "restore": o.RestoreOwn(),
}


def build_panel(view: View) -> Panel:
    """Return the main panel.

    It starts with the latest section of events, which is therefore not posted above it.
    """
    public_state = view.public_state
    sections = event_formatting.split_sections(public_state.chronicle)
    prompt = prompts.build_prompt(view, sections[-1])
    lines = [
        *event_formatting.format_section(public_state, sections[-1]),
        prompts.format_rule_hint(public_state, sections[-1]),
        *_format_earlier_orders(public_state, sections),
        _format_correction_note(public_state, sections[-1][0]),
        _format_morale_warning(public_state),
        f"\n{prompt.text}",
        _format_player_dice(public_state) if not isinstance(sections[-1][0], e.TurnBegan) else "",
    ]
    needs_roll = not (public_state.command or public_state.broke_last_turn)
    loss_buttons = (
        [Button("I lost a unit", "lose", ButtonStyle.DANGER)] if view.can_report_loss else []
    )
    rows = [
        *batched(prompts.build_range_buttons(view), 5, strict=False),
        [prompt.button, *_build_retract_buttons(sections[-1][0])],
        *(_build_dice_menus(public_state, "dice", "Or I rolled my own") if needs_roll else []),
        *blind_panel.build_blind_rows(view),
        [*loss_buttons, Button("Correct…", CORRECTIONS_STEP)],
    ]
    return build_board_panel(view, lines, rows)


def _format_earlier_orders(
    public_state: PublicState, sections: Sequence[event_formatting.EventSection]
) -> list[str]:
    """Return the latest German instructions, if reports have followed them."""
    for section in reversed(sections):
        if any(isinstance(event, e.Deployed | e.ChainDrawn | e.TurnEnded) for event in section):
            orders = [
                candidate
                for candidate in section
                if _is_current_instruction(public_state, candidate)
            ]
            if section is sections[-1] or not orders:
                return []
            title = (
                "**Already ordered,** if you have not done it yet\n" if public_state.command else ""
            )
            return [
                "\n"
                + title
                + "\n".join(event_formatting.format_section(public_state, orders)).replace(
                    "🔸", "▫️"
                )
            ]
    return []


def _is_current_instruction(public_state: PublicState, event: e.Event) -> bool:
    """Return whether the player may still have to carry out `event` on the miniatures table.

    An order expires with its blind or group, but a dummy that it revealed must still be removed.
    """
    if isinstance(event, e.Ordered):
        blind = public_state.get_blind(event.blind)
        return blind.is_on_table or (event.hidden and event.action.includes_fire)
    return isinstance(event, e.Deployed | e.Revealed)


def _format_correction_note(public_state: PublicState, latest_event: e.Event) -> str:
    germans_not_first = (
        isinstance(latest_event, e.InitiativeSettled) and latest_event.first is not Side.AXIS
    )
    if germans_not_first and public_state.command and public_state.command.played_count:
        return "The Germans have already played a chain on the mistaken dice, and it stands."
    return ""


def _format_morale_warning(public_state: PublicState) -> str:
    if not public_state.zero_morale_sides:
        return ""
    side_names = " and ".join(
        "German" if side is Side.AXIS else "Commonwealth" for side in public_state.zero_morale_sides
    )
    final_turn = max(public_state.turn, 1)
    result = "you win" if public_state.own.morale else "you lose"
    if len(public_state.zero_morale_sides) == len(Side):
        result = "it is a draw"
    return (
        f"⚠️ **{side_names} morale is at zero.** The battle ends with turn {final_turn}. As it "
        f"stands, {result}."
    )


def _format_player_dice(public_state: PublicState) -> str:
    if not (public_state.command and (initiative := public_state.command.initiative)):
        return ""
    gained_text = f", and gained {formatting.format_dice_count(initiative.to_player, 'wild')}"
    return (
        "-# You rolled "
        f"{formatting.format_command_roll(initiative.own)}"
        f"{gained_text if initiative.to_player else ''}."
    )


def _build_retract_buttons(latest_event: e.Event) -> list[Button]:
    match latest_event:
        case e.Disrupted(blind, unit, points, before) if points > before:
            return [Button("Take that back", encode_action("disrupt", blind, unit, before))]
        case e.UnitLost():
            return [Button("Take that back", "restore")]
        case e.RangeReported(blind) | e.SectorReported(blind) | e.Disrupted(blind):
            return [Button("Change that", encode_action("blind", blind, "again"))]
    return []


def _build_dice_menus(public_state: PublicState, action: str, placeholder: str) -> list[Row]:
    """Return menus of every count of 1s and 6s, the only faces that affect the Germans."""
    dice_count = public_state.own.dice_count
    command_rolls = [
        CommandRoll(ones, sixes)
        for ones in range(dice_count + 1)
        for sixes in range(dice_count - ones + 1)
    ]
    pages = [
        command_rolls[start : start + MAX_MENU_OPTIONS]
        for start in range(0, len(command_rolls), MAX_MENU_OPTIONS)
    ]
    return [
        SelectMenu(
            f"{placeholder}, from {formatting.format_command_roll(page[0])}…"
            if page_index
            else f"{placeholder}…",
            encode_action(action, page_index),
            [
                SelectOption(
                    formatting.format_command_roll(command_roll).capitalize(),
                    encode_action(command_roll.ones, command_roll.sixes),
                )
                for command_roll in page
            ],
        )
        for page_index, page in enumerate(pages)
    ]


def build_corrections_panel(view: View) -> Panel:
    lines = [
        "**Correct a report.** For a range, a sector, disruption or a German loss, tap the blind "
        "or group and report it as it really stands.",
        "-# No die is rolled again, and a revealed blind stays revealed.",
        "**Next:** tap what was wrong, or go **Back**.",
    ]
    retract_buttons = (
        [Button("Take back a loss of mine", "restore")] if view.can_retract_loss else []
    )
    rows = [
        *blind_panel.build_blind_rows(view),
        *(
            _build_dice_menus(view.public_state, "redice", "I really rolled")
            if view.can_correct_dice
            else []
        ),
        [*retract_buttons, PLAYER_FORCE_BUTTON, BACK_BUTTON],
    ]
    return build_board_panel(view, lines, rows)


def handle_action(action: Sequence[str]) -> ActionResult | None:
    match action:
        case ["dice", _, ones, sixes]:
            return SubmitOrder(o.ReportDice(int(ones), int(sixes)))
        case ["redice", _, ones, sixes]:
            return SubmitOrder(o.CorrectDice(int(ones), int(sixes)))
        case [name] if name in _ORDER_BY_ACTION:
            return SubmitOrder(_ORDER_BY_ACTION[name])
    return None

"""The panel before the blinds are placed, and the modals for both forces."""

from collections.abc import Sequence

from bot.presentation.action_codec import decode_action, encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Modal,
    Panel,
    SubmitOrder,
    TextInput,
)
from bot.presentation.games.solo_chq import formatting, parsing
from bot.presentation.games.solo_chq.panels.common import build_board_panel
from engine.core.text import format_count
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.value_types import DEPLOYMENT_INCHES, MAX_FIRE_MISSIONS, MAX_GROUP_UNITS
from engine.games.solo_chq.views import View

MAX_GROUP_INPUT_LENGTH = 300
"""Five inputs of this length fit the message that echoes them."""
PLAYER_FORCE_BUTTON = Button("Change my force", "own-force")


def build_panel(view: View) -> Panel:
    public_state, player_army = view.public_state, view.public_state.own
    mission_count = public_state.fire_missions
    lines = [
        "**To win,** bring the German morale to zero before yours gets there. Each unit lost "
        "costs its side a D3. You fight on your own table with Combat HQ, and I command the "
        "Germans.",
        f"\n**You** have {format_count(player_army.units, 'unit')} and "
        f"{formatting.format_dice_count(player_army.dice_count, 'command')}. Deploy within "
        f"{DEPLOYMENT_INCHES} inches of your edge. Up to half of your units "
        f"({public_state.max_reserves}) may wait off the table in reserve.",
        f"\n**The Germans** have {format_count(mission_count, 'fire mission')} a turn, and:",
        *formatting.format_german_force(public_state),
        "-# I hide these five groups and four dummies behind nine counters, called blinds.",
        "\n**Next:** deploy, mark nine counters 1 to 9, and tap **Accept and place the blinds**. "
        "The German force is then final.",
    ]
    mission_buttons = [
        Button(label, encode_action("missions", new_count))
        for label, new_count in (
            ("Add a fire mission", mission_count + 1),
            (
                "Remove one" if mission_count < MAX_FIRE_MISSIONS else "Remove a fire mission",
                mission_count - 1,
            ),
        )
        if 0 <= new_count <= MAX_FIRE_MISSIONS
    ]
    rows = (
        [Button("Accept and place the blinds", "deploy", ButtonStyle.SUCCESS)],
        [PLAYER_FORCE_BUTTON, Button("Change the Germans", "german-force")],
        mission_buttons,
    )
    return build_board_panel(view, lines, rows)


def handle_action(
    public_state: PublicState, action: str, values: Sequence[str]
) -> ActionResult | None:
    verb, *arguments = decode_action(action)
    match verb:
        case "deploy":
            return SubmitOrder(o.Deploy())
        case "missions":
            return SubmitOrder(o.Muster(public_state.force, int([*arguments, *values][0])))
        case "german-force":
            return _build_german_force_modal(public_state)
        case "muster":
            force = (
                current_group
                if text == parsing.format_group_input(current_group)
                else parsing.parse_group(number, text)
                for number, (current_group, text) in enumerate(
                    zip(public_state.force, values, strict=True), 1
                )
            )
            return SubmitOrder(o.Muster(tuple(force)))
        case "own-force":
            inputs = [
                TextInput(
                    "Units at the start, with reserves", "12", str(public_state.own.units), 20
                ),
                TextInput("Command dice", "4", str(public_state.own.dice_count), 20),
            ]
            return Modal("Your Commonwealth force", "count", inputs)
        case "count":
            units, dice = map(
                parsing.parse_integer, values, ("units", "command dice"), strict=False
            )
            return SubmitOrder(o.Count(units, dice))
    return None


def _build_german_force_modal(public_state: PublicState) -> Modal:
    inputs = [
        TextInput(
            f"Group {number} (name: 1 to {MAX_GROUP_UNITS} units)",
            "Panzer Company: 2 x Panzer III, Panzer IV",
            parsing.format_group_input(group),
            MAX_GROUP_INPUT_LENGTH,
            is_multiline=True,
        )
        for number, group in enumerate(public_state.force, 1)
    ]
    return Modal("The German force", "muster", inputs)

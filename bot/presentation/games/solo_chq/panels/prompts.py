"""The main panel's prompt: the next step, its button, and the reports that are due."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button, ButtonStyle
from engine.core.text import join_words
from engine.games.solo_chq import events as e
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.value_types import GermanAction, RangeBand
from engine.games.solo_chq.views import View

_ADVANCE_ACTIONS = {
    GermanAction.MOVE,
    GermanAction.DOUBLE_MOVE,
    GermanAction.MOVE_AND_FIRE,
    GermanAction.DOUBLE_MOVE_AND_FIRE,
}
_NEXT_CLOSER_BAND = {
    RangeBand.OUT: RangeBand.LONG,
    RangeBand.LONG: RangeBand.MEDIUM,
    RangeBand.MEDIUM: RangeBand.SHORT,
}


class Prompt(NamedTuple):
    text: str
    """The next step. Each button that it names is in bold."""
    button: Button


def build_prompt(view: View, latest_section: Sequence[e.Event]) -> Prompt:
    public_state, command = view.public_state, view.public_state.command
    if public_state.broke_last_turn:
        return _create_prompt(
            "report any other loss from that turn, then tap {}.",
            Button("End the battle", "end", ButtonStyle.DANGER),
        )
    if command is None:
        return _create_prompt(
            "tap {} and I roll both sides' command dice, or pick your own roll from the menu.",
            Button(f"Roll for turn {public_state.turn + 1}", "roll", ButtonStyle.SUCCESS),
        )
    steps = []
    if any(isinstance(event, e.Ordered) for event in latest_section):
        steps.append("carry out the orders above.")
    if build_range_buttons(view):
        steps.append("if a move changed a range, set it below.")
    if rallied_numbers := _list_unreported_rallies(view):
        labels = join_words(f"**Group {number}**" for number in rallied_numbers)
        steps.append(f"tap {labels} to report the rally.")
    end_button = (
        Button("End turn and battle", "end", ButtonStyle.DANGER)
        if public_state.zero_morale_sides
        else Button("End turn", "end", ButtonStyle.SUCCESS)
    )
    if view.germans_have_dice:
        steps.append("play one chain of yours, if you have one, then tap {}.")
        button = Button("Next German chain", "chain", ButtonStyle.SUCCESS)
    elif command.initiative and command.initiative.first is None:
        steps.append("tap {}, since both commands failed.")
        button = end_button
    else:
        steps.append("the Germans have no dice left, so play the rest of yours, then tap {}.")
        button = end_button
    sentences = [steps[0], *(step[0].upper() + step[1:] for step in steps[1:])]
    return _create_prompt(" ".join(sentences), button)


def _create_prompt(template: str, button: Button) -> Prompt:
    return Prompt("**Next:** " + template.format(f"**{button.label}**"), button)


def _list_latest_orders(view: View) -> list[e.Ordered]:
    """Return the latest chain's orders to blinds and groups that are still on the table."""
    return [
        event
        for event in (view.latest_chain_events if view.public_state.command else ())
        if isinstance(event, e.Ordered) and view.public_state.get_blind(event.blind).is_on_table
    ]


def _list_unreported_rallies(view: View) -> list[int]:
    return [
        order.blind
        for order in _list_latest_orders(view)
        if order.action is GermanAction.RALLY
        and view.public_state.get_blind(order.blind).disruption == order.disruption
    ]


def build_range_buttons(view: View) -> list[Button]:
    """Return a button for the likeliest new range of each blind or group just ordered to move."""
    buttons = []
    for order in _list_latest_orders(view):
        blind, band = view.public_state.get_blind(order.blind), _predict_band(order)
        if band and blind.band is order.band:
            buttons.append(
                Button(
                    f"Set {blind.number} to {band}",
                    encode_action("range", blind.number, band),
                    ButtonStyle.PRIMARY,
                )
            )
    return buttons


def _predict_band(order: e.Ordered) -> RangeBand | None:
    return _NEXT_CLOSER_BAND.get(order.band) if order.action in _ADVANCE_ACTIONS else None


def format_rule_hint(public_state: PublicState, latest_section: Sequence[e.Event]) -> str:
    """Return the rule that `latest_section` makes relevant for the first time, if any."""
    match latest_section:
        case [e.Deployed(), *_]:
            return "-# Each starts out of range, and is hidden until you spot it or it fires."
        case [e.TurnBegan(turn=1), *_]:
            return (
                "-# A chain is your dice of one number. 6s are wild, and 1s are set aside. I "
                "cannot see the table: tap a blind whenever its range changes, you spot it, or "
                "you move in its sight."
            )
        case [e.Revealed(group=group), *_] if group and _count_revealed_groups(public_state) == 1:
            return "-# Tap a group to report hits on its units. Kills lower the German morale."
        case [*_, e.UnitLost(side)] if public_state.get_army(side).lost_count == 1:
            return "-# A side whose morale is zero when a turn ends has lost."
    return ""


def _count_revealed_groups(public_state: PublicState) -> int:
    return sum(blind.group is not None for blind in public_state.blinds)

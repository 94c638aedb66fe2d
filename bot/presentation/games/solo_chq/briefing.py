"""Formats the status of a battle: headings, `/hand`, `/intel` and the summary."""

from bot.presentation.games.solo_chq import formatting
from engine.core.game import Seat
from engine.core.text import format_count, join_words
from engine.games.solo_chq.state import BattlePhase, Blind, PublicState
from engine.games.solo_chq.value_types import BLIND_COUNT, GROUP_COUNT, Side
from engine.games.solo_chq.views import View


def format_stage(view: View) -> str:
    public_state = view.public_state
    if public_state.turn == 0:
        return "set-up"
    return (
        f"after turn {public_state.turn}"
        if public_state.phase is BattlePhase.ROLL
        else f"turn {public_state.turn}"
    )


def format_task(view: View, seat: Seat) -> str:
    public_state = view.public_state
    if public_state.phase is BattlePhase.SET_UP:
        return "set up the table"
    if public_state.broke_last_turn:
        return "end the battle"
    return (
        f"play turn {public_state.turn}"
        if public_state.command
        else f"roll for turn {public_state.turn + 1}"
    )


def format_result(view: View) -> str:
    broken_sides = view.public_state.broken_sides
    if len(broken_sides) == len(Side):
        return "with both sides' morale broken"
    return f"by breaking the {'German' if Side.AXIS in broken_sides else 'Commonwealth'} morale"


def format_hand(view: View) -> list[str]:
    public_state, player_army = view.public_state, view.public_state.own
    return [
        f"**Your force:** {player_army.units - player_army.lost_count} of "
        f"{format_count(player_army.units, 'unit')} left, and "
        f"{formatting.format_dice_count(player_army.dice_count, 'command')}.",
        f"**Your morale:** {player_army.morale} of {player_army.initial_morale}. Each unit lost "
        "costs a D3.",
        f"Up to {public_state.max_reserves} of your units may start in reserve.",
    ]


def format_intelligence(view: View) -> list[str]:
    public_state = view.public_state
    if not public_state.blinds:
        return [
            "**The German force,** not yet behind its blinds",
            *formatting.format_german_force(public_state),
        ]
    lines = [_format_unrevealed_counts(public_state)]
    unrevealed_groups = list(public_state.force)
    for blind in public_state.blinds:
        if blind.group:
            unrevealed_groups.remove(blind.group)
        if not blind.is_dummy:
            lines.append(_format_blind_status(blind))
    if unrevealed_groups:
        lines.append(
            f"**Not yet seen:** {join_words(map(formatting.format_group_name, unrevealed_groups))}."
        )
    return [*lines, _format_german_dice(public_state), formatting.format_morale(public_state)]


def _format_unrevealed_counts(public_state: PublicState) -> str:
    group_count = GROUP_COUNT - sum(blind.group is not None for blind in public_state.blinds)
    dummy_count = BLIND_COUNT - GROUP_COUNT - sum(blind.is_dummy for blind in public_state.blinds)
    if not group_count + dummy_count:
        return "**Every blind is revealed.**"
    dummies_text = "1 dummy" if dummy_count == 1 else f"{dummy_count} dummies"
    return f"**Still behind blinds:** {format_count(group_count, 'group')} and {dummies_text}."


def _format_blind_status(blind: Blind) -> str:
    if not blind.is_on_table:
        return f"{formatting.format_blind_name(blind)} has lost every unit."
    line = f"{formatting.format_blind_name(blind)} is {formatting.format_location(blind)}."
    return "\n".join([line, *formatting.format_unit_lines(blind)]) if blind.group else line


def _format_german_dice(public_state: PublicState) -> str:
    parts = [format_count(public_state.staff, "staff order")]
    if public_state.command and public_state.command.dice_left:
        parts += [
            formatting.format_face_count(chain.length, chain.face)
            for chain in public_state.command.chains
        ]
        parts += (
            [formatting.format_dice_count(public_state.command.wild_count, "wild")]
            if public_state.command.wild_count
            else []
        )
    return f"The Germans hold {join_words(parts)}."


def format_summary(view: View) -> list[str]:
    public_state = view.public_state
    lines = [
        f"{formatting.format_morale(public_state)}, after "
        f"{format_count(public_state.turn, 'turn')}.",
        f"Units lost: Germans {public_state.germans.lost_count} of {public_state.germans.units}, "
        f"Commonwealth {public_state.own.lost_count} of {public_state.own.units}.",
    ]
    dummy_numbers = []
    for blind in public_state.blinds:
        if group := view.get_known_group(blind):
            suffix = ", never revealed" if blind.hidden else ""
            lines.append(
                f"• Blind {blind.number} was {formatting.format_group_name(group)}{suffix}."
            )
        elif view.tokens or blind.is_dummy:
            dummy_numbers.append(str(blind.number))
    return [*lines, f"• The dummies were {join_words(dummy_numbers)}."] if dummy_numbers else lines

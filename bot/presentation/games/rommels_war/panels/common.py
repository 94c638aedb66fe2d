"""Functions that every step of the order panel shares."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.presentation.components import HOME_STEP, Button
from bot.presentation.games.rommels_war.intelligence import format_defence_note
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup
from bot.presentation.games.rommels_war.rendering.board import render_board
from bot.presentation.panel_builder import PanelBuilder
from engine.core.text import format_count
from engine.games.rommels_war.blocks import Block, get_faces
from engine.games.rommels_war.rules import supply
from engine.games.rommels_war.views import View

BACK_BUTTON = Button("Back", HOME_STEP)

PROMPT_PREFIX = "👉 "

# A step that leaves the position unchanged must pass the same arguments, or the board is resent.
build_board_panel = PanelBuilder(render_board)


class StepContent(NamedTuple):
    """A step's text and buttons, before they are laid out."""

    lines: Sequence[str | None]
    groups: Sequence[ButtonGroup]


def format_prompt(instruction: str) -> str:
    """Return the line that says what to do next. `instruction` names buttons in bold."""
    return PROMPT_PREFIX + instruction


def describe_destination(view: View, destination: str, group: Sequence[Block] = ()) -> str:
    """Return what is in `destination`, with its estimated defence against `group`."""
    public_state, side = view.public_state, view.side
    own_stack, enemy_stack = (
        public_state.stacks[side].get(destination),
        public_state.stacks[side.enemy].get(destination),
    )
    if destination in public_state.unresolved_battles and side is not public_state.mover:
        return "A battle is about to be fought there"
    if destination in public_state.occupied[side.enemy]:
        enemy_text = format_count(enemy_stack.size, "enemy block") if enemy_stack else "no blocks"
        fort_note = " and the base's fort" if destination == view.board.bases[side.enemy] else ""
        battle_text = f"{'join the attack on ' if own_stack else ''}{enemy_text}{fort_note}"
        defence = (
            format_defence_note(
                view, destination, get_faces([*group, *view.army.get_blocks_at(destination)])
            )
            if group
            else None
        )
        return f"{battle_text} · {defence}" if defence else battle_text
    has_supply = supply.is_supplied(public_state, side, destination)
    occupancy_text = f"Join {format_count(own_stack.size, 'block')}" if own_stack else "Empty"
    return occupancy_text if has_supply else f"{occupancy_text} · out of supply"

"""The forecast and the buttons of an attack, and the step that hides some of the attackers."""

from collections.abc import Sequence
from functools import partial

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button, ButtonStyle, Panel, SelectMenu
from bot.presentation.games.rommels_war import intelligence
from bot.presentation.games.rommels_war.panels import tips, turn_warnings
from bot.presentation.games.rommels_war.panels.block_selector import build_attack_selector
from bot.presentation.games.rommels_war.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    format_prompt,
)
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup, lay_out_rows
from engine.games.rommels_war.blocks import Block, format_blocks, get_faces, has_troops
from engine.games.rommels_war.rules import combat, strength, turn
from engine.games.rommels_war.views import View

ATTACK_COST = (
    "-# An attack cannot be undone, and sends your moves. The loser takes a loss and retreats."
)


def format_attack_label(view: View, location: str) -> str:
    verb = "Scout" if combat.is_reconnaissance(view, location) else "Attack"
    return f"{verb} {view.board.get_name(location)}"


def format_attack_lines(view: View, location: str, selected: Sequence[Block]) -> list[str | None]:
    """Return the strength and the likely result of revealing `selected` in `location`."""
    faces, card = get_faces(selected), turn.get_playable_card(view)
    hidden = [block for block in view.army.get_blocks_at(location) if block not in selected]
    lines = [
        f"⚔️ **{format_attack_label(view, location)}** with {format_blocks(selected) or 'nothing'}: "
        f"strength **{strength.compute_attack(faces, 0)}**.",
        f"-# Hidden, adding nothing: {format_blocks(hidden)}." if hidden else None,
    ]
    if combat.is_reconnaissance(view, location):
        forecast = intelligence.format_scouting_forecast(view, location)
        return [*lines, f"{forecast} Scouts that only look fall back disorganized."]
    if not has_troops(selected):
        return lines
    return [
        *lines,
        intelligence.format_attack_forecast(view, location, faces, card),
        _format_fort_note(view, location),
    ]


def _format_fort_note(view: View, location: str) -> str | None:
    stack = view.public_state.stacks[view.side.enemy].get(location)
    if location == view.board.bases[view.side.enemy]:
        if stack and stack.size > stack.fled:
            return (
                "A base falls only once it has no blocks: a win costs them a loss, and you leave."
            )
        return "Only the base's own fort is left: beat it, and you win the game."
    if stack and stack.forts:
        return "While their fort stands, a win costs them a loss but you still fall back."
    return None


def build_attack_buttons(view: View, location: str, selected: Sequence[Block]) -> list[Button]:
    mask = build_attack_selector(view, location).encode_mask(selected)
    label, action = format_attack_label(view, location), encode_action("strike", location, mask)
    buttons = [Button(label, encode_action(action, "plain"), ButtonStyle.DANGER)]
    if card := turn.get_playable_card(view):
        opening = f"{label} with" if len(view.public_state.unresolved_battles) > 1 else "With"
        buttons.append(
            Button(f"{opening} card +{card}", encode_action(action, "card"), ButtonStyle.DANGER)
        )
    return buttons


def can_hide_attackers(view: View, location: str) -> bool:
    return (
        not combat.is_reconnaissance(view, location)
        and len(combat.list_revealable_blocks(view, location)) > 1
    )


def build_attack_step(view: View, location: str, mask: str) -> Panel:
    selector = build_attack_selector(view, location)
    selected, toggles = selector.decode_mask(mask), ButtonGroup([])
    if can_hide_attackers(view, location):
        menu = SelectMenu(
            "Blocks to reveal…",
            encode_action("reveal", location),
            [],
            max_values=len(selector.blocks),
        )
        toggles = selector.build_toggles(selected, partial(encode_action, "attack", location), menu)
    buttons, prompt = [], "Reveal at least one infantry, tank, anti-tank or recon block."
    if combat.is_reconnaissance(view, location) or has_troops(selected):
        buttons = build_attack_buttons(view, location, selected)
        opening = "Tap a ✓ block to hide it, or press" if toggles.buttons else "Press"
        prompt = f"{opening} **{buttons[0].label}**."
    lines = [
        *format_attack_lines(view, location, selected),
        f"{tips.TIP_PREFIX}Hidden blocks neither fight nor slow you." if toggles.buttons else None,
        turn_warnings.format_base_warning(view),
        ATTACK_COST,
        format_prompt(prompt),
    ]
    rows = lay_out_rows(toggles, ButtonGroup([*buttons, BACK_BUTTON]))
    return build_board_panel(view, lines, rows)

"""The step that answers an attack with one order, which includes a plan for the whole battle."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button, ButtonStyle, SelectMenu
from bot.presentation.games.rommels_war.panels import battle_plan, tips
from bot.presentation.games.rommels_war.panels.battle_plan import UNSET, BattlePanelState
from bot.presentation.games.rommels_war.panels.block_selector import build_defender_selector
from bot.presentation.games.rommels_war.panels.common import (
    BACK_BUTTON,
    StepContent,
    format_prompt,
)
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup
from engine.games.rommels_war.blocks import (
    Block,
    BlockKind,
    format_blocks,
    get_faces,
    get_min_speed,
)
from engine.games.rommels_war.rules import combat, retreat, strength
from engine.games.rommels_war.standing_orders import WithdrawalPolicy
from engine.games.rommels_war.views import View

_SLOWER_ATTACKERS = {
    2: "infantry",
    2.5: "infantry, tanks or anti-tank",
    3: "any ground block",
}
"""For each withdrawal speed, the revealed attackers that allow a withdrawal."""


def get_selected_blocks(view: View, panel_state: BattlePanelState) -> list[Block]:
    selector = build_defender_selector(view)
    if panel_state.selection_mask == UNSET:
        return selector.blocks
    return selector.decode_mask(panel_state.selection_mask)


def build_content(view: View, panel_state: BattlePanelState, *, is_detailed: bool) -> StepContent:
    """Return the plain choices, and if `is_detailed` also the blocks, the loss and the retreat."""
    selector, selected = build_defender_selector(view), get_selected_blocks(view, panel_state)
    face_up_blocks = [block for block in combat.list_defenders(view) if block.face_up]
    revealed = [*selected, *face_up_blocks]
    hidden = [block for block in selector.blocks if block not in selected]
    groups = []
    if is_detailed and selector.blocks:
        menu = SelectMenu(
            "Blocks to reveal…",
            encode_action("set", "pick", *panel_state),
            [],
            0 if face_up_blocks else 1,
            len(selector.blocks),
        )
        groups.append(
            selector.build_toggles(
                selected, lambda mask: panel_state._replace(selection_mask=mask).encode_step(), menu
            )
        )
    if hidden and not revealed:
        prompt = format_prompt("Reveal at least one block.")
        return StepContent([prompt], [*groups, ButtonGroup([BACK_BUTTON])])
    can_withdraw = not hidden and _can_outrun_attackers(view, revealed)
    lines = [
        _format_hold_line(view, revealed, can_withdraw),
        _format_withdraw_line(revealed) if can_withdraw else None,
        f"Hidden, adding nothing: {format_blocks(hidden)}. You then cannot withdraw."
        if hidden
        else None,
        "A fort that you reveal stays face up and never moves again."
        if any(block.face.kind is BlockKind.FORT for block in selected)
        else None,
        _format_defeat_consequence(view, panel_state, revealed),
    ]

    def build_button(label: str, policy: WithdrawalPolicy, style: ButtonStyle) -> Button:
        action = encode_action("defend", "planned", *panel_state._replace(withdraw=policy))
        return Button(label, action, style)

    buttons = [build_button("Hold", WithdrawalPolicy.IF_LOSING, ButtonStyle.SUCCESS)]
    prompt = "Press **Hold**."
    if can_withdraw:
        buttons.append(build_button("Withdraw", WithdrawalPolicy.ALWAYS, ButtonStyle.PRIMARY))
        prompt = "Press **Hold** or **Withdraw**."
    if not is_detailed:
        buttons.append(Button("More choices…", panel_state.encode_step()))
        lines += [*tips.format_defence_tips(view), format_prompt(prompt)]
        return StepContent(lines, [ButtonGroup(buttons)])
    if can_withdraw:
        buttons.append(
            build_button("Fight even if losing", WithdrawalPolicy.NEVER, ButtonStyle.SECONDARY)
        )
    plan_buttons = [
        *battle_plan.build_loss_buttons(panel_state, revealed),
        *battle_plan.build_retreat_buttons(view, panel_state),
    ]
    # Always shown. Hiding it when no question can follow would leak information.
    stepwise_button = Button(
        "Ask me at each step", encode_action("defend", "stepwise", *panel_state)
    )
    groups += map(ButtonGroup, (plan_buttons, [*buttons, stepwise_button, BACK_BUTTON]))
    hint = " Tap a ✓ block to hide it." if selected else ""
    return StepContent([*lines, format_prompt(prompt + hint)], groups)


def _can_outrun_attackers(view: View, revealed: Sequence[Block]) -> bool:
    """Return whether `revealed` may withdraw from attackers that are slow enough."""
    public_state, location = view.public_state, view.battle.at
    return (
        bool(revealed)
        and get_min_speed(revealed) > 1
        and not strength.get_printed_fort_strength(public_state, location)
        and bool(retreat.find_retreat_destinations(public_state, location, 1))
    )


def _format_hold_line(view: View, revealed: Sequence[Block], can_withdraw: bool) -> str:
    faces = get_faces(revealed)
    fort = strength.get_printed_fort_strength(view.public_state, view.battle.at)
    bonus = fort + view.battle.die_bonus
    base_strength = strength.compute_defence(faces, ()) + bonus
    anti_armour_strength = strength.compute_defence_against_armour(faces) + bonus
    armour_note = (
        f", or **{anti_armour_strength}** against tanks, recon or aircraft"
        if anti_armour_strength > base_strength
        else ""
    )
    fort_note = f", beside the base's fort {fort}" if fort else ""
    withdrawal_note = " If you would lose, you withdraw if you can." if can_withdraw else ""
    return (
        f"**Hold:** reveal {format_blocks(revealed) or 'nothing'}{fort_note}, for strength "
        f"**{base_strength}**{armour_note}.{withdrawal_note}"
    )


def _format_withdraw_line(revealed: Sequence[Block]) -> str:
    speed = min(strength.get_withdrawal_speed(block.face) for block in revealed)
    return (
        f"**Withdraw:** if they reveal {_SLOWER_ATTACKERS[speed]}, you are faster, and leave "
        "disorganized but unhurt. Otherwise you must fight."
    )


def _format_defeat_consequence(
    view: View, panel_state: BattlePanelState, revealed: Sequence[Block]
) -> str:
    if not revealed:
        return "⚠️ If you are beaten, you lose the game."
    loss = panel_state.get_loss(revealed)
    opening = f"If beaten, you {battle_plan.format_loss(loss)}"
    if strength.get_printed_fort_strength(view.public_state, view.battle.at):
        return f"{opening} but keep your base. If it is beaten with no blocks, you lose the game."
    if any(block.face.kind is BlockKind.FORT and block is not loss for block in revealed):
        return f"{opening}, but your fort holds the place."
    if destinations := battle_plan.list_retreat_destinations(view):
        return f"{opening} and retreat to {view.board.format_names(destinations)}."
    return "⚠️ There is no way out. If you are beaten, every block there is lost."

"""The panel for a battle's questions. A defender can answer them all in one order."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.rommels_war.panels import battle_plan, defence_step, tips
from bot.presentation.games.rommels_war.panels.battle_plan import BattlePanelState
from bot.presentation.games.rommels_war.panels.block_selector import (
    BlockSelector,
    build_defender_selector,
)
from bot.presentation.games.rommels_war.panels.common import (
    StepContent,
    build_board_panel,
    describe_destination,
    format_prompt,
)
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup, lay_out_rows
from engine.core.text import format_count
from engine.games.rommels_war.ai import adjutant
from engine.games.rommels_war.blocks import BlockKind, format_blocks, format_faces, get_block_ids
from engine.games.rommels_war.orders import Defend, Intercept, Lose, Retreat, Withdraw
from engine.games.rommels_war.rules import combat, retreat, strength, supply
from engine.games.rommels_war.standing_orders import RetreatLine
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View


def build_step(view: View, step: Sequence[str]) -> Panel:
    panel_state, heading = BattlePanelState(*step[1:]), None
    match view.question:
        case Question.DEFEND:
            heading = _format_battle_heading(view, "attacked")
            content = defence_step.build_content(view, panel_state, is_detailed=len(step) > 1)
        case Question.INTERCEPT:
            heading = _format_battle_heading(view, "scouted")
            content = _build_intercept_content(view, panel_state)
        case Question.WITHDRAW:
            content = _build_withdraw_content(view, panel_state)
        case Question.LOSE:
            content = _build_loss_content(view, panel_state)
        case _:
            content = _build_retreat_content(view)
    return build_board_panel(
        view,
        [*tips.format_goals(view), heading, *content.lines],
        lay_out_rows(*content.groups, ButtonGroup(tips.build_tutorial_buttons(view))),
        [view.battle.at],
    )


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult:
    if len(action) < 2:
        return Navigate(encode_action(*action))
    verb, answer, *state_fields = action
    panel_state = BattlePanelState(*state_fields)
    plan = (
        None if view.side is view.public_state.mover or answer == "stepwise" else panel_state.plan
    )
    # A button has its value in place of the "now" of its overflow menu.
    value = values[0] if values else answer
    match verb:
        case "set":
            if answer == "pick":
                selector = build_defender_selector(view)
                mask = selector.encode_mask(selector.filter_by_ids(values))
                panel_state = panel_state._replace(selection_mask=mask)
            elif answer != "all":
                panel_state = panel_state._replace(**{answer: value})
            return Navigate(encode_action("intent", *panel_state))
        case "defend":
            selected = defence_step.get_selected_blocks(view, panel_state)
            return SubmitOrder(Defend(get_block_ids(selected), plan))
        case "intercept":
            return SubmitOrder(Intercept(answer == "yes", plan))
        case "withdraw":
            return SubmitOrder(Withdraw(answer == "yes", plan))
        case "lose":
            return SubmitOrder(Lose(value, plan))
        case _:
            return SubmitOrder(Retreat(value))


def _format_battle_heading(view: View, verb: str) -> str:
    battle, public_state = view.battle, view.public_state
    size = format_count(
        public_state.stacks[public_state.mover][battle.at].size,
        f"{public_state.mover.adjective} block",
    )
    card_note = f", with a +{battle.card} card" if battle.card else ""
    return f"**{view.board.get_name(battle.at)} is {verb} by {size}**{card_note}."


def _format_choice_prompt(buttons: Sequence[Button]) -> str:
    return format_prompt(f"Press {' or '.join(f'**{button.label}**' for button in buttons)}.")


def _build_intercept_content(view: View, panel_state: BattlePanelState) -> StepContent:
    answers = combat.list_interception_answers(view)
    aircraft = [block for block in combat.list_defenders(view) if block.face.kind is BlockKind.AIR]
    buttons_by_answer = {
        True: Button(
            "Intercept", encode_action("intercept", "yes", *panel_state), ButtonStyle.DANGER
        ),
        False: Button(
            "Let them look", encode_action("intercept", "no", *panel_state), ButtonStyle.PRIMARY
        ),
    }
    buttons = [buttons_by_answer[answer] for answer in answers]
    lines = [
        f"**Intercept:** fight with {format_blocks(aircraft)}, and show nothing else. If beaten, "
        f"you {battle_plan.format_loss(panel_state.get_loss(aircraft))}."
        if True in answers
        else "You have no aircraft there. You are asked anyway, so that the wait tells nothing.",
        "**Let them look:** they see every block there, then fall back disorganized."
        if False in answers
        else "Aircraft with no ground blocks beside them must fight, and retreat if beaten.",
        _format_choice_prompt(buttons),
    ]
    plan_buttons = battle_plan.build_loss_buttons(panel_state, aircraft)
    if False not in answers:
        plan_buttons += battle_plan.build_retreat_buttons(view, panel_state)
    return StepContent(lines, [ButtonGroup(buttons), ButtonGroup(plan_buttons)])


def _format_totals(view: View) -> str:
    battle, attacker = view.battle, view.public_state.mover
    attack, defence = strength.compute_totals(view.public_state, battle)
    card_note = f" with a +{battle.card} card" if battle.card else ""
    defenders = [format_faces(battle.defenders)] if battle.defenders else []
    if strength.get_printed_fort_bonus(view.public_state, battle):
        defenders.append("the base fort")
    if battle.die_bonus:
        defenders.append(f"+{battle.die_bonus} from the die")
    return (
        f"{attacker.noun} **{attack}**: {format_faces(battle.attackers)}{card_note}.\n"
        f"{attacker.enemy.noun} **{defence}**: {', with '.join(defenders)}."
    )


def _can_fort_survive(view: View) -> bool:
    """Return whether the defenders have a fort, and another block to take their loss."""
    defenders = view.battle.defenders
    if strength.get_printed_fort_strength(view.public_state, view.battle.at):
        return bool(defenders)
    return len(defenders) > 1 and any(face.kind is BlockKind.FORT for face in defenders)


def _build_withdraw_content(view: View, panel_state: BattlePanelState) -> StepContent:
    is_attacker, would_win = view.side is view.public_state.mover, not adjutant.is_losing(view)
    revealed = view.army.get_blocks(view.army.revealed)
    plan_buttons, retreat_text = [], "the way you came"
    fight_text = "win" if would_win else "are beaten, take a loss and fall back"
    if is_attacker and would_win and _can_fort_survive(view):
        fight_text = "win, but still fall back if a fort is left"
    if not is_attacker:
        retreat_text = f"to {view.board.format_names(retreat.list_retreat_options(view))}"
        if not would_win:
            loss = panel_state.get_loss(revealed)
            has_survivor = len(revealed) > 1 or loss.face.reduced
            template = "are beaten, {} and retreat" if has_survivor else "are beaten, and {}"
            fight_text = template.format(battle_plan.format_loss(loss))
            plan_buttons = battle_plan.build_loss_buttons(panel_state, revealed)
        plan_buttons += battle_plan.build_retreat_buttons(view, panel_state)
    buttons = [
        Button(
            "Fight",
            encode_action("withdraw", "no", *panel_state),
            ButtonStyle.SUCCESS if would_win else ButtonStyle.DANGER,
        ),
        Button(
            "Withdraw",
            encode_action("withdraw", "yes", *panel_state),
            ButtonStyle.SECONDARY if would_win else ButtonStyle.SUCCESS,
        ),
    ]
    lines = [
        f"**You are faster, and may leave {view.board.get_name(view.battle.at)} before combat.**",
        _format_totals(view),
        f"**Fight:** you {fight_text}.",
        f"**Withdraw:** you retreat {retreat_text}, disorganized but with no loss.",
        _format_choice_prompt(buttons),
    ]
    return StepContent(lines, [ButtonGroup(buttons), ButtonGroup(plan_buttons)])


def _build_loss_content(view: View, panel_state: BattlePanelState) -> StepContent:
    selector = BlockSelector(view, view.army.get_blocks(view.army.revealed))
    cheapest = adjutant.find_cheapest_block(selector.blocks)
    buttons = [
        Button(
            f"Reduce {selector.format_label(block)} to {block.face.reduced}"
            if block.face.reduced
            else f"Lose {selector.format_label(block)}",
            encode_action("lose", block.id, *panel_state),
            ButtonStyle.PRIMARY if block is cheapest else ButtonStyle.SECONDARY,
        )
        for block in selector.blocks
    ]
    menu = SelectMenu("Lose…", encode_action("lose", "now", *panel_state), selector.build_options())
    lines = [
        f"**You lost at {view.board.get_name(view.battle.at)}.**",
        _format_totals(view),
        "You hold the place as long as a face-up fort is left there."
        if any(block.face_up for block in selector.blocks)
        else None,
        format_prompt("Choose your loss. It cannot be undone."),
    ]
    is_attacker = view.side is view.public_state.mover
    plan_buttons = [] if is_attacker else battle_plan.build_retreat_buttons(view, panel_state)
    return StepContent(lines, [ButtonGroup(plan_buttons), ButtonGroup(buttons, menu)])


def _build_retreat_content(view: View) -> StepContent:
    board, location = view.board, view.battle.at
    safest = adjutant.choose_retreat_destination(view, RetreatLine.SAFEST)
    options = [
        SelectOption(
            board.get_name(destination), destination, describe_destination(view, destination)
        )
        for destination in retreat.list_retreat_options(view)
    ]
    buttons = [
        Button(
            option.label,
            encode_action("retreat", option.value),
            ButtonStyle.PRIMARY if option.value == safest else ButtonStyle.SECONDARY,
        )
        for option in options
    ]
    is_any_unsupplied = not all(
        supply.is_supplied(view.public_state, view.side, option.value) for option in options
    )
    lines = [
        f"**Retreat from {board.get_name(location)}** with "
        f"{format_blocks(view.army.get_blocks_at(location))}. "
        "They cannot attack in your next turn.",
        *(f"**{option.label}:** {option.description}" for option in options),
        "⚠️ Blocks that are out of supply cannot move, and are lost when your next turn ends."
        if is_any_unsupplied
        else None,
        format_prompt("Choose where to retreat."),
    ]
    menu = SelectMenu("Retreat to…", encode_action("retreat", "now"), options)
    return StepContent(lines, [ButtonGroup(buttons, menu)])

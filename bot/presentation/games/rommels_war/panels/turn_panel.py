"""The panel for a player's own turn: its first step, its last step, and the actions of all."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    STANDING_ORDERS,
    UNDO,
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.rommels_war import briefing
from bot.presentation.games.rommels_war.panels import attack_steps, move_steps, tips, turn_warnings
from bot.presentation.games.rommels_war.panels.block_selector import (
    build_attack_selector,
    build_move_selector,
)
from bot.presentation.games.rommels_war.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    format_prompt,
)
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup, lay_out_rows
from engine.core.text import join_words
from engine.games.rommels_war.blocks import Block, format_blocks, get_block_ids
from engine.games.rommels_war.orders import Attack, EndTurn, Move, Ship
from engine.games.rommels_war.rules import movement, turn
from engine.games.rommels_war.views import View


def build_step(view: View, step: Sequence[str], *, can_undo: bool) -> Panel:
    match step:
        case ["move", origin, mask]:
            return move_steps.build_move_step(view, origin, mask)
        case ["ways-in", origin, mask]:
            return move_steps.build_all_vias_step(view, origin, mask)
        case ["way-in", origin, mask, destination]:
            return move_steps.build_via_step(view, origin, mask, destination)
        case ["attack", location, mask]:
            return attack_steps.build_attack_step(view, location, mask)
        case ["end"]:
            return _build_confirm_end_step(view, can_undo)
        case _:
            return _build_home_step(view, can_undo)


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult:
    match action:
        case ["group", origin]:
            selector = build_move_selector(view, origin)
            mask = selector.encode_mask(selector.filter_by_ids(values))
            return Navigate(encode_action("move", origin, mask))
        case ["reveal", location]:
            selector = build_attack_selector(view, location)
            mask = selector.encode_mask(selector.filter_by_ids(values))
            return Navigate(encode_action("attack", location, mask))
    # A button's action ends with the value that its overflow menu would submit.
    match [*action, *values]:
        case ["from", origin]:
            selector = build_move_selector(view, origin)
            group = selector.blocks if len(selector.blocks) <= movement.MAX_GROUP_SIZE else []
            return Navigate(encode_action("move", origin, selector.encode_mask(group)))
        case ["group", origin, mask]:
            return Navigate(encode_action("move", origin, mask))
        case ["to", origin, mask, destination]:
            group = build_move_selector(view, origin).decode_mask(mask)
            return submit_move(view, group, destination)
        case ["via", origin, mask, destination, via]:
            group = build_move_selector(view, origin).decode_mask(mask)
            return SubmitOrder(Move(get_block_ids(group), destination, via))
        case ["strike", location, mask, card]:
            group = build_attack_selector(view, location).decode_mask(mask)
            return SubmitOrder(Attack(location, get_block_ids(group), card == "card"))
        case ["finish"]:
            return submit_end_turn(view)
        case ["finish", "anyway"]:
            return SubmitOrder(EndTurn())
        case _:
            return Navigate(encode_action(*action))


def submit_move(view: View, group: Sequence[Block], destination: str) -> ActionResult:
    """Return the move order, or the step that asks for its `via` if there are several."""
    if destination == move_steps.BY_SEA_VALUE:
        return SubmitOrder(Ship(group[0].id))
    vias, origin = movement.find_legal_routes(view, group)[destination], group[0].at
    if len(vias) > 1:
        mask = build_move_selector(view, origin).encode_mask(group)
        return Navigate(encode_action("way-in", origin, mask, destination))
    return SubmitOrder(Move(get_block_ids(group), destination, vias[0] if vias else None))


def submit_end_turn(view: View) -> ActionResult:
    """Return the end-turn order, or the confirmation step if there are warnings."""
    if not view.public_state.assaults and turn_warnings.list_end_turn_warnings(view):
        return Navigate("end")
    return SubmitOrder(EndTurn())


def _build_home_step(view: View, can_undo: bool) -> Panel:
    public_state, stacks = view.public_state, _build_stack_buttons(view)
    battles, can_move = public_state.unresolved_battles, bool(stacks.buttons)
    goals = tips.format_goals(view)
    is_new_block_shown = not (public_state.turn_log.moves or goals)
    battle_lines, groups = list[str | None](), []
    for location in battles:
        attackers = build_attack_selector(view, location).blocks
        battle_lines += attack_steps.format_attack_lines(view, location, attackers)
        groups.append(_build_battle_buttons(view, location))
    if battles:
        battle_lines += [attack_steps.ATTACK_COST, *tips.format_attack_tips(view)]
    base_warning = turn_warnings.format_base_warning(view)
    notes = [
        base_warning,
        briefing.format_supply_warning(view),
        turn_warnings.format_last_turn_note(view),
        *tips.format_turn_tips(view),
    ]
    # A phone shows about ten lines under the board, so the leader yields to anything else.
    is_leader_shown = view.history and not (goals or battles or any(notes))
    lines = [
        *goals,
        briefing.format_new_blocks(view) if is_new_block_shown else None,
        _format_status(view, can_move=can_move),
        *battle_lines,
        *notes,
        format_prompt(
            _format_next_action(
                view, can_move=can_move, offers_undo=can_undo and bool(base_warning)
            )
        ),
        f"-# {briefing.format_current_leader(public_state)} Taking a base wins at once."
        if is_leader_shown
        else None,
    ]
    footer = [Button("Undo", UNDO)] if can_undo else []
    if not battles:
        has_free_move = can_move and turn.count_free_moves(public_state)
        style = ButtonStyle.SECONDARY if has_free_move else ButtonStyle.SUCCESS
        footer += [Button("End turn", "finish", style), Button("Standing orders", STANDING_ORDERS)]
    elif not can_move:
        footer = [*groups.pop().buttons, *footer]
    footer += tips.build_tutorial_buttons(view)
    return build_board_panel(view, lines, lay_out_rows(*groups, stacks, ButtonGroup(footer)))


def _format_status(view: View, *, can_move: bool) -> str | None:
    """Return the moves left, and the card's uses unless a battle's buttons show them."""
    public_state, status = view.public_state, briefing.format_moves_left(view)
    if public_state.unresolved_battles:
        return status if can_move else None
    if not can_move:
        if not turn.count_free_moves(public_state):
            return "**No moves left.**"
        reason = " Each moves only once a turn." if public_state.turn_log.moves else ""
        return f"**No block can move.**{reason}"
    if not public_state.turn_log.moves or turn.get_playable_card(view):
        return f"{status} {briefing.format_card(view)}"
    return status


def _format_next_action(view: View, *, can_move: bool, offers_undo: bool) -> str:
    public_state = view.public_state
    has_free_move = bool(turn.count_free_moves(public_state))
    move_text = "choose a stack to move" if has_free_move else "spend your card to move a stack"
    labels = [
        attack_steps.format_attack_label(view, location)
        for location in public_state.unresolved_battles
    ] or ["End turn"]
    if offers_undo:
        labels.append("Undo")
    buttons_text = join_words([f"**{label}**" for label in labels], "or")
    if not can_move:
        return f"Press {buttons_text}."
    if public_state.unresolved_battles:
        return f"Press {buttons_text}, or first {move_text}."
    if not public_state.turn_log.moves:
        return "Choose a stack to move."
    if has_free_move:
        return f"Choose a stack to move, or press {buttons_text}."
    return f"Press {buttons_text}, or {move_text}."


def _build_stack_buttons(view: View) -> ButtonGroup:
    blocks = movement.list_movable_blocks(view)
    options = [
        SelectOption(
            view.board.get_name(location),
            location,
            format_blocks(block for block in blocks if block.at == location),
        )
        for location in view.board.sort_locations(block.at for block in blocks)
    ]
    has_free_move = turn.count_free_moves(view.public_state)
    style = ButtonStyle.PRIMARY if has_free_move else ButtonStyle.SECONDARY
    return ButtonGroup(
        [Button(option.label, encode_action("from", option.value), style) for option in options],
        SelectMenu("Move from…", "from", options) if options else None,
    )


def _build_battle_buttons(view: View, location: str) -> ButtonGroup:
    selector = build_attack_selector(view, location)
    buttons = attack_steps.build_attack_buttons(view, location, selector.blocks)
    if attack_steps.can_hide_attackers(view, location):
        has_several_battles = len(view.public_state.unresolved_battles) > 1
        suffix = f" at {view.board.get_name(location)}" if has_several_battles else ""
        step = encode_action("attack", location, selector.encode_mask(selector.blocks))
        buttons.append(Button(f"Hide blocks{suffix}…", step))
    return ButtonGroup(buttons)


def _build_confirm_end_step(view: View, can_undo: bool) -> Panel:
    buttons, choices = [BACK_BUTTON], []
    if movement.list_movable_blocks(view):
        choices.append("**Back** to make another move")
    if can_undo:
        buttons.append(Button("Undo", UNDO))
        choices.append("**Undo** to take back your last move")
    buttons.append(Button("End turn anyway", encode_action("finish", "anyway"), ButtonStyle.DANGER))
    lines = [
        "**End your turn?**",
        *turn_warnings.list_end_turn_warnings(view),
        format_prompt(f"Press {join_words([*choices, '**End turn anyway**'], 'or')}."),
    ]
    return build_board_panel(view, lines, [buttons])

"""The panel for secret orders: the available marches, their risks, and the draft."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    UNDO,
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.gazala import formatting, march_formatting, standing
from bot.presentation.games.gazala.panels import company_panel
from bot.presentation.games.gazala.panels.common import (
    BACK_BUTTON,
    WAIT_PROMPT,
    build_board_panel,
    build_choice_rows,
    get_zone_index,
    get_zone_key,
    is_order_allowed,
)
from engine.core.game import Seat
from engine.core.text import join_words
from engine.games.gazala import orders as o
from engine.games.gazala.forces import HOLD_PLAN, Side
from engine.games.gazala.rules import movement, planning, supply
from engine.games.gazala.rules.movement import MarchOption
from engine.games.gazala.rules.permissions import get_permission_error
from engine.games.gazala.views import View

MAX_MARCH_BUTTONS = 8
MAX_START_BUTTONS = 8
MAX_LISTED_PLAYERS = 4
_SENT_PROMPT = "**Next:** wait for the turn to resolve. Until then you can **Change orders**."
_BLOCKED_DRAFT_WARNING = "⚠️ A team-mate's orders now rule out your march."


def build_overview(
    view: View, seat: Seat, footer: Sequence[Row], start: str | None, *, can_undo: bool
) -> Panel:
    """Return the viewer's chosen order, or else the marches from `start` or the default start."""
    public_state = view.public_state
    lines = [formatting.format_turn_header(public_state), *standing.format_standing(public_state)]
    if not is_order_allowed(view, o.Send):
        return build_board_panel(view, [*lines, *_format_waiting_lines(view, seat)], footer)
    options = movement.list_march_options(view)
    if team_lines := formatting.format_team_orders(view):
        lines += ["🔒 **Your team**", *team_lines]
    lines.append(f"Your force is {formatting.format_force_status(public_state, seat)}.")
    plan = view.draft or view.orders.get(seat)
    start_zones = list(dict.fromkeys(option.start for option in options))
    is_choosing = plan is None or start is not None or _is_draft_blocked(view)
    preferred_starts = (start, plan.start if plan else None, *start_zones)
    start = next((zone for zone in preferred_starts if zone in start_zones), None)
    if is_choosing:
        choice_lines, rows = _build_choices(view, seat, options, start)
        board_arguments = [] if start in (None, public_state.get_force(seat).at) else [start]
        return build_board_panel(view, [*lines, *choice_lines], [*rows, *footer], *board_arguments)
    buttons = [_build_end_turn_button(view)] if view.draft else []
    if start is not None:
        action = encode_action("from", public_state.turn, get_zone_index(view, start))
        buttons.append(Button("Change orders", action))
    elif plan != HOLD_PLAN:
        buttons.append(Button("Hold", encode_action("hold", public_state.turn)))
    buttons += [Button("Undo", UNDO)] if can_undo else []
    return build_board_panel(
        view, [*lines, *_format_chosen_order(view, seat, options)], [buttons, *footer]
    )


def _format_waiting_lines(view: View, seat: Seat) -> list[str | None]:
    public_state = view.public_state
    if register_prompt := company_panel.format_register_prompt(view):
        return [standing.format_goal(public_state), register_prompt]
    error = get_permission_error(public_state, seat, o.Send) if view.side else None
    return [str(error) if error else None, _format_pending_players(view), WAIT_PROMPT]


def _format_pending_players(view: View) -> str:
    seats = planning.list_pending_seats(view.public_state)
    if len(seats) > MAX_LISTED_PLAYERS:
        return f"Orders are still to come from {len(seats)} players."
    names = join_words(formatting.format_player_name(view, seat) for seat in seats)
    return f"Orders are still to come from {names}."


def _is_draft_blocked(view: View) -> bool:
    if view.draft in (None, HOLD_PLAN):
        return False
    return all(option.plan != view.draft for option in movement.list_march_options(view))


def _build_end_turn_button(view: View) -> Button:
    is_ready = view.draft is not None and not _is_draft_blocked(view)
    style = ButtonStyle.SUCCESS if is_ready else ButtonStyle.SECONDARY
    return Button("End turn", encode_action("end", view.public_state.turn), style)


def _format_send_effect(view: View) -> str:
    if planning.list_pending_seats(view.public_state) == [view.seat]:
        return "Yours are the last orders, so the turn resolves at once."
    return "You can change your orders until the turn resolves."


def _format_chosen_order(view: View, seat: Seat, options: Sequence[MarchOption]) -> list[str]:
    public_state, sent_plan, lines = view.public_state, view.orders.get(seat), []
    if sent_plan:
        lines.append(
            f"✅ **Your orders are sent: {formatting.format_plan(public_state, sent_plan)}.**"
        )
    if view.draft:
        return [
            *lines,
            f"📝 **Draft: {formatting.format_plan(public_state, view.draft)}**",
            *(
                f"-# {march_formatting.format_march_hazards(view, option)}"
                for option in options
                if option.plan == view.draft
            ),
            f"**Next:** tap **End turn** to send it. {_format_send_effect(view)}",
        ]
    if (
        sent_plan
        and sent_plan.start
        and sent_plan.to
        and movement.get_march_error(view, seat, sent_plan.start, sent_plan.to)
    ):
        lines.append("⚠️ A team-mate now holds in the way, so your force would hold too.")
    prompt = _SENT_PROMPT if options else WAIT_PROMPT
    return [*lines, _format_pending_players(view), prompt]


def _build_choices(
    view: View, seat: Seat, options: Sequence[MarchOption], start: str | None
) -> tuple[list[str], list[Row]]:
    """Return the text and controls for the marches from `start`, a hold, and the other starts."""
    public_state, turn = view.public_state, view.public_state.turn
    get_zone_name, current_zone = public_state.map.get_zone_name, public_state.get_force(seat).at
    start_options = [option for option in options if option.start == start]
    lines = [_BLOCKED_DRAFT_WARNING] if _is_draft_blocked(view) else []
    lines += march_formatting.format_rule_hints(view, seat, options)
    rows: list[Row] = []
    if start is not None:
        lines += [f"Starting from **{get_zone_name(start)}**:"] if start != current_zone else []
        lines += [
            f"- **{get_zone_name(option.destination)}:** "
            f"{march_formatting.format_march_hazards(view, option)}"
            for option in start_options
        ]
        march_menu = SelectMenu(
            f"March from {get_zone_name(start)} to…",
            encode_action("march", turn, get_zone_index(view, start)),
            [
                SelectOption(
                    march_formatting.format_march_label(public_state, option),
                    str(get_zone_index(view, option.destination)),
                )
                for option in start_options
            ],
        )
        rows += build_choice_rows(march_menu, MAX_MARCH_BUTTONS, ButtonStyle.PRIMARY)
    buttons = [Button("Hold", encode_action("hold", turn))]
    if view.draft or seat not in view.orders:
        buttons.append(_build_end_turn_button(view))
    if seat in view.orders and not _is_draft_blocked(view):
        buttons.append(BACK_BUTTON)
    start_choices = [
        SelectOption(f"From {get_zone_name(zone)}", str(get_zone_index(view, zone)))
        for zone in dict.fromkeys(option.start for option in options)
        if zone != start
    ]
    start_menu = SelectMenu("Start from…", encode_action("from", turn), start_choices)
    lines.append(
        "**Next:** choose a march, or **Hold** to stay where you are."
        if options
        else "**Next:** tap **Hold**, since your force has no march to make."
    )
    return lines, [*rows, buttons, *build_choice_rows(start_menu, MAX_START_BUTTONS)]


def build_step_panel(view: View, step: Sequence[str]) -> Panel | None:
    public_state = view.public_state
    if list(step) != ["ending", str(public_state.turn)] or not is_order_allowed(view, o.Send):
        return None
    if _is_draft_blocked(view):
        lines = [_BLOCKED_DRAFT_WARNING, "**Next:** go **Back** to choose another, or **Hold**."]
        hold_button = Button("Hold", encode_action("hold", public_state.turn))
        return build_board_panel(view, lines, [[hold_button, BACK_BUTTON]])
    lines = [
        "**Hold this turn?** You have chosen no march, so your force stays where it is.",
        _format_send_effect(view),
    ]
    send_button = Button(
        "End turn anyway", encode_action("send", public_state.turn), ButtonStyle.SUCCESS
    )
    return build_board_panel(view, lines, [[send_button, BACK_BUTTON]])


def handle_end_turn(view: View, turn: int) -> ActionResult:
    """Submit the order, or ask for confirmation if the viewer has no valid draft."""
    needs_confirmation = _is_draft_blocked(view) or (
        view.draft is None and view.seat not in view.orders and _should_confirm_hold(view)
    )
    return (
        Navigate(encode_action("ending", turn))
        if needs_confirmation and is_order_allowed(view, o.Send)
        else SubmitOrder(o.Send(turn))
    )


def _should_confirm_hold(view: View) -> bool:
    """Return whether the force has a march, other than to regroup when it could await relief."""
    public_state, options = view.public_state, movement.list_march_options(view)
    if (
        view.side is not Side.AXIS
        or view.seat is None
        or supply.is_in_supply(public_state, view.seat)
    ):
        return bool(options)
    can_be_relieved = any(
        supply.is_in_supply(public_state, seat) for seat in public_state.list_commanders(Side.AXIS)
    )
    return any(option.start != option.destination or not can_be_relieved for option in options)


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    match action:
        case ["march", turn, start, *arguments]:
            destination = get_zone_key(view, [*arguments, *values][0])
            return SubmitOrder(o.March(int(turn), destination, get_zone_key(view, start)))
        case ["hold", turn]:
            return SubmitOrder(o.Hold(int(turn)))
        case ["end", turn]:
            return handle_end_turn(view, int(turn))
        case ["send", turn]:
            return SubmitOrder(o.Send(int(turn)))
    return None
